package csharp

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
)

// start follows the main project from its entry point. One of tests has none of its own, and runs them.
func (a *assemblies) start(w *imports.Walk) {
	entries := a.paths(func(f *sourceFile) bool { return f.isEntry })
	if len(entries) == 0 && a.main.hasTests {
		a.test(w, "")
		return
	}
	a.newProcess(w).Arguments = a.run.Step.Args
	a.load(entries)
}

// test follows the main project's tests that a filter may select, and their set-up.
func (a *assemblies) test(w *imports.Walk, filter string) {
	tests := symbols.Filtered(a.run.Disk, a.paths(func(f *sourceFile) bool { return f.isTest }), filter)
	a.newProcess(w).Filter = filter
	a.load(append(tests, a.paths(func(f *sourceFile) bool { return f.isSetUp })...))
}

func (a *assemblies) newProcess(w *imports.Walk) *symbols.Process {
	a.process = symbols.NewProcess(a.run, w, a.unit, a.caller)
	return a.process
}

// load follows some files through the types that they name, and those that frameworks then find.
func (a *assemblies) load(files []string) {
	for len(files) > 0 && !a.run.Done() {
		for _, file := range files {
			a.byPath[file].reached = true
		}
		a.process.Load(files...)
		files = a.foundByFrameworks()
	}
}

func (a *assemblies) unit(file, text string) symbols.Unit {
	f, source := a.byPath[file], a.read(file, text)
	f.reached = true
	return symbols.Unit{Code: slices.Clone(source.Code), Declarations: source.Declarations, Loads: func(code scan.Tokens) []string {
		for _, t := range code {
			isString := t.Kind == scan.Literal || t.Kind == scan.Template
			if f.project.hasTests && isString && strings.Contains(t.Text, "/") {
				a.requests.Add(t.Text)
			}
		}
		return a.index.Named(file, &source, code)
	}}
}

// unasked are the members that the language or ASP.NET Core finds by their names alone.
const unasked argv.Words = "Main operator this extension Deconstruct Dispose DisposeAsync GetEnumerator GetAsyncEnumerator GetAwaiter " +
	"Invoke InvokeAsync Configure ConfigureServices BindAsync TryParse"

const markup argv.Words = ".razor .cshtml .xaml .axaml .aspx"

func (a *assemblies) caller(m symbols.Member) symbols.Caller {
	// Serialisers and views read properties.
	isProperty := !symbols.Has(m.Header, "(")
	// Code behind markup, as in Cart.razor.cs, has its base type there.
	inherits := a.derived[m.Owner] || markup.Has(disk.Ext(disk.Stem(m.File)))
	switch {
	case m.Owner == "", m.Name == m.Owner, isProperty, unasked.Has(m.Name), symbols.IsAnnotated(m.Header):
		return symbols.Unasked
	case symbols.Has(m.Header, "override"), inherits && !symbols.Has(m.Header, "static"):
		return symbols.BaseType
	}
	return symbols.ByName
}
