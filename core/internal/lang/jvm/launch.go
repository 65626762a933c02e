package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// launch is what a run is told. The zero value is a program whose command line is not known.
type launch struct {
	arguments []string // empty and not nil for a program that is given none
	isTest    bool
	filter    symbols.Filter
}

func withArguments(arguments []string) launch {
	return launch{arguments: append([]string{}, arguments...)}
}

// reached returns the sources that run when some classes are started. A function runs only if it is called.
func (l launch) reached(r *tool.Run, classes []string) []string {
	m := l.newMachine(r, classes)
	sources, _ := r.Sources(func(w *imports.Walk) {
		p := symbols.NewProcess(r, w, m.read, m.caller)
		m.process, p.Requests.Unseen = p, !l.isTest
		if l.isTest {
			classes = p.Test(classes, l.filter)
		} else if l.arguments != nil {
			p.Start(l.arguments)
		}
		p.Load(classes...)
		m.build(springComponents(r, m.loaded))
		if p.Named("ServiceLoader") {
			m.build(providers(r, p, m.loaded))
		}
		p.Load(descriptors(r.Disk, m.loaded)...)
	})
	return sources
}

// descriptors returns the package-info.java and module-info.java of some sources. They have no code, and count with what they describe.
func descriptors(view *disk.View, sources []string) (files []string) {
	seen := map[string]bool{}
	for _, file := range sources {
		if dir := path.Dir(file); !seen[dir] {
			seen[dir] = true
			files = append(files, view.First(dir, "package-info.java"), view.First(moduleOf(file), "src/"+sourceSetOf(file)+"/java/module-info.java"))
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" })
}

// machine is a JVM that runs classes of both languages.
type machine struct {
	launch
	index   *symbols.Index
	process *symbols.Process
	loaded  []string
	// These are set if the build has a library that makes values, or mocks, from their types alone.
	reflects, mocks bool
}

func (l launch) newMachine(r *tool.Run, classes []string) *machine {
	m := &machine{launch: l, index: newIndex(r, classes)}
	for _, module := range append(modulesOf(classes), r.Root) {
		script, _ := r.Disk.Text(r.Disk.First(module, "build.gradle.kts", "build.gradle", "pom.xml"))
		m.reflects = m.reflects || substr.ContainsAny(script, "spring", "serialization", "jackson", "gson", "moshi", "android", "quarkus", "micronaut", "koin")
		m.mocks = m.mocks || strings.Contains(script, "mock")
	}
	return m
}

// build has a framework make an object of the class in each of some files.
func (m *machine) build(files []string) {
	for _, file := range files {
		m.process.Name(built(disk.Stem(file)))
	}
	m.process.Load(files...)
}

func (m *machine) read(file, text string) symbols.Unit {
	p, source, isNew := m.process, m.index.Take(file, text), true
	unit := symbols.Unit{Syntax: syntaxOf(file), Code: source.Code, Declarations: source.Declarations}
	if isJava(file) {
		unit.Needs = objectFor
	}
	unit.Loads = func(code scan.Tokens) []string {
		noteObjects(p, file, code)
		if isGroovy(file) {
			nameAccessors(p, code)
		} else if !isJava(file) && !m.reflects && !m.mocks && !p.IsEntry(file) {
			deferUnused(p, code)
			blankTypes(m.index, code)
		}
		if isNew {
			m.loaded, isNew = append(m.loaded, file), false
			nameImports(p, source)
			noteClasses(p, file, source, m.reflects)
			code = slices.Concat(code, errorTypes(source))
		}
		return named(m.index, file, &source, code)
	}
	return unit
}

func (m *machine) caller(member symbols.Member) symbols.Caller {
	switch {
	case member.Name == "main" && m.isTest:
		return symbols.ByName
	case member.Name == "main":
		return symbols.Starter
	case isJava(member.File):
		return javaCaller(member, m.reflects)
	}
	return kotlinCaller(member, m.reflects)
}

// deferUnused sets aside each lazy property and header of a nested class in some code, until its name is used.
func deferUnused(p *symbols.Process, code scan.Tokens) {
	body := code.Find(0, "{")
	for i, isType := body, symbols.Has(code[:body], kotlinSyntax.Types); isType && i < len(code); i++ {
		if name := code.At(i + 1).Text; code[i].Is("class") && !code[i-1].Is(":") {
			p.Defer(code[i+1:code.Find(i, ";{")], func() bool { return p.Named(name) })
		} else if code[i].Is("val") && symbols.Has(code[i:code.Find(i, "=;{,")], "lazy") {
			p.Defer(code[i+1:code.Find(i, ";")], func() bool { return p.Named(name) })
		}
	}
}

// errorTypes returns the names that a source throws or catches. The JVM loads them as it verifies the class, thrown or not.
func errorTypes(source symbols.Source) (names scan.Tokens) {
	for i := range source.Code {
		if t := &source.Code[i]; t.Is("throw") {
			names = append(names, source.Code[i+1:source.Code.Find(i, "(;")]...)
		} else if t.Is("catch") {
			names = append(names, source.Code[i+1:source.Code.Find(i, "{;")]...)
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
