package symbols

import (
	"cmp"
	"slices"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file says when a function, a type or a variable comes to run.

// Caller is who may call a function besides code that names it: one of the constants,
// or a list of words any of which leads to it, as "save" does to an observer.
type Caller argv.Words

// The callers that no word stands for.
const (
	ByName   Caller = ""
	BaseType Caller = "(base)"    // a library, if a base type of its own may declare the function. It may be one of a list
	Starter  Caller = "(starter)" // whatever starts the run, if that starts from the function's file
	ByValue  Caller = "(value)"   // an operator, or a conversion to text or JSON, on a value of its type
	Unasked  Caller = "(unasked)" // the language or a framework
)

// Member is a function, with what tells who calls it.
type Member struct {
	Declaration
	File        string
	Header      scan.Tokens
	OwnerHeader scan.Tokens // that of the type around it
	Comment     string      // the one before it, if a tool obeys that
	InTests     bool        // its file is part of the tests that run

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

// Literals returns the strings among some tokens.
func Literals(tokens scan.Tokens) (texts []string) {
	for _, t := range tokens {
		if t.Kind == scan.Literal {
			texts = append(texts, t.Text)
		}
	}
	return texts
}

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
				Comment: obeyedBefore(unit.Code, d.First), outermost: outermost, offset: unit.Code[d.First].Offset,
			})
		}
	}
	return found
}

func obeyedBefore(code scan.Tokens, i int) string {
	if before := code.At(i - 1); before.Kind == scan.Directive {
		return before.Text
	}
	return ""
}

func (p *Process) changedIn(file string) []change.Function {
	if t := p.run.Tracked(file); t != nil {
		return p.run.ChangedIn(t)
	}
	return nil
}

// awaitUses has each function of a file entered when its caller comes, and each lazy type and variable run when it is named.
// It returns the spans that wait so.
func (p *Process) awaitUses(f *file, functions []Member) (waiting []span) {
	changed := map[int32]bool{}
	for _, function := range p.changedIn(f.path) {
		changed[int32(function.Offset)] = true
	}
	for at, d := range f.Declarations {
		if d.Owner != "" {
			continue
		}
		end := len(f.Code) // of its members
		if next := slices.IndexFunc(f.Declarations[at+1:], func(d Declaration) bool { return d.Owner == "" }); next >= 0 {
			end = f.Declarations[at+1+next].First
		}
		if d.Kind == Type {
			p.classes[d.Name] = f.Code[d.First:end]
		}
		var bodies []span
		name, command := p.firstUse(f, d), commandNames(f, d)
		for ; len(functions) > 0 && functions[0].First < end; functions = functions[1:] {
			m := &functions[0]
			bodies, m.InTests = append(bodies, span{m.First, m.Last}), f.isTest
			if isPrivate(m) {
				f.private[m.Name] = true
			}
			needed := name
			if f.Needs != nil {
				needed = f.Needs(*m)
			} else if isNested := m.Owner != d.Name && substr.IsCapitalised(m.Owner); isNested && name != "" {
				needed = m.Owner
			}
			p.await(m, needed, command, p.entrance(f, m, changed[m.offset]))
		}
		if name == "" {
			waiting = append(waiting, bodies...)
			continue
		}
		waiting = append(waiting, span{d.First, end - 1})
		p.Once(name, func() { p.next(func() { p.runs(f, f.running(d.First, end, bodies)) }) })
	}
	return waiting
}

// entrance returns a function that enters a member, the first time that it is called.
func (p *Process) entrance(f *file, m *Member, isChanged bool) func() {
	entered := false
	enter := func() {
		if entered {
			return
		}
		entered = true
		if isChanged && !f.entered {
			f.entered = true
			f.withheld()
		}
		code := f.running(m.First, m.Last+1, nil)
		if at := slices.IndexFunc(m.Header, func(t scan.Token) bool { return t.Is(m.Name) }); at >= 0 && at < len(code) {
			code[at] = scan.Token{} // where it is declared, its name is no use of a namesake
		}
		if m.Name == "toJson" && m.Last > m.Body { // the encoder goes on with the values in what it returns
			p.unread[m.Name] = append(p.unread[m.Name], value{f, f.Code[m.Body:m.Last]})
		}
		p.runs(f, code)
	}
	return func() { p.next(enter) }
}

// await enters a member when its caller comes, once the type around it is in use. That is a command if there are words that ask for it.
func (p *Process) await(m *Member, firstUse string, command []string, enter func()) {
	p.abstract[m.Name] = p.abstract[m.Name] || m.Last <= m.Body
	if m.Last > m.Body && m.Owner != "" {
		p.methods[method(m.Owner, m.Name)] = true
	}
	p.Once(firstUse, func() {
		if command != nil && commandMethods.Has(m.Name) {
			p.when(func() bool { return slices.ContainsFunc(command, p.Asked) }, enter)
			return
		}
		p.awaitCaller(m, enter)
		for _, class := range m.OwnerHeader { // its own, and those that it may override
			if class.Kind == scan.Word && substr.IsCapitalised(class.Text) {
				p.Once(method(class.Text, m.Name), enter)
			}
		}
		if isPrivate(m) {
			p.Once(m.File+" "+m.Name, enter)
		} else {
			p.Once(m.Name, enter)
		}
	})
}

// isPrivate reports whether only the member's own file can call it.
func isPrivate(m *Member) bool {
	return Has(m.Header[:m.Header.Find(0, "(")], "private") && !Has(m.OwnerHeader, "partial trait") && m.Name != m.Owner
}

func (p *Process) awaitCaller(m *Member, enter func()) {
	caller := p.caller(*m)
	if m.Last <= m.Body && caller == Unasked && Has(m.Header, "operator") { // its overrides need not say that they are operators
		p.Name(m.Name)
	}
	switch r, isRoute := annotatedRoute(*m); {
	case isRoute:
		p.when(func() bool { return p.isRequested(r) }, enter)
	case caller == Unasked, caller == Starter && p.entries[m.File]:
		enter()
	case caller == ByValue:
		name := cmp.Or(operatorName(m.Header.At(slices.IndexFunc(m.Header, func(t scan.Token) bool { return t.Is("operator") })+1)), m.Name)
		p.when(func() bool { return p.isConverted(name, m) }, enter)
	case caller != ByName:
		for _, word := range argv.Words(caller).List() {
			if Caller(word) == BaseType {
				p.when(func() bool { return p.libraryMayCall(m) }, enter)
			} else {
				p.Once(word, enter)
			}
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

// span is a run of tokens.
type span struct{ First, Last int }

// running returns a copy of a file's tokens from first up to end, without some spans, which are in order.
// The copy may be blanked. Each token's Offset is its index in the file's Code.
func (f *file) running(first, end int, without []span) scan.Tokens {
	code := make(scan.Tokens, 0, (end-first)/(1+len(without)))
	for i := first; i < end; i++ {
		if len(without) > 0 && i >= without[0].First {
			i, without = max(i-1, without[0].Last), without[1:]
			continue
		}
		code = append(code, f.Code[i])
		code[len(code)-1].Offset = int32(i)
	}
	return code
}
