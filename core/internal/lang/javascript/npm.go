package javascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// managerCommands are the package managers' own, which run no script that the agent asked for.
const managerCommands argv.Words = "install i ci add remove rm uninstall update up upgrade audit outdated ls list why info view " +
	"init create link unlink pack publish version config cache store prune dedupe rebuild pm help login whoami " +
	"root bin prefix pkg set get fund explain doctor import patch approve-builds licenses env setup"

var managerLauncher = tool.Launcher{
	Errors: tool.Marks{"npm error code E", "npm ERR! code E", "ERR_PNPM_", "^Usage Error: ", "^Internal Error: ",
		"^ERROR  This project is configured", "^For help, run: pnpm help", "Corepack must currently be enabled", "^Expected version: "},
	Passed: tool.Marks{"Lifecycle script", "ELIFECYCLE", "_FIRST_FAIL", "_RECURSIVE_FAIL", "^> ", "^$ ", "%d passed", "%d failed"},
}

// ignoresScripts reports whether npm is set to leave out the scripts that run before and after another.
func ignoresScripts(c *tool.Call, dir string) bool {
	config, _ := c.Disk.Text(c.Disk.Nearest(dir, ".npmrc"))
	inFile := strings.Contains("\n"+strings.ReplaceAll(config, " ", ""), "\nignore-scripts=true")
	return c.Name == "npm" && (inFile || c.Getenv("npm_config_ignore_scripts") == "true")
}

// managerGrammar returns how a package manager reads its options.
func managerGrammar(name string) argv.Grammar {
	valued := argv.Words("--prefix -C --dir --cwd --filter -F --workspace --loglevel --reporter --workspace-concurrency")
	switch name {
	case "npm":
		valued += " -w"
	case "bun":
		valued += " -e --eval -p --print -r --preload --env-file"
	}
	// npm takes its options anywhere before "--"; the others hand what follows the script to it.
	return argv.Grammar{Valued: valued, Leading: name != "npm"}
}

// packageManager reads a command line of npm, pnpm, yarn or bun, and runs the script or the binary that it names.
func packageManager(c *tool.Call) {
	g := managerGrammar(c.Name)
	o := g.Parse(c.Arguments)
	// next passes over a subcommand, and takes in the options that follow it.
	next := func() {
		flags := o.Flags
		o.Operands = argv.From(o.Operands, 1)
		if g.Leading {
			o = g.Parse(o.Operands)
			o.Flags = append(flags, o.Flags...)
		}
	}
	if c.Name == "yarn" && argv.At(o.Operands, 0) == "workspace" {
		o.Flags, o.Operands = append(o.Flags, argv.Flag{Name: "--workspace", Value: argv.At(o.Operands, 1)}), argv.From(o.Operands, 2)
	} else if c.Name == "yarn" && argv.At(o.Operands, 0) == "workspaces" {
		next()
		if argv.At(o.Operands, 0) == "foreach" {
			next()
		}
		o.Flags = append(o.Flags, argv.Flag{Name: "--workspaces"})
	}
	dir, verb := c.Folder(o.Value("--prefix -C --dir --cwd")), argv.At(o.Operands, 0)
	switch {
	case o.Has(argv.Informational + " -v -h"), managerCommands.Has(verb):
		return
	case c.Name == "bun" && bunItself(c, dir, o):
		return
	case argv.Words("exec x dlx").Has(verb):
		next()
		if c.Name == "npm" && o.Has("-c") {
			return
		}
		inPackages(c, dir, o, "", func(pkg string) { packageBinary(c, pkg, o.Operands) })
		return
	case argv.Words("run run-script").Has(verb):
		next()
		dir = c.Folder(o.Value("--prefix -C --dir --cwd"))
	case c.Name == "npm" && !argv.Words("test t start stop restart").Has(verb):
		return
	}
	name, args := argv.At(o.Operands, 0), argv.From(o.Operands, 1)
	if name == "t" && verb == "t" {
		name = "test"
	}
	if argv.At(args, 0) == "--" && c.Name != "pnpm" {
		args = args[1:]
	}
	describeManagerFailures(c, o)
	if name != "" && !o.Has(argv.Informational) {
		inPackages(c, dir, o, name, func(pkg string) {
			packageScript(c, pkg, name, args, !o.Has("--ignore-scripts") && !ignoresScripts(c, dir))
		})
	}
}

