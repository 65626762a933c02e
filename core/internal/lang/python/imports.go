package python

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
)

// pythonStatements yields the simple statements that run when a module loads.
func pythonStatements(tokens scan.Tokens, isMain bool, yield func(scan.Tokens)) {
	skipBeyond := -1 // the indentation of the block being skipped
	for start, end := 0, 0; start < len(tokens); start = end {
		colon, depth := -1, 0
		for end = start; end < len(tokens); end++ {
			t := tokens[end]
			if end > start && depth <= 0 && !tokens[end-1].Is(`\`) &&
				t.Line > tokens[end-1].Line+strings.Count(tokens[end-1].Text, "\n") {
				break
			}
			if depth += t.Nesting(); depth == 0 && colon < 0 && t.Is(":") {
				colon = end - start
			}
		}
		line := tokens[start:end]
		if skipBeyond >= 0 && line[0].Column > skipBeyond {
			continue
		}
		skipBeyond = -1
		if line[0].Kind == scan.Word {
			switch line[0].Text {
			case "if", "elif", "else", "except", "for", "while", "def", "async", "match":
				if colon >= 0 && !(isMain && line.Spells(0, "if", "__name__", "=", "=") && colon == 5) {
					skipBeyond = line[0].Column
					continue
				}
				fallthrough
			case "try", "with", "finally", "class":
				line = line[colon+1:]
			}
		}
		for len(line) > 0 {
			n := slices.IndexFunc(line, func(t scan.Token) bool { return t.Is(";") })
			if n < 0 {
				n = len(line)
			}
			yield(line[:n])
			line = line[min(n+1, len(line)):]
		}
	}
}

// pythonScan gathers one module's imports.
type pythonScan struct {
	*Python
	imports.Module
	file  string
	paths map[string]string // variables that hold a path
	ended bool
}

func (p *Python) scan(file, source string) imports.Module {
	s := &pythonScan{Python: p, file: file, paths: map[string]string{}, Module: imports.Module{Edges: make([]imports.Edge, 0, 8)}}
	pythonStatements(p.Head(source, scan.HashComments, "import", "exec", "run_path(", "run_module(", "_plugins"), file == "" || file == p.main, s.statement)
	return s.Module
}

func (s *pythonScan) add(line int, files ...string) {
	for _, file := range files {
		s.Edges = append(s.Edges, imports.Edge{File: file, Line: line})
	}
}

func (s *pythonScan) addModule(line int, name string) {
	files, _ := s.find(name)
	s.add(line, files...)
}

// dottedNames returns the names in "a.b as c, (d, e)".
func dottedNames(tokens scan.Tokens) []string {
	var names []string
	name, aliased := "", false
	for i := range len(tokens) + 1 {
		switch t := tokens.At(i); {
		case t.Is(",") || i == len(tokens):
			if name != "" {
				names = append(names, name)
			}
			name, aliased = "", false
		case t.Is("as"):
			aliased = true
		case !aliased && (t.Kind == scan.Word || t.Is(".")):
			name = scan.Extend(name, t.Text)
		}
	}
	return names
}

func (s *pythonScan) statement(st scan.Tokens) {
	line := st.At(0).Line
	switch split := slices.IndexFunc(st, func(t scan.Token) bool { return t.Is("import") }); {
	case s.ended:
	case split == 0:
		for _, name := range dottedNames(st[1:]) {
			s.addModule(line, name)
		}
	case split > 1 && st[0].Is("from"):
		s.from(line, strings.Join(dottedNames(st[1:split]), ""), dottedNames(st[split+1:]))
	case st.Spells(0, "sys", ".", "exit") || st.Spells(0, "raise") || st.Spells(0, "exit", "("):
		s.ended = true
	case st.Spells(0, "sys", ".", "path"):
		if dir := s.pathIn(st[3:]); dir != "" {
			s.Path = imports.Prepend(s.Path, dir)
		}
	case st.Spells(0, "pytest_plugins"):
		for _, t := range st {
			if t.Kind == scan.Literal {
				s.addModule(line, t.Text)
			}
		}
	default:
		s.dynamic(st)
		if st.At(1).Is("=") && len(st) < 64 {
			s.paths[st[0].Text] = s.pathIn(st[2:])
		}
	}
}

func (s *pythonScan) from(line int, source string, names []string) {
	name := strings.TrimLeft(source, ".")
	if name == source {
		files, whole := s.find(name)
		if s.add(line, files...); !whole || path.Base(files[len(files)-1]) == "__init__.py" {
			for _, member := range names {
				s.addModule(line, name+"."+member)
			}
		}
		return
	}
	if s.file == "" || s.file == s.main && slices.Contains(s.Path, path.Dir(s.file)) {
		return // a script has no package to be relative to
	}
	dir := path.Join(s.file, strings.Repeat("../", len(source)-len(name)))
	for _, member := range append([]string{""}, names...) {
		if dotted := strings.Trim(name+"."+member, "."); dotted != "" {
			files, _ := s.findIn(dir, dotted)
			s.add(line, files...)
		}
	}
}

// dynamic finds calls that load a module named by a literal.
func (s *pythonScan) dynamic(st scan.Tokens) {
	for i, t := range st {
		if t.Is("lambda") || t.Is("if") {
			return
		}
		if t.Kind != scan.Word || !st.At(i+1).Is("(") {
			continue
		}
		arg := st.At(i + 2)
		switch {
		case t.Text == "exec" && st.Spells(i+2, "open", "(") && st.At(i+4).Kind == scan.Literal:
			s.add(t.Line, s.Disk.Abs(s.Dir, st[i+4].Text))
		case t.Text == "spec_from_file_location" && st.At(i+4).Kind == scan.Literal:
			s.paths["(spec)"] = s.Disk.Abs(s.Dir, st[i+4].Text)
		case t.Text == "exec_module" && s.paths["(spec)"] != "":
			s.add(t.Line, s.paths["(spec)"])
		case arg.Kind != scan.Literal || !st.At(i+3).Is(")") && !st.At(i+3).Is(","):
		case t.Text == "import_module" || t.Text == "__import__" || t.Text == "run_module":
			s.addModule(t.Line, arg.Text)
		case t.Text == "run_path":
			s.add(t.Line, s.Disk.Abs(s.Dir, arg.Text))
		}
	}
}

// pathIn works out the usual ways of naming a folder: from __file__, a variable or
// a literal, through dirname, parent and parents[n], and then joined with literals.
func (s *pythonScan) pathIn(expr scan.Tokens) string {
	dir := ""
	var ups []int // for each open bracket, the levels that its closing climbs
	for i, t := range expr {
		switch {
		case t.Is("("):
			up := 0
			if expr.At(i - 1).Is("dirname") {
				up = 1
			}
			ups = append(ups, up)
		case t.Is(")") && len(ups) > 0:
			if dir != "" && ups[len(ups)-1] == 1 {
				dir = path.Dir(dir)
			}
			ups = ups[:len(ups)-1]
		case t.Is("__file__"):
			dir = s.file
		case t.Is("getcwd") || t.Is("cwd"):
			dir = s.Dir
		case t.Kind == scan.Literal && dir == "":
			dir = s.Disk.Abs(s.Dir, t.Text)
		case t.Kind == scan.Literal:
			dir = s.Disk.Abs(dir, t.Text)
		case dir != "" && (t.Is("parent") || t.Is("pardir")):
			dir = path.Dir(dir)
		case dir != "" && t.Is("parents"):
			n, _ := strconv.Atoi(expr.At(i + 2).Text)
			dir = path.Join(dir, strings.Repeat("../", min(max(n, 0), 64)+1))
		case t.Kind == scan.Word && dir == "" && !expr.At(i-1).Is("."):
			dir = s.paths[t.Text]
		}
	}
	return dir
}
