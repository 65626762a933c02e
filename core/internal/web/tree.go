package web

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
)

// Tree is how a framework lays its routes out as files. Names here have no extension.
type Tree struct {
	Leaves   argv.Words // answer for their folder
	Wrappers argv.Words // run for every route below their folder
	// NamedFiles is set if any other file answers for its own name, as about.tsx does for /about.
	NamedFiles bool
}

// Find returns the files that a request runs in a tree at dir, outermost first. It returns nil if no route matches.
func (t Tree) Find(view *disk.View, dir string, request Request) []string {
	if !view.IsDir(dir) {
		return nil
	}
	var leaves, wrappers []string
	var children []string // folders, and files that are routes
	entries, _ := view.ReadDir(dir)
	for _, e := range entries {
		switch file, name := path.Join(dir, e.Name()), routeName(e.Name(), request); {
		case strings.HasPrefix(e.Name(), "_") && !t.Wrappers.Has(name):
		case e.IsDir() && strings.HasPrefix(e.Name(), "@"): // a slot, which the layout renders beside the page
			wrappers = append(wrappers, t.Find(view, file, request)...)
		case e.IsDir():
			children = append(children, file)
		case t.Wrappers.Has(name):
			wrappers = append(wrappers, file)
		case t.Leaves.Has(name):
			leaves = append(leaves, file)
		case t.NamedFiles && name != "":
			children = append(children, file)
		}
	}
	if len(request.Route) == 0 && len(leaves) > 0 {
		return append(wrappers, leaves...)
	}
	slices.SortStableFunc(children, func(a, b string) int { return vagueness(path.Base(a)) - vagueness(path.Base(b)) })
	for _, child := range children {
		if files := t.findIn(view, child, request); files != nil {
			return append(wrappers, files...)
		}
	}
	return nil
}

// findIn gives a file or folder as much of the route as its name takes, and looks for the rest in it.
func (t Tree) findIn(view *disk.View, child string, request Request) []string {
	name, route := path.Base(child), request.Route
	if !view.IsDir(child) {
		if route.Matches(routeName(name, request)) && (len(route) > 0 || strings.HasPrefix(name, "[[")) {
			return []string{child}
		}
		return nil
	}
	if isGroup(name) {
		return t.Find(view, child, request)
	}
	for taken := len(route); taken >= 0; taken-- {
		if !route[:taken].Matches(name) {
			continue
		}
		request.Route = route[taken:]
		if files := t.Find(view, child, request); files != nil {
			return files
		}
	}
	return nil
}

// routeName returns a file's name without its extension, and without a method as in "cart.post.ts".
// It is "" if the file is no source, or is for another method.
func routeName(file string, request Request) string {
	const sources argv.Words = ".js .jsx .mjs .ts .tsx .vue .svelte .astro .md .mdx"
	name := strings.TrimSuffix(file, path.Ext(file))
	method := strings.ToUpper(strings.TrimPrefix(path.Ext(name), "."))
	switch {
	case !sources.Has(path.Ext(file)), IsMethod(method) && !request.Asks(method):
		return ""
	case IsMethod(method):
		return strings.TrimSuffix(name, path.Ext(name))
	}
	return name
}

// isGroup recognises a folder such as "(admin)", which is no part of the path.
func isGroup(name string) bool { return strings.HasPrefix(name, "(") && strings.HasSuffix(name, ")") }

// vagueness orders names as routers try them.
func vagueness(name string) int {
	switch {
	case isGroup(name):
		return 1
	case takesRest(name):
		return 3
	case isParameter(name):
		return 2
	}
	return 0
}
