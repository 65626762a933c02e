package calls

import (
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file reads the parts of a function: its header, its body, and the functions inside it.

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

// closure reads a function inside another. Its code belongs to the outer one, but may run later or never.
func (r *Reader) closure(f change.Span) int {
	r.header(f)
	doubt := Doubts.Closure
	previous := r.Tokens.At(f.First - 1)
	switch {
	case r.File.IsTest || r.isCalledAt(f.Last+1) || previous.Is("(") && r.Tokens.Spells(f.Last+1, ")", "("):
		doubt = 0
	case r.registers(f.First, "", func() *Symbol { return r.closureBody(f) }):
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
