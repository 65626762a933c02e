package symbols

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file follows a program in the order in which it runs, so that an error that it printed ends it there.
// Tests go on after an error, so their order does not matter.

// step is something that a process has still to do.
type step struct {
	do      func()
	catches bool // an error that is raised before it goes no further
	ignores bool // and what follows that error runs all the same, as in a loop
}

// shield keeps the errors in what is done before it from ending anything.
func shield() step { return step{do: func() {}, catches: true, ignores: true} }

// next does something before all that is still to be done.
func (p *Process) next(do func()) { p.steps = append(p.steps, step{do: do}) }

// nextAll is next for steps that are in order.
func (p *Process) nextAll(steps []step) {
	slices.Reverse(steps)
	p.steps = append(p.steps, steps...)
}

// raise drops the steps that an error passes over.
func (p *Process) raise() {
	kept := len(p.steps)
	for kept > 0 && !p.steps[kept-1].catches {
		kept--
	}
	if kept == 0 || !p.steps[kept-1].ignores {
		p.steps, p.hasRaised = p.steps[:kept], true
	}
}

const loops argv.Words = "for foreach while forEach forEachIndexed map mapNotNull"

// inTurn runs the statements of a function and of its "try" blocks, each once the calls of the one before have returned.
func (p *Process) inTurn(f *file, code scan.Tokens, run func(statements scan.Tokens)) {
	if !p.isProgram {
		run(code)
		return
	}
	var steps []step
	from, body := 0, code.Find(0, "{")
	add := func(end int) {
		statement := code[from:end]
		steps, from = append(steps, step{do: func() { run(statement) }}), end
	}
	for i := body + 1; i < len(code); i++ {
		switch {
		case code[i].Is(";"):
			add(i + 1)
		case code[i].Is("catch"):
			add(i)
			steps = append(steps, p.handler(code, i))
		case !code[i-1].Is("try"):
			i = code.Closer(i)
		}
	}
	add(len(code))
	if firstAt(code, f.stack) >= 0 { // the trace shows where the calls from here failed, and may have lost those that led here
		steps = append(steps, shield(), step{do: p.raise})
	}
	p.nextAll(steps)
}

// handler returns the step for the "catch" at a token. If an error has come to it and it returns, the rest of the code does not run.
func (p *Process) handler(code scan.Tokens, at int) step {
	open := code.Find(at, "{")
	end := min(code.Closer(open)+1, len(code))
	return step{catches: true, ignores: Has(code[max(at-maxSearched, 0):at], loops) && !leaves(code[open:end]), do: func() {
		if p.hasRaised && leaves(code[open:end]) && !isOneOf(code.At(end), "catch on finally") {
			clear(code[end:code.Find(end, "")])
		}
	}}
}

// wordsInTurn has the words of some statements read next. In a program, a call comes after its arguments.
func (p *Process) wordsInTurn(f *file, code scan.Tokens) {
	read := func(from, to int) func() { return func() { p.readWords(f, code, from, to) } }
	if !p.isProgram {
		p.next(read(0, len(code)))
		return
	}
	var steps []step
	var open []int // the brackets around the token in hand
	from, raisesAt := 0, -1
	for i, t := range code {
		switch {
		case t.Nesting() > 0:
			open = append(open, i)
			if t.Is("(") && i > from {
				steps, from = append(steps, step{do: read(from, i-1)}), i
			}
		case t.Nesting() < 0 && len(open) > 0:
			opener := open[len(open)-1]
			open = open[:len(open)-1]
			if t.Is(")") && opener > 0 {
				steps, from = append(steps, step{do: read(from, i)}, step{do: read(opener-1, opener)}), i
			}
		case t.Is("catch") && i > 1:
			steps = append(steps, p.handler(code, i))
		case raisesAt < i && p.raisedHere(code, i):
			raisesAt = code.Find(i, ";,") - 1
		}
		if i == raisesAt {
			steps, from = append(steps, step{do: read(from, i+1)}, step{do: p.raise}), i+1
		}
	}
	p.nextAll(append(steps, step{do: read(from, len(code))}))
}
