package web

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/disk"
)

// FindFile returns the file with an extension that a server of plain files gives for a route below dir, or "".
func FindFile(view *disk.View, dir string, route Route, extension string) string {
	if len(route) == 0 {
		return view.First(dir, "index"+extension)
	}
	entries, _ := view.ReadDir(dir)
	for _, e := range entries {
		file := path.Join(dir, e.Name())
		stem, fits := strings.CutSuffix(e.Name(), extension)
		isNamed := func() bool { return route.StartsWith(e.Name()) || extension == ".html" && route.StartsWith(stem) }
		switch {
		case e.IsDir() && route.StartsWith(e.Name()):
			return FindFile(view, file, route[1:], extension)
		case fits && len(route) == 1 && isNamed():
			return file
		}
	}
	return ""
}

// Script is a script element: a local path, or else code.
type Script struct{ Source, Code string }

// Scripts returns the scripts that a browser executes in a page, in order.
func Scripts(html string) (scripts []Script) {
	for {
		before, rest, found := strings.Cut(html, "<script")
		if !found {
			return scripts
		}
		if strings.LastIndex(before, "<!--") > strings.LastIndex(before, "-->") {
			_, html, _ = strings.Cut(rest, "-->")
			continue
		}
		attributes, rest, _ := strings.Cut(rest, ">")
		var code string
		code, html, _ = strings.Cut(rest, "</script")
		source, _, _ := strings.Cut(attribute(attributes, "src"), "?")
		kind := attribute(attributes, "type")
		executed := kind == "" || kind == "module" || strings.HasSuffix(kind, "javascript")
		if executed && !strings.Contains(source, "//") {
			scripts = append(scripts, Script{source, code})
		}
	}
}

func attribute(attributes, name string) string {
	for field := range strings.FieldsSeq(attributes) {
		if value, found := strings.CutPrefix(field, name+"="); found {
			return strings.Trim(value, `"'`)
		}
	}
	return ""
}
