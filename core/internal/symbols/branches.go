package symbols

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
)

// This file finds the code that a run is known, or very likely, not to have come to.

// Names of variables that hold the command line, and of those that may hold its first word.
const (
	commandLines argv.Words = "args argv arguments $args $argv"
	commands     argv.Words = "command cmd $command $cmd"
)

// maxSwitches bounds those that are looked into, in one file.
const maxSwitches = 100

// blankUnthrown blanks the type of what is thrown, unless the output has it or a crash arose there.
// Code that expects an error names it too.
func (p *Process) blankUnthrown(code scan.Tokens, stack []int) {
	for i, t := range code {
		if !t.Is("throw") || slices.Contains(stack, t.Line) {
			continue
		}
		thrown := i + 1
		if code.At(thrown).Is("new") {
			thrown++
		}
		if code.At(thrown+1).Is("(") && !p.wasThrown(code[thrown].Text) {
			code[thrown] = scan.Token{}
		}
	}
}

// wasThrown reports whether the output names a type of error. Long outputs are searched once for each.
func (p *Process) wasThrown(name string) bool {
	if _, known := p.thrown[name]; !known {
		p.thrown[name] = p.run.Said(name)
	}
	return p.thrown[name]
}

// blankUnchosen blanks the arms of each switch on the command line that its words do not choose.
func (p *Process) blankUnchosen(code scan.Tokens) {
	// What is not known may be any word, unless it is part of a path.
	mayBeAnyWord := func(arg string) bool { return !shell.Known(arg) && !strings.Contains(arg, "/") }
	if p.Arguments == nil || slices.ContainsFunc(p.Arguments, mayBeAnyWord) {
		return
	}
	for i, switches := 0, 0; i < len(code) && switches < maxSwitches; i++ {
		if code.At(i+1).Is("(") && Has(code[i:i+1], "switch when match") {
			switches++
			p.blankOtherArms(code, i+1)
		}
	}
}

// blankOtherArms handles the switch whose subject opens at a token.
func (p *Process) blankOtherArms(code scan.Tokens, subject int) {
	open := code.Closer(subject) + 1
	if !code.At(open).Is("{") || code.Closer(open) == open {
		return
	}
	all := arms(code[open+1 : code.Closer(open)])
	isChosen := func(a arm) bool { return slices.ContainsFunc(a.labels, p.isArgument) }
	anyChosen := slices.ContainsFunc(all, isChosen)
	onCommandLine := Has(code[subject:open], commandLines) || isArgumentVariable(code, subject+1) ||
		Has(code[subject:open], commands) && anyChosen
	if !onCommandLine {
		return
	}
	for _, a := range all {
		canBeRuledOut := anyChosen
		if !a.isDefault {
			canBeRuledOut = len(a.labels) > 0
		}
		if canBeRuledOut && !isChosen(a) {
			clear(a.body)
		}
	}
}

// isArgumentVariable reports whether a token is a variable that has just been set from the command line.
func isArgumentVariable(code scan.Tokens, variable int) bool {
	const near = 200
	for i := variable - 1; i >= max(variable-near, 0); i-- {
		if code.Spells(i, code[variable].Text, "=") && !code.At(i+2).Is("=") {
			return Has(code[i:code.Find(i, ";")], commandLines)
		}
	}
	return false
}

// isArgument reports whether a word is on the command line, perhaps inside an option such as --args="add 1".
func (p *Process) isArgument(label string) bool {
	return slices.ContainsFunc(p.Arguments, func(arg string) bool {
		words := strings.FieldsFunc(arg, func(r rune) bool { return r == ' ' || r == '=' })
		return slices.ContainsFunc(append(words, arg), func(word string) bool { return strings.EqualFold(word, label) })
	})
}

// arm is one branch of a switch.
type arm struct {
	labels    []string // the strings that choose it
	isDefault bool
	body      scan.Tokens
}

// arms splits the inside of a switch, whose branches are `case "a": …`, `"a" -> …;` or `"a" => …,`.
func arms(code scan.Tokens) (found []arm) {
	for i := 0; i < len(code); {
		var body, end int
		if startsCase(code, i) {
			body, end = caseBounds(code, i)
		} else {
			body = code.Find(i, "-=")
			end = min(code.Find(body, ";,")+1, len(code))
		}
		a := arm{isDefault: Has(code[i:body], "default else null"), body: code[body:end]}
		for _, t := range code[i:body] {
			if t.Kind == scan.Literal {
				a.labels = append(a.labels, t.Text)
			}
		}
		found, i = append(found, a), end
	}
	return found
}

func startsCase(code scan.Tokens, i int) bool {
	return code.At(i).Is("case") || code.Spells(i, "default", ":")
}

// caseBounds returns the body that the labels from a token on share.
func caseBounds(code scan.Tokens, i int) (body, end int) {
	for body = i; startsCase(code, body); {
		body = min(code.Find(body, ":")+1, len(code))
	}
	for end = body; end < len(code) && !startsCase(code, end); {
		end = code.Closer(end) + 1
	}
	return body, end
}
