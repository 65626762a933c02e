package jvm

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/symbols"
)

// This file keeps the constructors and methods of a Java class from running until there is an object of it. A mock is none.

// built is the word that a process has once there is an object of a class.
func built(class string) string { return "new " + class }

// objectFor returns the word that a member waits for, or "" if it needs no object.
func objectFor(m symbols.Member) string {
	if m.Owner == "" || symbols.Has(m.Header, "static") || symbols.Has(m.OwnerHeader, "interface enum") {
		return ""
	}
	return built(m.Owner)
}

// services are the annotations of classes that only Spring's context builds without "new".
const services argv.Words = "Component Service Repository Controller RestController"

// noteClasses reads the classes of a source that has been loaded. An object of one is also an object of its base class.
func noteClasses(p *symbols.Process, file string, source symbols.Source, reflects bool) {
	for _, d := range source.Declarations {
		if d.Kind != symbols.Type {
			continue
		}
		header := d.Header(source.Code)
		for i := range header {
			if header[i].Is("extends") {
				p.Once(built(d.Name), func() { p.Name(built(lastName(header, i+1))) })
			}
		}
		if p.IsEntry(file) || (reflects || symbols.IsForFramework(header)) && !symbols.Has(header, services) {
			p.Name(built(d.Name))
		}
	}
}

// noteObjects reads running code for the objects that it builds, catches or has a library build.
func noteObjects(p *symbols.Process, file string, code scan.Tokens) {
	inKotlin := !isJava(file)
	for i, t := range code {
		switch {
		case inKotlin: // it has no "new"
			if t.Kind == scan.Word && substr.IsCapitalised(t.Text) {
				p.Name(built(t.Text))
			}
		case t.Is("new") && code.Spells(i-2, ":", ":"):
			p.Name(built(code.At(i - 3).Text))
		case t.Is("new"):
			p.Name(built(lastName(code, i+1)))
		case t.Is("class") && code.At(i-1).Is(".") && !code.At(i-4).Is("mock"):
			p.Name(built(code.At(i - 2).Text))
		case t.Is("catch"), t.Is("InjectMocks"), t.Is("Spy"), t.Is("Inject"):
			for _, class := range code[i:code.Find(i, "{;=")] {
				p.Name(built(class.Text))
			}
		}
	}
}

// lastName returns the end of the dotted name that starts at a token.
func lastName(code scan.Tokens, i int) string {
	name := symbols.Dotted(code, i)
	return name[strings.LastIndexByte(name, '.')+1:]
}
