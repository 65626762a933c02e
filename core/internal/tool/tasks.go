package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool/manifest"
)

// task is a task as it was asked for.
type task struct {
	name string
	dir  string
	args []string
	lang *language // of its manifest, if that has one
}

// body follows a task's or a script's commands, unless they are already being followed.
// If they name only unknown programs, the task is judged by its name.
func (c *call) body(key string, t task, follow func()) {
	if slices.Contains(c.active, key) {
		return
	}
	c.active = append(c.active, key)
	before := len(c.Since())
	follow()
	c.active = c.active[:len(c.active)-1]
	var unknown *shell.Step
	for _, step := range c.Since()[before:] {
		if act := c.actions[step]; act != nil && act.executes {
			return
		} else if act != nil && act.unknown {
			unknown = step
		}
	}
	if unknown != nil {
		// Files that the body names narrow the task as its own arguments do. Unknown ones there may be anything.
		named := slices.DeleteFunc(slices.Clone(unknown.Args[1:]), func(arg string) bool { return !shell.Known(arg) })
		t.args, t.dir = slices.Concat(t.args, named), unknown.Dir
		c.unreadable(c.actions[unknown], t)
	}
}

// unreadable judges a task by its name alone.
func (c *call) unreadable(act *action, t task) {
	switch name := strings.ToLower(t.name); {
	case anyIn(t.args, listing):
	case isTestTask(name):
		act.unknown, act.sparing = false, ""
		c.guessedSuite(act, t.dir, t.args, t.lang)
	case strings.HasPrefix(name, "dev") || strings.HasPrefix(name, "start"):
		act.executes = true
		c.Slow()
	default:
		act.unknown = true
	}
}

// runner follows tasks of one task file.
type runner struct {
	*call
	tasks     manifest.Tasks
	dir       string
	keepGoing bool
	done      map[string]bool
}

func (c *call) runner(tasks manifest.Tasks, dir string) *runner {
	return &runner{call: c, tasks: tasks, dir: dir, done: map[string]bool{}}
}

// run follows a task once, and returns the arguments that it did not take.
func (r *runner) run(name string, args []string) []string {
	key := r.name + " " + r.dir + " " + name + " " + strings.Join(args, " ")
	if r.taskCalls++; r.done[key] || r.taskCalls > shell.MaxSteps || len(r.active) > maxTaskDepth {
		return nil
	}
	t, rest := r.tasks.Task(name, args)
	switch {
	case t == nil && (r.tasks.Open() || r.Silent() && len(r.active) == 0):
		// A runner that did not complain found the task somewhere that portao cannot read.
		r.unreadable(r.act, task{name: name, dir: r.dir, args: args})
		return nil
	case t == nil:
		r.Refuses()
		return nil
	}
	r.done[key] = true
	r.body(key, task{name: name, dir: r.dir, args: args}, func() {
		for steps := t.Steps; len(steps) > 0; {
			n := 1
			for n < len(steps) && (steps[n].Parallel || r.keepGoing && steps[n].Call != nil) && steps[0].Call != nil {
				n++
			}
			r.Each(n, func(i int) { r.step(t, steps[i]) })
			steps = steps[n:]
		}
	})
	return rest
}

const maxTaskDepth = 64

func (r *runner) step(t *manifest.Task, step manifest.Step) {
	if len(step.Call) > 0 {
		r.run(step.Call[0], step.Call[1:])
	} else if strings.TrimSpace(step.Script) != "" {
		r.Script(step.Script, shell.Child{
			Args: t.Args, Dir: t.Dir, Env: t.Env, Options: t.Options,
			FromFile: true, Announced: true, Unchecked: step.Unchecked, Doubtful: t.Doubtful,
		})
	}
}

// runAll follows each named task, or the default one.
func (r *runner) runAll(names []string) {
	if len(names) == 0 {
		names = []string{""}
	}
	if r.keepGoing {
		r.Each(len(names), func(i int) { r.run(names[i], nil) })
		return
	}
	for _, name := range names {
		r.run(name, nil)
	}
}

// refusesIf says that a task runner started nothing, if the output holds one of the marks.
func (c *call) refusesIf(marks ...string) {
	if i := slices.IndexFunc(marks, func(mark string) bool { return c.said(mark) }); i >= 0 {
		c.act.veto = NotStarted
		c.MayRefuse(marks[i])
	}
}

