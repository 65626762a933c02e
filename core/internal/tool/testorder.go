package tool

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/change"
)

// This file orders the work of a step, since reading stops once every dirty file is settled.
// Imports are cheaper than calls, and a change is most likely reached by the tests that were written for it.

// FollowLater takes the work of following the calls of a file's tests, which is done once imports cannot settle all.
// A file that itself waits for that goes first.
func (r *Run) FollowLater(file string, follow func()) {
	at := len(r.unfollowed)
	if t := r.files[r.Disk.Key(file)]; t != nil && t.settled != r.Step {
		at = 0
	}
	r.unfollowed = slices.Insert(r.unfollowed, at, follow)
}

// Finally leaves work for when the language has said all else about the step.
func (r *Run) Finally(work func()) { r.finally = append(r.finally, work) }

// Finish does the work that was left, for as long as something is left to settle.
func (r *Run) Finish() {
	r.workOff(&r.unfollowed)
	r.workOff(&r.finally)
}

func (r *Run) workOff(queue *[]func()) {
	for len(*queue) > 0 && !r.Done() {
		next := (*queue)[0]
		*queue = (*queue)[1:]
		next()
	}
}

// MostPromising yields test files for loading, with those first that may soon settle a dirty file. It stops once all are settled.
// First come the dirty tests, then those named after a dirty file, that mention a changed function, or are named after its folder.
func (r *Run) MostPromising(tests []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		rest := slices.Clone(tests)
		take := func(wanted func(test string) bool, followsNow func() bool) (goesOn bool) {
			var passed []string
			for _, test := range rest {
				if r.Done() {
					return false
				}
				if len(tests) > 1 && !wanted(test) {
					passed = append(passed, test)
				} else if !yield(test) {
					return false
				} else if followsNow() {
					r.workOff(&r.unfollowed)
				}
			}
			rest = passed
			return true
		}
		if !take(r.IsDirty, func() bool { return false }) {
			return
		}
		if r.needsCall() {
			r.workOff(&r.unfollowed)
		}
		for _, promises := range []func(test, dirty string) bool{isNamedAfter, r.mentionsChange, isNamedAfterFolder} {
			unsettled := r.Unsettled()
			unsettled = unsettled[:min(len(unsettled), maxExplained)]
			promisesAny := func(test string) bool {
				return slices.ContainsFunc(unsettled, func(dirty string) bool { return promises(test, dirty) })
			}
			if !take(promisesAny, r.needsCall) {
				return
			}
		}
		take(func(string) bool { return true }, r.AwaitsCall)
	}
}

// IsDirty reports whether a file was edited, and had not run when the command began.
func (r *Run) IsDirty(file string) bool { return r.files[r.Disk.Key(file)] != nil }

// needsCall reports whether loading would not be enough for some dirty file that is still unsettled.
func (r *Run) needsCall() bool {
	return r.AwaitsCall() || slices.ContainsFunc(r.Unsettled(), func(file string) bool { return len(r.ChangedIn(r.Tracked(file))) > 0 })
}

// moduleName returns the name by which other files import one.
func moduleName(file string) string {
	if stem := strings.Trim(disk.Stem(file), "_"); stem != "init" && stem != "index" {
		return stem
	}
	return path.Base(path.Dir(file))
}

func isNamedAfter(test, dirty string) bool {
	return strings.Contains(path.Base(test), moduleName(dirty))
}

func isNamedAfterFolder(test, dirty string) bool { return isNamedAfter(test, path.Dir(dirty)) }

// mentionsChange reports whether a file of tests names one of a dirty file's changed functions.
func (r *Run) mentionsChange(test, dirty string) bool {
	changed := r.soughtIn(r.files[r.Disk.Key(dirty)])
	if len(changed) == 0 {
		return false
	}
	source, _ := r.Disk.Text(test)
	return mentions(source, changed)
}

// soughtIn returns the first few changed functions of a file, while it is unsettled.
func (r *Run) soughtIn(t *Tracked) []change.Function {
	const few = 4
	if t == nil || t.settled == r.Step {
		return nil
	}
	changed := r.ChangedIn(t)
	return changed[:min(len(changed), few)]
}

// mentions reports whether a text has a call of one of some functions, and the name of its class if it has one.
func mentions(text string, functions []change.Function) bool {
	return slices.ContainsFunc(functions, func(f change.Function) bool {
		dot := strings.LastIndex(f.Name, ".")
		return strings.Contains(text, f.Name[:max(dot, 0)]) && strings.Contains(text, f.Name[dot+1:]+"(")
	})
}

// IsPromising returns a test of whether a test function was written for the change in hand, or names a changed function.
func (r *Run) IsPromising() func(test *calls.Symbol) bool {
	var sought []change.Function
	unsettled := r.Unsettled()
	for _, file := range unsettled[:min(len(unsettled), maxExplained)] {
		sought = append(sought, r.soughtIn(r.Tracked(file))...)
	}
	return func(test *calls.Symbol) bool { return r.IsChanged(test) || mentions(test.Text(), sought) }
}
