package tool

import (
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Removes says that the call deletes files or folders.
func (c *Call) Removes(files []string) {
	for _, file := range files {
		c.Touches(file)
		c.removed = append(c.removed, c.Disk.Real(file))
	}
	if !c.Replay {
		return // the disk will tell
	}
	c.Then(func(r *Run) {
		for _, t := range r.AllTracked() {
			if r.Start != shell.No && len(r.Excluding([]string{t.File}, files)) == 0 {
				r.Emit(evidence.Effect{Kind: evidence.Removed, File: t.File})
			}
		}
	})
}

// Moves carries the standing of a file, or of those in a folder, to a new name.
func (c *Call) Moves(source, to string) {
	c.Touches(source)
	c.moves, c.act.changes = append(c.moves, [2]string{source, to}), true
	c.movedTo[c.Disk.Key(source)] = to
	c.Then(func(r *Run) {
		if !r.hasMoved(source, to) {
			return
		}
		if !r.IsCode(source) {
			r.CopiedArtefact(source, to)
		}
		if r.Tracked(source) == nil && r.Tracked(to) != nil {
			r.moved(source, to) // a clean file takes the place of a dirty one
		}
		r.carry(source, to)
	})
}

// hasMoved reports whether the step made a move, as far as its status, its output and the disk show.
func (r *Run) hasMoved(source, to string) bool {
	switch {
	case r.Start == shell.No || r.Trace.Succeeded(r.Step) == shell.No:
		return false
	case r.Replay || r.Explaining || !r.Disk.Exists(source):
		return true
	}
	// The source is there: something has taken its place, or the move did not happen.
	return r.Start == shell.Yes && r.Disk.Exists(r.finalName(to)) && !r.Said("mv: cannot")
}

// carry moves the dirty files at or below a path.
func (r *resolver) carry(source, to string) {
	for _, t := range r.TrackedBelow(source) {
		inside, _ := r.Disk.Rel(source, t.File)
		r.moved(t.File, path.Join(to, inside))
	}
}

// moved carries one file's record to its new name.
func (r *resolver) moved(file, to string) {
	t := r.files[r.Disk.Key(file)]
	delete(r.files, r.Disk.Key(file))
	delete(r.files, r.Disk.Key(to))
	if !r.IsCode(to) {
		// The mark stays behind, and counts again if the file comes back from its backup name.
		return
	}
	r.Emit(evidence.Effect{Kind: evidence.Moved, File: file, To: to, Absent: r.absent(to)})
	if t != nil {
		t.File = to
		r.put(t)
	}
}

// maxHops bounds the moves that one file is followed through.
const maxHops = 16

// finalName follows a file that is gone through the command's moves.
func (a *Analysis) finalName(file string) string {
	for hop := 0; hop < maxHops && len(a.moves) > 0 && !a.Disk.Exists(file); hop++ {
		from := file
		for source := range disk.Up(from) {
			if to, moved := a.movedTo[a.Disk.Key(source)]; moved {
				file = path.Join(to, from[len(source):])
				break
			}
		}
		if file == from {
			break
		}
	}
	return file
}

// MovesUnseen says that the call moves files whose names, old or new, only the real shell knew.
// A dirty file that is gone is then looked for below these folders, and in its own.
func (c *Call) MovesUnseen(dirs ...string) {
	c.MayChange()
	c.Touches(shell.Unknown)
	c.Then(func(r *Run) {
		if r.Start != shell.No && !r.Replay {
			r.findMoved(dirs)
		}
	})
}

// findMoved looks below some folders for the new names of the dirty files that are gone.
func (r *resolver) findMoved(dirs []string) {
	gone := slices.DeleteFunc(r.AllTracked(), func(t *Tracked) bool { return !r.Disk.Gone(t.File) || r.HasRemoved(t.File) })
	if len(gone) == 0 {
		return
	}
	arrivals := r.arrivals(dirs, gone)
	for _, t := range gone {
		if to := r.successor(t, arrivals); to != "" {
			r.moved(t.File, to)
		}
	}
}

// arrivals returns the code files to which the gone ones may have been moved: by name, and under "" all of them.
func (r *resolver) arrivals(dirs []string, gone []*Tracked) map[string][]string {
	var files []string
	for _, dir := range dirs {
		below, _ := r.Disk.Walk(r.Disk.Real(dir), MaxSearched)
		files = append(files, below...)
	}
	listed := map[string]bool{}
	for _, t := range gone {
		if dir := path.Dir(t.File); !listed[dir] {
			files, listed[dir] = append(files, r.Disk.Files(dir)...), true
		}
	}
	byName := map[string][]string{}
	for _, file := range files {
		if strings.Contains(path.Base(file), ".") && r.IsCode(file) {
			byName[path.Base(file)], byName[""] = append(byName[path.Base(file)], file), append(byName[""], file)
		}
	}
	return byName
}

// editLag bounds the time between a file's last change and the report of that edit.
const editLag = 2 * time.Second

// successor picks the new name of a file that is gone. A move keeps a file's time, so among those of the same name,
// or else among all that changed just before its edit was reported, it is the one nearest to that report.
func (r *resolver) successor(t *Tracked, arrivals map[string][]string) (best string) {
	candidates, nearest := arrivals[path.Base(t.File)], time.Duration(math.MaxInt64)
	if len(candidates) == 0 {
		candidates, nearest = arrivals[""], editLag
	}
	r.compared += len(candidates)
	if r.compared > maxCompared {
		return ""
	}
	for _, file := range candidates {
		gap := t.Edited.Sub(r.Disk.ModTime(file)).Abs()
		if gap <= nearest && r.files[r.Disk.Key(file)] == nil {
			best, nearest = file, gap
		}
	}
	return best
}

// CopiesOut says that the call copies a file of the project to a place outside it, where it keeps its standing.
func (c *Call) CopiesOut(source, to string) {
	source, to = c.Disk.Real(source), c.Disk.Real(to)
	c.MayChange()
	c.Disk.Forget(to)
	c.Then(func(r *Run) {
		if r.Start != shell.No && r.IsCode(to) {
			r.copied(source, to)
		}
	})
}

// copied makes a copy dirty if its source is, and otherwise clean.
func (r *Run) copied(source, to string) {
	t := r.Tracked(source)
	if t == nil && r.Tracked(to) == nil {
		return
	}
	delete(r.files, r.Disk.Key(to))
	r.Emit(evidence.Effect{Kind: evidence.Copied, File: source, To: to})
	if t != nil && !t.cleared {
		r.put(&Tracked{Dirty: Dirty{File: to, Edited: t.Edited, Before: t.Before}, Own: t.Own})
	}
}

// catSource returns the project's file that the step copied out by "cat FILE > to", or "".
func (r *Run) catSource(to string) string {
	if len(r.Step.Args) != 2 || r.Step.Args[0] != "cat" || r.InProject(to) {
		return ""
	}
	source := r.Disk.Real(shell.Resolve(r.Disk, r.Step.Dir, r.Step.Args[1]))
	original, _ := r.Disk.Text(source)
	copied, readable := r.Disk.Text(to)
	if !readable || copied != original || !r.InProject(source) || !r.IsCode(source) {
		return ""
	}
	return source
}
