package symbols

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file chooses among the arms of a switch on a command or a format.

// chooseArms handles each switch in some code: `switch (x) {`, `when (x) {`, `match ($x) {` or `x switch {`.
func (p *Process) chooseArms(code scan.Tokens) {
	for i, switches := 0, 0; (p.isProgram || p.testing) && i < len(code) && switches < maxBranches; i++ {
		if !isOneOf(code[i], "switch when match") {
			continue
		}
		switches++
		from, to, open := expressionStart(code, i), i, i+1
		if code.At(open).Is("(") {
			from, to = open+1, code.Closer(open)
			open = to + 1
		}
		if from < to && code.At(open).Is("{") && code.Closer(open) > open {
			start, end := definition(code, from)
			p.chooseAmong(arms(code[open+1:code.Closer(open)]), slices.Concat(code[from:to], code[start:end]), picksFormat(code))
		}
	}
}

// picksFormat reports whether some code is a function that returns a way of writing output, by its header.
func picksFormat(code scan.Tokens) bool {
	return namesOneOf(code[:min(code.Find(0, "{=;"), maxConditionTokens)], "formatter exporter renderer reporter")
}

// chooseAmong keeps the arms that the command line names. If it names none, each waits for running code to spell its label,
// as a test or a default value does. A subject that may come from anywhere else, such as a prompt, leaves them all.
func (p *Process) chooseAmong(all []arm, subject scan.Tokens, isFormat bool) {
	isChosen := func(a arm) bool { return slices.ContainsFunc(a.labels, p.isArgument) }
	isCommand := namesOneOf(subject, "command cmd subcommand verb action")
	isChoice := isFormat || Has(subject, commandLines) || namesOneOf(subject, "format") || p.testing && namesOneOf(subject, "command cmd")
	anyChosen := (isChoice || isCommand) && slices.ContainsFunc(all, isChosen)
	for _, a := range all {
		switch {
		case anyChosen && !isChosen(a) && (a.isDefault || len(a.labels) > 0):
			clear(a.body)
		case !anyChosen && isChoice && !a.isDefault && len(a.labels) > 0:
			clear(a.head)
			p.Defer(a.body, func() bool { return slices.ContainsFunc(a.labels, p.isSpelt) })
		}
	}
}

// namesOneOf reports whether a name or a string ends with one of some words, as outputFormat and '--format' do.
func namesOneOf(code scan.Tokens, words argv.Words) bool {
	return slices.ContainsFunc(code, func(t scan.Token) bool {
		return substr.HasAnySuffix(strings.ToLower(t.Text), words.List()...)
	})
}

// arm is one branch of a switch.
type arm struct {
	labels     []string // the strings that choose it
	isDefault  bool
	head, body scan.Tokens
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
		head := code[i:body]
		isDefault := Has(head, "default else null") || head.At(len(head)-1).Is("_")
		found, i = append(found, arm{literals(head), isDefault, head, code[body:end]}), end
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
