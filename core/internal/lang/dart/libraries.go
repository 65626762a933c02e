package dart

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// linker follows the libraries of programs in one package.
type linker struct {
	*symbols.Process
	disk     *disk.View
	packages packages
	forWeb   bool
	crashed  bool // the program ended with an error, which Dart prints

	started   []string // the programs that tests start
	exported  map[string]bool
	offered   map[string][]string // exported files that have not been loaded, by the names that they declare
	mentioned map[string]bool     // the words of the code that runs, types included
}

// source is a file, without its directives.
type source struct {
	symbols.Unit
	links map[string][]string // local files, by the keyword that names them: import, export or part
}

func newLinker(r *tool.Run, w *imports.Walk, dir string, forWeb bool) *linker {
	l := &linker{
		disk: r.Disk, packages: readPackages(r.Disk, dir), forWeb: forWeb, crashed: r.Said("Unhandled exception:"),
		exported: map[string]bool{}, offered: map[string][]string{}, mentioned: map[string]bool{},
	}
	l.Process = symbols.NewProcess(r, w, l.unit, l.caller)
	l.Requests.Unseen = true
	return l
}

// unit describes a file, which loads its parts and imports. A package exports all of its code
// from one file, so what comes through exports is loaded only once it is named.
func (l *linker) unit(file, _ string) symbols.Unit {
	s := l.read(file)
	s.Loads = func(code scan.Tokens) []string {
		files := slices.Concat(s.links["part"], s.links["import"], l.offer(s.links["export"]))
		s.links = nil
		for _, word := range symbols.Words(code) {
			files, l.mentioned[word] = append(files, l.offered[word]...), true
			delete(l.offered, word)
		}
		blankTypes(code)
		l.notePrograms(file, code)
		return files
	}
	return s.Unit
}

// offer notes what some exported files declare, and those that they export. It returns those that are already called for.
func (l *linker) offer(files []string) (wanted []string) {
	for ; len(files) > 0; files = files[1:] {
		file := files[0]
		if l.exported[file] {
			continue
		}
		l.exported[file] = true
		s := l.read(file)
		names := s.declares()
		for _, part := range s.links["part"] {
			names = append(names, l.read(part).declares()...)
		}
		for _, name := range names {
			l.offered[name] = append(l.offered[name], file)
		}
		if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return l.mentioned[name] }) {
			wanted = append(wanted, file)
		}
		files = append(files, s.links["export"]...)
	}
	return wanted
}

func (l *linker) read(file string) source {
	text, _ := l.disk.Text(file)
	s := source{symbols.Unit{Syntax: &syntax, Code: scan.Split(text, dialect)}, map[string][]string{}}
	for _, d := range syntax.Declarations(s.Code) {
		first := d.First
		for first < d.Body && s.Code[first].Is("@") {
			first = symbols.AnnotationEnd(s.Code, first) + 1
		}
		statement := s.Code[min(first, d.Last) : d.Last+1]
		if d.Owner != "" || !directives.Has(statement.At(0).Text) {
			s.Declarations = append(s.Declarations, d)
			continue
		}
		if target := l.packages.resolve(l.disk, path.Dir(file), l.chosenURI(statement)); target != "" {
			s.links[statement[0].Text] = append(s.links[statement[0].Text], target)
		}
		clear(statement)
	}
	return s
}

const directives argv.Words = "library import export part"

// declares returns the names at a source's top level, and in its extensions.
func (s source) declares() (names []string) {
	inExtension := false
	for _, d := range s.Declarations {
		if d.Owner == "" {
			inExtension = symbols.Has(d.Header(s.Code), "extension")
		}
		if d.Name != "" && (d.Owner == "" || inExtension) {
			names = append(names, d.Name)
		}
	}
	return names
}

// blankTypes blanks the names of classes that only give a type, as in "Cart? cart" or "implements Store". That runs none of their code.
func blankTypes(code scan.Tokens) {
	const inheritors argv.Words = "extends with on"
	for i, t := range code {
		isClass := t.Kind == scan.Word && substr.IsCapitalised(t.Text) && t.Text != strings.ToUpper(t.Text)
		before, after := code.At(i-1), code.At(i+1)
		givesType := after.Kind == scan.Word && !after.Is("implements") || after.IsMark("?>") || before.Is("implements")
		if isClass && (givesType && !inheritors.Has(before.Text) || after.Is("catch")) {
			code[i] = scan.Token{}
		}
	}
}

// chosenURI picks among those of `import 'stub.dart' if (dart.library.io) 'io.dart'`.
func (l *linker) chosenURI(statement scan.Tokens) string {
	for i := 2; statement.Spells(i, "if", "("); i = statement.Closer(i+1) + 2 {
		core, isCore := strings.CutPrefix(symbols.Dotted(statement, i+2), "dart.library.")
		isWeb := strings.HasPrefix(core, "js") || core == "html" || core == "ui_web"
		if isCore && isWeb == l.forWeb {
			return statement.At(statement.Closer(i+1) + 1).Text
		}
	}
	return statement.At(1).Text
}
