package calls

import (
	"cmp"

	"github.com/portao-gate/portao/core/internal/change"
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
)

// Symbol is a piece of a file that can be reached by itself.
type Symbol struct {
	Kind Kind
	// Span is its name and its tokens. A function that is only passed to something has no name.
	change.Span
	// Receiver names the type or variable of which a function is a member.
	Receiver string
	File     *File
	// Lookup finds a member of a Module or Package, or returns nil.
	Lookup func(name string) *Symbol

	progress
}

// Title is how messages name the symbol.
func (s *Symbol) Title() string {
	if s.Receiver != "" && s.Name != "" {
		return s.Receiver + "." + s.Name
	}
	return cmp.Or(s.Name, s.Receiver)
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

type File struct{}
type progress struct{}
