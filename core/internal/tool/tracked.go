package tool

import (
	"maps"
	"path"
	"slices"
	"time"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Dirty is a file whose edit has not been run.
type Dirty struct {
	File   string
	Edited time.Time
	Builds []string // programs and objects built from this edit
	// Before is the code as it was before the first unrun edit, if that is known.
	Before change.Fingerprint
	Memo   *change.Memo // of the comparison with that, if one was made
}

// Tracked is a dirty file in the course of the command.
type Tracked struct {
	Dirty
	Own bool // the command authored it

	cleared bool          // and nothing has edited or unstashed it since
	missed  bool          // it has a reason from this command
	settled *shell.Step   // the last step that has no more to say about it
	maybe   []*shell.Step // steps that reached it and may have started

	all       []change.Function // its functions, once outlined; they need not be known if none changed
	functions []change.Function // those that changed
	outlined  bool
}

// Reopen says that what ran so far was another text, so that a later step can still clear the file.
func (t *Tracked) Reopen() { t.cleared, t.maybe = false, nil }

// Tracked returns a file's record, or nil if it is not dirty.
func (r *resolver) Tracked(file string) *Tracked {
	file = r.Disk.Real(file)
	t := r.files[r.Disk.Key(file)]
	if t == nil && r.Explaining && shell.Known(file) && r.IsCode(file) {
		t = r.track(file)
	}
	return t
}

func (r *resolver) track(file string) *Tracked {
	t := &Tracked{Dirty: Dirty{File: file}}
	r.put(t)
	return t
}

// AllTracked returns the dirty files in order.
func (r *resolver) AllTracked() (files []*Tracked) {
	for _, key := range slices.Sorted(maps.Keys(r.files)) {
		files = append(files, r.files[key])
	}
	return files
}

// put adds a dirty file's record, in place of any earlier one.
func (r *resolver) put(t *Tracked) {
	r.files[r.Disk.Key(t.File)] = t
	if r.folders != nil {
		r.index(t.File)
	}
}

// index lists a file under each folder above it.
func (r *resolver) index(file string) {
	key := r.Disk.Key(file)
	for dir := range disk.Up(path.Dir(key)) {
		r.folders[dir] = append(r.folders[dir], key)
	}
}

// TrackedBelow returns the dirty files at or below a path, in order, in time that does not grow with the others.
func (r *resolver) TrackedBelow(p string) (files []*Tracked) {
	if t := r.files[r.Disk.Key(p)]; t != nil {
		return []*Tracked{t}
	}
	if r.folders == nil {
		r.folders = map[string][]string{}
		for _, t := range r.files {
			r.index(t.File)
		}
	}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(r.folders[r.Disk.Key(p)]))) {
		if t := r.files[key]; t != nil {
			files = append(files, t)
		}
	}
	return files
}
