package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/shell"
)

// This file judges files whose change is inside functions: loading them is not enough.

// functionsRun is what a step has shown of a dirty file with changed functions.
type functionsRun struct {
	loaded bool
	called *evidence.Observation // one of them was entered
}

func (r *Run) functionsOf(t *Tracked) *functionsRun {
	if r.functions == nil {
		r.functions = map[*Tracked]*functionsRun{}
	}
	if r.functions[t] == nil {
		r.functions[t] = &functionsRun{}
	}
	return r.functions[t]
}

// Loaded says that the step, if it started, loaded or linked a file. That runs its change, unless a function changed.
func (r *Run) Loaded(file string, why evidence.Reason, via string) {
	r.noteFound(file)
	t := r.Tracked(file)
	if t == nil || t.cleared || t.settled == r.Step {
		return
	}
	if len(r.ChangedIn(t)) == 0 || r.Start == shell.No || r.veto != "" {
		r.Ran(file, why, via)
		return
	}
	run := r.functionsOf(t)
	if !run.loaded {
		run.loaded = true
		r.await(t)
	}
	if run.called == nil {
		run.called = r.calledInOutput(t)
	}
	if run.called != nil {
		r.reached(*run.called)
	} else {
		r.Miss(file, evidence.NotCalled)
	}
}

func (r *Run) await(t *Tracked) {
	if r.awaitingBySubject == nil {
		r.awaitingBySubject = map[string][]string{}
	}
	subject := calls.SubjectOf(t.File)
	r.awaiting, r.awaitingBySubject[subject] = append(r.awaiting, t), append(r.awaitingBySubject[subject], t.File)
}

// AwaitsCall reports whether a dirty file has been loaded, and only a call can still clear it.
func (r *Run) AwaitsCall() bool {
	for len(r.awaiting) > 0 && r.awaiting[0].settled == r.Step {
		r.awaiting = r.awaiting[1:]
	}
	return len(r.awaiting) > 0
}

// needsEveryCall reports whether calls matter for more than the imports that they lead to.
func (r *Run) needsEveryCall() bool { return r.Explaining || r.AwaitsCall() }

// IsChanged reports whether a symbol is a changed function of a dirty file.
func (r *Run) IsChanged(s *calls.Symbol) bool {
	t := r.files[r.Disk.Key(s.File.Path)]
	if t == nil {
		return false
	}
	offset := int(s.File.Tokens[s.First].Offset)
	_, found := slices.BinarySearchFunc(r.ChangedIn(t), offset, func(f change.Function, offset int) int { return f.Offset - offset })
	return found
}

// Graph returns a graph of calls that tells the step what was entered.
func (r *Run) Graph(grammar calls.Grammar) *calls.Graph {
	g := &calls.Graph{
		Grammar: grammar, Disk: r.Disk, Arguments: argv.From(r.Step.Args, 1), CommandLine: argv.From(r.Step.Args, 1),
		Done: r.Done, AwaitsCall: r.needsEveryCall, IsDirty: r.IsDirty, IsChanged: r.IsChanged, Awaiting: func(subject string) []string { return r.awaitingBySubject[subject] },
		Entered: r.entered, Names: r.startedByTest, Dispatches: r.Dispatches,
		OnlyLooked: r.Screen != nil && !r.Screen.Used,
	}
	if r.IsRequest { // no command's text is stored, so the usual names of the one that serves stand in for it
		g.CommandLine = []string{"serve", "server"}
	} else {
		g.Stopped = func() (calls.Usage, *calls.Failure) { return r.usage(grammar.Refusals), r.failure(grammar.Crashes) }
	}
	r.lastly = append(r.lastly, g.Revisit)
	return g
}

func (r *Run) entered(s *calls.Symbol) {
	if !r.IsChanged(s) {
		return
	}
	t := r.Tracked(s.File.Path)
	chain, spawned := s.Chain()
	called := evidence.Observation{File: t.File, Strength: evidence.Inferred, Reason: evidence.Called, Calls: chain}
	if spawned {
		called.Reason = evidence.StartedByTest
	}
	run := r.functionsOf(t)
	run.called = &called
	if run.loaded {
		r.reached(called)
	}
}

// startedByTest clears the scripts in other languages that a test names and starts.
func (r *Run) startedByTest(name string) {
	suffix := r.Disk.Abs("/", name)
	if r.inOtherLanguages == nil {
		r.inOtherLanguages = append([]*Tracked{}, slices.DeleteFunc(r.AllTracked(), func(t *Tracked) bool { return r.Lang.Has(t.File) })...)
	}
	for _, t := range r.inOtherLanguages {
		if strings.HasSuffix(t.File, suffix) {
			r.Ran(t.File, evidence.StartedByTest, "")
		}
	}
}

// calledInOutput looks for a frame of a stack trace that lies in the body of a changed function.
func (r *Run) calledInOutput(t *Tracked) *evidence.Observation {
	if !r.Said(path.Base(t.File)) {
		return nil
	}
	for line := range strings.Lines(r.Outcome.Output) {
		file, number, ok := imports.Frame(line)
		if !ok || !strings.HasSuffix(t.File, r.Disk.Abs("/", file)) {
			continue
		}
		for _, f := range r.ChangedIn(t) {
			if number > f.Line && number >= f.BodyLine && number <= f.EndLine {
				return &evidence.Observation{File: t.File, Strength: evidence.Inferred, Reason: evidence.Called, Calls: []string{f.Name}}
			}
		}
	}
	return nil
}

// InTestFolder reports whether a file of the project is below a folder of tests.
func (p *Project) InTestFolder(file string) bool {
	inside, _ := p.Disk.Rel(p.Root, path.Dir(file))
	return argv.AnyIn(strings.Split(inside, "/"), testFolders)
}
