package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// launch is what a run is told. The zero value is a program whose command line is not known.
type launch struct {
	arguments []string // empty and not nil for a program that is given none
	isTest    bool
	filter    string // of tests, as a clause of a [symbols.Filter]
}

func withArguments(arguments []string) launch {
	return launch{arguments: append([]string{}, arguments...)}
}

// reached returns the sources that run when some classes are started. A Kotlin function runs only if it is called.
func (l launch) reached(r *tool.Run, classes []string) []string {
	index := newIndex(r, classes)
	var p *symbols.Process
	var loaded []string
	reflects := slices.ContainsFunc(append(modulesOf(classes), r.Root), func(module string) bool { return usesReflection(r.Disk, module) })
	read := func(file, text string) symbols.Unit {
		source, isNew := index.Take(file, text), true
		return symbols.Unit{Syntax: &kotlinSyntax, Code: source.Code, Declarations: source.Declarations, Loads: func(code scan.Tokens) []string {
			if len(source.Declarations) > 0 && !reflects && !slices.Contains(classes, file) {
				deferUnused(p, code)
				blankTypes(index, code)
			}
			if isNew {
				loaded, isNew = append(loaded, file), false
				nameImports(p, source)
				code = slices.Concat(code, errorTypes(source))
			}
			return named(index, file, &source, code)
		}}
	}
	sources, _ := r.Sources(func(w *imports.Walk) {
		p = symbols.NewProcess(r, w, read, kotlinCaller)
		p.Requests.Unseen = !l.isTest
		if l.isTest {
			p.Test(classes, symbols.Filter{l.filter})
		} else if l.arguments != nil {
			p.Start(l.arguments)
		}
		p.Load(classes...)
		p.Load(springComponents(r, loaded)...)
		if p.Named("ServiceLoader") {
			p.Load(providers(r, p, loaded)...)
		}
	})
	return sources
}

// deferUnused sets aside each lazy property, getter and header of a nested class in some code, until its name is used.
func deferUnused(p *symbols.Process, code scan.Tokens) {
	body := code.Find(0, "{")
	for i, isType := body, symbols.Has(code[:body], kotlinSyntax.Types); isType && i < len(code); i++ {
		if name := code.At(i + 1).Text; code[i].Is("class") && !code[i-1].Is(":") {
			p.Defer(code[i+1:code.Find(i, ";{")], func() bool { return p.Named(name) })
		} else if code[i].Is("val") && symbols.Has(code[i:code.Find(i, "=;{,")], "lazy get") {
			p.Defer(code[i+1:code.Find(i, ";")], func() bool { return p.Named(name) })
		}
	}
}

// errorTypes returns the names that a Kotlin source throws or catches. The JVM loads them as it verifies the class, thrown or not.
func errorTypes(source symbols.Source) (names scan.Tokens) {
	for i := range source.Code {
		if t := &source.Code[i]; len(source.Declarations) > 0 && t.Is("throw") {
			names = append(names, source.Code.At(i+1))
		} else if t.Is("catch") {
			names = append(names, source.Code.At(i+4)) // after "( e :"
		}
	}
	return names
}

// nameImports names what a source uses under another name, and the classes whose members it imports.
func nameImports(p *symbols.Process, source symbols.Source) {
	for short, dotted := range source.Imports {
		for name := range strings.SplitSeq(strings.TrimSuffix(dotted, "."+short), ".") {
			if name != strings.ToLower(name) || !strings.HasSuffix(dotted, "."+short) {
				p.Name(name)
			}
		}
	}
	for _, dotted := range source.Uses {
		p.Name(dotted[strings.LastIndexByte(dotted, '.')+1:])
	}
}

// providers returns the classes that the modules of some sources list in META-INF/services, for the services that a process names.
func providers(r *tool.Run, p *symbols.Process, sources []string) (files []string) {
	for _, module := range modulesOf(sources) {
		for _, list := range r.Disk.Glob(module + "/src/*/resources/META-INF/services/*") {
			if !p.Named(strings.TrimPrefix(path.Ext(list), ".")) {
				continue
			}
			text, _ := r.Disk.Text(list)
			for class := range strings.FieldsSeq(text) {
				files = append(files, javaClass(r, module, class)...)
			}
		}
	}
	return files
}
