package calls

import (
	"slices"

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
	Self []string
	// Exact is set if no subclass can override the method of a known type.
	Exact bool
	// Parsers are the calls that read the command line, and end the program if it asks for help or is wrong: "object.method" or "method".
	Parsers argv.Words
	// Refusals are how the language's usual parsers turn a command line down.
	Refusals []string
	// Crashes mark the stack trace of an error that ended a program.
	Crashes []string
	// PlainBases are classes of libraries that call no method of a subclass by themselves.
	PlainBases argv.Words
	// ListsSubclasses and SubclassHook name the methods that list a class's subclasses, and that are told of each new one.
	ListsSubclasses, SubclassHook string
	// Block returns the first and last token of what the keyword at i governs, such as the body of an "if".
	Block func(tokens scan.Tokens, i int) (first, last int)
	// Closure reads a function that starts at i, inside another.
	Closure func(tokens scan.Tokens, i int) (change.Span, bool)
	// Special reads what the language writes in a way of its own, at a word. It returns where to go on, or i to leave it.
	Special func(r *Reader, i int) int
	// Load imports a file as running code would. It is nil where all is linked beforehand.
	Load func(file string)
	// Spells is given each string outside tests, which may spell out a name in another file. It may be nil.
	Spells func(r *Reader, text string)
	// Export returns what a module offers by a name, or as a whole for "", or nil. It is nil where modules are no values.
	Export func(file, name string) *Symbol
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
	parametrised    bool
	hasDispatched   bool
	borrowed        bool            // Tokens is in the body scanner's memory
	cases           int             // passed so far
	commandSubjects []string        // what the tokens compare with the command line's command; nil until they are searched
	otherEntries    []region        // of the tables that have that command as a key; likewise
	results         map[int]*Symbol // the types of calls, by the index of their closing bracket
	function        *Symbol         // the symbol, or what its branch is part of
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
	r := &Reader{Graph: g, File: s.File, Tokens: s.File.Tokens, Symbol: s, function: s}
	if s.Kind == branch {
		r.Tokens, r.function, r.scope = s.block.tokens, s.block.within, s.block.scope
	} else {
		r.scope = &scope{locals: map[string]*Symbol{}}
	}
	s.links = g.newLinks[:0]
	defer func() { g.newLinks, s.links = s.links, slices.Clone(s.links) }()
	r.linkMembers(s)
	switch s.Kind {
	case Function:
		r.header(s.Span)
		r.readBody(s)
	case Type:
		r.read(s.First, s.Last)
	default:
		r.read(s.Body, s.Last)
	}
}

// Link says that the token in hand leads to a symbol.
func (r *Reader) Link(to *Symbol, doubt Doubt) { r.LinkIf(nil, to, doubt) }

// LinkIf is Link, for when another symbol is reached too.
func (r *Reader) LinkIf(needs, to *Symbol, doubt Doubt) {
	doubt += r.doubt
	if to == nil || to.Kind == Package || doubt > limit+slack {
		return
	}
	if to.Kind == word && needs == nil { // code uses the same words over and over
		if to.linkedBy == r.Symbol && to.linkedWith <= doubt {
			return
		}
		to.linkedBy, to.linkedWith = r.Symbol, doubt
	}
	r.Symbol.links = append(r.Symbol.links, link{to, needs, doubt, r.times})
}

// Mocks says that the test replaces a function or class of this name, a method if a dot comes first, or a whole file.
func (r *Reader) Mocks(name string) { r.Replace(r.function, name) }

// Branch returns some tokens as a symbol of their own, for a block that needs something else to be reached.
func (r *Reader) Branch(first, last int) *Symbol {
	tokens := r.Tokens
	if r.borrowed { // the branch is read later, when the scanner has moved on
		from := max(first-1, 0)
		tokens, first, last = slices.Clone(tokens[from:max(last+1, from)]), first-from, last-from
	}
	span := change.Span{First: first, Body: first, Last: last}
	return &Symbol{Kind: branch, File: r.File, Span: span, AtLoad: r.Symbol.AtLoad, block: &block{within: r.function, scope: r.scope, tokens: tokens}}
}

func (r *Reader) read(i, last int) {
	if r.stopsInParser() {
		last = r.endOfParsing(i, last)
	}
	last = r.endOfFailure(i, last)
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
		switch r.Tokens[i].Mark() {
		case 0, '(', '@', '?', '&':
			r.moveTo(i)
			i = max(r.token(i), i+1)
		default:
			i++
		}
	}
}

// How often a test's code is taken to run: in a loop or with parameters, and for each case in files of data.
const (
	casesInTable = 6
	casesInData  = 128
)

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
				r.exits += afterExit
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
	case t.IsString():
		r.literal(i)
		return i + 1
	case t.Is("@") && r.function.Kind == Function && !r.File.IsTest && r.Tokens.At(i-1).Kind == scan.Layout:
		return r.decoratedClosure(i)
	case t.Is("?") || t.Is("&"):
		r.operands(i)
		return i + 1
	case t.Kind != scan.Word && !t.Is("("), isNumber(t):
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
	if r.File.IsTest {
		r.mayDispatch(t.Text)
	}
	if next := r.Special(r, i); next > i {
		return next
	}
	if next := r.keyword(i); next > i {
		return next
	}
	return r.name(i)
}

func isNumber(t scan.Token) bool { return t.Kind == scan.Word && '0' <= t.Text[0] && t.Text[0] <= '9' }
