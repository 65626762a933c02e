package symbols

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file follows a program in the order in which it runs, so that an error that it printed ends it there.
// Tests go on after an error, so their order does not matter.

// next does something before all that is still to be done.
func (p *Process) next(do func()) { p.steps = append(p.steps, do) }

// raise drops all that is still to be done, unless a caller goes on after an error.
func (p *Process) raise() {
	p.hasRaised = true
	if p.shields == 0 {
		p.steps = nil
	}
}

// shield keeps errors from ending the program, until all that comes next has been done.
func (p *Process) shield() {
	p.shields++
	p.next(func() { p.shields-- })
}

// runs follows a function, a type or a span.
func (p *Process) runs(f *file, code scan.Tokens) {
	p.narrow(f, code)
	body := code.Find(0, "{")
	if !p.isProgram || Has(code[:body], f.Syntax.Types) {
		p.load(f, code)
		return
	}
	p.inOrder(f, code, body+1)
}

// inOrder has each statement of some code wait until the calls of the one before have returned.
// It looks for them from a token on, and also inside loops and "try" blocks.
func (p *Process) inOrder(f *file, code scan.Tokens, i int) {
	first, from := len(p.steps), 0
	for ; from < len(code); i++ {
		if i < len(code) && !code[i].Is(";") && !opensLoop(code, i) {
			if !code.At(i - 1).Is("try") {
				i = code.Closer(i)
			}
			continue
		}
		statement := code[from:min(i+1, len(code))]
		p.next(func() { p.load(f, statement) })
		for ; from <= i && from < len(code); from++ {
			if p.raisedHere(code, from) {
				p.next(p.raise)
			}
		}
	}
	slices.Reverse(p.steps[first:])
}

func opensLoop(code scan.Tokens, i int) bool {
	return code[i].Is("{") && code.At(i-1).Is(")") && isOneOf(code.At(code.Opener(i-1)-1), "for foreach while")
}

// nameWords names those of some statements, so that what they call runs in order: each call after its arguments.
func (p *Process) nameWords(f *file, code scan.Tokens) {
	first := len(p.steps)
	p.current = f
	var open []string // for each bracket around the token in hand, the function that it calls
	word := ""
	for _, t := range code {
		switch top := len(open) - 1; {
		case t.Is("("):
			open, word = append(open, word), ""
		case t.Is(")") && top >= 0:
			p.Name(word)
			open, word = open[:top], open[top]
		}
		p.Name(word)
		isRead := t.Line == 0 || f.Syntax.CallsImplicitly && len(f.Declarations) > 0 && p.noteConversion(f, int(t.Offset))
		word = ""
		if t.Kind == scan.Word && !isRead {
			word = t.Text
			if at := int(t.Offset); at < len(f.Code) && f.Code[at].Text == word {
				word = p.callee(f, at)
			}
		}
	}
	for _, word := range append(open, word) {
		p.Name(word)
	}
	slices.Reverse(p.steps[first:])
}
