package disk

import (
	"maps"
	"path"
	"slices"
	"strings"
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
	for queue := []string{dir}; len(queue) > 0; queue = queue[1:] {
		entries, _ := v.ReadDir(queue[0])
		for _, e := range entries {
			if limit--; limit < 0 {
				return files, false
			}
			if p := path.Join(queue[0], e.Name()); !e.IsDir() {
				files = append(files, p)
			} else if !Foreign(e.Name()) {
				queue = append(queue, p)
			}
		}
	}
	return files, true
}

// Foreign reports whether a folder of this name holds something other than the project's sources.
func Foreign(name string) bool {
	switch name {
	case "node_modules", "vendor", "venv", "site-packages", "__pycache__", "target", "dist":
		return true
	}
	return strings.HasPrefix(name, ".")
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

// Glob returns the paths that match an absolute pattern, in which ** spans folders.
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

func (v *View) expand(matches []string, dir, part string) []string {
	if p := path.Join(dir, part); !strings.ContainsAny(part, "*?[") || v.Exists(p) {
		if v.Exists(p) || v.Windows && dir == "/" {
			matches = append(matches, p)
		}
		return matches
	}
	if part == "**" {
		matches = append(matches, dir)
	}
	entries, _ := v.ReadDir(dir)
	for _, e := range entries {
		p := path.Join(dir, e.Name())
		if part == "**" {
			if e.IsDir() && !Foreign(e.Name()) {
				matches = v.expand(matches, p, part)
			}
		} else if ok, _ := path.Match(part, e.Name()); ok {
			matches = append(matches, p)
		}
	}
	return matches
}
