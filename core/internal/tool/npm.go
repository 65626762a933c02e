package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool/manifest"
)

// managerCommands are the package managers' own, which run no script that the agent asked for.
const managerCommands words = "install i ci add remove rm uninstall update up upgrade audit outdated ls list why info view " +
	"init create link unlink pack publish version config cache store prune dedupe rebuild pm help login whoami " +
	"root bin prefix pkg set get fund explain doctor import patch approve-builds licenses env setup"

func packageManager(c *call) {
	valued := words("--prefix -C --dir --cwd --filter -F --workspace --loglevel --reporter --workspace-concurrency")
	switch c.name {
	case "npm":
		valued += " -w"
	case "bun":
		valued += " -e --eval -p --print -r --preload --env-file"
	}
	// npm takes its options anywhere before "--"; the others hand what follows the script to it.
	g := grammar{valued: valued, leading: c.name != "npm"}
	o := g.parse(c.args)
	next := func() string {
		verb, flags := at(o.operands, 0), o.flags
		if o.operands = from(o.operands, 1); g.leading {
			o = g.parse(o.operands)
			o.flags = append(flags, o.flags...)
		}
		return verb
	}
	if c.name == "yarn" && at(o.operands, 0) == "workspace" {
		o.flags, o.operands = append(o.flags, [2]string{"--workspace", at(o.operands, 1)}), from(o.operands, 2)
	} else if c.name == "yarn" && at(o.operands, 0) == "workspaces" {
		if next(); at(o.operands, 0) == "foreach" {
			next()
		}
		o.flags = append(o.flags, [2]string{"--workspaces", ""})
	}
	dir, verb := c.in(o.value("--prefix -C --dir --cwd")), at(o.operands, 0)
	switch {
	case o.has(informational + " -v -h"), managerCommands.has(verb):
		return
	case c.name == "bun" && c.bunItself(dir, o):
		return
	case words("exec x dlx").has(verb):
		if next(); c.name == "npm" && o.has("-c") {
			return
		}
		c.inPackages(dir, o, "", func(pkg string) { c.packageBinary(pkg, o.operands) })
		return
	case words("run run-script").has(verb):
		next()
		dir = c.in(o.value("--prefix -C --dir --cwd"))
	case c.name == "npm" && !words("test t start stop restart").has(verb):
		return
	}
	name, args := at(o.operands, 0), from(o.operands, 1)
	if name == "t" && verb == "t" {
		name = "test"
	}
	if at(args, 0) == "--" && c.name != "pnpm" {
		args = args[1:]
	}
	c.refusesIf(" Unknown option", "No projects matched the filters", "No workspaces found", "ERR_PNPM_NO_IMPORTER_MANIFEST")
	if (c.name == "pnpm" || c.name == "bun") && !o.has("-s --silent") { // npm and newer yarns can fail without a word
		c.Complains("ELIFECYCLE", "ERR_PNPM", "error: ", "xited with code")
	}
	if name != "" && !o.has(informational) {
		c.inPackages(dir, o, name, func(pkg string) { c.packageScript(pkg, name, args, !o.has("--ignore-scripts")) })
	}
}

// inPackages calls run for each folder that the options select, and that has the script, if one is named.
func (c *call) inPackages(dir string, o options, script string, run func(dir string)) {
	filters := o.values("--filter -F --workspace")
	if c.name == "npm" {
		filters = append(filters, o.values("-w")...)
	}
	everywhere := o.has("--workspaces -ws --ws --recursive") || c.name == "pnpm" && o.has("-r")
	if len(filters) == 0 && !everywhere && (c.name != "pnpm" || !o.has("-w --workspace-root")) {
		run(dir)
		return
	}
	root, members := manifest.Workspace(c.Disk, dir)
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
	selected := slices.DeleteFunc(c.filterPackages(members, filters, dir), func(p manifest.Package) bool { return script != "" && p.Script(script) == "" })
	// npm goes on after a failure. The others stop, but run packages that do not depend on each other together.
	for len(selected) > 0 {
		n := 1
		for n < len(selected) && (c.name == "npm" || o.has("--no-bail --parallel") ||
			c.name != "yarn" && !slices.ContainsFunc(selected[:n], func(p manifest.Package) bool { return selected[n].DependsOn(p.Name) })) {
			n++
		}
		c.Each(n, func(i int) { run(selected[i].Dir) })
		selected = selected[n:]
	}
}

// filterPackages applies selectors by name or folder, with pnpm's "name...", "...name" and "!name".
func (c *call) filterPackages(members []manifest.Package, filters []string, dir string) []manifest.Package {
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
			byName, _ := path.Match(filter, p.Name)
			unscoped, _ := path.Match(filter, path.Base(p.Name))
			byDir, _ := path.Match(c.Disk.Abs(dir, filter), p.Dir)
			matched[p.Name] = byName || unscoped || byDir || c.Disk.Within(c.Disk.Abs(dir, strings.TrimSuffix(filter, "**")), p.Dir) && strings.Contains(filter, "/") ||
				withDependents && slices.ContainsFunc(members, func(q manifest.Package) bool { return matched[q.Name] && p.DependsOn(q.Name) })
		}
		for _, p := range slices.Backward(members) {
			matched[p.Name] = matched[p.Name] ||
				withDependencies && slices.ContainsFunc(members, func(q manifest.Package) bool { return matched[q.Name] && q.DependsOn(p.Name) })
			if matched[p.Name] {
				chosen[p.Dir] = !negated
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(members), func(p manifest.Package) bool { return !chosen[p.Dir] })
}

