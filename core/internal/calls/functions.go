package calls

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file reads the parts of a function: its header, its body, and the functions inside it.

// header reads a function's decorators and parameters.
func (r *Reader) header(f change.Span) {
	for i, depth := f.First, 0; i < f.Body; i++ {
		t := r.Tokens[i]
		depth += t.Nesting()
		switch {
		case t.Is("@") && r.Tokens.At(i+1).Kind == scan.Word:
			i = r.decorator(i + 1)
		case t.Is("=") && depth > 0 && !r.Tokens.At(i+1).Is(">"): // a default value
			end := min(r.Tokens.Find(i+1, ","), f.Body)
			r.read(i+1, end-1)
			i = end - 1
		case t.Kind == scan.Word && t.Text != f.Name && !slices.Contains(r.Self, t.Text) && !r.isMember(i):
			r.nameInHeader(i)
		}
	}
}

// decorator reads the decorator whose name is at i, and returns its last token.
func (r *Reader) decorator(i int) int {
	last := r.ChainEnd(i) - 1
	r.parametrised = r.parametrised || r.Tokens[last].Is("parametrize")
	if r.Tokens.At(last + 1).Is("(") {
		last = r.Tokens.Closer(last + 1)
	}
	r.read(i, last)
	return last
}

// nameInHeader reads a parameter, or a name in a type.
func (r *Reader) nameInHeader(i int) {
	previous := r.Tokens.At(i - 1)
	isVariadic := previous.Is("*") && !r.Exact
	isParameter := (isVariadic || previous.IsMark("(,{")) && !r.Tokens.At(i+1).Is(".")
	switch {
	case isParameter && r.File.IsTest && isFunction(r.File.Find(r.Tokens[i].Text)): // a fixture
		r.Link(r.File.Find(r.Tokens[i].Text), 0)
	case isParameter:
		r.declare(i)
	default:
		s, end := r.resolve(i)
		if s != nil && (s.Kind != Function || !r.Tokens.At(end).Is(":")) {
			r.use(s, i, end)
		}
	}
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

// BodyOf returns the tokens of a function's body, which it keeps.
func (g *Graph) BodyOf(f *Symbol) scan.Tokens {
	body := f.File.Tokens.At(f.Body)
	if body.Kind != scan.Folded {
		return f.File.Tokens[f.Body : f.Last+1]
	}
	if f.block == nil {
		s := scan.Borrow()
		defer s.Release()
		f.block = &block{tokens: slices.Clone(s.Unfold(body, g.Dialect))}
	}
	return f.block.tokens
}

// closure reads a function inside another. Its code belongs to the outer one, but may run later or never.
func (r *Reader) closure(f change.Span) int {
	r.header(f)
	body := region{first: f.Body, last: f.Last}
	previous := r.Tokens.At(f.First - 1)
	switch {
	case r.File.IsTest || r.isCalledAtOnce(f) || r.Tokens.Spells(f.First-3, ".", "Go", "("): // group.Go(func() {…})
	case r.registers(f.First, "", func() *Symbol { return r.closureBody(f) }):
		return f.Last + 1
	case previous.Is("(") || previous.Is(","):
		body.doubt = asCallback
	default:
		body.doubt, body.conditional = asClosure, true
	}
	r.regions = append(r.regions, body)
	return f.Body
}

// isCalledAtOnce reports whether a call follows a function, or the brackets around it.
func (r *Reader) isCalledAtOnce(f change.Span) bool {
	isAttribute := r.Tokens.At(f.First-2).Kind == scan.Other // in markup, the next bracket is a child
	return r.isCalledAt(f.Last+1) || !isAttribute && r.Tokens.At(f.First-1).Is("(") && r.Tokens.Spells(f.Last+1, ")", "(")
}

// closureBody returns the body of a function inside another, as a symbol of its own.
func (r *Reader) closureBody(f change.Span) *Symbol {
	body := r.Branch(f.Body, f.Last)
	body.AtLoad = false
	return body
}

// calleeAt returns the project's function that is called by the name that ends at i, or nil.
func (r *Reader) calleeAt(i int) *Symbol {
	const definers argv.Words = "def func function"
	first := r.chainStart(i)
	if r.Tokens[first].Kind != scan.Word || !r.Tokens.At(i+1).Is("(") || definers.Has(r.Tokens.At(i-1).Text) {
		return nil
	}
	if f, end := r.resolve(first); isFunction(f) && end == i+1 {
		return f
	}
	return nil
}

// inBodyOf returns a reader that looks at a function's body, and links nothing.
func (r *Reader) inBodyOf(f *Symbol) *Reader {
	body := r.in(f.File)
	body.Tokens, body.function = r.BodyOf(f), f
	return body
}
