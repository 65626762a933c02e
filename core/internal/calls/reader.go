package calls

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
)

// Grammar is how one language differs from the others.
type Grammar struct {
	// Parse sets a file's Tokens, Symbols, Lookup, IsTest and Spawns.
	Parse func(*File)
	// Dialect unfolds the bodies of functions, if Parse leaves them folded.
	Dialect *scan.Dialect
	// Self is the names by which a method knows its own object or class.
	Self argv.Words
	// Exact is set if no subclass can override the method of a known type.
	Exact bool
	// Block returns the first and last token of what the keyword at i governs, such as the body of an "if".
	Block func(tokens scan.Tokens, i int) (first, last int)
	// Closure reads a function that starts at i, inside another.
	Closure func(tokens scan.Tokens, i int) (change.Span, bool)
	// Special reads what the language writes in a way of its own, at a word. It returns where to go on, or i to leave it.
	Special func(r *Reader, i int) int
	// Program returns what starting the program that the string at i names would run. It is asked of tests that can start one.
	Program func(r *Reader, i int) (load func(), main []*Symbol)
}

// Reader finds the links of one symbol.
type Reader struct {
	*Graph
	File   *File
	Tokens scan.Tokens
	Symbol *Symbol

	regions []region
	exits   Doubt // for the ways out of the function that have been passed
	doubt   Doubt // of the token in hand
	times   int32 // that the token in hand runs, in a test
	*scope
	parametrised bool
	borrowed     bool            // Tokens is in the body scanner's memory
	cases        int             // passed so far
	results      map[int]*Symbol // the types of calls, by the index of their closing bracket
	function     *Symbol         // the symbol, or what its branch is part of
}

// scope is the names that a function gives.
type scope struct {
	locals   map[string]*Symbol        // variables, with their types where known
	imported map[string]func() *Symbol // by the function's own import statements
}

// region is a run of tokens that may not execute.
type region struct {
	first, last int
	doubt       Doubt
	conditional bool
	repeats     bool
	exits       bool // it ends by leaving the function
}

func (g *Graph) readLinks(s *Symbol) {
	r := &Reader{Graph: g, File: s.File, Tokens: s.File.Tokens, Symbol: s, function: cmp.Or(s.within, s), scope: s.scope}
	if r.scope == nil {
		r.scope = &scope{locals: map[string]*Symbol{}}
	}
	s.links = g.newLinks[:0]
	defer func() { g.newLinks, s.links = s.links, slices.Clone(s.links) }()
	inFramework := s.ExtendsImport && slices.Contains(r.basesOf(s), External)
	for _, m := range s.Members {
		r.linkMember(m)
		if inFramework && !strings.HasPrefix(m.Name, "_") {
			r.Link(m, Doubts.Framework)
		}
	}
	switch s.Kind {
	case Function:
		r.header(s.Span)
		r.readBody(s)
	case branch:
		r.Tokens = s.tokens
		r.read(s.Body, s.Last)
	case Type:
		r.read(s.First, s.Last)
	default:
		r.read(s.Body, s.Last)
	}
}

func (r *Reader) readBody(f *Symbol) {
	body := r.Tokens.At(f.Body)
	if body.Kind != scan.Folded {
		r.read(f.Body, f.Last)
		return
	}
	r.Tokens, r.regions, r.results = r.bodyScanner.Unfold(body, r.Dialect), nil, nil
	r.borrowed = true
	r.read(0, len(r.Tokens)-1)
}

// bodyOf returns the tokens of a function's body, which it keeps.
func (g *Graph) bodyOf(f *Symbol) scan.Tokens {
	body := f.File.Tokens.At(f.Body)
	if body.Kind != scan.Folded {
		return f.File.Tokens[f.Body : f.Last+1]
	}
	if f.tokens == nil {
		f.tokens = new(scan.Scanner).Unfold(body, g.Dialect)
	}
	return f.tokens
}

// Binds says that an import statement in a function gives a name to something.
func (r *Reader) Binds(name string, find func() *Symbol) {
	if r.function.Kind != Function {
		return
	}
	if r.imported == nil {
		r.imported = map[string]func() *Symbol{}
	}
	r.imported[name] = sync.OnceValue(find)
	delete(r.locals, name)
}

// linkMember lets a member of a type or variable be called by its name.
func (r *Reader) linkMember(m *Symbol) {
	doubt := Doubts.ByName
	if commonNames.Has(m.Name) {
		doubt += Doubts.CommonName
	}
	r.Symbol.links = append(r.Symbol.links, link{to: m, needs: r.word("." + m.Name), doubt: doubt})
	if m.Unasked != nil {
		r.Link(m, *m.Unasked)
	}
}

// commonNames are methods of the languages' own types, so that a call of one says little.
const commonNames argv.Words = "get set add append extend update pop push remove clear copy items keys values join split map filter find " +
	"format read write close open start stop run log info debug error warn warning " +
	"String Error Close Read Write Len Get Set Add Run Reset Start Stop"

