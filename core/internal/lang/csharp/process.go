package csharp

import (
	"slices"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
)

// start follows the main project from its entry point. One of tests has none of its own, and runs them.
func (a *assemblies) start(w *imports.Walk, arguments []string) {
	if len(a.paths(a.main, isEntry)) == 0 && a.main.hasTests {
		a.test(w, "")
		return
	}
	a.newProcess(w).Start(arguments)
	a.load(a.paths(a.main, isEntry))
}

func isEntry(f *sourceFile) bool { return f.isEntry }

func isTest(f *sourceFile) bool { return f.isTest }

// test follows the main project's tests that a filter may select, and their set-up.
func (a *assemblies) test(w *imports.Walk, filter string) {
	tests := a.newProcess(w).Test(a.paths(a.main, isTest), symbols.Filter{filter})
	a.load(append(tests, a.paths(a.main, func(f *sourceFile) bool { return f.isSetUp })...))
}

func (a *assemblies) newProcess(w *imports.Walk) *symbols.Process {
	a.process = symbols.NewProcess(a.run, w, a.unit, a.caller)
	return a.process
}

// load follows some files through the types that they name, and those that frameworks then find.
func (a *assemblies) load(files []string) {
	for before := -1; a.process.Count() > before && !a.run.Done(); files = a.foundByFrameworks() {
		before = a.process.Count()
		a.process.Load(files...)
	}
}

func (a *assemblies) unit(file, text string) symbols.Unit {
	_, source := readSource(file, scan.Split(text, dialect))
	source.Sees = append(source.Sees, a.projectOf[file].usings...)
	source.Uses = append(source.Uses, a.projectOf[file].staticUsings...)
	return symbols.Unit{Syntax: &syntax, Code: source.Code, Declarations: source.Declarations, Loads: func(code scan.Tokens) []string {
		a.deferServices(code)
		a.noteScans(code)
		if slices.ContainsFunc(code, findsMethods) {
			a.process.Name(symbols.Dispatch)
		}
		return slices.Concat(a.hostedPrograms(file, &source, code), a.startedPrograms(code), a.named(file, &source, code))
	}}
}

func findsMethods(t scan.Token) bool {
	return t.Is("GetMethod") || t.Is("GetMethods") || t.Is("InvokeMember")
}

// named returns the files that some code names, other than as a property that it declares or assigns to. A type often has the same name.
func (a *assemblies) named(file string, source *symbols.Source, code scan.Tokens) []string {
	return a.index.Named(file, source, code, func(i int) bool {
		isAssigned := code.At(i+1).Is("=") && !code.At(i+2).IsMark("=>")
		return !isAssigned && !code.Spells(i+1, "{", "get")
	})
}

// unasked are the members that the language or ASP.NET Core finds by their names alone.
const unasked argv.Words = "Main operator this extension Deconstruct Dispose DisposeAsync GetEnumerator GetAsyncEnumerator GetAwaiter " +
	"Invoke InvokeAsync Configure ConfigureServices BindAsync TryParse"

// propertyReaders are signs of code that reads properties without naming them: serialisers, mappers, assertions, views and databases.
const propertyReaders symbols.Caller = "Serialize SerializeAsync SerializeObject GetProperties GetProperty TypeDescriptor Map Adapt " +
	"Equivalent BeEquivalentTo Verify WebApplication WebApplicationFactory TestServer TestContext DbContext InitializeComponent"

const markup argv.Words = ".razor .cshtml .xaml .axaml .aspx"

func (a *assemblies) caller(m symbols.Member) symbols.Caller {
	isProperty := !symbols.Has(m.Header, "(")
	// Code behind markup, as in Cart.razor.cs, has its base type there.
	inherits := a.derived[m.Owner] || markup.Has(disk.Ext(disk.Stem(m.File)))
	mayOverride := symbols.Has(m.Header, "override") || inherits && !symbols.Has(m.Header, "static")
	switch {
	case m.Owner == "": // a local function among top-level statements
		return symbols.ByName
	case m.Name == m.Owner, unasked.Has(m.Name), symbols.IsForFramework(m.Header):
		return symbols.Unasked
	case mayOverride && isProperty:
		return symbols.BaseType + " " + propertyReaders
	case mayOverride:
		return symbols.BaseType
	case isProperty:
		return propertyReaders
	}
	return symbols.ByName
}
