package ruby

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file works out the paths that code puts together.

// variable is one of a file's, or a constant.
type variable struct{ file, name string }

// notePath reads a statement that may give a variable a path, as in `root = File.expand_path("..", __dir__)`.
func (p *process) notePath(file string, st scan.Tokens) {
	if !st.At(1).Is("=") || !slices.ContainsFunc(st, func(t scan.Token) bool { return t.Is("__dir__") || t.Is("__FILE__") }) {
		return
	}
	if name, anchored := p.pathIn(file, st[2:]); anchored {
		p.paths[variable{file, st[0].Text}] = name
	}
}

// pathIn joins the strings of an expression into a path. If the expression says where it starts, the path is anchored and absolute.
func (p *process) pathIn(file string, tokens scan.Tokens) (name string, anchored bool) {
	base := ""
	for i, t := range tokens {
		switch {
		case t.Is("__dir__"), t.Is("__FILE__") && tokens.At(i-2).Is("dirname"):
			base = path.Dir(file)
		case t.Is("__FILE__"):
			base = file
		case t.Kind == scan.Word && base+name == "" && p.paths[variable{file, t.Text}] != "":
			base = p.paths[variable{file, t.Text}]
		case t.Is("Rails"):
			base = p.dir
		case t.Kind == scan.Template && base+name == "" && strings.HasPrefix(t.Text, "/") && tokens.At(i-1).Nesting() < 0:
			return "", false // its start is computed
		case t.Kind == scan.Literal || t.Kind == scan.Template && t.Text != "":
			if name != "" {
				name += "/"
			}
			name += t.Text
		case t.Kind == scan.Word && tokens.At(i-2).Kind == scan.Template && tokens.At(i-2).Text != "":
			return "", false // the rest of the name is computed
		case t.Is("each") || t.Is("}"):
			return joined(base, name)
		}
	}
	return joined(base, name)
}

func joined(base, name string) (string, bool) {
	if base == "" {
		return name, false
	}
	return path.Join(base, name), true
}
