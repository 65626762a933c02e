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
	// Foreign is set if its type derives from one that is not the project's, or may be mixed into one.
	Foreign bool

	outermost Declaration // the type around it at the top of the file
	offset    int32       // of its first token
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
	found = make([]Member, 0, len(unit.Declarations))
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
				outermost: outermost, offset: unit.Code[d.First].Offset,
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

// function is a member that a process may enter.
type function struct {
	*Member
	file                              *file
	class                             *class // nil unless it is called on a value of the type around it
	isStatic, isOverloaded, isChanged bool
	entered                           bool
}

// awaitUses has each function of a file entered when its caller comes, and each lazy type and variable run when it is named.
// It returns the spans that wait so.
func (p *Process) awaitUses(f *file, all []Member) (waiting []span) {
	functions, spans := p.functionsOf(f, all), make([]span, len(all))
	for i := range all {
		spans[i] = span{all[i].First, all[i].Last}
	}
	for at, d := range f.Declarations {
		if d.Owner != "" {
			continue
		}
		whole := span{d.First, len(f.Code) - 1} // with its members
		if next := slices.IndexFunc(f.Declarations[at+1:], func(d Declaration) bool { return d.Owner == "" }); next >= 0 {
			whole.Last = f.Declarations[at+1+next].First - 1
		}
		count := 0
		for count < len(functions) && functions[count].First <= whole.Last {
			count++
		}
		own, bodies := functions[:count], spans[:count]
		functions, spans = functions[count:], spans[count:]
		name := p.firstUse(f, d)
		if name == "" {
			waiting = append(waiting, bodies...)
		} else {
			waiting = append(waiting, whole)
		}
		if name == "" && count == 0 {
			continue
		}
		p.once(name, func() {
			p.next(func() { p.awaitCallers(own, commandNames(f, d)) }) // once its base types have been loaded
			if name != "" {
				p.next(func() { p.runs(f, f.running(whole.First, whole.Last+1, bodies), name) })
			}
		})
	}
	return waiting
}

func (p *Process) functionsOf(f *file, all []Member) []function {
	functions, byName := make([]function, len(all)), map[string]*function{}
	changed := map[int32]bool{}
	for _, c := range p.changedIn(f.path) {
		changed[int32(c.Offset)] = true
	}
	for i := range all {
		m := &all[i]
		m.InTests = f.isTest
		functions[i] = function{Member: m, file: f, isChanged: changed[m.offset]}
		if m.Last <= m.Body {
			p.abstract[m.Name] = true
		}
		if other := byName[m.Name]; other != nil && other.Owner == m.Owner {
			other.isOverloaded, functions[i].isOverloaded = true, true
		}
		byName[m.Name] = &functions[i]
	}
	return functions
}

// awaitCallers takes the functions of a type, which is a command if there are words that ask for it.
func (p *Process) awaitCallers(functions []function, command []string) {
	for i := range functions {
		f := &functions[i]
		if command != nil && commandMethods.Has(f.Name) {
			p.when(func() bool { return slices.ContainsFunc(command, p.Asked) }, func() { p.enter(f) })
		} else {
			p.await(f)
		}
	}
}

func (p *Process) await(f *function) {
	enter := func() { p.enter(f) }
	p.place(f)
	caller := p.caller(*f.Member)
	switch r, isRoute := annotatedRoute(*f.Member); {
	case isRoute:
		p.when(func() bool { return p.isRequested(r) }, enter)
	case caller == Unasked, caller == Starter && p.entries[f.File]:
		p.enter(f)
	case caller == BaseType:
		// By then the project's base types have been read, so a method that none of them declares is one that a library calls.
		p.when(func() bool { return !p.abstract[f.Name] }, enter)
	case caller != ByName:
		for _, name := range argv.Words(caller).List() {
			p.once(name, enter)
		}
	}
	name := f.Name
	if name == "operator" {
		name = operatorName(f.file.Code.At(f.First + slices.IndexFunc(f.Header, func(t scan.Token) bool { return t.Is(name) }) + 1))
	}
	p.awaitCall(name, f)
}

// enter runs a function, the first time that it is called.
func (p *Process) enter(f *function) {
	if f.entered {
		return
	}
	f.entered = true
	p.next(func() {
		code, callee := f.file.running(f.First, f.Last+1, nil), f.Name
		if callee == "__construct" {
			callee = f.Owner
		}
		blankName(code[:min(len(f.Header), len(code))], f.Name)
		p.runs(f.file, code, callee)
		if f.Name == "toJson" { // the encoder goes on with the values in what it returns
			p.note(f.Name, &use{place: place{f.file, f.Body}, findTypes: func() []string { return p.typesIn(f.file, f.Body, f.Last, 0) }})
		}
	})
	if f.isChanged && !f.file.entered {
		f.file.entered = true
		if f.file.withheld != nil {
			f.file.withheld()
		}
	}
}

// firstUse returns the word that running code must have for a top-level declaration to be in use, or "" if it needs none.
func (p *Process) firstUse(f *file, d Declaration) string {
	header := d.Header(f.Code)
	// Code uses an extension without naming it, and a launcher the class with main.
	isType := d.Kind == Type && !Has(header, "extension") && !p.entries[f.path]
	isVariable := d.Kind == Statement && f.Code.At(d.Body).Is("=") && header.At(len(header)-1).Is(d.Name)
	if f.Syntax.Lazy && (isType || isVariable) {
		return d.Name
	}
	return ""
}

// blankName takes a name out of the header that declares it, where it is no use of a namesake.
func blankName(header scan.Tokens, name string) {
	for i, t := range header {
		if t.Is(name) {
			header[i] = scan.Token{}
		}
	}
}
