package web

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file works out the path below which a router answers, from the calls that group and mount it.

// anywhere is the prefix of a router whose mount cannot be found or read.
const anywhere = "/*"

// maxMounts bounds routers within routers.
const maxMounts = 5

// outermostNames are what programs call the router that no other holds.
const outermostNames argv.Words = "app application server http"

// prefixes returns the paths below which a call's receiver answers.
func (r *Router) prefixes(s *source, call *registration, depth int) []string {
	if depth > maxMounts {
		return []string{anywhere}
	}
	key := mountKey{s, call.receiver, s.groupOf(call), depth}
	if r.mounted[key] == nil {
		r.mounted[key] = slices.Compact(slices.Sorted(slices.Values(r.findPrefixes(key))))
	}
	return r.mounted[key]
}

// mountKey is a router within a file, met at some depth of the search for its mounts.
type mountKey struct {
	source   *source
	receiver string
	group    *registration // nil if there is none
	depth    int
}

func (r *Router) findPrefixes(key mountKey) (prefixes []string) {
	s, group, depth := key.source, key.group, key.depth
	below := func(outer []string, call *registration) (paths []string) {
		for _, prefix := range outer[:min(len(outer), maxMounts)] {
			paths = append(paths, prefix+"/"+call.path)
		}
		return paths
	}
	if group != nil && group.receiver != "" {
		return below(r.prefixes(s, group, depth+1), group)
	}
	for hub, mount := range r.mounts(s, key.receiver) {
		outer := r.prefixes(hub, mount, depth+1)
		if !mount.hasPath && mount.mentions("prefix") {
			outer = []string{anywhere}
		}
		prefixes = append(prefixes, below(outer, mount)...)
	}
	switch {
	case len(prefixes) > 0:
	case s.file == r.Root || outermostNames.Has(key.receiver):
		prefixes = []string{""}
	default:
		prefixes = []string{anywhere}
	}
	if group != nil {
		return below(prefixes, group)
	}
	return prefixes
}

// groupOf returns the nearest call before another that made its receiver, encloses it, or decorates its class.
func (s *source) groupOf(call *registration) (group *registration) {
	for _, g := range s.groups {
		if g.first >= call.first {
			break
		}
		made := g.variable != "" && g.variable == call.receiver
		if made || g.last > call.last || g.verb == "controller" {
			group = g
		}
	}
	return group
}

// mounts yields the calls that mount a file's router: in the file itself, the server's entry, or a file beside or above it.
func (r *Router) mounts(s *source, receiver string) iter.Seq2[*source, *registration] {
	return func(yield func(*source, *registration) bool) {
		for _, call := range s.calls {
			if call.isMount() && call.receiver != receiver && call.mentions(receiver) && !yield(s, call) {
				return
			}
		}
		name := moduleName(s.file)
		for _, file := range r.hubs(s.file) {
			if text, _ := r.Disk.Text(file); !strings.Contains(text, name) {
				continue
			}
			hub := r.read(file)
			for _, call := range hub.calls {
				if call.isMount() && hub.refersTo(call, name) && !yield(hub, call) {
					return
				}
			}
		}
	}
}

// maxHubs bounds the files in which a mount is looked for.
const maxHubs = 200

func (r *Router) hubs(file string) []string {
	files := []string{r.Server.Entry, r.Root}
	for dir := range disk.Up(path.Dir(file)) {
		if r.Disk.Within(r.Server.Dir, dir) {
			files = append(files, r.Disk.Files(dir)...)
		}
	}
	files = slices.DeleteFunc(files, func(other string) bool { return other == file || disk.Ext(other) != disk.Ext(file) })
	files = files[:min(len(files), maxHubs)]
	slices.Sort(files)
	return slices.Compact(files)
}

// plainNames say nothing of which router a file holds, so its folder's name stands for it.
const plainNames argv.Words = "index __init__ urls routes router views js ts mjs cjs py"

// moduleName returns the telling part of a file's path or of an import: "orders" for "./orders/index.js" and "orders.urls".
func moduleName(name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '.' })
	for len(parts) > 1 && plainNames.Has(parts[len(parts)-1]) && parts[len(parts)-2] != "src" {
		parts = parts[:len(parts)-1]
	}
	return argv.At(parts, len(parts)-1)
}

// refersTo reports whether a call's arguments name a module, or something that was imported from it.
func (s *source) refersTo(call *registration, module string) bool {
	for i, t := range call.args {
		isPath := i == 0 && call.hasPath || strings.HasPrefix(t.Text, "/")
		switch {
		case t.Kind == scan.Literal && !isPath && moduleName(t.Text) == module:
			return true
		case t.Kind == scan.Word && !call.args.At(i-1).Is(".") && (t.Text == module || s.importedFrom(t.Text, module)):
			return true
		}
	}
	return false
}

// importedFrom reports whether the line on which a name first stands takes it from a module.
func (s *source) importedFrom(name, module string) bool {
	first := slices.IndexFunc(s.tokens, func(t scan.Token) bool { return t.Is(name) })
	line := s.tokens[first].Line
	for i := first + 1; s.tokens.At(i).Line == line; i++ {
		isImport := s.tokens[i-1].Is("from") || s.tokens.Spells(i-2, "require", "(")
		if isImport && s.tokens[i].Kind == scan.Literal {
			return moduleName(s.tokens[i].Text) == module
		}
	}
	// Python: "from app.orders import router", or "from app import orders as o".
	inSource := false
	for i := first - 1; s.tokens.At(i).Line == line; i-- {
		inSource = inSource || s.tokens[i].Is("import")
		if s.tokens[i].Is(module) && (inSource || i == first-2 && s.tokens[i+1].Is("as")) {
			return true
		}
	}
	return false
}
