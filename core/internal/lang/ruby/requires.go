package ruby

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
)

// Ruby is one Ruby process.
type Ruby struct {
	*imports.Walk
	Dir  string
	Path []string // $LOAD_PATH
}

// Script runs a file.
func (r *Ruby) Script(file string) { r.Follow(imports.Entries(file), r.scan) }

// Code runs inline code.
func (r *Ruby) Code(source string) { r.Follow(r.scan(r.Dir+"/-e", source), r.scan) }

// Require loads a feature by name.
func (r *Ruby) Require(name string) { r.Follow(imports.Entries(r.find(name)), r.scan) }

func (r *Ruby) find(name string) string {
	roots := r.Path
	if strings.HasPrefix(name, ".") || r.Disk.IsAbs(name) {
		roots = []string{r.Dir}
	}
	for _, root := range roots {
		if file := imports.WithSuffix(r.Disk, r.Disk.Abs(root, name), ".rb", ""); file != "" {
			return file
		}
	}
	return ""
}

// scan takes requires at the left margin, or directly inside a module, class or begin.
func (r *Ruby) scan(file, source string) (m imports.Module) {
	source, _, _ = strings.Cut(source, "\n__END__\n")
	tokens, skipBeyond, documenting := r.Head(source, scan.HashComments, "require", "load"), -1, false
	for start, end := 0, 0; start < len(tokens); start = end {
		for end = start + 1; end < len(tokens) && tokens[end].Line == tokens[start].Line && !tokens[end-1].Is(";"); end++ {
		}
		st := tokens[start:end]
		if st.Spells(0, "=", "begin") || st.Spells(0, "=", "end") {
			documenting = st[1].Is("begin")
		}
		startsLine := tokens.At(start-1).Line < st[0].Line
		if documenting || skipBeyond >= 0 && st[0].Column > skipBeyond {
			continue
		}
		conditional := slices.ContainsFunc(st, func(t scan.Token) bool { return t.Is("if") || t.Is("unless") || t.Is("def") })
		if skipBeyond = -1; conditional || startsLine && !st.At(len(st)-1).Is(";") && !slices.Contains([]string{"module", "class", "begin"}, st[0].Text) {
			skipBeyond = st[0].Column
		}
		i := slices.IndexFunc(st, func(t scan.Token) bool { return t.Kind == scan.Literal })
		if i < 0 {
			continue
		}
		name, beside := st[i].Text, path.Dir(file)
		if slices.ContainsFunc(st, func(t scan.Token) bool { return t.Is("__FILE__") }) && strings.HasPrefix(name, "../") {
			beside = file
		}
		switch {
		case st[0].Is("$LOAD_PATH") || st.Spells(0, "$", ":"):
			r.Path = imports.Prepend(r.Path, path.Join(beside, name), path.Join(r.Dir, name))
		case conditional:
		case st[0].Is("require_relative"), st.Spells(0, "require", "File"):
			m.Edges = append(m.Edges, imports.Edge{File: r.find(path.Join(beside, name)), Name: path.Join(beside, name), Line: st[0].Line})
		case st[0].Is("require") || st[0].Is("load"):
			m.Edges = append(m.Edges, imports.Edge{File: r.find(name), Name: name, Line: st[0].Line})
		}
	}
	return m
}
