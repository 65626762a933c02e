package tool

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/web"
)

// This file has the steps that run code elsewhere: in a server, a browser or a container.

// Setting is what sets a step apart when it is a server, a request or a command in a container.
type Setting struct {
	// Dispatches, if set, says whether a function that is only registered at a line may be called. The name may be "".
	Dispatches func(file string, line int, name string) bool
	// IsRequest is set if the step's own arguments are not those of the program that runs.
	IsRequest bool
	// IsHeard is set if all that the program printed is in the output.
	IsHeard bool
	// Screen, if set, is what a browser did with the page.
	Screen *web.Screen
	// Outdated, if set, says why the step has an older text of a file than the edited one, or returns "".
	Outdated func(*Tracked) evidence.Reason
}

// Confine says that some steps see their own copies of the files, as in a container.
// The first function says why a copy is not the edited text; the second, whether writing it changes the file.
func (c *Call) Confine(steps []*shell.Step, outdated func(*Tracked) evidence.Reason, shared func(file string) bool) {
	for _, step := range steps {
		act := c.action(step)
		act.setting.Outdated = outdated
		act.writes = slices.DeleteFunc(act.writes, func(w Write) bool { return !shared(w.File) })
	}
}

// Within follows code that the step runs in another process, as a request does in a server.
func (r *Run) Within(lang *Language, setting Setting, reach func(*Run)) {
	for _, t := range r.files {
		t.settled = nil // an earlier request of the same step may have missed it
	}
	inner := r.In(lang)
	inner.Setting = setting
	earlier := len(r.observations)
	inner.follow(reach)
	r.withholdOutdated(earlier, setting)
}

// withholdOutdated turns into misses the step's observations, from an index on, of files whose edits it did not have.
func (r *Run) withholdOutdated(from int, setting Setting) {
	for i, o := range r.observations[from:] {
		t := r.files[r.Disk.Key(o.File)]
		if t == nil || setting.Outdated == nil || !o.Ran && o.Reason != evidence.NotCalled {
			continue
		}
		if why := setting.Outdated(t); why != "" {
			r.observations[from+i] = evidence.Observation{File: o.File, Strength: o.Strength, Reason: why}
		}
	}
}

// Unvetoed returns the same step, for what it ran before it gave up on its real work.
func (r *Run) Unvetoed() *Run {
	other := r.In(r.Lang)
	if r.veto != evidence.NotStarted {
		other.veto = ""
	}
	return other
}

// AfterInner is Then, for work that comes after the commands that the call has started.
func (c *Call) AfterInner(work func(*Run)) {
	last := *c
	if steps := c.Since(); len(steps) > 0 {
		last.act = c.action(steps[len(steps)-1])
	}
	last.Then(func(r *Run) {
		r.Step, r.Start, r.veto = c.Step, r.Trace.Started(c.Step), c.act.veto
		work(r)
	})
}

// RespellOutput puts a folder of this machine in place of the one that stands for it in the output's stack traces.
func (a *Analysis) RespellOutput(inside, outside string) {
	if inside == "/" || a.Disk.Within(inside, outside) {
		return
	}
	output := "\n" + a.Outcome.Output
	for _, lead := range []string{`"`, " ", "(", "\n", "file://"} {
		output = strings.ReplaceAll(output, lead+inside+"/", lead+outside+"/")
	}
	a.Outcome.Output, a.failures = output[1:], nil
}

// Happening returns the analysis of something that is no shell command, such as a browser's visit: one step that succeeded.
func Happening(p *Project, dir string, outcome shell.Outcome, work func(*Run)) *Analysis {
	outcome.Ending, outcome.Code = shell.Exited, 0
	a := Analyse(p, shell.Command{Text: "true", Dir: dir, Outcome: outcome, Disk: p.Disk})
	a.action(a.Trace.Steps[0]).later = []func(*Run){work}
	return a
}
