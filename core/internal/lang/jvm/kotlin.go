package jvm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

const (
	kotlinOptions = classPath + " -d -jvm-target -jdk-home -language-version -api-version -module-name -kotlin-home -opt-in -P" +
		" -script-templates -e -expression -howtorun"
	kotlinHelp = argv.Informational + " -version -help -h -X"
)

// kotlinErrors is how the compiler reports one. With any, it writes nothing and starts no script.
var kotlinErrors = tool.Marks{
	".kt:%d:%d: error: ", ".kts:%d:%d: error: ", "^error: %snot found: ", "^error: invalid argument", "^error: could not find or load",
}

func kotlinc(c *tool.Call) {
	o := argv.Grammar{Valued: kotlinOptions}.Parse(c.Arguments)
	if o.Has(kotlinHelp) {
		return
	}
	if o.Has("-script") {
		kotlin(c)
		return
	}
	c.Complains("error")
	c.Spares(evidence.OnlyCompiled)
	if c.Shows(kotlinErrors) {
		c.Veto(evidence.FailedToLoad)
	}
	c.Builds(func(r *tool.Run) {
		// Java sources are only read, for their names.
		files := slices.DeleteFunc(r.Selected(c.Paths(c.Dir, o.Operands), isSource), func(file string) bool { return disk.Ext(file) != ".kt" })
		r.Built(classes, files...)
		mains := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !hasMain(r.Disk, file) })
		if jar := o.Value("-d"); disk.Ext(jar) == ".jar" && len(mains) == 1 {
			reached := launch{}.reached(r, mains)
			r.Built(c.Path(jar), slices.DeleteFunc(files, func(file string) bool { return !slices.Contains(reached, r.Disk.Real(file)) })...)
		}
	})
}

// kotlin starts a script, a jar or a class.
func kotlin(c *tool.Call) {
	o := argv.Grammar{Valued: kotlinOptions, Leading: true}.Parse(c.Arguments)
	name := argv.At(o.Operands, 0)
	if o.Has(kotlinHelp) {
		return
	}
	if c.Shows(kotlinErrors) {
		c.Veto(evidence.NotStarted)
	}
	switch searched := o.Value(classPath); {
	case o.Has("-e -expression"):
		c.MayExecute()
	case disk.Ext(name) == ".jar":
		c.As("java", append([]string{"-jar"}, o.Operands...))
	case disk.Ext(name) == ".kts" || strings.Contains(name, "/"):
		c.NoteScript(c.Path(name))
		c.Runs(func(r *tool.Run) { runScript(r, c.Path(name), c.SearchPath(searched)) })
	case name != "":
		c.As("java", append([]string{"-cp", cmp.Or(searched, ".")}, o.Operands...))
	}
}

// runScript clears a script, those that it imports, and what they name among the classes that were built for it.
func runScript(r *tool.Run, script string, classPath []string) {
	var scripts []string
	r.Walk(evidence.RunDirectly).Follow(imports.Entries(script), func(file, text string) (m imports.Module) {
		scripts = append(scripts, file)
		tokens := scan.Split(text, kotlinDialect)
		for i := range tokens {
			if !tokens.Spells(i, "@", "file", ":", "Import", "(") {
				continue
			}
			for i += 5; tokens.At(i).Kind == scan.Literal; i += 2 {
				m.Edges = append(m.Edges, imports.Edge{File: r.Disk.Abs(path.Dir(file), tokens[i].Text)})
			}
		}
		return m
	})
	if len(classPath) > 0 && !r.Done() {
		launch{}.ranClasses(r, scripts[:min(len(scripts), 1)], func(file string) string { return classFile(r, classPath[0], file) })
	}
}

// classFile returns a file whose time tells when a source was compiled into a folder or a jar.
func classFile(r *tool.Run, out, source string) string {
	found := append(r.Disk.Glob(out+"/**/"+disk.Stem(source)+".class"), r.Disk.Glob(out+"/**/"+fileClass(source)+".class")...)
	return cmp.Or(argv.At(found, 0), out)
}

// ranBuildScripts clears Gradle's own scripts, which any task runs in order to configure the build.
func ranBuildScripts(c *tool.Call, dir string) {
	c.Then(func(r *tool.Run) {
		root := dir
		if settings := r.Disk.Nearest(dir, "settings.gradle.kts", "settings.gradle"); settings != "" {
			root = path.Dir(settings)
		}
		for _, file := range r.Unsettled() {
			inside, _ := r.Disk.Rel(r.Disk.Real(root), file)
			isBuildLogic := strings.HasSuffix(file, ".gradle.kts") || substr.HasAnyPrefix(inside, "buildSrc/src/main/", "build-logic/")
			switch {
			case !isBuildLogic || !r.Owns(r.Disk.Real(root), file):
			case r.Shows(tool.Marks{"Script compilation error", "^e: %s" + inside + ":"}):
				r.Miss(file, evidence.FailedToLoad)
			default:
				r.Ran(file, evidence.ByConvention, "")
			}
		}
	})
}
