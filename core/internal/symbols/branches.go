package symbols

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file blanks the branches that a program did not take, and sets aside those that need an option which no test gives.

// maxBranches bounds those that are looked into in one function.
const maxBranches = 200

// chooseBranches blanks the side of each "if" and "?:" that the command line rules out.
func (p *Process) chooseBranches(code scan.Tokens) {
	for i, branches := 0, 0; (p.isProgram || p.testing && !p.current.isTest) && i < len(code) && branches < maxBranches; i++ {
		switch {
		case isOneOf(code[i], "if elseif") && code.At(i+1).Is("("):
			branches++
			p.chooseIf(code, i)
		case code[i].Is("?") && !code[i].Glued && !code.At(i+1).Glued:
			branches++
			p.chooseTernary(code, i)
		}
	}
}

func (p *Process) chooseIf(code scan.Tokens, at int) {
	then := code.Closer(at+1) + 1
	if then >= len(code) || code[then].Is(":") {
		return
	}
	end := branchEnd(code, then)
	if p.testing {
		p.awaitOption(code, at+2, then-1, code[then:end])
		return
	}
	switch cmp.Or(p.evaluate(code, at+2, then-1, 0), p.testOfOutput(code[then:end])) {
	case no:
		clear(code[then:end])
	case yes:
		isElse := code[at].Is("elseif") || code.At(at-1).Is("else")
		if p.leaves(code[then:end]) && !isElse {
			clear(code[end:code.Find(end, "")])
			return
		}
		for isOneOf(code.At(end), "else elseif") {
			next := end + 1
			if code.At(next).Is("if") {
				next++
			}
			if code.At(next).Is("(") {
				next = code.Closer(next) + 1
			}
			next = branchEnd(code, next)
			clear(code[end:next])
			end = next
		}
	}
}

// awaitOption sets aside a branch that needs some word on the command line, until a test spells it. Its condition lies between two tokens.
func (p *Process) awaitOption(code scan.Tokens, from, to int, branch scan.Tokens) {
	if p.evaluate(code, from, to, 0) != no {
		return
	}
	start, end := definition(code, from)
	if words := literals(slices.Concat(code[from:to], code[start:end])); len(words) > 0 {
		p.Defer(branch, func() bool { return p.testsAbbreviate || slices.ContainsFunc(words, p.testsSpell) })
	}
}

// testOfOutput knows that a program left by a branch, if the output has a message from there.
// Beyond its own file a function may be called again, so there the branch must end in a failure.
func (p *Process) testOfOutput(branch scan.Tokens) truth {
	isFinal := p.entries[p.current.path] || fails(branch)
	if isFinal && !Has(branch, "if") && p.leaves(branch) && slices.ContainsFunc(branch, p.IsPrinted) {
		return yes
	}
	return unknown
}

// fails reports whether some code exits, or returns the status of a failure.
func fails(code scan.Tokens) bool {
	for i, t := range code {
		if status, _ := strconv.Atoi(code.At(i + 1).Text); t.Is("return") && status > 0 {
			return true
		}
	}
	return Has(code, exits+" FAILURE INVALID")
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

// exits are the functions that end a program.
const exits argv.Words = "exit Exit exitProcess die"

// leaves reports whether one of a branch's own statements leaves the function, if need be by a helper in the same file that never returns.
func (p *Process) leaves(branch scan.Tokens) bool {
	return hasStatement(branch, func(first scan.Token) bool {
		return isOneOf(first, exits+" return throw") || p.current.neverReturns(first.Text)
	})
}

// neverReturns reports whether a function of the file ends the program whenever it is called.
func (f *file) neverReturns(name string) bool {
	if f.exiting == nil {
		f.exiting = map[string]bool{}
		for _, d := range f.Declarations {
			if d.Kind == Function && d.Last > d.Body {
				body := f.Code[d.Body : d.Last+1]
				f.exiting[d.Name] = hasStatement(body, func(first scan.Token) bool { return isOneOf(first, exits) }) && !Has(body, "return")
			}
		}
	}
	return f.exiting[name]
}

// hasStatement reports whether one of a block's own statements starts in some way.
func hasStatement(block scan.Tokens, starts func(first scan.Token) bool) bool {
	if block.At(0).Is("{") {
		block = block[1:]
	}
	for i := 0; i < len(block); i = block.Find(i, ";") + 1 {
		first := block[i]
		if isOneOf(first, "System Environment") {
			first = block.At(i + 2)
		}
		if starts(first) {
			return true
		}
	}
	return false
}

func (p *Process) chooseTernary(code scan.Tokens, at int) {
	colon := code.Find(at, ":;,")
	for code.Spells(colon, ":", ":") {
		colon = code.Find(colon+2, ":;,")
	}
	if !code.At(colon).Is(":") {
		return
	}
	if p.testing {
		p.awaitOption(code, expressionStart(code, at), at, code[at+1:colon])
		return
	}
	switch p.evaluate(code, expressionStart(code, at), at, 0) {
	case no:
		clear(code[at+1 : colon])
	case yes:
		clear(code[colon+1 : code.Find(colon, ";,")])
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
