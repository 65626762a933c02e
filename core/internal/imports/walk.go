// Package imports follows a program from its entry points through its imports, in any language.
//
// Only imports that must be executed count: not those for types alone, nor those inside
// a condition, nor those after one that the output shows to have failed.
package imports

import (
	"path"
	"slices"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
)

// Walk follows imports from one or more entry points, reading each file once.
type Walk struct {
	Disk     *disk.View
	Tokens   *scan.Cache
	Failures *Failures
	// Why says why the entry points run.
	Why evidence.Reason
	// Loaded is called for each file that runs; via imports it, or is "" for an entry point.
	Loaded func(file string, why evidence.Reason, via string)
	// Broken is called for a file that was reached and did not run.
	Broken func(file string)
	// Done reports that nothing more is of interest.
	Done func() bool

	scanner scan.Scanner
	seen    map[string]bool // true if the file raised an error while loading
}

// Edge is an import.
type Edge struct {
	File string // "" if it is not a local file
	Name string // as written
	Line int
}

// Module is a source file's imports, in order.
type Module struct {
	Edges []Edge
	// Hoisted is set if its imports run before any of its own code, as in an ES module.
	Hoisted bool
}

// visit is a module on the way from an entry point, with the imports that are still to follow.
type visit struct {
	Module
	file, via string
	crash     int // the line at which it raised an error, if it did
}

// finished reports whether a module has no import left, or none before the line at which it raised an error.
func (v *visit) finished() bool {
	return len(v.Edges) == 0 || v.crash > 0 && !v.Hoisted && v.Edges[0].Line > v.crash
}

// Follow loads what a module imports, depth first, with a stack of its own, since chains may be long.
// The module is inline code, or a list of entry points. It reports false if loading failed part way.
func (w *Walk) Follow(start Module, scan func(file, source string) Module) bool {
	if w.seen == nil {
		w.seen = map[string]bool{}
	}
	d := descent{Walk: w, scan: scan, stack: []*visit{{Module: start, crash: w.Failures.inlineCrash}}}
	if len(start.Edges) > 0 && start.Edges[0].Line == 0 {
		d.stack[0].crash = 0
	}
	loads := true
	for loads && len(d.stack) > 0 && !w.Done() {
		loads = d.step()
	}
	if !loads {
		d.abort()
	}
	for _, v := range d.held {
		w.report(v)
	}
	return loads
}

// descent is one call of Follow.
type descent struct {
	*Walk
	scan  func(file, source string) Module
	stack []*visit
	// A graph of ES modules is linked before any of it runs, so with a failure about, the judgement of these waits.
	held []*visit
}

// step follows the next import of the innermost module, or leaves that module. It reports false if loading fails there.
func (d *descent) step() bool {
	top := d.stack[len(d.stack)-1]
	if top.finished() {
		if top.Hoisted && top.file != "" {
			d.loaded(top)
		}
		if top.crash == 0 {
			d.stack = d.stack[:len(d.stack)-1]
		}
		return top.crash == 0
	}
	e := top.Edges[0]
	top.Edges = top.Edges[1:]
	if e.File == "" {
		return !d.Failures.missing[e.Name] || d.failToLink()
	}
	file := d.Disk.Real(e.File)
	if failed, seen := d.seen[file]; seen {
		return !failed
	}
	d.seen[file] = d.Failures.Broke(file)
	if d.seen[file] {
		d.Broken(file)
		return d.failToLink()
	}
	next := d.open(file, top.file, e, d.scan)
	if !next.Hoisted {
		d.loaded(next)
	}
	d.stack = append(d.stack, next)
	return true
}

func (d *descent) loaded(v *visit) {
	if len(d.stack) > 1 && d.stack[1].Hoisted && len(d.Failures.broken)+len(d.Failures.missing) > 0 {
		d.held = append(d.held, v)
	} else {
		d.report(v)
	}
}

// failToLink forgets the modules that waited, since none of them ran, and returns false.
func (d *descent) failToLink() bool {
	for _, v := range d.held {
		delete(d.seen, v.file)
	}
	d.held = nil
	return false
}

// abort marks the modules that were still loading as failed.
func (d *descent) abort() {
	for _, v := range d.stack[1:] {
		d.seen[v.file] = true
		if v.Hoisted {
			d.Broken(v.file)
		}
	}
}

// open reads the imports of a file that an edge of another leads to.
func (w *Walk) open(file, via string, e Edge, scan func(file, source string) Module) *visit {
	v := &visit{file: file, via: via, crash: w.Failures.crashLine(file)}
	if via == "" && e.Line > 0 {
		v.via = Inline
	}
	if source, ok := w.Disk.Text(file); ok {
		v.Module = scan(file, source)
	}
	return v
}

// FollowFor loads files for another reason than the walk's own, as when running code imports them.
func (w *Walk) FollowFor(why evidence.Reason, files []string, scan func(file, source string) Module) {
	own := w.Why
	w.Why = why
	w.Follow(Entries(files...), scan)
	w.Why = own
}

func (w *Walk) report(v *visit) {
	if v.via == "" {
		w.Loaded(v.file, w.Why, "")
	} else {
		w.Loaded(v.file, evidence.ImportedBy, v.via)
	}
}

// Prepend adds folders to the front of a search path, up to a length that no real one has.
func Prepend(searchPath []string, dirs ...string) []string {
	return slices.Concat(dirs, searchPath[:min(len(searchPath), 64)])
}

// Inline stands for code on the command line, as the importer of a file.
const Inline = "inline code"

// Entries returns a module that imports the files in order, as entry points.
func Entries(files ...string) Module {
	var m Module
	for _, file := range files {
		m.Edges = append(m.Edges, Edge{File: file})
	}
	return m
}

// Plain runs a file whose imports are not followed.
func (w *Walk) Plain(file string) {
	w.Follow(Entries(file), func(string, string) Module { return Module{} })
}

// WithSuffix returns the first of base+suffix that is a file, or "".
func WithSuffix(view *disk.View, base string, suffixes ...string) string {
	for _, suffix := range suffixes {
		if file := base + suffix; view.IsFile(file) {
			return path.Clean(file)
		}
	}
	return ""
}

// CrashLine returns the line at which a file raised an error while it loaded, or 0.
func (w *Walk) CrashLine(file string) int { return w.Failures.crashLine(file) }

// Forget makes the walk follow again the files that it has loaded.
func (w *Walk) Forget() { clear(w.seen) }
