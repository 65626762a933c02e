package csharp

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
)

// sourceFile is what a file declares, and the part that it can play.
type sourceFile struct {
	path         string
	declares     []symbols.Name // none in a file of global usings or the like, which counts with its project
	globalUsings []string
	isEntry      bool // it has top-level statements, or Main
	isTest       bool
	isSetUp      bool     // a test runner calls it unasked
	derived      []string // its types that have a base type or an attribute
	bases        []baseType
	attributes   []attribute // of its types
	scanners     []string    // its methods that pick types out of an assembly
	routes       []string    // of a controller or a page
}

// Attributes, without their suffix, by which test frameworks find methods.
const (
	testAttributes  argv.Words = "Test TestCase TestCaseSource TestMethod DataTestMethod Property"
	setUpAttributes argv.Words = "SetUpFixture AssemblyInitialize ModuleInitializer CollectionDefinition Binding"
)

// maxScopes bounds the namespaces that one file opens.
const maxScopes = 500

// readSource describes a file from its tokens, out of which it takes those that run nothing.
func readSource(file string, tokens scan.Tokens) (*sourceFile, symbols.Source) {
	f := &sourceFile{path: file, routes: pageRoutes(file)}
	source := symbols.Source{Sees: []string{""}, Imports: map[string]string{}, Code: tokens, Declarations: syntax.Declarations(tokens)}
	mayScan := slices.ContainsFunc(tokens, listsTypes)
	prefix := "" // of the routes in the latest type
	for _, d := range source.Declarations {
		header := d.Header(tokens)
		if d.Kind == symbols.Type && (symbols.Has(header, ":") || symbols.IsForFramework(header)) {
			f.derived = append(f.derived, d.Name)
		}
		switch {
		case d.Kind == symbols.Namespace:
			if len(source.Sees) < maxScopes {
				source.Sees = append(source.Sees, enclosing(strings.TrimPrefix(d.Scope+"."+d.Name, "."))...)
			}
			clear(header)
		case d.Kind == symbols.Type && d.Owner == "":
			name := symbols.Name{Scope: d.Scope, Name: d.Name, Partial: symbols.Has(header, "partial")}
			short := symbols.Name{Scope: d.Scope, Name: strings.TrimSuffix(d.Name, "Attribute"), Partial: name.Partial}
			f.declares = append(f.declares, name, short)
			f.noteBases(d.Name, header)
			prefix = f.noteController(d.Name, f.noteAttributes(header))
		case d.Owner != "":
			for _, member := range extensionMembers(tokens, d) {
				f.declares = append(f.declares, symbols.Name{Scope: d.Scope, Name: member.Name, Extension: true, Partial: true})
			}
			f.isEntry = f.isEntry || d.Kind == symbols.Function && d.Name == "Main"
			if mayScan && d.Kind == symbols.Function && picksTypes(tokens[d.First:d.Last+1]) {
				f.scanners = append(f.scanners, d.Name)
			}
			f.noteActions(prefix, f.noteAttributes(header))
		case isUsing(header):
			f.using(&source, d.Scope, tokens[d.First:d.Last+1])
		case !header.At(0).Is("[") && !symbols.Has(header, "delegate"):
			f.isEntry = true
			f.declares = append(f.declares, symbols.Name{Name: "Program", Partial: true})
		}
	}
	return f, source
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

// enclosing returns a namespace and those around it, all of which its code sees.
func enclosing(scope string) (scopes []string) {
	const maxDepth = 16
	for ; scope != "" && len(scopes) < maxDepth; scope = scope[:max(strings.LastIndexByte(scope, '.'), 0)] {
		scopes = append(scopes, scope)
	}
	return scopes
}

// meanings returns the full names that a name may have in a namespace: in Shop.Web, "using Data;" may mean Shop.Data.
func meanings(scope, name string) []string {
	names := []string{name}
	for _, outer := range enclosing(scope) {
		names = append(names, outer+"."+name)
	}
	return names
}

// using applies a directive that stands in a namespace, and takes it out of the code.
func (f *sourceFile) using(source *symbols.Source, scope string, directive scan.Tokens) {
	isGlobal, rest := directive[0].Is("global"), directive[1:]
	if isGlobal {
		rest = rest[1:]
	}
	switch name := symbols.Dotted(rest, 0); {
	case name == "static":
		source.Uses = append(source.Uses, meanings(scope, symbols.Dotted(rest, 1))...)
	case rest.At(1).Is("="):
		source.Imports[name] = symbols.Dotted(rest, 2)
	case isGlobal:
		f.globalUsings = append(f.globalUsings, name)
	default:
		source.Sees = append(source.Sees, meanings(scope, name)...)
	}
	clear(directive)
}

// noteAttributes reads those at the start of a header, as in [Fact] or [HttpGet("total"), Authorize], and returns the routes among them.
func (f *sourceFile) noteAttributes(header scan.Tokens) (routes []string) {
	for start := 0; header.At(start).Is("["); start = header.Closer(start) + 1 {
		for i, end := start+1, header.Closer(start); i < end; i = header.Find(i, ",") + 1 {
			name := strings.TrimSuffix(symbols.Dotted(header, i), "Attribute")
			name = name[strings.LastIndexByte(name, '.')+1:]
			f.isTest = f.isTest || testAttributes.Has(name) || strings.HasSuffix(name, "Fact") || strings.HasSuffix(name, "Theory")
			f.isSetUp = f.isSetUp || setUpAttributes.Has(name)
			isRoute := name == "Route" || strings.HasPrefix(name, "Http")
			if route := header.At(i + 2); isRoute && header.At(i+1).Is("(") && route.Kind == scan.Literal {
				routes = append(routes, route.Text)
			}
		}
	}
	return routes
}