// describeManagerFailures says how a package manager shows that it failed, before a script started or after.
func describeManagerFailures(c *tool.Call, o argv.Options) {
	c.RefusesIf(" Unknown option", "No projects matched the filters", "No workspaces found", "ERR_PNPM_NO_IMPORTER_MANIFEST", "npm error syscall spawn")
	launcher := managerLauncher
	if (c.Name == "pnpm" || c.Name == "yarn") && !o.Has("-s --silent") {
		launcher.Own = "1"
	}
	c.MustLaunch(launcher)
	if (c.Name == "pnpm" || c.Name == "bun") && !o.Has("-s --silent") { // npm and newer yarns can fail without a word
		c.Complains("ELIFECYCLE", "ERR_PNPM", "error: ", "xited with code")
	}
}

// inPackages calls run for each folder that the options select, and that has the script, if one is named.
func inPackages(c *tool.Call, dir string, o argv.Options, script string, run func(dir string)) {
	filters := o.Values("--filter -F --workspace")
	if c.Name == "npm" {
		filters = append(filters, o.Values("-w")...)
	}
	everywhere := o.Has("--workspaces -ws --ws --recursive") || c.Name == "pnpm" && o.Has("-r")
	if len(filters) == 0 && !everywhere && (c.Name != "pnpm" || !o.Has("-w --workspace-root")) {
		run(dir)
		return
	}
	root, members := Workspace(c.Disk, dir)
	switch {
	case root == "" && c.Disk.Nearest(dir, "package.json") == "":
		// With no manifest to ask, only a whole workspace can be judged.
		if len(filters) > 0 {
			dir = shell.Unknown
		}
		run(dir)
		return
	case len(filters) == 0 && !everywhere:
		run(cmp.Or(root, dir))
		return
	}
	selected := slices.DeleteFunc(filterPackages(c, members, filters, dir), func(p Package) bool { return script != "" && p.Script(script) == "" })
	// npm goes on after a failure. The others stop, but run packages that do not depend on each other together.
	goesOn := c.Name == "npm" || o.Has("--no-bail --parallel")
	for len(selected) > 0 {
		n := 1
		waitsForAnother := func() bool {
			return c.Name == "yarn" || slices.ContainsFunc(selected[:n], func(p Package) bool { return selected[n].DependsOn(p.Name) })
		}
		for n < len(selected) && (goesOn || !waitsForAnother()) {
			n++
		}
		c.Each(n, func(i int) { run(selected[i].Dir) })
		selected = selected[n:]
	}
}

