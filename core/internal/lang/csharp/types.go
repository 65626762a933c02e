package csharp

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// assemblies is the sources of a project and its references, of which a run reaches those that it names.
type assemblies struct {
	run     *tool.Run
	main    *project
	index   symbols.Index
	scanner scan.Scanner
	files   []*sourceFile
	byPath  map[string]*sourceFile
	derived map[string]bool // types of which some part has a base type or an attribute

	process  *symbols.Process
	requests symbols.Requests // that its tests make
}

// sourceFile is the part that a file can play.
type sourceFile struct {
	path    string
	project *project
	isEntry bool // it has top-level statements, or Main
	isTest  bool
	isSetUp bool // a test runner calls it unasked
	// isAmbient is set if it declares nothing, as with global usings, and so counts with its project.
	isAmbient bool
	bases     []baseType
	routes    []string // of a controller
	reached   bool
}

// Attributes, without their suffix, by which test frameworks find methods.
const (
	testAttributes  argv.Words = "Test TestCase TestCaseSource TestMethod DataTestMethod Property"
	setUpAttributes argv.Words = "SetUpFixture AssemblyInitialize ModuleInitializer CollectionDefinition Binding"
)

func readAssemblies(r *tool.Run, main *project) *assemblies {
	a := &assemblies{run: r, main: main, byPath: map[string]*sourceFile{}, derived: map[string]bool{}}
	a.index = symbols.Index{Disk: r.Disk, Read: a.read, Prefer: a.ownProgram}
	for _, p := range main.withReferences(r.Disk) {
		for _, file := range p.sources(r) {
			file = r.Disk.Real(file)
			if a.byPath[file] == nil {
				a.byPath[file] = &sourceFile{path: file, project: p}
				a.files = append(a.files, a.byPath[file])
				a.index.Add(file)
			}
		}
	}
	return a
}

// ownProgram keeps the class Program of one project apart from another's, since neither has a namespace.
func (a *assemblies) ownProgram(user string, files []string) []string {
	isOthers := func(file string) bool {
		return a.byPath[file].isEntry && a.byPath[file].project != a.byPath[user].project
	}
	if a.byPath[user].isEntry {
		return slices.DeleteFunc(files, isOthers)
	}
	return files
}

// maxScopes bounds the namespaces that one file opens.
const maxScopes = 500

// read describes a source for the index, and notes its part.
func (a *assemblies) read(file, text string) symbols.Source {
	f, tokens := a.byPath[file], a.scanner.Scan(text, dialect)
	source := symbols.Source{Sees: []string{""}, Imports: map[string]string{}, Code: tokens, Declarations: syntax.Declarations(tokens)}
	f.bases, f.routes = nil, nil
	for _, d := range source.Declarations {
		header := d.Header(tokens)
		if d.Kind == symbols.Type && (symbols.Has(header, ":") || symbols.IsAnnotated(header)) {
			a.derived[d.Name] = true
		}
		switch {
		case d.Kind == symbols.Namespace:
			// Code sees its own namespace, and each one around it.
			scope := strings.TrimPrefix(d.Scope+"."+d.Name, ".")
			for scope != "" && len(source.Sees) < maxScopes {
				source.Sees = append(source.Sees, scope)
				scope = scope[:max(strings.LastIndexByte(scope, '.'), 0)]
			}
			clear(header)
		case d.Kind == symbols.Type && d.Owner == "":
			name := symbols.Name{Scope: d.Scope, Name: d.Name, Partial: symbols.Has(header, "partial")}
			short := symbols.Name{Scope: d.Scope, Name: strings.TrimSuffix(d.Name, "Attribute"), Partial: name.Partial}
			source.Declares = append(source.Declares, name, short)
			f.noteType(d.Name, header)
		case d.Owner != "":
			for _, member := range extensionMembers(tokens, d) {
				source.Declares = append(source.Declares, symbols.Name{Scope: d.Scope, Name: member.Name, Extension: true, Partial: true})
			}
			f.isEntry = f.isEntry || d.Kind == symbols.Function && d.Name == "Main"
			f.noteAttributes(header)
		case isUsing(header):
			f.using(&source, tokens[d.First:d.Last+1])
		case !header.At(0).Is("[") && !symbols.Has(header, "delegate"):
			f.isEntry = true
			source.Declares = append(source.Declares, symbols.Name{Name: "Program", Partial: true})
		}
	}
	f.isAmbient = len(source.Declares) == 0
	source.Sees = append(source.Sees, f.project.usings...)
	return source
}

// extensionMembers returns a method whose first parameter is "this", or the members of a block such as extension(Cart cart) { … }.
func extensionMembers(tokens scan.Tokens, d symbols.Declaration) []symbols.Declaration {
	if d.Name == "extension" && d.Last > d.Body {
		return syntax.Declarations(tokens[d.Body+1 : d.Last])
	}
	if header := d.Header(tokens); symbols.Has(header, "static") && symbols.Has(header, "this") {
		return []symbols.Declaration{d}
	}
	return nil
}

// isUsing tells a directive from the statement that disposes of a value.
func isUsing(header scan.Tokens) bool {
	if header.At(0).Is("global") {
		header = header[1:]
	}
	isDeclaration := header.At(2).Kind == scan.Word && !header.At(1).Is("static")
	return header.At(0).Is("using") && header.At(1).Kind == scan.Word && !isDeclaration
}

// using applies a directive, and takes it out of the code.
func (f *sourceFile) using(source *symbols.Source, directive scan.Tokens) {
	isGlobal, rest := directive[0].Is("global"), directive[1:]
	if isGlobal {
		rest = rest[1:]
	}
	switch name := symbols.Dotted(rest, 0); {
	case name == "static":
		source.Uses = append(source.Uses, symbols.Dotted(rest, 1))
	case rest.At(1).Is("="):
		source.Imports[name] = symbols.Dotted(rest, 2)
	case !isGlobal:
		source.Sees = append(source.Sees, name)
	case !slices.Contains(f.project.usings, name):
		f.project.usings = append(f.project.usings, name)
	}
	clear(directive)
}

// noteAttributes reads those at the start of a header, as in [Fact] or [HttpGet("total"), Authorize].
func (f *sourceFile) noteAttributes(header scan.Tokens) {
	for start := 0; header.At(start).Is("["); start = header.Closer(start) + 1 {
		for i, end := start+1, header.Closer(start); i < end; i = header.Find(i, ",") + 1 {
			name := strings.TrimSuffix(symbols.Dotted(header, i), "Attribute")
			name = name[strings.LastIndexByte(name, '.')+1:]
			f.isTest = f.isTest || testAttributes.Has(name) || strings.HasSuffix(name, "Fact") || strings.HasSuffix(name, "Theory")
			f.isSetUp = f.isSetUp || setUpAttributes.Has(name)
			if route := header.At(i + 2); name == "Route" && route.Kind == scan.Literal {
				f.routes = append(f.routes, route.Text)
			}
		}
	}
}

// paths returns the main project's files that pass a test.
func (a *assemblies) paths(test func(*sourceFile) bool) (files []string) {
	for _, f := range a.files {
		if f.project == a.main && test(f) {
			files = append(files, f.path)
		}
	}
	return files
}
