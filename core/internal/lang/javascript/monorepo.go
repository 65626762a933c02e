package javascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

const monorepoValued argv.Words = "--filter -F --scope --ignore --cache --cache-workers --cache-dir --concurrency --global-deps " +
	"--output-logs --log-order --log-prefix --api --cwd --ui --env-mode --remote-cache-timeout --team --token --verbosity " +
	"--root-turbo-json --base --head -c --configuration --output-style --runner"

var monorepoLauncher = tool.Launcher{
	Errors: tool.Marks{
		"^x ", "^× ", "^ERROR  unexpected argument", "^Usage: turbo",
		"For more information, try '--help'", "NX   Cannot find ", "NX   Failed to process",
	},
	Passed: tool.Marks{"cache miss", "cache bypass", "^Tasks: %s%d total", "nx run ", "Failed tasks:", "Test Files "},
}

// monorepoRunner covers Turborepo, Nx and Lerna.
func monorepoRunner(c *tool.Call) {
	o := argv.Grammar{Valued: monorepoValued, Lists: "-t --target --targets -p --projects --exclude"}.Parse(c.Arguments)
	if o.Has(argv.Informational + " --dry --dry-run --graph") {
		return
	}
	dir := c.Folder(o.Value("--cwd"))
	root, members := Workspace(c.Disk, dir)
	names, filters := monorepoTargets(c.Name, o)
	if own := path.Dir(c.Disk.Nearest(dir, "package.json")); len(filters) == 0 && own != root && c.Name == "turbo" {
		filters = []string{own}
	}
	// Which packages git finds to be affected, only the output tells.
	byGit := o.Has("--affected --since") || argv.At(o.Operands, 0) == "affected" || strings.Contains(strings.Join(filters, ""), "[")
	if byGit {
		filters = nil
	}
	c.Complains("ERROR", "Failed")
	c.MustLaunch(monorepoLauncher)
	args := o.Operands[len(o.Own()):]
	if c.Name == "lerna" && argv.At(o.Operands, 0) == "exec" && !byGit {
		selected := filterPackages(c, members, filters, root)
		c.Each(len(selected), func(i int) { c.Script(strings.Join(o.Operands[1:], " "), shell.Child{Dir: selected[i].Dir}) })
		return
	}
	for _, name := range names {
		filters := filters
		if pkg, script, qualified := strings.Cut(name, "#"); qualified {
			name, filters = script, []string{pkg}
		}
		selected := slices.DeleteFunc(filterPackages(c, members, filters, root), func(p Package) bool { return p.Script(name) == "" })
		if len(selected) == 0 && len(filters) == 0 && !byGit && !c.Shows(allReplayed) {
			c.JudgeByName(tool.Task{Name: name, Dir: dir, Args: args})
		}
		if len(selected) == 0 && len(filters) == 1 && c.Name == "nx" {
			nxTarget(c, members, filters[0], name)
		}
		hasRun := c.Outcome.Ending != shell.Unreported || c.Outcome.Output != ""
		onlyNamed := hasRun && (byGit || someReplayedUnseen(c, root))
		selected = slices.DeleteFunc(selected, func(p Package) bool {
			if replayed(c, p, name) {
				c.Checks(evidence.Replayed, p.Dir)
				return true
			}
			return onlyNamed && !c.Said(p.Name+":"+name, p.Name+"#"+name)
		})
		c.Each(len(selected), func(i int) { scriptBody(c, selected[i], name, args) })
	}
	if allTasksPassed(c) {
		c.Succeeded(c.Name)
	}
}

