package tasks

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

const makeValued argv.Words = "-C --directory -E --eval -f --file --makefile -I --include-dir -o --old-file --assume-old -W --what-if --new-file"

// How each task runner tells its own errors from those of a command.
var (
	makeLauncher = tool.Launcher{
		Errors: tool.Marks{":%d: *** ", "No targets specified and no makefile", "Report bugs to <bug-make", "akefile:%d: %s: No such file"},
		Passed: tool.Marks{"] Error %d", "%d passed", "^ok "},
	}
	justLauncher = tool.Launcher{
		Errors: tool.Marks{
			"ustfile:%d:%d", "^error: %sjustfile", "^error: Justfile", "^error: Recipe `%s` got ", "^error: Failed to load",
			"^error: Dotenv", "could not be run because", "For more information, try '--help'",
		},
		Passed: tool.Marks{"^error: Recipe `%s` failed", "^error: recipe `%s` failed"},
		Own:    "1 2",
	}
	miseLauncher = tool.Launcher{
		Errors: tool.Marks{"mise ERROR", "^error: invalid value '%s' for '--"},
		Passed: tool.Marks{"task failed", "exited with non-zero status", "] $ "},
		Own:    "1 2",
	}
	taskLauncher = tool.Launcher{
		Errors: tool.Marks{
			"^task: Failed to ", "^task: Missing schema", "^task: Invalid schema", "precondition not met",
			"cancelled because", "^unknown flag: ", "^unknown shorthand flag: ",
		},
		Passed: tool.Marks{"exit status %d", "^task: ["},
		Own:    "1 2 100 101 102 103 104 105 106 107 108 109 110 200 202 203 204 205 206 207",
	}
)

func gnuMake(c *tool.Call) {
	inherited := argv.SplitWords(c.Getenv("MAKEFLAGS"))
	if first := argv.At(inherited, 0); first != "" && first[0] != '-' && !strings.Contains(first, "=") {
		inherited[0] = "-" + first // the first word needs no dash
	}
	o := argv.Grammar{Valued: makeValued, Cluster: true}.Parse(append(inherited, c.Arguments...))
	if o.Has(argv.Informational + " -n --dry-run --just-print --recon -q --question -t --touch -v -h") {
		return
	}
	dir := c.Folder(o.Value("-C --directory"))
	isJobCount := func(arg string) bool { return o.Has("-j -l") && strings.Trim(arg, "0123456789"+shell.Unknown) == "" }
	vars, targets := argv.Assignments(slices.DeleteFunc(o.Operands, isJobCount))
	c.Complains("make: *** ", "]: *** ")
	c.MayBuild()
	c.MustLaunch(makeLauncher)
	for _, target := range targets {
		c.RefusesIf("No rule to make target '"+target+"'", "No rule to make target `"+target+"'")
	}
	if c.MakesGenerated(dir, targets) {
		return
	}
	file := c.Disk.First(dir, "GNUmakefile", "makefile", "Makefile")
	if name := o.Value("-f --file --makefile"); name != "" {
		file = c.Disk.Abs(dir, name)
	}
	makefile := readMakefile(c.Disk, file, dir, MakeRun{
		Given: vars, Getenv: c.Getenv,
		Shell: func(code string) string { return c.Substitute(code, dir) },
		Stale: func(file string) bool {
			return o.Has("-B --always-make") || c.HasAuthored(file)
		},
		Made: func(file string) bool {
			if o.Has("-B --always-make") || c.HasRemoved(file) {
				return true
			}
			return c.Disk.IsFile(file) && !c.Outcome.Started.IsZero() && c.Disk.ModTime(file).After(c.Outcome.Started)
		},
	})
	r := newRunner(c, makefile, dir)
	r.keepGoing = o.Has("-k --keep-going -i")
	r.runAll(targets)
}

const justValued argv.Words = "-f --justfile -d --working-directory --shell --shell-arg --color --command-color --dotenv-filename " +
	"-E --dotenv-path --tempdir --ceiling --timestamp-format --set"

