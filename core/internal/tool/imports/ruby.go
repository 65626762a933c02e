package imports

import (
	"path"
	"slices"
	"strings"
)

// Ruby is one Ruby process.
type Ruby struct {
	*Walk
	Dir  string
	Path []string // $LOAD_PATH
}

// Script runs a file.
func (r *Ruby) Script(file string) { r.follow(entries(file), r.scan) }

// Code runs inline code.
func (r *Ruby) Code(source string) { r.follow(r.scan(r.Dir+"/-e", source), r.scan) }

// Require loads a feature by name.
func (r *Ruby) Require(name string) { r.follow(entries(r.find(name)), r.scan) }

func (r *Ruby) find(name string) string {
	roots := r.Path
	if strings.HasPrefix(name, ".") || r.Disk.IsAbs(name) {
		roots = []string{r.Dir}
	}
	for _, root := range roots {
		if file := withSuffix(r.Disk, r.Disk.Abs(root, name), ".rb", ""); file != "" {
			return file
		}
	}
	return ""
}

// scan takes requires at the left margin, or directly inside a module, class or begin.
func (r *Ruby) scan(file, source string) (m module) {
	source, _, _ = strings.Cut(source, "\n__END__\n")
	tokens, skipBeyond, documenting := r.head(source, hashComments, "require", "load"), -1, false
	for start, end := 0, 0; start < len(tokens); start = end {
		for end = start + 1; end < len(tokens) && tokens[end].line == tokens[start].line && !tokens[end-1].is(";"); end++ {
		}
		st := tokens[start:end]
		if st.spells(0, "=", "begin") || st.spells(0, "=", "end") {
			documenting = st[1].is("begin")
		}
		startsLine := tokens.at(start-1).line < st[0].line
		if documenting || skipBeyond >= 0 && st[0].column > skipBeyond {
			continue
		}
		conditional := slices.ContainsFunc(st, func(t token) bool { return t.is("if") || t.is("unless") || t.is("def") })
		if skipBeyond = -1; conditional || startsLine && !st.at(len(st)-1).is(";") && !slices.Contains([]string{"module", "class", "begin"}, st[0].text) {
			skipBeyond = st[0].column
		}
		i := slices.IndexFunc(st, func(t token) bool { return t.kind == literal })
		if i < 0 {
			continue
		}
		name, beside := st[i].text, path.Dir(file)
		if slices.ContainsFunc(st, func(t token) bool { return t.is("__FILE__") }) && strings.HasPrefix(name, "../") {
			beside = file
		}
		switch {
		case st[0].is("$LOAD_PATH") || st.spells(0, "$", ":"):
			r.Path = prepend(r.Path, path.Join(beside, name), path.Join(r.Dir, name))
		case conditional:
		case st[0].is("require_relative"), st.spells(0, "require", "File"):
			m.edges = append(m.edges, edge{r.find(path.Join(beside, name)), path.Join(beside, name), st[0].line})
		case st[0].is("require") || st[0].is("load"):
			m.edges = append(m.edges, edge{r.find(name), name, st[0].line})
		}
	}
	return m
}