// nxTarget follows a target that is no package's script: by its command in project.json, or else by its name.
func nxTarget(c *tool.Call, members []Package, name, target string) {
	root := path.Dir(cmp.Or(c.Disk.Nearest(c.Dir, "nx.json"), c.Dir+"/"))
	for _, file := range slices.Concat(c.Disk.Glob(root+"/*/project.json"), c.Disk.Glob(root+"/*/*/project.json")) {
		text, _ := manifest.Text(c.Disk, file)
		members = append(slices.Clip(members), Package{gjson.Parse(text), path.Dir(file), cmp.Or(gjson.Get(text, "name").Str, path.Base(path.Dir(file)))})
	}
	// A project.json overrules the package.json beside it.
	for _, project := range slices.Backward(members) {
		if project.Name != name {
			continue
		}
		settings := project.Get("targets." + gjson.Escape(target))
		switch command := cmp.Or(settings.Get("command").Str, settings.Get("options.command").Str); {
		case replayed(c, project, target):
			c.Checks(evidence.Replayed, project.Dir)
		case command == "":
			c.JudgeByName(tool.Task{Name: target, Dir: project.Dir})
		default:
			inProject := strings.NewReplacer("{projectRoot}", project.Dir, "{workspaceRoot}", root)
			c.Body(project.Dir+" "+target, tool.Task{Name: target, Dir: project.Dir}, func() {
				dir := c.Disk.Abs(root, inProject.Replace(settings.Get("options.cwd").Str))
				c.Script(inProject.Replace(command), shell.Child{Dir: dir, FromFile: true, Announced: true})
			})
		}
		return
	}
}

// allTasksPassed reports whether the summary, which may be all that is left of the output, says so.
func allTasksPassed(c *tool.Call) bool {
	for line := range c.Lines("^Tasks: %s%d successful, %d total") {
		passed, total, _ := strings.Cut(line, ",")
		return tool.Number(passed) == tool.Number(total)
	}
	return c.Shows(tool.Marks{"Successfully ran target"})
}

// monorepoTargets returns the scripts that a command line names, and the filters that choose their packages.
func monorepoTargets(program string, o argv.Options) (names, filters []string) {
	list := func(options argv.Words) []string {
		return strings.FieldsFunc(strings.Join(o.Values(options), ","), func(r rune) bool { return r == ',' })
	}
	names, filters = o.Own(), append(o.Values("--filter -F --scope"), list("-p --projects")...)
	if argv.Words("run run-many affected").Has(argv.At(names, 0)) {
		names = names[1:]
	}
	if program == "nx" {
		project, target, qualified := strings.Cut(argv.At(names, 0), ":")
		if qualified {
			names, filters = []string{target}, []string{project}
		} else if len(names) == 2 {
			names, filters = names[:1], names[1:]
		}
	}
	for _, excluded := range list("--exclude --ignore") {
		filters = append(filters, "!"+excluded)
	}
	return slices.Concat(names, list("-t --target --targets")), filters
}

var allReplayed = tool.Marks{"FULL TURBO", "^Cache: %s hit (100%)"}

// replayed reports whether a package's script was not run, since a cache had its result.
func replayed(c *tool.Call, p Package, script string) bool {
	task := p.Name + ":" + script
	for line := range c.Lines("from the cache instead of running the command for %d out of ") {
		replays, tasks, _ := strings.Cut(line, " out of ")
		if tool.Number(replays) == tool.Number(tasks) {
			return true
		}
	}
	return c.Shows(allReplayed) || c.Shows(tool.Marks{"^" + task + ": cache hit", " run " + task + " %scache"})
}

// someReplayedUnseen reports whether the summary counts replays that the output does not name, and an edit need not have undone them.
// By default an edit anywhere in a package does.
func someReplayedUnseen(c *tool.Call, root string) bool {
	replays := 0
	for _, mark := range []string{"^Cached: %s%d cached", "^Cache: %s%d/%d hit"} {
		for line := range c.Lines(mark) {
			replays += tool.Number(line)
		}
	}
	if replays <= c.Count(tool.Marks{": cache hit", " run %s cache"}) {
		return false
	}
	config, _ := c.Disk.Text(c.Disk.First(root, c.Name+".json", c.Name+".jsonc"))
	return strings.Contains(config, `"inputs"`) && !strings.Contains(config, "$TURBO_DEFAULT$") && !strings.Contains(config, `"default"`)
}
