package javascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

var tscGrammar = argv.Grammar{Valued: "-p --project --outDir --outFile -t --target -m --module --lib --types --typeRoots --moduleResolution " +
	"--moduleDetection --rootDir --baseUrl --jsx --jsxFactory --jsxImportSource --declarationDir --tsBuildInfoFile --newLine --locale"}

// typeScriptChecker takes no error in an option, a config or the syntax for a check, since those stop it before the types.
var typeScriptChecker = tool.TypeChecker{
	Checked: tool.Marks{
		".ts%s error TS2", ".ts%s error TS6", ".ts%s error TS7", ".ts%s error TS18", ".vue%s error TS2",
		"svelte-check found ", " COMPLETED %d FILES", "^TS%d [ERROR]",
	},
	Complaints: []string{"rror"},
}

// typesOnly reports whether a file leaves nothing to run once it is compiled.
func typesOnly(file, source string) bool {
	declares := substr.ContainsAny(source, "type ", "interface ", "declare ")
	return isTypeScript(file) && (strings.Contains(path.Base(file), ".d.") || declares && holdsOnlyTypes(scan.Split(source, dialectOf(file))))
}

// tsc covers TypeScript's compiler, and the programs that wrap it.
func tsc(c *tool.Call) {
	// A switch may be followed by its value, as in "--pretty false".
	o := tscGrammar.Parse(slices.DeleteFunc(slices.Clone(c.Arguments), argv.Words("true false").Has))
	if o.Has(argv.Informational + " -v -h --init --showConfig --listFilesOnly --clean --dry") {
		return
	}
	c.Complains("error TS")
	c.MayBuild()
	if !o.Has("-b --build") && len(o.Operands) > 0 {
		compileFiles(c, c.Paths(c.Dir, o.Operands), o)
		return
	}
	var configs []*TSConfig
	covering := func(file string) *TSConfig {
		if configs == nil {
			configs = compiledProjects(c, o)
		}
		if i := slices.IndexFunc(configs, func(config *TSConfig) bool { return config.includes(file) }); i >= 0 {
			return configs[i]
		}
		return nil
	}
	if !o.Has("--noCheck") {
		checksTypesOf(c, func(file string) bool { return covering(file) != nil })
	}
	// tsc emits in spite of errors, so its status does not matter.
	c.Then(func(r *tool.Run) {
		for _, file := range r.Unsettled() {
			if !isTypeScript(file) {
				continue
			}
			switch config := covering(file); {
			case config == nil:
			case o.Has("--noEmit") || config.NoEmit:
				r.Miss(file, evidence.OnlyChecked)
			default:
				r.Built(transpiled, file)
			}
		}
	})
}

// maxProjects bounds the references that a build follows.
const maxProjects = 100

// compiledProjects returns the configs that a call compiles. Only a build goes on to their references.
func compiledProjects(c *tool.Call, o argv.Options) (configs []*TSConfig) {
	names := o.Operands
	if len(names) == 0 {
		names = []string{cmp.Or(o.Value("-p --project"), c.Disk.Nearest(c.Dir, "tsconfig.json"), ".")}
	}
	resolver := &Resolver{View: c.Disk}
	for queue := c.Paths(c.Dir, names); len(queue) > 0 && len(configs) < maxProjects; queue = queue[1:] {
		file := c.Disk.Real(queue[0])
		if path.Ext(file) != ".json" {
			file += "/tsconfig.json"
		}
		config := resolver.readConfig(file)
		configs = append(configs, config)
		if o.Has("-b --build") {
			queue = append(queue, config.References...)
		}
	}
	return configs
}

// compileFiles handles "tsc a.ts", which reads no config and writes a.js.
func compileFiles(c *tool.Call, files []string, o argv.Options) {
	checksTypesAt(c, files)
	if o.Has("--noEmit") {
		c.Spares(evidence.OnlyChecked)
		return
	}
	c.Then(func(r *tool.Run) {
		resolver := &Resolver{View: r.Disk}
		for _, file := range files {
			outDir := path.Dir(file)
			if o.Has("--outDir") {
				outDir = c.Path(o.Value("--outDir"))
			}
			if !r.Done() {
				bundle(r, resolver, file, outDir+"/"+disk.Stem(file)+".js")
			}
		}
	})
}

// checksTypesAt says that a call checks some files, and those below some folders.
func checksTypesAt(c *tool.Call, targets []string) {
	checksTypesOf(c, func(file string) bool { return c.AtOrBelow(targets, file) })
}

// checksTypesOf says that a call checks the files that it is given, and all that those import.
func checksTypesOf(c *tool.Call, isGiven func(file string) bool) {
	var imported map[string]bool
	c.ChecksTypes(typeScriptChecker, func(r *tool.Run, file string) bool {
		if isGiven(file) {
			return true
		}
		if imported == nil {
			imported = withAllImports(r.Disk, r.TestFiles(r.Disk.Real(c.Dir), isGiven))
		}
		return imported[file]
	})
}

// withAllImports returns some sources and those that they import, be it for types alone.
func withAllImports(view *disk.View, queue []string) map[string]bool {
	found, resolver := map[string]bool{}, &Resolver{View: view}
	for ; len(queue) > 0; queue = queue[1:] {
		file := view.Real(queue[0])
		if found[file] {
			continue
		}
		found[file] = true
		source, _ := view.Text(file)
		for _, d := range declarations(scan.Split(source, dialectOf(file))) {
			queue = append(queue, cmp.Or(resolver.Resolve(file, d.from), file))
		}
	}
	return found
}

func svelteCheck(c *tool.Call) {
	o := argv.Grammar{Valued: "--workspace --tsconfig --output --ignore --threshold --diagnostic-sources --compiler-warnings"}.Parse(c.Arguments)
	c.Spares(evidence.OnlyChecked)
	if !o.Has(argv.Informational + " --no-tsconfig") {
		checksTypesAt(c, []string{c.Folder(o.Value("--workspace"))})
	}
}
