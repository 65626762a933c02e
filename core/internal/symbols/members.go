package symbols

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file says when a function, a type or a variable comes to run.

// Caller is who may call a function besides code that names it: one of the constants,
// or a list of words any of which leads to it, as "jsonEncode" does to toJson.
type Caller argv.Words

// The callers that no word stands for.
const (
	ByName   Caller = ""
	BaseType Caller = "(base)"    // a library, unless it is the project that declares the function in a base type
	Starter  Caller = "(starter)" // whatever starts the run, if that starts from the function's file
	Unasked  Caller = "(unasked)" // the language or a framework
)

// Member is a function, with what tells who calls it.
type Member struct {
	Declaration
	File        string
	Header      scan.Tokens
	OwnerHeader scan.Tokens // that of the type around it
	InTests     bool        // its file is part of the tests that run

	outermost Declaration // the type around it at the top of the file
	line      int
}

// Has reports whether some tokens hold one of the words or marks.
func Has(tokens scan.Tokens, words argv.Words) bool {
	return slices.ContainsFunc(tokens, func(t scan.Token) bool { return isOneOf(t, words) })
}

func isOneOf(t scan.Token, words argv.Words) bool {
	return t.Kind <= scan.Word && t.Text != "" && words.Has(t.Text)
}

// literals returns the strings among some tokens.
func literals(tokens scan.Tokens) (texts []string) {
	for _, t := range tokens {
		if t.Kind == scan.Literal {
			texts = append(texts, t.Text)
		}
	}
	return texts
}

// IsAnnotated reports whether a header starts with "@A", "[A]" or "#[A]".
func IsAnnotated(header scan.Tokens) bool { return isOneOf(header.At(0), "@ [ #") }

// members returns the functions of a file, and the methods that it only declares.
func members(file string, unit Unit) (found []Member) {
	owners := map[string]scan.Tokens{}
	var outermost Declaration
	for _, d := range unit.Declarations {
		if d.Owner == "" {
			outermost = d
		}
		switch {
		case d.Kind == Type:
			owners[d.Name] = d.Header(unit.Code)
		case d.Kind == Function && (d.Last > d.Body || d.Owner != ""):
			found = append(found, Member{
				Declaration: d, File: file, Header: d.Header(unit.Code), OwnerHeader: owners[d.Owner],
				outermost: outermost, line: unit.Code[d.First].Line,
			})
		}
	}
	return found
}

func (p *Process) changedIn(file string) []change.Function {
	if t := p.run.Tracked(file); t != nil {
		return p.run.ChangedIn(t)
	}
	return nil
}

// awaitCallers has each function of a file entered when its caller comes.
func (p *Process) awaitCallers(f *file, functions []Member) {
	type place struct {
		name string
		line int
	}
	changed := map[place]bool{}
	for _, function := range p.changedIn(f.path) {
		changed[place{function.Name, function.Line}] = true
	}
	commands := commandsIn(f.Unit)
	for _, m := range functions {
		p.abstract[m.Name] = p.abstract[m.Name] || m.Last <= m.Body
		m.InTests = f.isTest
		enter := p.entrance(f, m, changed[place{m.Name, m.line}])
		p.once(p.firstUse(f, m.outermost), func() {
			if names := commands[m.Owner]; names != nil && commandMethods.Has(m.Name) {
				p.when(func() bool { return slices.ContainsFunc(names, p.Asked) }, enter)
			} else {
				p.await(m, enter)
			}
		})
	}
}

// entrance returns a function that enters a member, the first time that it is called.
func (p *Process) entrance(f *file, m Member, isChanged bool) func() {
	entered := false
	return func() {
		if entered {
			return
		}
		entered = true
		blankName(m.Header, m.Name)
		p.ready = append(p.ready, part{f, m.span(f.Code)})
		if isChanged && !f.entered {
			f.entered = true
			if f.withheld != nil {
				f.withheld()
			}
		}
	}
}

func (p *Process) await(m Member, enter func()) {
	caller := p.caller(m)
	switch r, isRoute := annotatedRoute(m); {
	case isRoute:
		p.when(func() bool { return p.isRequested(r) }, enter)
	case caller == Unasked, caller == Starter && p.entries[m.File]:
		enter()
	case caller == BaseType:
		// By then the project's base types have been read, so a method that none of them declares is one that a library calls.
		p.when(func() bool { return !p.abstract[m.Name] }, enter)
	default:
		for _, word := range argv.Words(caller).List() {
			p.once(word, enter)
		}
	}
	p.once(m.Name, enter)
}

// firstUse returns the word that running code must have for a top-level declaration to be in use, or "" if it needs none.
func (p *Process) firstUse(f *file, d Declaration) string {
	header := d.Header(f.Code)
	// Code uses an extension without naming it, and a launcher the class with main.
	isType := d.Kind == Type && !Has(header, "extension") && !p.entries[f.path]
	isVariable := d.Kind == Statement && f.Code.At(d.Body).Is("=") && header.At(len(header)-1).Is(d.Name)
	if f.Lazy && (isType || isVariable) {
		return d.Name
	}
	return ""
}

// awaitUses takes each type and variable out of the code outside a file's functions, until it is named.
func (p *Process) awaitUses(f *file, outside scan.Tokens) {
	for _, d := range f.Declarations {
		if word := p.firstUse(f, d); d.Owner == "" && word != "" {
			p.once(word, p.setAside(f, d.span(outside)))
		}
	}
}

// blankName takes a name out of the header that declares it, where it is no use of a namesake.
func blankName(header scan.Tokens, name string) {
	for i, t := range header {
		if t.Is(name) {
			header[i] = scan.Token{}
		}
	}
}
