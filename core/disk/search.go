package disk

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Files returns the paths of the files directly in dir, real or imagined.
func (v *View) Files(dir string) []string {
	var files []string
	entries, _ := v.ReadDir(dir)
	for _, e := range entries {
		if !e.IsDir() {
			files = append(files, path.Join(dir, e.Name()))
		}
	}
	for _, p := range slices.Sorted(maps.Keys(v.imagined)) {
		if path.Dir(p) == v.Real(dir) && !v.Exists(p) {
			files = append(files, path.Join(dir, path.Base(p)))
		}
	}
	return files
}

// Walk returns the files below dir, shallow ones first, leaving out hidden folders,
// dependencies and build output. It stops after limit entries and then reports false.
func (v *View) Walk(dir string, limit int) (files []string, complete bool) {
	w := walk{View: v, left: limit}
	w.enter([]string{dir}, Foreign)
	return w.files, w.left >= 0
}

// maxInstalled bounds the entries that WalkAll takes from folders of installed packages, which are huge.
const maxInstalled = 500

// WalkAll is Walk for programs such as find, which enter every folder. The folders that Walk leaves out
// come last, and take what remains of the limit without making the result incomplete. It never enters .git.
func (v *View) WalkAll(dir string, limit int) (files []string, complete bool) {
	w := walk{View: v, left: limit}
	foreign := w.enter([]string{dir}, Foreign)
	complete = w.left >= 0
	installed := w.enter(foreign, isInstalled)
	w.left = min(w.left, maxInstalled)
	w.enter(installed, func(name string) bool { return name == ".git" })
	return w.files, complete
}

// walk gathers files until it has seen a number of entries.
type walk struct {
	*View
	files []string
	left  int
	began bool
}

// enter lists folders breadth first, and returns those that it passed over for their names.
func (w *walk) enter(queue []string, passOver func(name string) bool) (passed []string) {
	for ; len(queue) > 0 && w.left >= 0; queue = queue[1:] {
		dir := queue[0]
		if w.began && passOver(path.Base(dir)) {
			passed = append(passed, dir)
			continue
		}
		w.began = true // the first folder was asked for, whatever its name
		entries, _ := w.ReadDir(dir)
		for _, e := range entries[:min(len(entries), w.left)] {
			if p := path.Join(dir, e.Name()); e.IsDir() {
				queue = append(queue, p)
			} else {
				w.files = append(w.files, p)
			}
		}
		w.left -= len(entries)
	}
	return passed
}

// Foreign reports whether a folder of this name holds something other than the project's sources.
func Foreign(name string) bool {
	switch name {
	case "vendor", "target", "dist":
		return true
	}
	return isInstalled(name) || strings.HasPrefix(name, ".")
}

// isInstalled reports whether a folder of this name is filled by a tool, and never edited.
func isInstalled(name string) bool {
	switch name {
	case "node_modules", "venv", ".venv", "site-packages", "__pycache__", ".git":
		return true
	}
	return false
}

// First returns the first of the names that is a file in dir, or "".
func (v *View) First(dir string, names ...string) string {
	for _, name := range names {
		if p := path.Join(dir, name); v.IsFile(p) {
			return p
		}
	}
	return ""
}

// Nearest returns the closest file with one of the names at or above dir, or "".
func (v *View) Nearest(dir string, names ...string) string {
	for at := range Up(dir) {
		if p := v.First(at, names...); p != "" {
			return p
		}
	}
	return ""
}

// IsPattern reports whether a name has the marks of a glob.
func IsPattern(name string) bool { return strings.ContainsAny(name, "*?[{") }

// maxAlternations bounds the braces in a glob, each pair of which multiplies the work.
const maxAlternations = 8

// Match reports whether a slash-separated name matches a glob, in which ** spans folders. A broken glob matches nothing.
func Match(pattern, name string) bool {
	if strings.Count(pattern, "{") > maxAlternations {
		return false
	}
	matched, _ := doublestar.Match(pattern, name)
	return matched
}

// Glob returns the paths that match an absolute pattern, in which ** spans the folders that Walk enters.
// A part that names something on disk, as app/[id] may, stands for that alone.
func (v *View) Glob(pattern string) []string {
	matches := []string{"/"}
	for part := range strings.SplitSeq(strings.Trim(pattern, "/"), "/") {
		var next []string
		for _, dir := range matches {
			next = v.expand(next, dir, part)
		}
		slices.Sort(next)
		matches = slices.Compact(next)
	}
	return matches
}

// expand adds the paths in dir that match one part of a pattern.
func (v *View) expand(matches []string, dir, part string) []string {
	literal := path.Join(dir, part)
	switch {
	case v.Exists(literal), v.Windows && dir == "/" && !IsPattern(part):
		return append(matches, literal)
	case !IsPattern(part):
		return matches
	case part == "**":
		matches = append(matches, dir)
	}
	entries, _ := v.ReadDir(dir)
	for _, e := range entries {
		p := path.Join(dir, e.Name())
		switch {
		case part != "**" && Match(part, e.Name()):
			matches = append(matches, p)
		case part == "**" && e.IsDir() && !Foreign(e.Name()):
			matches = v.expand(matches, p, part)
		}
	}
	return matches
}
