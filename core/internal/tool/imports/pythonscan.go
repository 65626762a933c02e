package imports

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// pythonStatements yields the simple statements that run when a module loads.
func pythonStatements(tokens tokenList, isMain bool, yield func(tokenList)) {
	skipBeyond := -1 // the indentation of the block being skipped
	for start, end := 0, 0; start < len(tokens); start = end {
		colon, depth := -1, 0
		for end = start; end < len(tokens); end++ {
			t := tokens[end]
			if end > start && depth <= 0 && !tokens[end-1].is(`\`) &&
				t.line > tokens[end-1].line+strings.Count(tokens[end-1].text, "\n") {
				break
			}
			if depth += t.nesting(); depth == 0 && colon < 0 && t.is(":") {
				colon = end - start
			}
		}
		line := tokens[start:end]
		if skipBeyond >= 0 && line[0].column > skipBeyond {
			continue
		}
		skipBeyond = -1
		if line[0].kind == word {
			switch line[0].text {
			case "if", "elif", "else", "except", "for", "while", "def", "async", "match":
				if colon >= 0 && !(isMain && line.spells(0, "if", "__name__", "=", "=") && colon == 5) {
					skipBeyond = line[0].column
					continue
				}
				fallthrough
			case "try", "with", "finally", "class":
				line = line[colon+1:]
			}
		}
		for len(line) > 0 {
			n := slices.IndexFunc(line, func(t token) bool { return t.is(";") })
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
	module
	file  string
	paths map[string]string // variables that hold a path
	ended bool
}

func (p *Python) scan(file, source string) module {
	s := &pythonScan{Python: p, file: file, paths: map[string]string{}, module: module{edges: make([]edge, 0, 8)}}
	pythonStatements(p.head(source, hashComments, "import", "exec", "run_path(", "run_module(", "_plugins"), file == "" || file == p.main, s.statement)
	return s.module
}

func (s *pythonScan) add(line int, files ...string) {
	for _, file := range files {
		s.edges = append(s.edges, edge{file: file, line: line})
	}
}

func (s *pythonScan) addModule(line int, name string) {
	files, _ := s.find(name)
	s.add(line, files...)
}

// dottedNames returns the names in "a.b as c, (d, e)".
func dottedNames(tokens tokenList) []string {
	var names []string
	name, aliased := "", false
	for i := range len(tokens) + 1 {
		switch t := tokens.at(i); {
		case t.is(",") || i == len(tokens):
			if name != "" {
				names = append(names, name)
			}
			name, aliased = "", false
		case t.is("as"):
			aliased = true
		case !aliased && (t.kind == word || t.is(".")):
			name = extend(name, t.text)
		}
	}
	return names
}

func (s *pythonScan) statement(st tokenList) {
	line := st.at(0).line
	switch split := slices.IndexFunc(st, func(t token) bool { return t.is("import") }); {
	case s.ended:
	case split == 0:
		for _, name := range dottedNames(st[1:]) {
			s.addModule(line, name)
		}
	case split > 1 && st[0].is("from"):
		s.from(line, strings.Join(dottedNames(st[1:split]), ""), dottedNames(st[split+1:]))
	case st.spells(0, "sys", ".", "exit") || st.spells(0, "raise") || st.spells(0, "exit", "("):
		s.ended = true
	case st.spells(0, "sys", ".", "path"):
		if dir := s.pathIn(st[3:]); dir != "" {
			s.Path = prepend(s.Path, dir)
		}
	case st.spells(0, "pytest_plugins"):
		for _, t := range st {
			if t.kind == literal {
				s.addModule(line, t.text)
			}
		}
	default:
		s.dynamic(st)
		if st.at(1).is("=") && len(st) < 64 {
			s.paths[st[0].text] = s.pathIn(st[2:])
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
func (s *pythonScan) dynamic(st tokenList) {
	for i, t := range st {
		if t.is("lambda") || t.is("if") {
			return
		}
		if t.kind != word || !st.at(i+1).is("(") {
			continue
		}
		arg := st.at(i + 2)
		switch {
		case t.text == "exec" && st.spells(i+2, "open", "(") && st.at(i+4).kind == literal:
			s.add(t.line, s.Disk.Abs(s.Dir, st[i+4].text))
		case t.text == "spec_from_file_location" && st.at(i+4).kind == literal:
			s.paths["(spec)"] = s.Disk.Abs(s.Dir, st[i+4].text)
		case t.text == "exec_module" && s.paths["(spec)"] != "":
			s.add(t.line, s.paths["(spec)"])
		case arg.kind != literal || !st.at(i+3).is(")") && !st.at(i+3).is(","):
		case t.text == "import_module" || t.text == "__import__" || t.text == "run_module":
			s.addModule(t.line, arg.text)
		case t.text == "run_path":
			s.add(t.line, s.Disk.Abs(s.Dir, arg.text))
		}
	}
}

// pathIn works out the usual ways of naming a folder: from __file__, a variable or
// a literal, through dirname, parent and parents[n], and then joined with literals.
func (s *pythonScan) pathIn(expr tokenList) string {
	dir := ""
	var ups []int // for each open bracket, the levels that its closing climbs
	for i, t := range expr {
		switch {
		case t.is("("):
			up := 0
			if expr.at(i - 1).is("dirname") {
				up = 1
			}
			ups = append(ups, up)
		case t.is(")") && len(ups) > 0:
			if dir != "" && ups[len(ups)-1] == 1 {
				dir = path.Dir(dir)
			}
			ups = ups[:len(ups)-1]
		case t.is("__file__"):
			dir = s.file
		case t.is("getcwd") || t.is("cwd"):
			dir = s.Dir
		case t.kind == literal && dir == "":
			dir = s.Disk.Abs(s.Dir, t.text)
		case t.kind == literal:
			dir = s.Disk.Abs(dir, t.text)
		case dir != "" && (t.is("parent") || t.is("pardir")):
			dir = path.Dir(dir)
		case dir != "" && t.is("parents"):
			n, _ := strconv.Atoi(expr.at(i + 2).text)
			dir = path.Join(dir, strings.Repeat("../", min(max(n, 0), 64)+1))
		case t.kind == word && dir == "" && !expr.at(i-1).is("."):
			dir = s.paths[t.text]
		}
	}
	return dir
}
