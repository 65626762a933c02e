// Package imports works out which source files run when one of them does, language by language.
//
// Only imports that must be executed count: not those for types alone, nor those inside
// a function or a condition, nor those after one that the output shows to have failed.
package imports

import (
	"path"
	"slices"

	"github.com/portao-gate/portao/core/disk"
)

// Walk follows imports from one or more entry points, reading each file once.
type Walk struct {
	Disk     *disk.View
	Failures *Failures
	// Loaded is called for each file that runs; via imports it, or is "" for an entry point.
	Loaded func(file, via string)
	// Broken is called for a file that was reached and did not run.
	Broken func(file string)
	// Done reports that nothing more is of interest.
	Done func() bool

	tokens tokenList
	seen   map[string]bool // true if the file raised an error while loading
}

// edge is an import.
type edge struct {
	file string // "" if it is not a local file
	name string // as written
	line int
}

// module is a source file's imports, in order.
type module struct {
	edges []edge
	// hoisted is set if its imports run before any of its own code, as in an ES module.
	hoisted bool
}

type visit struct {
	module
	file, via string
	crash     int // the line at which it raised an error, if it did
}

// follow loads what a module imports, depth first, with a stack of its own, since chains may be long.
// The module is inline code, or a list of entry points. It reports false if loading failed part way.
func (w *Walk) follow(start module, scan func(file, source string) module) bool {
	if w.seen == nil {
		w.seen = map[string]bool{}
	}
	stack := []*visit{{module: start, crash: w.Failures.inlineCrash}}
	if len(start.edges) > 0 && start.edges[0].line == 0 {
		stack[0].crash = 0
	}
	// A graph of ES modules is linked before any of it runs, so with a failure about, judgement waits.
	var held []*visit
	loaded := func(v *visit) {
		if len(stack) > 1 && stack[1].hoisted && len(w.Failures.broken)+len(w.Failures.missing) > 0 {
			held = append(held, v)
		} else {
			w.Loaded(v.file, v.via)
		}
	}
	defer func() {
		for _, v := range held {
			w.Loaded(v.file, v.via)
		}
	}()
	unlinked := func() bool {
		for _, v := range held {
			delete(w.seen, v.file)
		}
		held = nil
		return w.abort(stack)
	}
	for len(stack) > 0 && !w.Done() {
		top := stack[len(stack)-1]
		if len(top.edges) == 0 || top.crash > 0 && !top.hoisted && top.edges[0].line > top.crash {
			if top.hoisted && top.file != "" {
				loaded(top)
			}
			if top.crash > 0 {
				return w.abort(stack)
			}
			stack = stack[:len(stack)-1]
			continue
		}
		e := top.edges[0]
		top.edges = top.edges[1:]
		if e.file == "" {
			if w.Failures.missing[e.name] {
				return unlinked()
			}
			continue
		}
		file := w.Disk.Real(e.file)
		if failed, seen := w.seen[file]; failed {
			return w.abort(stack)
		} else if seen {
			continue
		}
		if w.seen[file] = w.Failures.Broke(file); w.seen[file] {
			w.Broken(file)
			return unlinked()
		}
		next := &visit{file: file, via: top.file, crash: w.Failures.crashLine(file)}
		if next.via == "" && e.line > 0 {
			next.via = Inline
		}
		if source, ok := w.Disk.Text(file); ok {
			next.module = scan(file, source)
		}
		if !next.hoisted {
			loaded(next)
		}
		stack = append(stack, next)
	}
	return true
}

// prepend adds folders to the front of a search path, up to a length that no real one has.
func prepend(searchPath []string, dirs ...string) []string {
	return slices.Concat(dirs, searchPath[:min(len(searchPath), 64)])
}

// Inline stands for code on the command line, as the importer of a file.
const Inline = "inline code"

func (w *Walk) abort(stack []*visit) bool {
	for _, v := range stack[1:] {
		if w.seen[v.file] = true; v.hoisted {
			w.Broken(v.file)
		}
	}
	return false
}

func entries(files ...string) module {
	var m module
	for _, file := range files {
		m.edges = append(m.edges, edge{file: file})
	}
	return m
}

// Plain runs a file whose imports are not followed.
func (w *Walk) Plain(file string) {
	w.follow(entries(file), func(string, string) module { return module{} })
}

// withSuffix returns the first of base+suffix that is a file, or "".
func withSuffix(view *disk.View, base string, suffixes ...string) string {
	for _, suffix := range suffixes {
		if view.IsFile(base + suffix) {
			return path.Clean(base + suffix)
		}
	}
	return ""
}