// Link says that the token in hand leads to a symbol.
func (r *Reader) Link(to *Symbol, doubt Doubt) { r.LinkIf(nil, to, doubt) }

// LinkIf is Link, for when another symbol is reached too.
func (r *Reader) LinkIf(needs, to *Symbol, doubt Doubt) {
	if to != nil && to.Kind != Package && r.doubt+doubt <= Doubts.Limit {
		r.Symbol.links = append(r.Symbol.links, link{to, needs, r.doubt + doubt, r.times})
	}
}

// Loads says that the token in hand imports files. Under a condition it does not count.
// Those at a file's top level are left to the walk of imports, except in a test's callbacks.
func (r *Reader) Loads(load func()) {
	conditional := slices.ContainsFunc(r.regions, func(each region) bool { return each.conditional })
	atTopLevel := r.Symbol.Kind == Module && (len(r.regions) == 0 || !r.File.IsTest)
	if atTopLevel || conditional && !CondImports {
		return
	}
	loads := &Symbol{Kind: branch, progress: progress{load: load}}
	for _, value := range r.Symbol.chosenBy {
		r.LinkIf(value, loads, Doubts.Import)
	}
	if len(r.Symbol.chosenBy) == 0 {
		r.Link(loads, Doubts.Import)
	}
}

var CondImports bool

// LoadsIfNamed says that the token in hand may import a file by a computed name, and then use it.
func (r *Reader) LoadsIfNamed(name, file string, load func()) {
	loads := &Symbol{Kind: branch}
	loads.load = func() {
		load()
		for _, s := range r.Graph.File(file).Symbols {
			if s.Kind == Type || s.Name == "default" {
				r.reach(s, loads.doubt+Doubts.Passed, loads)
			}
		}
	}
	loads.links = r.byName(file, nil)
	for _, text := range wordsOf(name) {
		r.LinkIf(r.word(text), loads, Doubts.Registered)
	}
	r.Link(loads, Doubts.Computed)
}

// UsesMembersOf says that the token in hand gives a module to a variable, so that only names tell which members are used.
func (r *Reader) UsesMembersOf(file string) { r.Symbol.links = r.byName(file, r.Symbol.links) }

func (r *Reader) byName(file string, links []link) []link {
	for _, s := range r.Graph.File(file).Symbols {
		if s.Receiver == "" && s.Name != "" {
			links = append(links, link{to: s, needs: r.word("." + s.Name), doubt: Doubts.ByName})
		}
	}
	return links
}

// NamedFile returns the source file that the string at i names, alone or after the strings before it, or "".
// It may be relative to dir, or to the file in hand or any folder above that.
func (r *Reader) NamedFile(i int, dir string, isSource func(string) bool) string {
	fields := strings.Fields(r.Tokens[i].Text)
	at := slices.IndexFunc(fields, isSource)
	if at < 0 {
		return ""
	}
	names := []string{strings.TrimPrefix(fields[at], "/")}
	for n := i - 2; n >= 0 && r.Tokens[n].Kind == scan.Literal && len(names) < 6; n -= 2 {
		names = slices.Insert(names, 0, path.Join(r.Tokens[n].Text, names[0]))
	}
	for base := range disk.Up(path.Dir(r.File.Path)) {
		if file := cmp.Or(r.Disk.First(base, names...), r.Disk.First(dir, names...)); file != "" {
			return file
		}
	}
	return ""
}

// Mocks says that the test replaces a function or class of this name, a method if a dot comes first, or a whole file.
func (r *Reader) Mocks(name string) { r.function.Replaces = append(r.function.Replaces, name) }

// Branch returns some tokens as a symbol of their own, for a block that needs something else to be reached.
func (r *Reader) Branch(first, last int) *Symbol {
	if r.borrowed { // the branch is read later, when the scanner has moved on
		r.Tokens, r.borrowed = slices.Clone(r.Tokens), false
	}
	span := change.Span{First: first, Body: first, Last: last}
	return &Symbol{Kind: branch, File: r.File, Span: span, AtLoad: r.Symbol.AtLoad, within: r.function, scope: r.scope, tokens: r.Tokens}
}

func (r *Reader) read(i, last int) {
	var next *Symbol // the next function that is a symbol of its own
	if r.function.Kind != Function {
		next = r.File.functionFrom(i)
	}
	for i <= last && i < len(r.Tokens) {
		if r.function.Kind == Module && r.File.Crash > 0 && r.Tokens[i].Line > r.File.Crash {
			return
		}
		if next != nil && next.First < i {
			next = r.File.functionFrom(i)
		}
		if next != nil && next.First == i {
			r.moveTo(i)
			r.declared(next)
			i = next.Last + 1
			continue
		}
		if mark := r.Tokens[i].Mark(); mark != 0 && mark != '(' && mark != '@' && mark != '?' && mark != '&' {
			i++
			continue
		}
		r.moveTo(i)
		i = max(r.token(i), i+1)
	}
}

