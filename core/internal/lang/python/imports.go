package python

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
)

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
	tokens := p.Head(source, folded, "import", "exec")
	loadsByOtherWords := slices.ContainsFunc(tokens, func(t scan.Token) bool { return t.Is("runpy") }) ||
		(isTestCode(file) || slices.Contains(p.plugins, file)) && strings.Contains(source, "pytest_plugins")
	if loadsByOtherWords {
		tokens = p.Tokens.Split(source, folded)
	}
	p.loadsLater = p.loadsLater || mayLoadLater(tokens)
	loadStatements(tokens, file == "" || file == p.main, s.statement)
	return s.Module
}

// mayLoadLater reports whether a module has an import in a block, or the means to import by a name.
func mayLoadLater(tokens scan.Tokens) bool {
	for i, t := range tokens {
		inBlock := t.Column > 0 && (t.Is("import") || t.Is("from")) && tokens.At(i-1).IsMark("{:;}")
		byName := t.Is("importlib") || t.Is("import_module") || t.Is("__import__") || t.Is("stevedore") || t.Is("pluggy")
		if inBlock || byName || t.Kind == scan.Folded && strings.Contains(t.Text, "import") {
			return true
		}
	}
	return false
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

func (s *pythonScan) statement(st scan.Tokens) {
	line := st.At(0).Line
	bindings := readImport(st)
	switch {
	case s.ended:
	case len(bindings) > 0:
		for _, b := range bindings {
			s.add(line, s.importedFiles(s.file, b)...)
		}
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
		if st.At(1).Is("=") && len(st) < 64 && !st.At(2).IsMark("[{") {
			s.paths[st[0].Text] = s.pathIn(st[2:])
		}
	}
}

// conditionalOperators make part of an expression one that may not be evaluated.
const conditionalOperators argv.Words = "lambda if for and or"

// dynamic finds calls that load a module named by a literal.
func (s *pythonScan) dynamic(st scan.Tokens) {
	if slices.ContainsFunc(st, func(t scan.Token) bool { return t.Kind == scan.Word && conditionalOperators.Has(t.Text) }) {
		return
	}
	for i, t := range st {
		if t.Kind != scan.Word || !st.At(i+1).Is("(") {
			continue
		}
		arg := st.At(i + 2)
		switch {
		case t.Text == "exec" && st.Spells(i+2, "open", "(") && st.At(i+4).Kind == scan.Literal:
			s.add(t.Line, s.Disk.Abs(s.Dir, st[i+4].Text))
		case t.Text == "spec_from_file_location":
			s.paths["(spec)"] = s.pathIn(st[st.Find(i+2, ","):])
		case t.Text == "exec_module" && s.paths["(spec)"] != "":
			s.add(t.Line, s.paths["(spec)"])
		case arg.Kind != scan.Literal || !st.At(i+3).Is(")") && !st.At(i+3).Is(","):
		case argv.Words("import_module __import__ importorskip run_module").Has(t.Text):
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

// importedFiles returns the files that one name of an import statement in a file loads.
func (p *Python) importedFiles(file string, b binding) []string {
	files := p.filesOnPath(file, b)
	if n := len(files) - 1; n >= 0 && path.Base(files[n]) == b.member+".py" {
		// A variable of the package hides its module of the same name, from all but the package itself.
		pkg := path.Dir(files[n]) + "/__init__.py"
		source, _ := p.Disk.Text(pkg)
		assignment := b.member + " ="
		if pkg != file && (strings.HasPrefix(source, assignment) || strings.Contains(source, "\n"+assignment)) {
			return files[:n]
		}
	}
	return files
}

// filesOnPath is importedFiles, with every member taken for a module if there is one.
func (p *Python) filesOnPath(file string, b binding) []string {
	name := strings.TrimLeft(b.module, ".")
	if name == b.module {
		files, whole := p.find(name)
		if b.member != "" && (!whole || path.Base(files[len(files)-1]) == "__init__.py") {
			files, _ = p.find(name + "." + b.member)
		}
		return files
	}
	if file == "" || file == p.main && slices.Contains(p.Path, path.Dir(file)) {
		return nil // a script has no package to be relative to
	}
	dir := above(file, len(b.module)-len(name))
	files, _ := p.findIn(dir, strings.Trim(name+"."+b.member, "."))
	return files
}

// above returns the folder that lies some levels above a file, whose path is clean.
func above(file string, levels int) string {
	for range levels {
		file = file[:max(strings.LastIndexByte(file, '/'), 0)]
	}
	return cmp.Or(file, "/")
}

// conditionalKeywords open statements whose blocks may not run when a module loads.
const conditionalKeywords argv.Words = "if elif else except for while def async match"

// loadStatements yields the simple statements that run when a module loads.
func loadStatements(tokens scan.Tokens, isMain bool, yield func(scan.Tokens)) {
	for i := 0; i < len(tokens); i++ {
		t, colon := tokens[i], -1
		if t.Kind == scan.Layout || t.Kind == scan.Directive {
			continue
		}
		end := lineEnd(tokens, i)
		if t.Kind == scan.Word && (conditionalKeywords + " try with finally class").Has(t.Text) {
			colon = tokens[:end].Find(i, ":")
		}
		switch {
		case colon < 0 || colon == end:
			yield(tokens[i:end])
			i = max(end-1, i)
		case !conditionalKeywords.Has(t.Text) || isMain && isMainGuard(tokens, i):
			i = colon
		case colon == end-1: // a block follows
			i = tokens.Closer(end)
		default: // the rest of the line
			for i < len(tokens) && tokens[i].Kind != scan.Layout {
				i++
			}
		}
	}
}

// isMainGuard recognises `if __name__ == "__main__":`.
func isMainGuard(tokens scan.Tokens, i int) bool {
	return tokens.Spells(i, "if", "__name__", "=", "=") && tokens.At(i+4).Text == "__main__" && tokens.At(i+5).Is(":")
}
