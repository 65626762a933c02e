package tasks

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// runner follows tasks of one task file.
type runner struct {
	*tool.Call
	tasks     Tasks
	dir       string
	keepGoing bool
	done      map[string]bool
}

func newRunner(c *tool.Call, tasks Tasks, dir string) *runner {
	return &runner{Call: c, tasks: tasks, dir: dir, done: map[string]bool{}}
}

// run follows a task once, and returns the arguments that it did not take.
func (r *runner) run(name string, args []string) []string {
	key := r.Name + " " + r.dir + " " + name + " " + strings.Join(args, " ")
	if !r.CountTask() || r.done[key] {
		return nil
	}
	t, rest := r.tasks.Task(name, args)
	switch {
	case t == nil && (r.tasks.Open() || r.Silent() && !r.InTask()):
		// A runner that did not complain found the task somewhere that portao cannot read.
		r.JudgeByName(tool.Task{Name: name, Dir: r.dir, Args: args})
		return nil
	case t == nil:
		r.Refuses()
		return nil
	}
	r.done[key] = true
	r.Body(key, tool.Task{Name: name, Dir: r.dir, Args: args}, func() {
		for steps := t.Steps; len(steps) > 0; {
			n := 1
			startsRegardless := func(i int) bool { return steps[i].Parallel || r.keepGoing && steps[i].Call != nil }
			for steps[0].Call != nil && n < len(steps) && startsRegardless(n) {
				n++
			}
			r.Each(n, func(i int) { r.step(t, steps[i]) })
			steps = steps[n:]
		}
	})
	return rest
}

func (r *runner) step(t *Task, step Step) {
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
