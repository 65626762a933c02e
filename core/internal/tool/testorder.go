package tool

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/substr"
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
	r.workOff(&r.lastly)
}

func (r *Run) workOff(queue *[]func()) {
	for len(*queue) > 0 && !r.Done() {
		next := (*queue)[0]
		*queue = (*queue)[1:]
		next()
	}
}

// MostPromising yields test files for loading, with those first that may soon settle a dirty file. It stops once all are settled.
// Between them it follows the calls that FollowLater has taken, where that is likelier to help than more loading.
func (r *Run) MostPromising(tests []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		always := func(string) bool { return true }
		dirty := r.Unsettled()
		dirty = dirty[:min(len(dirty), maxSought)]
		rounds := []struct {
			takes      func(test string) bool
			followsNow func() bool
		}{
			{r.IsDirty, nil},
			{namedAfter(dirty, moduleName), r.needsCall},
			{r.fileMentionsChange, r.needsCall},
			{namedAfter(dirty, folderName), r.needsCall},
			{always, r.AwaitsCall},
		}
		taken := make([]bool, len(tests))
		for _, round := range rounds {
			follow := func() {
				if round.followsNow != nil && len(r.unfollowed) > 0 && round.followsNow() {
					r.workOff(&r.unfollowed)
				}
			}
			follow()
			for i, test := range tests {
				if r.Done() {
					return
				}
				if taken[i] || len(tests) > 1 && !round.takes(test) {
					continue
				}
				taken[i] = true
				if !yield(test) {
					return
				}
				follow()
			}
		}
	}
}

// IsDirty reports whether a file was edited, and had not run when the command began.
func (r *Run) IsDirty(file string) bool { return r.files[r.Disk.Key(file)] != nil }

// namedAfter returns a test of whether a file's name holds a name that one of some others has.
func namedAfter(others []string, nameOf func(file string) string) func(file string) bool {
	names := make([]string, len(others))
	for i, other := range others {
		names[i] = nameOf(other)
	}
	return func(file string) bool { return substr.ContainsAny(path.Base(file), names...) }
}

func folderName(file string) string { return path.Base(path.Dir(file)) }

// moduleName returns the name by which other files import one.
func moduleName(file string) string {
	if stem := strings.Trim(disk.Stem(file), "_"); stem != "init" && stem != "index" {
		return stem
	}
	return folderName(file)
}

// needsCall reports whether loading would not be enough for some dirty file that is still unsettled.
func (r *Run) needsCall() bool { return r.AwaitsCall() || len(r.soughtFiles()) > 0 }

// maxSought bounds the dirty files by which tests are ordered, and maxSoughtInFile the changed functions of each.
const maxSought, maxSoughtInFile = 20, 4

// soughtFiles returns the unsettled ones of the first few dirty files that have changed functions.
func (r *Run) soughtFiles() []*Tracked {
	if r.sought == nil {
		r.sought = []*Tracked{}
		for _, file := range r.Unsettled() {
			if t := r.Tracked(file); len(r.sought) < maxSought && t != nil && len(r.ChangedIn(t)) > 0 {
				r.sought = append(r.sought, t)
			}
		}
	}
	r.sought = slices.DeleteFunc(r.sought, func(t *Tracked) bool { return t.settled == r.Step })
	return r.sought
}

// mentionsChange reports whether a text has a call of a changed function, and the name of its class if it has one.
func (r *Run) mentionsChange(text string) bool {
	return slices.ContainsFunc(r.soughtFiles(), func(t *Tracked) bool {
		changed := r.ChangedIn(t)
		return slices.ContainsFunc(changed[:min(len(changed), maxSoughtInFile)], func(f change.Function) bool {
			dot := strings.LastIndex(f.Name, ".")
			return strings.Contains(text, f.Name[:max(dot, 0)]) && strings.Contains(text, f.Name[dot+1:]+"(")
		})
	})
}

func (r *Run) fileMentionsChange(test string) bool {
	if len(r.soughtFiles()) == 0 {
		return false
	}
	source, _ := r.Disk.Text(test)
	return r.mentionsChange(source)
}

// IsPromising reports whether a test function was written for the change in hand, or names a changed function.
func (r *Run) IsPromising(test *calls.Symbol) bool {
	return r.IsChanged(test) || r.mentionsChange(test.Text())
}
