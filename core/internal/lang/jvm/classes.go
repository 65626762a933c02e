package jvm

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
)

// followClasses follows the classes that a source file names: in its package, imported, or in full.
// The roots are other source folders to look in.
func followClasses(w *imports.Walk, file string, roots ...string) {
	w.Follow(imports.Entries(file), func(file, source string) (m imports.Module) {
		tokens := scan.Split(source, scan.CLike)
		root, own := path.Dir(file), ""
		packages, tried := []string{""}, map[string]bool{}
		for i := 0; i < len(tokens); i++ {
			if tokens[i].Kind != scan.Word {
				continue
			}
			start, name := i, tokens[i].Text
			for ; tokens.At(i+1).Is(".") && !isUpper(tokens[i].Text) && tokens.At(i+2).Text != ""; i += 2 {
				name = scan.Extend(name, "/"+tokens[i+2].Text)
			}
			switch {
			case tokens.At(start - 1).Is("package"):
				own, packages[0], root = name, name, strings.TrimSuffix(root, "/"+name)
			case strings.HasSuffix(name, "/*") && len(packages) < 32:
				packages = append(packages, path.Dir(name))
			case isUpper(path.Base(name)) && !tried[name] && len(tried) < 2000:
				tried[name] = true
				for _, pkg := range append(packages, "") {
					for _, dir := range append([]string{root}, roots...) {
						found := w.Disk.First(path.Join(dir, pkg), name+".java")
						if pkg == own && found == "" {
							found = w.Disk.First(path.Dir(file), name+".java")
						}
						if found != "" {
							m.Edges = append(m.Edges, imports.Edge{File: found, Line: tokens[start].Line})
						}
					}
				}
			}
		}
		return m
	})
}

func isUpper(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }
