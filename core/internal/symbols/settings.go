package symbols

import (
	"slices"
	"strings"
	"unicode"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file settles the variables that hold a program's options, wherever they are handed on.

// noteSettings reads `@Option(names = ["-j"]) var json` and `json = "-j" in flags`.
func (p *Process) noteSettings(code scan.Tokens) {
	for i := 0; p.isProgram && i < len(code); i++ {
		var variable string
		var options []string
		switch {
		case code.Spells(i, "@", "Option", "("):
			end := code.Closer(i + 2)
			variable, options = code.At(code.Find(end+2, "=:;")-1).Text, Literals(code[i:end])
			if Has(code[i:end], "defaultValue negatable") {
				continue
			}
		case code[i].Kind == scan.Word && code.At(i+1).IsMark("=:") && code.At(i+2).Kind == scan.Literal && code.At(i+3).Is("in") && code.At(i+5).IsMark(",;)"):
			variable, options = code[i].Text, []string{code[i+2].Text}
		}
		if options = slices.DeleteFunc(options, func(text string) bool { return !strings.HasPrefix(text, "-") }); len(options) > 0 {
			p.optionsOf[variable] = append(p.optionsOf[variable], options...)
		}
	}
}

// testOfFlag settles a variable that holds an option: one that was seen to, or one such as dryRun if the program has looked for that name.
func (p *Process) testOfFlag(variable string) truth {
	if options := p.optionsOf[variable]; len(options) > 0 && !slices.ContainsFunc(p.arguments, mayBeCluster) {
		return truthOf(slices.ContainsFunc(options, p.isArgument))
	}
	option := "--"
	for _, c := range strings.TrimPrefix(variable, "$") {
		if unicode.IsUpper(c) {
			option += "-"
		}
		option += string(unicode.ToLower(c))
	}
	switch {
	case !p.isProgram || !p.spelt[option]:
	case p.isArgument(option):
		return yes
	case !slices.ContainsFunc(p.arguments, isShortOption):
		return no
	}
	return unknown
}

// mayBeCluster reports whether an argument may be several options, or one with its value.
func mayBeCluster(arg string) bool { return isShortOption(arg) && len(arg) > 2 }

// testOfOperands settles `rest.isEmpty()`, where the name is a usual one for what is left of a command line.
func (p *Process) testOfOperands(condition scan.Tokens) truth {
	const names argv.Words = "rest positional positionals operands"
	member := len(condition) - 1
	if condition.Spells(member-1, "(", ")") {
		member -= 2
	}
	if !p.isProgram || !isOneOf(condition.At(member-2), names) || !isOneOf(condition.At(member), "isEmpty isNotEmpty") {
		return unknown
	}
	operands := slices.DeleteFunc(slices.Clone(p.arguments), func(arg string) bool { return strings.HasPrefix(arg, "-") })
	// The first may have been taken for a command, and one after an option for its value.
	hasFile := slices.ContainsFunc(p.arguments, func(arg string) bool {
		return strings.Contains(arg, ".") && !strings.HasPrefix(arg, "-") && !strings.HasPrefix(argv.At(p.arguments, slices.Index(p.arguments, arg)-1), "-")
	})
	if len(operands) > 0 && !hasFile {
		return unknown
	}
	return truthOf(hasFile == condition[member].Is("isNotEmpty"))
}
