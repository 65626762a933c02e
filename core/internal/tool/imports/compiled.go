package imports

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
)

// C follows a C or C++ file's local includes.
func (w *Walk) C(file string, includeDirs []string) {
	w.follow(entries(file), func(file, source string) (m module) {
		tokens := w.head(source, cLike, "include")
		for i, t := range tokens {
			if !tokens.spells(i, "#", "include") || tokens.at(i+2).kind != literal {
				continue
			}
			for _, dir := range append([]string{path.Dir(file)}, includeDirs...) {
				if found := w.Disk.First(dir, tokens[i+2].text); found != "" {
					m.edges = append(m.edges, edge{file: found, line: t.line})
					break
				}
			}
		}
		return m
	})
}

// Java follows the classes that a source file names: in its package, imported, or in full.
// The roots are other source folders to look in.
func (w *Walk) Java(file string, roots ...string) {
	w.follow(entries(file), func(file, source string) (m module) {
		tokens := tokenise(source, cLike)
		root, own := path.Dir(file), ""
		packages, tried := []string{""}, map[string]bool{}
		for i := 0; i < len(tokens); i++ {
			if tokens[i].kind != word {
				continue
			}
			start, name := i, tokens[i].text
			for ; tokens.at(i+1).is(".") && !isUpper(tokens[i].text) && tokens.at(i+2).text != ""; i += 2 {
				name = extend(name, "/"+tokens[i+2].text)
			}
			switch {
			case tokens.at(start - 1).is("package"):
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
							m.edges = append(m.edges, edge{file: found, line: tokens[start].line})
						}
					}
				}
			}
		}
		return m
	})
}

func isUpper(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

// Rust follows the modules of a crate from its root file, and returns the words that its code uses.
func (w *Walk) Rust(root string, testing bool, features []string) map[string]bool {
	words := map[string]bool{}
	root = w.Disk.Real(root)
	w.follow(entries(root), func(file, source string) (m module) {
		tokens, dir := tokenise(source, cLike), path.Dir(file)
		if file != root && path.Base(file) != "mod.rs" {
			dir = path.Join(dir, disk.Stem(file))
		}
		type block struct {
			dir string
			off bool
		}
		open := []block{{dir: dir}}
		next, explicit := open[0], ""
		for i, t := range tokens {
			switch {
			case tokens.spells(i, "#", "[", "cfg", "("):
				next.off = next.off || !cfgHolds(tokens[i+4:min(i+40, len(tokens))], testing, features)
			case tokens.spells(i, "#", "[", "path", "="):
				explicit = tokens.at(i + 4).text
			case t.is("mod") && tokens.at(i+2).is("{"):
				next.dir = extend(next.dir, "/"+tokens[i+1].text)
			case t.is("mod") && tokens.at(i+2).is(";") && !next.off:
				found := withSuffix(w.Disk, path.Join(next.dir, tokens[i+1].text), ".rs", "/mod.rs")
				if explicit != "" {
					found = w.Disk.First(path.Dir(file), explicit)
				}
				m.edges = append(m.edges, edge{file: found, line: t.line})
			case t.is("{"):
				open = append(open, next)
			case t.is("}") || t.is(";"):
				if t.is("}") && len(open) > 1 {
					open = open[:len(open)-1]
				}
				next, explicit = open[len(open)-1], ""
			case t.kind == word && !next.off && (tokens.at(i+1).is(":") || tokens.at(i-1).is("use") || tokens.at(i-1).is("crate")):
				words[t.text] = true
			}
		}
		return m
	})
	return words
}

// cfgHolds evaluates the simple forms of #[cfg(…)]. In doubt, the code is taken to be left out.
func cfgHolds(cfg tokenList, testing bool, features []string) bool {
	negated := cfg.spells(0, "not", "(")
	if negated {
		cfg = cfg[2:]
	}
	switch {
	case cfg.spells(0, "test", ")"):
		return testing != negated
	case cfg.spells(0, "feature", "="):
		return (slices.Contains(features, cfg.at(2).text) || slices.Contains(features, "*")) != negated
	}
	return slices.Contains(features, "cfg:"+cfg.at(0).text+cfg.at(2).text) != negated && !cfg.at(1).is("(")
}
