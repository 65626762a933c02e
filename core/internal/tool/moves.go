package tool

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/internal/shell"
)

func (c *call) remove(files []string) {
	for _, file := range files {
		c.Touches(file)
		c.removed = append(c.removed, c.Disk.Real(file))
	}
	if c.Replay {
		c.then(func(r *resolver) {
			for _, t := range r.all() {
				if r.start != shell.No && len(r.excluding([]string{t.File}, files)) == 0 {
					r.emit(Effect{Kind: Removed, File: t.File})
				}
			}
		})
	}
}

func copyOrMove(c *call) {
	c.spares(OnlyRead)
	c.Complains(c.name + ": ")
	o := grammar{valued: "-t --target-directory -m -S", cluster: true}.parse(c.args)
	if c.name == "rsync" {
		o = grammar{valued: "-e --exclude --include", cluster: true}.parse(c.args)
		if o.has("-n --dry-run") || strings.Contains(at(o.operands, len(o.operands)-1), ":") {
			return
		}
		o.flags = [][2]string{{"-u", ""}} // it skips what is up to date
	}
	c.transfer(c.Dir, o, c.name == "mv")
}

// transfer follows cp or mv. The disk, as the command left it, tells whether the destination was a folder.
func (c *call) transfer(dir string, o options, move bool) {
	names, target := o.operands, o.value("-t --target-directory")
	into := target != "" || len(names) > 2
	if target == "" {
		names, target = names[:max(len(names)-1, 0)], at(names, len(names)-1)
	}
	destination := shell.Resolve(c.Disk, dir, target)
	for i, source := range c.paths(dir, names) {
		to, inside := destination, path.Join(destination, path.Base(source))
		isFile := c.Disk.IsFile(source) || !c.Disk.Exists(source) && path.Ext(source) != ""
		if !o.has("-T") && !strings.HasSuffix(names[i], "/.") &&
			(into || isFile && (c.Disk.IsDir(to) || strings.HasSuffix(target, "/")) || c.Disk.Exists(inside)) {
			to = inside
		}
		c.Touches(to)
		switch {
		case !c.Typed || !shell.Known(to):
		case move && (c.IsCode(source) || !c.IsCode(to)):
			c.move(c.Disk.Real(source), c.Disk.Real(to))
		case !move && c.Disk.IsDir(source):
			files, _ := c.Disk.Walk(source, maxSearched)
			for _, file := range files {
				inside, _ := c.Disk.Rel(source, file)
				c.writes(write{file: path.Join(to, inside), likely: true})
			}
		default:
			c.writes(write{file: to, certain: !o.has("-n -u --no-clobber") && !c.said(c.name+": cannot", c.name+": "+names[i])})
		}
		if !move && !c.IsCode(source) {
			c.then(func(r *resolver) { r.built(to, r.builtInto(source)...) })
		}
	}
}

// move carries the standing of a file, or of those in a folder, to a new name.
func (c *call) move(source, to string) {
	c.Touches(source)
	c.moves, c.act.changes = append(c.moves, [2]string{source, to}), true
	c.then(func(r *resolver) {
		if r.start == shell.No || r.Trace.Succeeded(r.step) == shell.No || r.said("mv: cannot") && r.Disk.Exists(source) ||
			r.start == shell.Maybe && !r.Replay && !r.reporting && r.Disk.Exists(source) {
			return
		}
		r.built(to, r.builtInto(source)...)
		if r.dirty(source) == nil && r.dirty(to) != nil {
			r.moved(source, to)
		}
		for _, t := range r.all() {
			if inside, ok := r.Disk.Rel(source, t.File); ok {
				r.moved(t.File, path.Join(to, inside))
			}
		}
	})
}

func (r *resolver) moved(file, to string) {
	t := r.files[r.Disk.Key(file)]
	delete(r.files, r.Disk.Key(file))
	delete(r.files, r.Disk.Key(to))
	if !r.IsCode(to) {
		// The mark stays behind, and counts again if the file comes back from its backup name.
		return
	}
	if r.emit(Effect{Kind: Moved, File: file, To: to, Absent: r.absent(to)}); t != nil {
		t.File = to
		r.files[r.Disk.Key(to)] = t
	}
}