func just(c *tool.Call) {
	o := argv.Grammar{Valued: justValued, Leading: true}.Parse(c.Arguments)
	overrides := map[string]string{}
	for o.Value("--set") != "" && len(o.Operands) > 0 { // it takes a name and a value
		overrides[o.Value("--set")] = o.Operands[0]
		flags := slices.DeleteFunc(o.Flags, func(flag argv.Flag) bool { return flag.Name == "--set" })
		o = argv.Grammar{Valued: justValued, Leading: true}.Parse(o.Operands[1:])
		o.Flags = append(flags, o.Flags...)
	}
	if o.Has(argv.Informational + " -l --list -n --dry-run -s --show --summary --evaluate --dump --fmt --variables --init -V -h") {
		return
	}
	c.Complains("error: ")
	c.MustLaunch(justLauncher)
	vars, args := argv.LeadingAssignments(o.Operands)
	maps.Copy(vars, overrides)
	c.RefusesIf("does not contain recipe `"+argv.At(args, 0)+"`", "No justfile found")
	file := c.Disk.Nearest(c.Dir, "justfile", "Justfile", ".justfile")
	if name := o.Value("-f --justfile"); name != "" {
		file = c.Path(name)
	}
	if file == "" {
		c.JudgeByName(tool.Task{Name: argv.At(args, 0), Dir: c.Dir, Args: argv.From(args, 1)})
		return
	}
	r := newRunner(c, readJustfile(c.Disk, file, c.Dir, vars, c.Getenv), path.Dir(file))
	for args = r.run(argv.At(args, 0), argv.From(args, 1)); len(args) > 0; {
		args = r.run(args[0], args[1:])
	}
}

const miseCommands argv.Words = "install i use u ls list tasks trust env upgrade up doctor settings activate which where current " +
	"plugins version reshim outdated uninstall prune set config fmt generate cache latest registry search self-update help"

func mise(c *tool.Call) {
	g := argv.Grammar{Valued: "-C --cd -j --jobs -E --env -t --tool -o --output -c --command", Leading: true}
	o := g.Parse(c.Arguments)
	dir, verb := c.Folder(o.Value("-C --cd")), argv.At(o.Operands, 0)
	if argv.Words("run r exec x").Has(verb) {
		o = g.Parse(o.Operands[1:])
		if o.Has("-C --cd") {
			dir = c.Path(o.Value("-C --cd"))
		}
	}
	c.Complains("ERROR")
	c.MustLaunch(miseLauncher)
	c.RefusesIf("mise ERROR no task ", "mise ERROR no tasks", "are not trusted")
	switch dashes := slices.Index(c.Arguments, "--"); {
	case o.Has(argv.Informational+" -n --dry-run -h -v") || verb == "" || miseCommands.Has(verb):
	case (verb == "exec" || verb == "x") && o.Has("-c --command"):
		c.Script(o.Value("-c --command"), shell.Child{Dir: dir})
	case verb == "exec" || verb == "x":
		if dashes >= 0 {
			c.Exec(shell.Child{Args: c.Arguments[dashes+1:], Dir: dir})
		}
	default:
		var calls [][]string
		for rest := append(slices.Clip(o.Operands), ":::"); len(rest) > 0; {
			n := slices.Index(rest, ":::")
			calls, rest = append(calls, slices.DeleteFunc(slices.Clone(rest[:n]), func(arg string) bool { return arg == "--" })), rest[n+1:]
		}
		r := newRunner(c, readMise(c.Disk, dir), dir)
		c.Each(len(calls), func(i int) { r.run(argv.At(calls[i], 0), argv.From(calls[i], 1)) })
	}
}

func taskfile(c *tool.Call) {
	o := argv.Grammar{Valued: "-d --dir -t --taskfile -o --output -C --concurrency -I --interval " +
		"--output-group-begin --output-group-end --sort"}.Parse(c.Arguments)
	if o.Has(argv.Informational + " -l --list -a --list-all -n --dry --summary --status -i --init -h") {
		return
	}
	c.Complains("task: Failed", "task: Task ")
	c.MustLaunch(taskLauncher)
	dir := c.Folder(o.Value("-d --dir"))
	vars, names := argv.Assignments(o.Own())
	vars["CLI_ARGS"], vars["USER_WORKING_DIR"] = shell.Join(o.Operands[len(o.Own()):]), c.Dir
	c.RefusesIf(`Task "`+argv.At(names, 0)+`" does not exist`, "No Taskfile found")
	file := c.Disk.Nearest(dir, TaskfileNames...)
	if name := o.Value("-t --taskfile"); name != "" {
		file = cmp.Or(c.Disk.First(c.Path(name), TaskfileNames...), c.Path(name))
	}
	if file == "" {
		c.JudgeByName(tool.Task{Name: argv.At(names, 0), Dir: dir, Args: o.Operands[len(o.Own()):]})
		return
	}
	names = slices.DeleteFunc(names, func(name string) bool { return c.Said(`Task "` + name + `" is up to date`) })
	if len(names) > 0 || !c.Said("is up to date") {
		newRunner(c, readTaskfile(c.Disk, file, vars, c.Getenv), path.Dir(file)).runAll(names)
	}
}
