package rust

import (
	"path"
	"slices"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
)

// followModules follows the modules of a crate from its root file, and returns the words that its code uses.
func followModules(w *imports.Walk, root string, testing bool, features []string) map[string]bool {
	words := map[string]bool{}
	root = w.Disk.Real(root)
	w.Follow(imports.Entries(root), func(file, source string) (m imports.Module) {
		tokens, dir := scan.Split(source, dialect), path.Dir(file)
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
			case tokens.Spells(i, "#", "[", "cfg", "("):
				next.off = next.off || !cfgHolds(tokens[i+4:min(i+40, len(tokens))], testing, features)
			case tokens.Spells(i, "#", "[", "path", "="):
				explicit = tokens.At(i + 4).Text
			case t.Is("mod") && tokens.At(i+2).Is("{"):
				next.dir = scan.Extend(next.dir, "/"+tokens[i+1].Text)
			case t.Is("mod") && tokens.At(i+2).Is(";") && !next.off:
				found := imports.WithSuffix(w.Disk, path.Join(next.dir, tokens[i+1].Text), ".rs", "/mod.rs")
				if explicit != "" {
					found = w.Disk.First(path.Dir(file), explicit)
				}
				m.Edges = append(m.Edges, imports.Edge{File: found, Line: t.Line})
			case t.Is("{"):
				open = append(open, next)
			case t.Is("}") || t.Is(";"):
				if t.Is("}") && len(open) > 1 {
					open = open[:len(open)-1]
				}
				next, explicit = open[len(open)-1], ""
			case t.Kind == scan.Word && !next.off && mayNameCrate(tokens, i):
				words[t.Text] = true
			}
		}
		return m
	})
	return words
}

// cfgHolds evaluates the simple forms of #[cfg(…)]. In doubt, the code is taken to be left out.
func cfgHolds(cfg scan.Tokens, testing bool, features []string) bool {
	negated := cfg.Spells(0, "not", "(")
	if negated {
		cfg = cfg[2:]
	}
	switch {
	case cfg.Spells(0, "test", ")"):
		return testing != negated
	case cfg.Spells(0, "feature", "="):
		return (slices.Contains(features, cfg.At(2).Text) || slices.Contains(features, "*")) != negated
	}
	return slices.Contains(features, "cfg:"+cfg.At(0).Text+cfg.At(2).Text) != negated && !cfg.At(1).Is("(")
}

// mayNameCrate reports whether the word at i stands where the name of a crate or a module can.
func mayNameCrate(tokens scan.Tokens, i int) bool {
	return tokens.At(i+1).Is(":") || tokens.At(i-1).Is("use") || tokens.At(i-1).Is("crate")
}
