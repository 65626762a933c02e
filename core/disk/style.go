// Package disk gives the core a read-only view of files, and one spelling for each path.
//
// Inside the core every path is absolute and slash-separated, on every system:
// C:\P\a.py is /c/P/a.py, as in Git Bash, and \\host\share is /UNC/host/share.
package disk

import (
	"iter"
	"path"
	"strings"
)

// Style says how the agent's system spells paths.
type Style struct {
	Windows  bool
	FoldCase bool   // names that differ only in letter case are one file
	Home     string // in the core's spelling; "" if unknown
	Temp     string // what Git Bash calls /tmp; used on Windows only
}

// Abs resolves a name, as a person or an agent spelt it, against dir.
func (s Style) Abs(dir, name string) string {
	if s.Windows {
		name = s.fromWindows(name)
	}
	switch {
	case s.Home != "" && (name == "~" || strings.HasPrefix(name, "~/")):
		return path.Join(s.Home, name[1:])
	case path.IsAbs(name):
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// IsAbs reports whether a name means the same in every folder.
func (s Style) IsAbs(name string) bool {
	return path.IsAbs(name) || s.Windows && path.IsAbs(s.fromWindows(name))
}

func (s Style) fromWindows(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if long, ok := strings.CutPrefix(name, "//?/"); ok {
		name = long
		if strings.HasPrefix(name, "UNC/") {
			return "/" + name
		}
	}
	if strings.HasPrefix(name, "/cygdrive/") {
		name = name[len("/cygdrive"):]
	}
	switch {
	case strings.HasPrefix(name, "//"):
		return "/UNC" + name[1:]
	case len(name) >= 2 && name[1] == ':' && isLetter(name[0]):
		return "/" + strings.ToLower(name[:1]) + "/" + name[2:]
	case hasDrive(name):
		return strings.ToLower(name[:2]) + name[2:]
	case s.Temp != "" && strings.HasPrefix(name+"/", "/tmp/"):
		return s.Temp + name[len("/tmp"):]
	}
	return name
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

func hasDrive(p string) bool {
	return len(p) >= 2 && p[0] == '/' && isLetter(p[1]) && (len(p) == 2 || p[2] == '/')
}

// Native spells a path as the system does.
func (s Style) Native(p string) string {
	if !s.Windows {
		return p
	}
	if hasDrive(p) {
		p = strings.ToUpper(p[1:2]) + ":/" + strings.TrimPrefix(p[2:], "/")
	} else if strings.HasPrefix(p, "/UNC/") {
		p = "/" + p[len("/UNC"):]
	}
	return strings.ReplaceAll(p, "/", `\`)
}

// Key is equal for two paths exactly when they name one file, links aside.
func (s Style) Key(p string) string {
	if s.FoldCase {
		return strings.ToLower(p)
	}
	return p
}

// Rel returns p relative to dir, and whether p is dir or lies below it.
func (s Style) Rel(dir, p string) (string, bool) {
	dir = strings.TrimSuffix(dir, "/")
	if len(p) < len(dir) || s.Key(p[:len(dir)]) != s.Key(dir) {
		return "", false
	}
	if rest := p[len(dir):]; rest == "" || rest[0] == '/' {
		return strings.TrimPrefix(rest, "/"), true
	}
	return "", false
}

// Within reports whether p is dir or lies below it.
func (s Style) Within(dir, p string) bool {
	_, ok := s.Rel(dir, p)
	return ok
}

// Up yields dir and then each folder above it.
func Up(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != path.Dir(at); at = path.Dir(at) {
		}
	}
}

// Ext returns a file's extension in lower case, with its dot.
func Ext(p string) string { return strings.ToLower(path.Ext(p)) }

// Stem returns a file's name without its folder and extension.
func Stem(p string) string { return strings.TrimSuffix(path.Base(p), path.Ext(p)) }
