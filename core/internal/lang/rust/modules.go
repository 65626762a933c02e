package rust

import (
	"maps"
	"path"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// block is the code between two braces.
type block struct {
	dir string // where the files of its modules are
	off bool   // #[cfg] leaves it out
}

// moduleFile is a file of a crate, as one build sees it.
type moduleFile struct {
	imports.Module
	words map[string]bool // that may name a crate
}

// followModules follows the modules of a crate from its root file, and returns the words that its code uses.
// Every target links the same libraries, so each file is read once for a command.
func followModules(r *tool.Run, w *imports.Walk, root string, build cfg) map[string]bool {
	words := map[string]bool{}
	root = w.Disk.Real(root)
	read := tool.SharedMap[*moduleFile](r, "rust files of "+root+" "+strings.Join(build, " "))
	w.Follow(imports.Entries(root), func(file, source string) imports.Module {
		if read[file] == nil {
			read[file] = readModuleFile(w, file, source, file == root, build)
		}
		maps.Copy(words, read[file].words)
		return read[file].Module
	})
	return words
}

func readModuleFile(w *imports.Walk, file, source string, isRoot bool, build cfg) *moduleFile {
	m := &moduleFile{words: map[string]bool{}}
	tokens, dir := w.Tokens.Split(source, dialect), path.Dir(file)
	if !isRoot && path.Base(file) != "mod.rs" {
		dir = path.Join(dir, disk.Stem(file))
	}
	open := []block{{dir: dir}}
	next, explicit := open[0], "" // for the item in hand: its block, and the file in its #[path]
	for i, t := range tokens {
		switch {
		case tokens.Spells(i, "#", "[", "cfg", "("):
			next.off = next.off || !build.holds(tokens[i+4:])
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
			m.words[t.Text] = true
		}
	}
	return m
}

// mayNameCrate reports whether the word at i stands where the name of a crate or a module can.
func mayNameCrate(tokens scan.Tokens, i int) bool {
	return tokens.At(i+1).Is(":") || tokens.At(i-1).Is("use") || tokens.At(i-1).Is("crate")
}