func (c *call) packageScript(dir, name string, args []string, hooks bool) {
	c.refusesIf(`Missing script: "`+name+`"`, "Missing script: "+name+"\n", `Command "`+name+`" not found`, `Script not found "`+name+`"`, "Could not read package.json")
	file := c.Disk.Nearest(dir, "package.json")
	pkg := manifest.ReadPackage(c.Disk, path.Dir(file))
	switch {
	case pkg.Script(name) != "":
		for _, stage := range []string{"pre" + name, name, "post" + name} {
			if stage == name {
				c.scriptBody(pkg, name, args)
			} else if hooks && pkg.Script(stage) != "" {
				c.scriptBody(pkg, stage, nil)
			}
		}
	case c.name == "bun" && (jsLang.has(name) || c.Disk.Exists(c.Disk.Abs(dir, name)) && !isTestTask(name)):
		c.jsProgram(dir, nil, c.Disk.Abs(dir, name))
	case c.name != "npm" && c.tool(name) != nil:
		c.packageBinary(dir, append([]string{name}, args...))
	case file == "":
		c.unreadable(c.act, task{name, dir, args, jsLang})
	case name == "start" && c.Disk.IsFile(pkg.Dir+"/server.js"):
		c.Exec(shell.Child{Args: []string{"node", "server.js"}, Dir: pkg.Dir, FromFile: true})
	}
}

func (c *call) scriptBody(pkg manifest.Package, name string, args []string) {
	c.body(pkg.Dir+" "+name, task{name, pkg.Dir, args, jsLang}, func() {
		c.Script(strings.TrimSpace(pkg.Script(name)+" "+shell.Join(args)), shell.Child{Dir: pkg.Dir, FromFile: true, Announced: true})
	})
}

// packageBinary runs an installed tool, or one of the package's own "bin" scripts.
func (c *call) packageBinary(dir string, args []string) {
	c.refusesIf("could not determine executable to run", "npx canceled due to missing packages", `Command "`+at(args, 0)+`" not found`)
	if len(args) > 0 && c.tool(programName(args[0])) == nil {
		pkg := manifest.ReadPackage(c.Disk, path.Dir(c.Disk.Nearest(dir, "package.json")))
		if script := pkg.Get("bin").Map()[args[0]].Str; script != "" {
			args = append([]string{"node", path.Join(pkg.Dir, script)}, args[1:]...)
		}
	}
	c.Exec(shell.Child{Args: args, Dir: dir})
}

func npx(c *call) {
	o := grammar{valued: "-p --package -c --call -w --workspace --prefix", leading: true}.parse(c.args)
	if o.has("-c --call") {
		c.Script(o.value("-c --call"), shell.Child{})
	} else if !o.has(informational + " -v") {
		c.name = "npm"
		c.inPackages(c.Dir, o, "", func(dir string) { c.packageBinary(dir, o.operands) })
	}
}

// monorepoRunner covers Turborepo, Nx and Lerna, as far as they run the packages' own scripts.
func monorepoRunner(c *call) {
	o := grammar{valued: "--filter -F --scope --concurrency -t --target -p --projects --output-logs --ui --log-order --cache-dir"}.parse(c.args)
	names, args := o.own(), o.operands[len(o.own()):]
	if words("run run-many").has(at(names, 0)) {
		names = append(slices.Clone(names[1:]), o.values("-t --target")...)
	}
	filters := o.values("--filter -F --scope -p --projects")
	if project, target, ok := strings.Cut(at(names, 0), ":"); c.name == "nx" && ok {
		names, filters = []string{target}, []string{project}
	} else if c.name == "nx" && len(names) == 2 {
		names, filters = names[:1], names[1:]
	}
	root, members := manifest.Workspace(c.Disk, c.Dir)
	if o.has(informational + " --dry --dry-run --graph --affected") {
		return
	}
	if own := path.Dir(c.Disk.Nearest(c.Dir, "package.json")); len(filters) == 0 && own != root && c.name == "turbo" {
		filters = []string{own}
	}
	c.Complains("ERROR", "Failed")
	for _, name := range names {
		selected := slices.DeleteFunc(c.filterPackages(members, filters, root), func(p manifest.Package) bool { return p.Script(name) == "" })
		if len(selected) == 0 && len(filters) == 0 {
			c.unreadable(c.act, task{name, c.Dir, args, jsLang})
		}
		c.Each(len(selected), func(i int) { c.scriptBody(selected[i], name, args) })
	}
}

func runAll(c *call) {
	o := grammar{}.parse(c.args)
	pkg := manifest.ReadPackage(c.Disk, path.Dir(c.Disk.Nearest(c.Dir, "package.json")))
	var names []string
	for _, pattern := range o.own() {
		for _, script := range pkg.Get("scripts.@keys").Array() {
			if matched, _ := path.Match(strings.ReplaceAll(pattern, ":", "/"), strings.ReplaceAll(script.Str, ":", "/")); matched {
				names = append(names, script.Str)
			}
		}
	}
	run := func(i int) { c.packageScript(pkg.Dir, names[i], nil, true) }
	if c.name == "run-p" || o.has("-p --parallel") && !o.has("-s --serial") {
		c.Each(len(names), run)
		return
	}
	for i := range names {
		run(i)
	}
}
