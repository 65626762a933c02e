package symbols

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file settles the conditions that test a program's command line.

// commandLines are the usual names of a variable that holds one.
const commandLines argv.Words = "args argv arguments $args $argv $argc"

// Bounds on the branches that are looked into in one function, and on a condition.
const (
	maxBranches        = 200
	maxConditionTokens = 100
	maxConditionDepth  = 6
)

type truth int8

const (
	no truth = iota - 1
	unknown
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

// chooseBranches blanks the side of each "if" and "?:" that the command line rules out.
func (p *Process) chooseBranches(code scan.Tokens) {
	for i, branches := 0, 0; p.isProgram && i < len(code) && branches < maxBranches; i++ {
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
	switch p.evaluate(code, at+2, then-1, 0) {
	case no:
		clear(code[then:end])
	case yes:
		isElse := code[at].Is("elseif") || code.At(at-1).Is("else")
		if leaves(code[then:end]) && !isElse {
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

// leaves reports whether one of a branch's own statements leaves the function.
func leaves(branch scan.Tokens) bool {
	if branch.At(0).Is("{") {
		branch = branch[1:]
	}
	for i := 0; i < len(branch); i = branch.Find(i, ";") + 1 {
		if isOneOf(branch[i], "return throw exit die exitProcess") {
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
		if assigns || t.Nesting() > 0 || isOneOf(t, "; , } return") {
			return i + 1
		}
		i = code.Opener(i)
	}
	return max(end-maxConditionTokens, 0)
}

// evaluate returns what is known of the condition between two tokens.
func (p *Process) evaluate(code scan.Tokens, from, to, depth int) truth {
	if from >= to || to-from > maxConditionTokens || depth > maxConditionDepth {
		return unknown
	}
	condition := code[from:to]
	if at := from + condition.Find(0, "|"); at < to {
		return max(p.evaluate(code, from, at, depth+1), p.evaluate(code, at+2, to, depth+1))
	}
	if at := from + condition.Find(0, "&"); at < to {
		return min(p.evaluate(code, from, at, depth+1), p.evaluate(code, at+2, to, depth+1))
	}
	switch {
	case condition[0].Is("!"):
		return -p.evaluate(code, from+1, to, depth+1)
	case condition[0].Is("(") && code.Closer(from) == to-1:
		return p.evaluate(code, from+1, to-1, depth+1)
	case len(condition) == 1:
		from, to = definition(code, from)
		return p.evaluate(code, from, to, depth+1)
	case len(literals(condition)) == 0:
		return p.testOfCount(condition)
	}
	start, end := definition(code, from)
	return cmp.Or(p.testOfOption(condition), p.testOfWord(condition, code[start:end]))
}

// definition returns the bounds of the value that the variable at a token was last given, if that was just before.
func definition(code scan.Tokens, variable int) (from, to int) {
	const near = 200
	for i := variable - 1; i >= max(variable-near, 0) && code[variable].Kind == scan.Word; i-- {
		if !code.Spells(i, code[variable].Text, "=") || code.At(i+2).IsMark("=>") {
			continue
		}
		// One that is set in a block, such as a loop's, or set twice, may have another value.
		earlier, _ := definition(code[max(i-near, 0):i+1], min(i, near))
		if earlier == 0 && code.Find(i, "") > variable {
			return i + 2, code.Find(i, ";")
		}
		break
	}
	return 0, 0
}

// testOfWord settles `args[0] == "add"`, `"--json" in args` and the like. The condition may start with a variable, which has some value.
func (p *Process) testOfWord(condition, value scan.Tokens) truth {
	const comparisons argv.Words = "= is in contains Contains in_array equals Equals"
	words := literals(condition)
	isOnCommandLine := Has(condition, commandLines) || Has(value, commandLines) && !slices.Contains(literals(value), words[0])
	if !isOnCommandLine || !Has(condition, comparisons) || slices.Contains(words, "") {
		return unknown
	}
	return truthOf(slices.ContainsFunc(words, p.isArgument) != Has(condition, "! not"))
}

// testOfOption settles `results.flag('json')` or `$input->getOption('json')`.
func (p *Process) testOfOption(condition scan.Tokens) truth {
	name := len(condition) - 2
	isCall := isOneOf(condition.At(name-2), "flag wasParsed option getOption") && condition.At(name).Kind == scan.Literal
	if !isCall && condition.Spells(name-1, "]", "as", "bool") {
		name, isCall = name-2, true
	}
	isShort := func(arg string) bool { return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") }
	switch {
	case !isCall || len(literals(condition)) > 1 || Has(condition, "="):
	case p.isArgument("--" + condition.At(name).Text):
		return yes
	case !slices.ContainsFunc(p.arguments, isShort):
		return no
	}
	return unknown
}

// testOfCount settles `args.isEmpty` or `args.Length < 2`. Beyond the program's own file, the name may be that of a part of the command line.
func (p *Process) testOfCount(condition scan.Tokens) truth {
	if !p.entries[p.current.path] || !isOneOf(condition[0], commandLines) {
		return unknown
	}
	count, comparison := len(p.arguments), condition[min(3, len(condition)):]
	switch member := condition.At(2); {
	case condition[0].Is("$argc"):
		count, comparison = count+1, condition[1:]
	case isOneOf(member, "isEmpty isNotEmpty") && len(comparison) <= len("()"):
		return truthOf(count == 0 == member.Is("isEmpty"))
	case !isOneOf(member, "Length length size"):
		return unknown
	}
	limit, err := strconv.Atoi(comparison.At(len(comparison) - 1).Text)
	if err != nil || slices.ContainsFunc(comparison[:len(comparison)-1], func(t scan.Token) bool { return !t.IsMark("<=>!") }) {
		return unknown
	}
	holds := count < limit && Has(comparison, "<") || count > limit && Has(comparison, ">") || count == limit && Has(comparison, "=")
	return truthOf(holds != Has(comparison, "!"))
}
