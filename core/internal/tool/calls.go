package tool

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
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
	run.loaded = true
	if run.called == nil {
		run.called = r.calledInOutput(t)
	}
	if run.called != nil {
		r.reached(*run.called)
	} else {
		r.Miss(file, evidence.NotCalled)
	}
}

// AwaitsCall reports whether a dirty file has been loaded, and only a call can still clear it.
func (r *Run) AwaitsCall() bool {
	for t, run := range r.functions {
		if run.loaded && t.settled != r.Step {
			return true
		}
	}
	return false
}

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
	return &calls.Graph{
		Grammar: grammar, Disk: r.Disk, Arguments: argv.From(r.Step.Args, 1),
		Done: r.Done, Entered: r.entered, Names: r.startedByTest, Dispatches: r.Dispatches,
	}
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
	for _, t := range r.AllTracked() {
		if strings.HasSuffix(t.File, suffix) && !r.Lang.Has(t.File) {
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

// Finally leaves work for when the language has said all else about the step. It is skipped if nothing is left to settle.
func (r *Run) Finally(work func()) { r.finally = append(r.finally, work) }

// Finish does the work that Finally left.
func (r *Run) Finish() {
	for ; len(r.finally) > 0 && !r.Done(); r.finally = r.finally[1:] {
		r.finally[0]()
	}
}

// MostPromising yields test files with those first that may soon settle a dirty file, and stops once all are settled.
// First come the dirty tests, then those named after a dirty file, that mention a changed function, or are named after its folder.
func (r *Run) MostPromising(tests []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		rest := slices.Clone(tests)
		for _, promises := range []func(test, dirty string) bool{r.isEdited, isNamedAfter, r.mentionsChange, isNamedAfterFolder, always} {
			var passed []string
			unsettled := r.Unsettled()
			unsettled = append(unsettled[:min(len(unsettled), maxExplained)], "")
			for _, test := range rest {
				if r.Done() {
					return
				}
				if len(tests) > 1 && !slices.ContainsFunc(unsettled, func(dirty string) bool { return promises(test, dirty) }) {
					passed = append(passed, test)
				} else if !yield(test) {
					return
				}
			}
			rest = passed
		}
	}
}

func (r *Run) isEdited(test, _ string) bool { return r.files[r.Disk.Key(test)] != nil }

func isNamedAfter(test, dirty string) bool {
	return dirty != "" && strings.Contains(path.Base(test), strings.TrimLeft(disk.Stem(dirty), "_"))
}

func isNamedAfterFolder(test, dirty string) bool { return isNamedAfter(test, path.Dir(dirty)) }

func always(_, _ string) bool { return true }

// mentionsChange reports whether a test has the name of one of a file's first few changed functions.
func (r *Run) mentionsChange(test, dirty string) bool {
	const few = 4
	t := r.files[r.Disk.Key(dirty)]
	if t == nil || t.settled == r.Step {
		return false
	}
	changed := r.ChangedIn(t)
	return slices.ContainsFunc(changed[:min(len(changed), few)], func(f change.Function) bool {
		source, _ := r.Disk.Text(test)
		return strings.Contains(source, f.Name[strings.LastIndex(f.Name, ".")+1:]+"(")
	})
}

// InTestFolder reports whether a file of the project is below a folder of tests.
func (p *Project) InTestFolder(file string) bool {
	inside, _ := p.Disk.Rel(p.Root, path.Dir(file))
	return argv.AnyIn(strings.Split(inside, "/"), testFolders)
}

// ChangedFirst returns the symbols of a file of tests. New and changed ones come first, since they were written for the change in hand.
func (r *Run) ChangedFirst(f *calls.File) []*calls.Symbol {
	if r.files[r.Disk.Key(f.Path)] == nil {
		return f.Symbols
	}
	var changed, others []*calls.Symbol
	for _, s := range f.Symbols {
		if r.IsChanged(s) || slices.ContainsFunc(s.Members, r.IsChanged) {
			changed = append(changed, s)
		} else {
			others = append(others, s)
		}
	}
	return append(changed, others...)
}
