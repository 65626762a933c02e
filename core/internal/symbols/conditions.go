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

// Bounds on a condition.
const (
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

// evaluate returns what is known of the condition between two tokens, given a test for each of its parts that has no "||", "&&" or "!".
func (p *Process) evaluate(code scan.Tokens, from, to, depth int, test func(code scan.Tokens, from, to int) truth) truth {
	if from >= to || to-from > maxConditionTokens || depth > maxConditionDepth {
		return unknown
	}
	part := func(from, to int) truth { return p.evaluate(code, from, to, depth+1, test) }
	condition := code[from:to]
	if at := from + condition.Find(0, "|"); at < to {
		return max(part(from, at), part(at+2, to))
	}
	if at := from + condition.Find(0, "&"); at < to {
		return min(part(from, at), part(at+2, to))
	}
	if condition[0].Is("!") {
		return -part(from+1, to)
	}
	if condition[0].Is("(") && code.Closer(from) == to-1 {
		return part(from+1, to-1)
	}
	if start, end := definition(code, from); len(condition) == 1 && start < end {
		return part(start, end)
	}
	return test(code, from, to)
}

// testOfCommandLine settles a part of a condition by the program's arguments.
func (p *Process) testOfCommandLine(code scan.Tokens, from, to int) truth {
	condition := code[from:to]
	switch {
	case len(condition) == 1:
		return p.testOfFlag(condition[0].Text)
	case condition[len(condition)-1].Is("null") && condition[1].IsMark("=!"):
		start, end := definition(code, from)
		if start == end {
			return p.testOfFlag(condition[0].Text) * truthOf(condition[1].Is("!"))
		}
		return p.testOfOption(code[start:end]) * truthOf(condition[1].Is("!"))
	case len(Literals(condition)) == 0:
		return cmp.Or(p.testOfCount(condition), p.testOfOperands(condition))
	}
	if condition[0].Kind == scan.Literal { // the variable comes last
		from = to - 1
	}
	start, end := definition(code, from)
	return cmp.Or(p.testOfOption(condition), p.testOfValue(condition), p.testOfWord(condition, code[start:end]))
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

// testOfWord settles `args[0] == "add"`, `"--json" in args` and the like. Its variable was given some value.
func (p *Process) testOfWord(condition, value scan.Tokens) truth {
	const comparisons argv.Words = "= is in contains Contains in_array equals Equals"
	words := Literals(condition)
	isOnCommandLine := Has(condition, commandLines) || Has(value, commandLines) && !slices.Contains(Literals(value), words[0])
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
	switch {
	case !isCall || len(Literals(condition)) > 1 || Has(condition, "="):
	case p.isArgument("--" + strings.TrimPrefix(condition.At(name).Text, "--")):
		return yes
	case !slices.ContainsFunc(p.arguments, isShortOption):
		return no
	}
	return unknown
}

// testOfValue settles `results['format'] == 'html'`, by the command line or else by the default that the same file gives in Dart.
func (p *Process) testOfValue(condition scan.Tokens) truth {
	words := Literals(condition)
	if len(words) != 2 || !Has(condition, "=") || condition[len(condition)-1].Kind != scan.Literal {
		return unknown
	}
	option, value, code := words[0], words[1], p.current.Code
	holds := p.isArgument(value)
	if !p.isArgument("--" + option) {
		at := slices.IndexFunc(code, func(t scan.Token) bool { return t.Kind == scan.Literal && t.Text == option })
		declaration := code[max(at, 0):code.Find(max(at, 0), "")]
		fallback := slices.IndexFunc(declaration, func(t scan.Token) bool { return t.Is("defaultsTo") })
		if fallback < 0 || holds {
			return unknown
		}
		holds = declaration.At(fallback+2).Text == value
	}
	return truthOf(holds != condition.Spells(len(condition)-3, "!", "="))
}

// testOfCount settles `args.isEmpty` or `args.Length < 2`. Beyond the program's own file, the name may be that of a part of the command line.
func (p *Process) testOfCount(condition scan.Tokens) truth {
	if index, err := strconv.Atoi(condition.At(4).Text); err == nil && p.isProgram && condition.Spells(0, "isset", "(", "$argv", "[") {
		return truthOf(index <= len(p.arguments))
	}
	if !p.entries[p.current.path] || !isOneOf(condition[0], commandLines) {
		return unknown
	}
	count, comparison := len(p.arguments), condition[min(3, len(condition)):]
	switch member := condition.At(2); {
	case condition[0].Is("$argc"):
		count, comparison = count+1, condition[1:]
	case isOneOf(member, "isEmpty isNotEmpty") && len(Literals(comparison)) == 0 && !Has(comparison, "="):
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