func gnuMake(c *call) {
	o := grammar{valued: "-C --directory -f --file -I -o -W", cluster: true}.parse(c.args)
	if o.has(informational + " -n --dry-run --just-print --recon -q --question -t --touch -v -h") {
		return
	}
	dir := c.in(o.value("-C --directory"))
	vars, targets := assignments(slices.DeleteFunc(o.operands, func(arg string) bool { return strings.Trim(arg, "0123456789"+shell.Unknown) == "" && o.has("-j -l") }))
	c.Complains("make: *** ", "]: *** ")
	c.act.builds = true
	c.refusesIf("No targets specified and no makefile", "missing separator")
	for _, target := range targets {
		c.refusesIf("No rule to make target '"+target+"'", "No rule to make target `"+target+"'")
	}
	if build := c.cmakeProject(dir); build != "" && c.Disk.First(dir, "CMakeLists.txt") == "" {
		c.cmakeBuild(dir, targets)
		return
	}
	file := c.Disk.First(dir, "GNUmakefile", "makefile", "Makefile")
	if name := o.value("-f --file"); name != "" {
		file = c.Disk.Abs(dir, name)
	}
	makefile := manifest.ReadMakefile(c.Disk, file, dir, manifest.MakeRun{
		Given: vars, Getenv: c.Getenv,
		Shell: func(code string) string { return c.Substitute(code, dir) },
		Stale: func(file string) bool {
			return o.has("-B --always-make") || c.any(func(act *action) bool {
				return slices.ContainsFunc(act.writes, func(w write) bool { return w.file == c.Disk.Real(file) })
			})
		},
		Made: func(file string) bool {
			return o.has("-B --always-make") || slices.Contains(c.removed, c.Disk.Real(file)) ||
				c.Disk.IsFile(file) && !c.outcome.Started.IsZero() && c.Disk.ModTime(file).After(c.outcome.Started)
		},
	})
	r := c.runner(makefile, dir)
	r.keepGoing = o.has("-k --keep-going -i")
	r.runAll(targets)
}

func just(c *call) {
	o := grammar{valued: "-f --justfile -d --working-directory --shell --color", leading: true}.parse(c.args)
	if o.has(informational + " -l --list -n --dry-run -s --show --summary --evaluate --dump --fmt --variables --init -V -h") {
		return
	}
	c.Complains("error: ")
	vars, args := leadingAssignments(o.operands)
	c.refusesIf("does not contain recipe `"+at(args, 0)+"`", "No justfile found")
	file := c.Disk.Nearest(c.Dir, "justfile", "Justfile", ".justfile")
	if name := o.value("-f --justfile"); name != "" {
		file = c.Path(name)
	}
	if file == "" {
		c.unreadable(c.act, task{name: at(args, 0), dir: c.Dir, args: from(args, 1)})
		return
	}
	r := c.runner(manifest.ReadJustfile(c.Disk, file, c.Dir, vars, c.Getenv), path.Dir(file))
	for args = r.run(at(args, 0), from(args, 1)); len(args) > 0; {
		args = r.run(args[0], args[1:])
	}
}

const miseCommands words = "install i use u ls list tasks trust env upgrade up doctor settings activate which where current " +
	"plugins version reshim outdated uninstall prune set config fmt generate cache latest registry search self-update help"

func mise(c *call) {
	g := grammar{valued: "-C --cd -j --jobs -E --env -t --tool -o --output -c --command", leading: true}
	o := g.parse(c.args)
	dir, verb := c.in(o.value("-C --cd")), at(o.operands, 0)
	if words("run r exec x").has(verb) {
		if o = g.parse(o.operands[1:]); o.has("-C --cd") {
			dir = c.Path(o.value("-C --cd"))
		}
	}
	c.Complains("ERROR")
	c.refusesIf("mise ERROR no task ", "mise ERROR no tasks", "are not trusted")
	switch dashes := slices.Index(c.args, "--"); {
	case o.has(informational+" -n --dry-run -h -v") || verb == "" || miseCommands.has(verb):
	case (verb == "exec" || verb == "x") && o.has("-c --command"):
		c.Script(o.value("-c --command"), shell.Child{Dir: dir})
	case verb == "exec" || verb == "x":
		if dashes >= 0 {
			c.Exec(shell.Child{Args: c.args[dashes+1:], Dir: dir})
		}
	default:
		var calls [][]string
		for rest := append(slices.Clip(o.operands), ":::"); len(rest) > 0; {
			n := slices.Index(rest, ":::")
			calls, rest = append(calls, slices.DeleteFunc(slices.Clone(rest[:n]), func(arg string) bool { return arg == "--" })), rest[n+1:]
		}
		r := c.runner(manifest.ReadMise(c.Disk, dir), dir)
		c.Each(len(calls), func(i int) { r.run(at(calls[i], 0), from(calls[i], 1)) })
	}
}

func taskfile(c *call) {
	o := grammar{valued: "-d --dir -t --taskfile -o --output -C --concurrency"}.parse(c.args)
	if o.has(informational + " -l --list -a --list-all -n --dry --summary --status -i --init -h") {
		return
	}
	c.Complains("task: Failed", "task: Task ")
	dir := c.in(o.value("-d --dir"))
	vars, names := assignments(o.own())
	vars["CLI_ARGS"], vars["USER_WORKING_DIR"] = shell.Join(o.operands[len(o.own()):]), c.Dir
	c.refusesIf(`Task "`+at(names, 0)+`" does not exist`, "No Taskfile found")
	file := c.Disk.Nearest(dir, manifest.TaskfileNames...)
	if name := o.value("-t --taskfile"); name != "" {
		file = cmp.Or(c.Disk.First(c.Path(name), manifest.TaskfileNames...), c.Path(name))
	}
	if file == "" {
		c.unreadable(c.act, task{name: at(names, 0), dir: dir, args: o.operands[len(o.own()):]})
		return
	}
	names = slices.DeleteFunc(names, func(name string) bool { return c.said(`Task "` + name + `" is up to date`) })
	if len(names) > 0 || !c.said("is up to date") {
		c.runner(manifest.ReadTaskfile(c.Disk, file, vars, c.Getenv), path.Dir(file)).runAll(names)
	}
}
