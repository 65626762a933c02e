package symbols

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file chooses among the arms of a switch on a text, a constant or a route.

// chooseArms handles each switch in some code: `switch (x) {`, `when (x) {`, `match ($x) {` or `x switch {`.
func (p *Process) chooseArms(code scan.Tokens) {
	for i, switches := 0, 0; (p.isProgram || p.testing || p.Requests.Any()) && i < len(code) && switches < maxBranches; i++ {
		if code[i].Kind != scan.Word || !isOneOf(code[i], "switch when match") {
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
			all := arms(code[open+1 : code.Closer(open)])
			hasPaths := slices.ContainsFunc(all, isForPath)
			all = slices.DeleteFunc(all, func(a arm) bool { return p.deferArmOfRoute(a, hasPaths) })
			if p.isProgram || p.testing {
				p.chooseAmong(all, slices.Concat(code[from:to], code[start:end]))
			}
		}
	}
}

// chooseAmong keeps the arms that the command line names. If it names none, each waits for running code to spell its label,
// as a test or a default value does. For any other subject, an arm waits for the run to handle its label,
// or its constant if it only picks a class.
func (p *Process) chooseAmong(all []arm, subject scan.Tokens) {
	isChosen := func(a arm) bool { return slices.ContainsFunc(a.labels, p.isArgument) }
	isCommand := namesOneOf(subject, "command cmd subcommand verb action")
	isChoice := Has(subject, commandLines) || namesOneOf(subject, "format") || p.testing && namesOneOf(subject, "command cmd") ||
		slices.ContainsFunc(all, picksCommand) || Has(subject, "first firstOrNull First FirstOrDefault") && slices.ContainsFunc(all, isForOption)
	anyChosen := (isChoice || isCommand) && slices.ContainsFunc(all, isChosen)
	for _, a := range all {
		switch {
		case anyChosen && !isChosen(a) && (a.isDefault || len(a.labels) > 0):
			withdraw(a.head)
			clear(a.body)
		case !anyChosen && constantOf(a) != "" && pickedClass(a.body) != "" && !p.current.isTest:
			isMet := p.handles(constantOf(a))
			clear(a.head)
			p.Defer(a.body, func() bool { return isMet() || slices.ContainsFunc(enumerations.List(), p.Named) })
		case len(a.labels) == 0 || a.isDefault:
			if !anyChosen && p.testOfSilence(a.body) == no {
				clear(a.body)
			}
		case anyChosen:
		case isChoice:
			clear(a.head)
			p.Defer(a.body, func() bool { return slices.ContainsFunc(a.labels, p.isSpelt) })
		case !slices.ContainsFunc(a.labels, isUnclear):
			withdraw(a.head)
			p.awaitText(a.body, a.labels)
		}
	}
}

// enumerations give all the constants of an enum.
const enumerations argv.Words = "values entries enumValues cases GetValues"

// constantOf returns that of an arm for one constant of an enum, as in `Format.CSV ->` or `case CSV:`, or "".
func constantOf(a arm) string {
	head := a.head
	if head.At(0).Is("case") {
		head = head[1:]
	}
	if head.At(len(head) - 1).Is(":") {
		head = head[:len(head)-1]
	}
	last := head.At(len(head) - 1)
	isQualified := substr.IsCapitalised(head.At(0).Text) && head.At(1).IsMark(".:") && len(head) <= 4
	if last.Kind != scan.Word || a.isDefault || !isQualified && (len(head) > 1 || last.Text != strings.ToUpper(last.Text) || isUnclear(last.Text)) {
		return ""
	}
	return last.Text
}

func picksCommand(a arm) bool {
	return len(a.labels) > 0 && strings.HasSuffix(pickedClass(a.body), "Command")
}

func isForPath(a arm) bool {
	label := argv.At(a.labels, 0)
	return len(label) > 1 && label[0] == '/' && scan.IsWordByte(label[1])
}

func isForOption(a arm) bool { return strings.HasPrefix(argv.At(a.labels, 0), "--") }

// pickedClass returns the class of an arm that only builds an object, as `"csv" -> CsvExporter(out)` does, or "".
func pickedClass(body scan.Tokens) string {
	at := slices.IndexFunc(body, func(t scan.Token) bool { return t.Kind == scan.Word && !isOneOf(t, "return new const") })
	if at >= 0 && substr.IsCapitalised(body[at].Text) && body.At(at+1).Is("(") && body.Closer(at+1) >= len(body)-2 {
		return body[at].Text
	}
	return ""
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

// arms splits the inside of a switch, whose branches are `case "a": …`, `case "a" -> …;`, `"a" -> …;` or `"a" => …,`.
func arms(code scan.Tokens) (found []arm) {
	for i := 0; i < len(code); {
		var body, end int
		if arrow := code.Find(i, ":-"); startsCase(code, i) && !code.Spells(arrow, "-", ">") {
			body, end = caseBounds(code, i)
		} else if code.Spells(arrow, "-", ">", "{") {
			body, end = arrow, code.Closer(arrow+2)+1
		} else {
			body = code.Find(i, "-=")
			end = min(code.Find(body, ";,")+1, len(code))
		}
		head := code[i:body]
		isDefault := Has(head, "default else null") || head.At(len(head)-1).Is("_")
		found, i = append(found, arm{Literals(head), isDefault, head, code[body:end]}), end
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
