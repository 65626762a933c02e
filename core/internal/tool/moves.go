package tool

import (
	"path"

	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Removes says that the call deletes files or folders.
func (c *Call) Removes(files []string) {
	for _, file := range files {
		c.Touches(file)
		c.removed = append(c.removed, c.Disk.Real(file))
	}
	if c.Replay {
		c.Then(func(r *Run) {
			for _, t := range r.AllTracked() {
				if r.Start != shell.No && len(r.Excluding([]string{t.File}, files)) == 0 {
					r.Emit(evidence.Effect{Kind: evidence.Removed, File: t.File})
				}
			}
		})
	}
}

// Moves carries the standing of a file, or of those in a folder, to a new name.
func (c *Call) Moves(source, to string) {
	c.Touches(source)
	c.moves, c.act.changes = append(c.moves, [2]string{source, to}), true
	c.Then(func(r *Run) {
		if r.Start == shell.No || r.Trace.Succeeded(r.Step) == shell.No || r.Said("mv: cannot") && r.Disk.Exists(source) ||
			r.Start == shell.Maybe && !r.Replay && !r.Explaining && r.Disk.Exists(source) {
			return
		}
		r.Built(to, r.BuiltInto(source)...)
		if r.Tracked(source) == nil && r.Tracked(to) != nil {
			r.moved(source, to)
		}
		for _, t := range r.AllTracked() {
			if inside, ok := r.Disk.Rel(source, t.File); ok {
				r.moved(t.File, path.Join(to, inside))
			}
		}
	})
}

func (r *Run) moved(file, to string) {
	t := r.files[r.Disk.Key(file)]
	delete(r.files, r.Disk.Key(file))
	delete(r.files, r.Disk.Key(to))
	if !r.IsCode(to) {
		// The mark stays behind, and counts again if the file comes back from its backup name.
		return
	}
	if r.Emit(evidence.Effect{Kind: evidence.Moved, File: file, To: to, Absent: r.absent(to)}); t != nil {
		t.File = to
		r.files[r.Disk.Key(to)] = t
	}
}