// filterPackages applies selectors by name or folder, with pnpm's "name...", "...name" and "!name".
func filterPackages(c *tool.Call, members []Package, filters []string, dir string) []Package {
	chosen := map[string]bool{}
	if !slices.ContainsFunc(filters, func(f string) bool { return !strings.HasPrefix(f, "!") }) {
		filters = append([]string{"*"}, filters...)
	}
	for _, filter := range filters {
		filter, negated := strings.CutPrefix(filter, "!")
		filter, withDependencies := strings.CutSuffix(filter, "...")
		filter, withDependents := strings.CutPrefix(filter, "...")
		filter = strings.Trim(filter, "{}")
		matched := map[string]bool{}
		for _, p := range members {
			byName := disk.Match(filter, p.Name) || disk.Match(filter, path.Base(p.Name))
			folder := c.Disk.Abs(dir, filter)
			byDir := disk.Match(folder, p.Dir) || strings.Contains(filter, "/") && c.Disk.Within(folder, p.Dir)
			dependsOnMatch := func(q Package) bool { return matched[q.Name] && p.DependsOn(q.Name) }
			matched[p.Name] = byName || byDir || withDependents && slices.ContainsFunc(members, dependsOnMatch)
		}
		for _, p := range slices.Backward(members) {
			matched[p.Name] = matched[p.Name] ||
				withDependencies && slices.ContainsFunc(members, func(q Package) bool { return matched[q.Name] && q.DependsOn(p.Name) })
			if matched[p.Name] {
				chosen[p.Dir] = !negated
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(members), func(p Package) bool { return !chosen[p.Dir] })
}

func packageScript(c *tool.Call, dir, name string, args []string, hooks bool) {
	c.RefusesIf(`Missing script: "`+name+`"`, "Missing script: "+name+"\n",
		`Command "`+name+`" not found`, `Script not found "`+name+`"`, "Could not read package.json")
	file := c.Disk.Nearest(dir, "package.json")
	pkg := ReadPackage(c.Disk, path.Dir(file))
	switch {
	case pkg.Script(name) != "":
		for _, stage := range []string{"pre" + name, name, "post" + name} {
			if stage == name {
				scriptBody(c, pkg, name, args)
			} else if hooks && pkg.Script(stage) != "" {
				scriptBody(c, pkg, stage, nil)
			}
		}
	case c.Name == "bun" && (isSource(name) || c.Disk.Exists(c.Disk.Abs(dir, name)) && !tool.IsTestTask(name)):
		jsProgram(c, dir, nil, c.Disk.Abs(dir, name), args)
	case c.Name != "npm" && c.Knows(name):
		packageBinary(c, dir, append([]string{name}, args...))
	case file == "":
		c.JudgeByName(tool.Task{Name: name, Dir: dir, Args: args})
	case name == "start" && c.Disk.IsFile(pkg.Dir+"/server.js"):
		c.Exec(shell.Child{Args: []string{"node", "server.js"}, Dir: pkg.Dir, FromFile: true})
	}
}

func scriptBody(c *tool.Call, pkg Package, name string, args []string) {
	c.Body(pkg.Dir+" "+name, tool.Task{Name: name, Dir: pkg.Dir, Args: args}, func() {
		c.Script(strings.TrimSpace(pkg.Script(name)+" "+shell.Join(args)), shell.Child{Dir: pkg.Dir, FromFile: true, Announced: true})
	})
}

// packageBinary runs an installed tool, or one of the package's own "bin" scripts.
func packageBinary(c *tool.Call, dir string, args []string) {
	c.RefusesIf("could not determine executable to run", "npx canceled due to missing packages", `Command "`+argv.At(args, 0)+`" not found`)
	c.MustLaunch(managerLauncher)
	if len(args) > 0 && !c.Knows(c.ProgramName(args[0])) {
		pkg := ReadPackage(c.Disk, path.Dir(c.Disk.Nearest(dir, "package.json")))
		if script := pkg.Get("bin").Map()[args[0]].Str; script != "" {
			args = append([]string{"node", path.Join(pkg.Dir, script)}, args[1:]...)
		}
	}
	c.Exec(shell.Child{Args: args, Dir: dir})
}

func npx(c *tool.Call) {
	o := argv.Grammar{Valued: "-p --package -c --call -w --workspace --prefix", Leading: true}.Parse(c.Arguments)
	if o.Has("-c --call") {
		c.Script(o.Value("-c --call"), shell.Child{})
	} else if !o.Has(argv.Informational + " -v") {
		c.Name = "npm"
		inPackages(c, c.Dir, o, "", func(dir string) { packageBinary(c, dir, o.Operands) })
	}
}

func runAll(c *tool.Call) {
	o := argv.Grammar{}.Parse(c.Arguments)
	pkg := ReadPackage(c.Disk, path.Dir(c.Disk.Nearest(c.Dir, "package.json")))
	var names []string
	for _, pattern := range o.Own() {
		for _, script := range pkg.Get("scripts.@keys").Array() {
			if disk.Match(strings.ReplaceAll(pattern, ":", "/"), strings.ReplaceAll(script.Str, ":", "/")) {
				names = append(names, script.Str)
			}
		}
	}
	run := func(i int) { packageScript(c, pkg.Dir, names[i], nil, true) }
	if c.Name == "run-p" || o.Has("-p --parallel") && !o.Has("-s --serial") {
		c.Each(len(names), run)
		return
	}
	for i := range names {
		run(i)
	}
}
