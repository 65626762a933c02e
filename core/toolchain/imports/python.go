package imports

import (
	"path"
	"slices"
	"strconv"
	"strings"
)

// Python is one Python process.
type Python struct {
	*Walk
	Dir  string   // its working directory
	Path []string // sys.path
	// Installed lists the source folders of projects that may be installed in editable mode.
	Installed func() []string
	main      string
	modules   map[string]found
}

// Script runs a file as __main__.
func (p *Python) Script(file string) {
	p.main = p.Disk.Real(file)
	p.follow(entries(file), p.scan)
}

// Code runs inline code.
func (p *Python) Code(source string) { p.follow(p.scan("", source), p.scan) }

// Main runs a module as "python -m" does, and reports whether it is local.
func (p *Python) Main(name string) bool {
	files, whole := p.find(name)
	if whole && path.Base(files[len(files)-1]) == "__init__.py" {
		files, whole = p.find(name + ".__main__")
	}
	if whole {
		p.main = p.Disk.Real(files[len(files)-1])
	}
	p.follow(entries(files...), p.scan)
	return whole
}

// Import imports a dotted name, as far as it names modules.
func (p *Python) Import(name string) {
	files, _ := p.find(name)
	p.follow(entries(files...), p.scan)
}

// Find returns the file of the last module in a dotted name, and whether that is all of the name.
func (p *Python) Find(name string) (string, bool) {
	if files, whole := p.find(name); len(files) > 0 {
		return files[len(files)-1], whole
	}
	return "", false
}

// Test imports a file as a test runner does: by its name in its package, whose root joins the path.
func (p *Python) Test(file string) bool {
	files, root := []string{file}, path.Dir(file)
	for ; root != "/" && p.Disk.IsFile(root+"/__init__.py"); root = path.Dir(root) {
		files = slices.Insert(files, 0, root+"/__init__.py")
	}
	if !slices.Contains(p.Path, root) {
		p.Path, p.modules = slices.Insert(p.Path, 0, root), nil
	}
	return p.follow(entries(files...), p.scan)
}

// find returns the files that importing a dotted name runs, and whether the last is the named module.
func (p *Python) find(name string) (files []string, whole bool) {
	// As in sys.modules, a name keeps its meaning. One that was not found is tried again when the path grows.
	if known, ok := p.modules[name]; ok && (known.files != nil || known.pathSize == len(p.Path)) {
		return known.files, known.whole
	}
	if p.modules == nil {
		p.modules = map[string]found{}
	}
	files, whole = p.search(name)
	p.modules[name] = found{files, whole, len(p.Path)}
	return files, whole
}

type found struct {
	files    []string
	whole    bool
	pathSize int
}

func (p *Python) search(name string) (files []string, whole bool) {
	top, _, _ := strings.Cut(name, ".")
	if p.Failures.missing[top] {
		return nil, false
	}
	for _, root := range p.Path {
		if files, whole = p.findIn(root, name); len(files) > 0 {
			return files, whole
		}
	}
	for _, root := range p.Installed() {
		if path.Base(root) == "src" || p.Disk.IsDir(root+"/"+top) {
			if files, whole = p.findIn(root, name); len(files) > 0 {
				break
			}
		}
	}
	return files, whole
}

func (p *Python) findIn(dir, name string) (files []string, whole bool) {
	parts := strings.Split(name, ".")
	for i, part := range parts {
		dir += "/" + part
		file := withSuffix(p.Disk, dir, "/__init__.py", ".py")
		if whole = file != "" && i == len(parts)-1; file != "" {
			files = append(files, file)
		}
		if !p.Disk.IsDir(dir) && path.Base(file) != "__init__.py" {
			break
		}
	}
	return files, whole
}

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
	s := &pythonScan{Python: p, file: file, paths: map[string]string{}}
	pythonStatements(p.head(source, hashComments, "import", "exec", "run_path", "run_module", "pytest_plugins"), file == "" || file == p.main, s.statement)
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
	for _, t := range append(slices.Clip(tokens), token{text: ","}) {
		switch {
		case t.is(","):
			if name != "" {
				names = append(names, name)
			}
			name, aliased = "", false
		case t.is("as"):
			aliased = true
		case !aliased && (t.kind == word || t.is(".")):
			name += t.text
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
			s.Path = slices.Insert(s.Path, 0, dir)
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
