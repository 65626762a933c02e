package calls

import (
	"cmp"
	"slices"

	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
)

// Kind is the sort of a symbol.
type Kind uint8

// The kinds, and what it means to reach one.
const (
	Function Kind = iota // is entered
	Type                 // has values, whose methods can be called
	Value                // is a variable that running code uses
	Module               // is a file whose top level runs
	Package              // is only a name for other symbols
	branch               // is a block that is taken
	program              // is a file that a test starts
	word                 // is a name or string that running code uses
)

// Symbol is a piece of a file that can be reached by itself. There are many, so the small fields stand together.
type Symbol struct {
	Kind Kind
	// IsStub is set for a method that only declares what other classes implement.
	IsStub bool
	// AtLoad is set for code that runs when its file loads. What such code only mentions is merely registered.
	AtLoad bool
	// ExtendsImport is set for a class whose base may be a framework's, which would then call its methods.
	ExtendsImport bool

	// Span is its name and its tokens. A function that is only passed to something has no name.
	change.Span
	// Receiver names the type or variable of which a function is a member.
	Receiver string
	File     *File
	Owner    *Symbol // what Receiver names, if it is known
	// Lookup finds a member of a Package, or returns nil. A Package that is one file has that file's path as its Name.
	Lookup func(name string) *Symbol

	// Members is the functions of a Type or Value.
	Members []*Symbol
	// Unasked, if not nil, is the doubt that a member is called without being named, once its type has values.
	Unasked *Doubt

	block   *block             // for a branch; for a function, its body if that was kept
	fields  map[string]field   // for a type, once one has been asked for
	methods map[string]*Symbol // Members by name, likewise
	virtual *Symbol            // for a method, the word for a call that a subclass may take instead
	progress
}

// block is tokens that are kept apart from their file's.
type block struct {
	tokens   scan.Tokens
	within   *Symbol   // the function or module that they are part of
	scope    *scope    // the names around them
	chosenBy []*Symbol // the values that select them
}

// Title is how messages name the symbol.
func (s *Symbol) Title() string {
	if s.Receiver != "" && s.Name != "" && s.Name != s.Receiver {
		return s.Receiver + "." + s.Name
	}
	return cmp.Or(s.Name, s.Receiver)
}

// whole returns what a module exports as a whole, or nil. Any other symbol, and nil, stands for itself.
func (s *Symbol) whole() *Symbol {
	if s != nil && s.Lookup != nil {
		return s.Lookup("")
	}
	return s
}

// Spans returns the functions among some symbols, for an outline.
func Spans(symbols []*Symbol) (spans []change.Span) {
	for _, s := range symbols {
		if s.Kind == Function {
			spans = append(spans, change.Span{Name: s.Title(), First: s.First, Body: s.Body, Last: s.Last})
		}
	}
	return spans
}

// External stands for anything that comes from outside the project.
var External = &Symbol{Kind: Package}

// File is a source file, as far as calls go.
type File struct {
	Path    string
	Source  string
	Tokens  scan.Tokens
	Symbols []*Symbol // in order
	Top     *Symbol   // its Module
	IsTest  bool      // it is a test, or code that only serves tests
	// Crash is the line at which its top level raised an error, or 0.
	Crash int
	// Spawns is set if it can start other programs.
	Spawns bool
	// PassedOn is the names that it takes from other files, and offers as its own.
	PassedOn []string
	// Lookup finds a name that the file uses and does not define, or returns nil.
	Lookup func(name string) *Symbol

	names   map[string]*Symbol
	isDirty bool
	subject string // see SubjectOf
}

// index links the file's symbols to it and to each other.
func (f *File) index() {
	f.names = make(map[string]*Symbol, len(f.Symbols))
	for _, s := range f.Symbols {
		s.File = f
		if s.Receiver == "" && s.Name != "" {
			// A variable that takes a function's name wraps or exports that function.
			if earlier := f.names[s.Name]; earlier == nil || s.Kind != Value || earlier.Kind == Value {
				f.names[s.Name] = s
			}
		} else if owner := f.names[s.Receiver]; owner != nil && s.Name != "" {
			owner.AddMember(s)
		}
	}
}

// Find returns what a name means at the file's top level, or nil.
func (f *File) Find(name string) *Symbol {
	s, known := f.names[name]
	if !known && f.Lookup != nil {
		f.names[name] = nil // modules may pass a name round in a circle
		s = f.Lookup(name)
		if s != nil {
			f.names[name] = s
		}
	}
	return s
}

// functionFrom returns the first function that starts at or after a token, or nil.
func (f *File) functionFrom(i int) *Symbol {
	at, _ := slices.BinarySearchFunc(f.Symbols, i, func(s *Symbol, i int) int { return s.First - i })
	for _, s := range f.Symbols[at:] {
		if s.Kind == Function {
			return s
		}
	}
	return nil
}

// Text returns a symbol's source, up to its last token.
func (s *Symbol) Text() string {
	first, last := s.File.Tokens.At(s.First), s.File.Tokens.At(s.Last)
	return s.File.Source[min(first.Offset, last.Offset):last.Offset]
}
