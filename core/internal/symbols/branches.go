package symbols

import (
	"cmp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file blanks the branches that a program did not take, and sets aside those that need an option or a text which has not come up.

// maxBranches bounds those that are looked into in one function.
const maxBranches = 200

// chooseBranches looks into each "if" and "?:", and Kotlin's "?.let" and "when" with no subject.
func (p *Process) chooseBranches(code scan.Tokens) {
	for i, branches := 0, 0; (p.isProgram || p.testing && !p.current.isTest) && i < len(code) && branches < maxBranches; i++ {
		switch {
		case isOneOf(code[i], "if elseif") && code.At(i+1).Is("("):
			branches++
			p.chooseIf(code, i)
		case code[i].Is("?") && !code[i].Glued && !code.At(i+1).Glued:
			branches++
			p.chooseTernary(code, i)
		case code.Spells(i, "?", ".", "let", "{") && i > 0:
			branches++
			p.choose(code, fork{from: i - 1, to: i, then: code[i+3 : code.Closer(i+3)+1]})
		case code.Spells(i, "when", "{"):
			branches++
			p.chooseWhen(code, i+1)
		}
	}
}

// fork is a condition between two tokens, with the code that runs only if it holds, and only if it does not.
type fork struct {
	from, to        int
	then, otherwise scan.Tokens
}

// choose blanks the side of a fork that the command line or the output rules out, or sets aside one that waits for some text.
func (p *Process) choose(code scan.Tokens, f fork) {
	holds := p.evaluate(code, f.from, f.to, 0, p.testOfCommandLine)
	if p.testing && holds == no && p.awaitOption(code, f) {
		return
	}
	if p.isProgram {
		holds = cmp.Or(holds, p.testOfOutput(f.then))
	}
	if p.isProgram && holds != unknown {
		clear(f.skipped(holds))
		if keyword := code.At(f.from - 2); holds == yes && keyword.Is("if") && !code.At(f.from-3).Is("else") {
			code[f.from-2] = scan.Token{} // what follows is no longer under a condition
		}
		return
	}
	var texts []string
	holds = p.evaluate(code, f.from, f.to, 0, func(code scan.Tokens, from, to int) truth {
		found := testOfText(code[from:to])
		if found != unknown {
			texts = append(texts, Literals(code[from:to])...)
			withdraw(code[from:to])
		}
		return found
	})
	if holds != unknown {
		p.awaitText(f.skipped(holds), texts)
	}
}

// skipped returns the side that does not run.
func (f fork) skipped(holds truth) scan.Tokens {
	if holds == yes {
		return f.otherwise
	}
	return f.then
}

// withdraw blanks the strings that some code only compares with, so that they are not taken for values. Options stay, for their names.
func withdraw(code scan.Tokens) {
	for i, t := range code {
		if t.Kind == scan.Literal && !strings.HasPrefix(t.Text, "--") {
			code[i] = scan.Token{}
		}
	}
}

// awaitText sets aside some code, unless the run is known to handle one of some texts.
func (p *Process) awaitText(code scan.Tokens, texts []string) {
	if isMet := p.Meets(texts...); len(code) > 0 && !isMet() {
		p.Defer(code, isMet)
	}
}

func (p *Process) chooseIf(code scan.Tokens, at int) {
	then := code.Closer(at+1) + 1
	if then >= len(code) || code[then].Is(":") {
		return
	}
	end := branchEnd(code, then)
	last := end
	if isElse := code[at].Is("elseif") || code.At(at-1).Is("else"); !isElse && p.leaves(code[then:end]) {
		last = code.Find(end, "")
	}
	for isOneOf(code.At(last), "else elseif") {
		next := last + 1
		if code.At(next).Is("if") {
			next++
		}
		if code.At(next).Is("(") {
			next = code.Closer(next) + 1
		}
		last = branchEnd(code, next)
	}
	p.choose(code, fork{at + 2, then - 1, code[then:end], code[end:last]})
}

// chooseWhen looks into the arms of Kotlin's `when { condition -> … }`.
func (p *Process) chooseWhen(code scan.Tokens, open int) {
	for i, last := open+1, code.Closer(open); i < last; {
		arrow := i
		for arrow < last && !code.Spells(arrow, "-", ">") {
			arrow = code.Closer(arrow) + 1
		}
		end := min(code.Find(arrow, ";"), last)
		if arrow < end {
			p.choose(code, fork{i, arrow, code[arrow+2 : max(end, arrow+2)], code[end:last]})
		}
		i = end + 1
	}
}

// awaitOption sets aside a branch that needs some word on the command line, until a test spells it. It reports whether there is such a word.
func (p *Process) awaitOption(code scan.Tokens, f fork) bool {
	start, end := definition(code, f.from)
	words := Literals(slices.Concat(code[f.from:f.to], code[start:end]))
	if len(words) > 0 {
		p.Defer(f.then, func() bool { return p.testsAbbreviate || slices.ContainsFunc(words, p.testsSpell) })
	}
	return len(words) > 0
}

// branchEnd returns the index after the block, statement or expression that starts at a token.
func branchEnd(code scan.Tokens, i int) int {
	if code.At(i).Is("{") {
		return code.Closer(i) + 1
	}
	for i < len(code) && code[i].Nesting() >= 0 && !isOneOf(code[i], "; , else") {
		i = code.Closer(i) + 1
	}
	if code.At(i).Is(";") {
		i++
	}
	return min(i, len(code))
}

func (p *Process) chooseTernary(code scan.Tokens, at int) {
	colon := code.Find(at, ":;,")
	for code.Spells(colon, ":", ":") {
		colon = code.Find(colon+2, ":;,")
	}
	if code.At(colon).Is(":") {
		p.choose(code, fork{expressionStart(code, at), at, code[at+1 : colon], code[colon+1 : code.Find(colon, ";,")]})
	}
}

// expressionStart returns the first token of the expression that ends before another.
func expressionStart(code scan.Tokens, end int) int {
	for i := end - 1; i >= max(end-maxConditionTokens, 0); i-- {
		t := code[i]
		assigns := t.Is("=") && !code.At(i+1).Is("=") && !code.At(i-1).IsMark("=!<>")
		labels := t.Is(":") && !code.At(i-1).Is(":") && !code.At(i+1).Is(":")
		if assigns || labels || t.Nesting() > 0 || isOneOf(t, "; , } return") {
			return i + 1
		}
		i = code.Opener(i)
	}
	return max(end-maxConditionTokens, 0)
}