// casesInTable is how often a loop or a parametrised test is taken to run.
const casesInTable = 6

// moveTo works out the doubt at a token.
func (r *Reader) moveTo(i int) {
	r.doubt, r.times = r.exits, 1
	if r.parametrised {
		r.times = casesInTable
	}
	for n := len(r.regions) - 1; n >= 0; n-- {
		switch each := r.regions[n]; {
		case each.last < i:
			r.regions = slices.Delete(r.regions, n, n+1)
			if each.exits && !r.File.IsTest {
				r.exits += Doubts.AfterExit
			}
		case each.first <= i:
			r.doubt += each.doubt
			if each.repeats {
				r.times = casesInTable
			}
		}
	}
}

// token reads the token at i, and returns where to go on.
func (r *Reader) token(i int) int {
	t := r.Tokens[i]
	switch {
	case t.Kind == scan.Literal || t.Kind == scan.Template:
		r.literal(i)
		return i + 1
	case t.Is("@") && r.function.Kind == Function && !r.File.IsTest && r.Tokens.At(i-1).Kind == scan.Layout:
		return r.decoratedClosure(i)
	case t.Is("?") || t.Is("&"):
		r.operands(i)
		return i + 1
	case t.Kind != scan.Word && !t.Is("("), t.Kind == scan.Word && t.Text[0] <= '9' && t.Text[0] != '$':
		return i + 1
	case t.Kind == scan.Word && r.isMember(i):
		return max(r.members(r.results[i-2], i-1), i+1)
	}
	if closure, ok := r.Closure(r.Tokens, i); ok {
		return r.closure(closure)
	}
	if t.Kind != scan.Word {
		return i + 1
	}
	if r.File.IsTest && dispatchers.Has(t.Text) {
		r.Link(r.word(dispatched), 0)
	}
	if next := r.Special(r, i); next > i {
		return next
	}
	if next := r.keyword(i); next > i {
		return next
	}
	return r.name(i)
}

// header reads a function's decorators and parameters.
func (r *Reader) header(f change.Span) {
	for i := f.First; i < f.Body; i++ {
		t, previous := r.Tokens[i], r.Tokens.At(i-1)
		if t.Kind != scan.Word {
			continue
		}
		isParameter := previous.Is("(") || previous.Is(",") || previous.Is("{") || previous.Is("*") && r.Tokens.At(i-2).Kind != scan.Word
		switch {
		case previous.Is("@"):
			end := r.chainEnd(i)
			if r.Tokens.At(end).Is("(") {
				end = r.Tokens.Closer(end) + 1
			}
			r.parametrised = r.parametrised || r.Tokens.At(r.chainEnd(i)-1).Is("parametrize")
			r.read(i, end-1)
			i = end - 1
		case r.File.IsTest && isParameter && isFunction(r.File.Find(t.Text)): // a fixture
			r.Link(r.File.Find(t.Text), 0)
		case r.Self.Has(t.Text):
		case isParameter && !r.Tokens.At(i+1).Is(".") && !r.isArgumentOfDefault(i, f):
			r.declare(i)
		case !previous.Is(".") && t.Text != f.Name:
			if s, end := r.resolve(i); s != nil && (s.Kind != Function || !r.Tokens.At(end).Is(":")) {
				r.use(s, i, end)
			}
		}
	}
}

// isArgumentOfDefault reports whether a name in a header is passed to a call, as in "db = Depends(open_db)".
func (r *Reader) isArgumentOfDefault(i int, f change.Span) bool {
	callee := r.Tokens.At(i - 2)
	return r.Tokens.At(i-1).Is("(") && callee.Kind == scan.Word && callee.Text != f.Name && isFunction(r.File.Find(r.Tokens[i].Text))
}

func isFunction(s *Symbol) bool { return s != nil && s.Kind == Function }

// closure reads a function inside another. Its code belongs to the outer one, but may run later or never.
func (r *Reader) closure(f change.Span) int {
	r.header(f)
	doubt := Doubts.Closure
	previous := r.Tokens.At(f.First - 1)
	switch {
	case r.File.IsTest || r.isCalledAt(f.Last+1) || previous.Is("(") && r.Tokens.Spells(f.Last+1, ")", "("):
		doubt = 0
	case r.registers(f.First, func() *Symbol { return r.closureBody(f) }):
		return f.Last + 1
	case previous.Is("(") || previous.Is(","):
		doubt = Doubts.Callback
	}
	r.regions = append(r.regions, region{first: f.Body, last: f.Last, doubt: doubt})
	return f.Body
}

// closureBody returns the body of a function inside another, as a symbol of its own.
func (r *Reader) closureBody(f change.Span) *Symbol {
	body := r.Branch(f.Body, f.Last)
	body.AtLoad = false
	return body
}
