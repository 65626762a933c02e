package symbols

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file is what a run asks of the code: the words on a program's command line, or those that its tests spell.

type input struct {
	isProgram     bool     // it was started with a command line that is known
	arguments     []string // those after the program's name
	missesFile    bool     // it says that a file is not there
	showsUsage    bool
	onlyDescribes bool // it was asked for help, or turned its command line down, so that no command does its work
	testing       bool
	testFiles     map[string]bool // those that the runner was given
	filter        Filter
	// testsAbbreviate is set once a test has an option such as "-j", which may stand for any.
	testsAbbreviate bool

	// hasTypedRequest is set if the command has an address, which takes the place of those in the code.
	hasTypedRequest bool

	asked     map[string]bool     // in lower case
	optionsOf map[string][]string // by the variable that holds them
	spelt     map[string]bool     // the short strings in all the code that runs, in lower case
}

// Start says that the process is a program with some arguments.
func (p *Process) Start(arguments []string) {
	// What is not known may be any word, unless it is part of a path.
	mayBeAnyWord := func(arg string) bool { return !shell.Known(arg) && !strings.Contains(arg, "/") }
	if slices.ContainsFunc(arguments, mayBeAnyWord) {
		return
	}
	p.isProgram, p.arguments = true, arguments
	for line := range strings.Lines(p.outcome.Output) {
		p.missesFile = p.missesFile || isOfMissingFile(line)
		p.showsUsage = p.showsUsage || substr.HasAnyPrefix(strings.TrimSpace(line), "Usage:", "usage:", "USAGE")
	}
	p.missesFile = p.missesFile && !slices.ContainsFunc(crashes, p.said)
	p.noteTypedRequests()
	p.onlyDescribes = argv.AnyIn(arguments, "help --help -h") || slices.ContainsFunc(refusals, p.said)
	if p.onlyDescribes {
		return
	}
	for _, arg := range arguments {
		p.Ask(arg)
	}
}

// StartedBy says that the process is a program which some tests start, with any of the words that they spell.
func (p *Process) StartedBy(tests *Process) {
	p.testing, p.asked, p.testsAbbreviate, p.Requests = true, tests.asked, tests.testsAbbreviate, tests.Requests
	p.noteValue(tests.known.String())
	p.areAny = p.areAny || tests.areAny
}

// Ask says that the run asks for a command.
func (p *Process) Ask(command string) { p.asked[strings.ToLower(command)] = true }

// Asked reports whether the run asks for a command. A program with an unknown command line may ask for any.
func (p *Process) Asked(command string) bool {
	return p.asked[strings.ToLower(command)] || !p.isProgram && !p.testing && !p.Requests.Any()
}

// IsTyped reports whether the run is given a word, be it as an argument, in a test or as the value of a variable.
func (p *Process) IsTyped(word string) bool {
	word = strings.ToLower(word)
	return p.asked[word] || slices.Contains(pieces(p.command), word)
}

// isArgument reports whether a word is on the command line, perhaps in an option such as --format=csv.
func (p *Process) isArgument(word string) bool {
	return slices.ContainsFunc(p.arguments, func(arg string) bool {
		name, value, hasValue := strings.Cut(arg, "=")
		return strings.EqualFold(name, word) || hasValue && strings.EqualFold(value, word)
	})
}

func isShortOption(arg string) bool {
	return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
}

// isSpelt reports whether the code that runs has a string, or its tests have each word of it.
func (p *Process) isSpelt(text string) bool {
	return p.spelt[strings.ToLower(text)] || p.testsSpell(text)
}

func (p *Process) testsSpell(text string) bool {
	return !slices.ContainsFunc(pieces(text), func(word string) bool { return !p.asked[word] })
}

// pieces returns the runs of letters and digits in a text, in lower case.
func pieces(text string) []string {
	separates := func(r rune) bool { return r < utf8.RuneSelf && (r == '$' || r == '_' || !scan.IsWordByte(byte(r))) }
	return strings.FieldsFunc(strings.ToLower(text), separates)
}

// maxLabel bounds a string that may choose a branch.
const maxLabel = 40

// offers list the values that an option may take, and use none of them.
const offers argv.Words = "allowed allowedHelp choice FromAmong AcceptOnlyFromAmong"

// noteInput reads the strings of running code, and what a test asks for.
func (p *Process) noteInput(code scan.Tokens) {
	offeredUpTo := -1
	for i, t := range code {
		if t.Kind < scan.Word {
			continue
		}
		if code.At(i+1).IsMark(":(") && isOneOf(t, offers) {
			offeredUpTo = code.Closer(i + 1)
			if code[i+1].Is(":") {
				offeredUpTo = code.Closer(i + 2)
			}
		}
		if i > offeredUpTo {
			p.noteText(code, i)
		}
		if isRoot(code, i) && !p.onlyDescribes {
			p.Ask(t.Text)
		}
		if p.current.isTest {
			p.noteTestsInput(code, i)
		} else if p.isProgram && p.current == p.first {
			p.noteOwnRequest(code, i)
		}
	}
}

// noteText reads a token that may be a value. Outside tests, a message or the name of an option is none.
func (p *Process) noteText(code scan.Tokens, i int) {
	t := code[i]
	if t.Kind == scan.Literal && len(t.Text) <= maxLabel {
		p.spelt[strings.ToLower(t.Text)] = true
	}
	isValue := t.IsString() && (p.current.isTest || !strings.Contains(t.Text, " ") && !strings.HasPrefix(t.Text, "-"))
	if isValue || t.Kind == scan.Word && isOfType(code, i) && !code.At(i+1).Is("(") {
		p.noteValue(t.Text)
	}
}

// isOfType reports whether a token follows the name of a type, as an enum's constant does.
func isOfType(code scan.Tokens, i int) bool {
	return code.At(i-1).Is(".") && substr.IsCapitalised(code.At(i-2).Text) || code.Spells(i-2, ":", ":")
}

func (p *Process) noteTestsInput(code scan.Tokens, i int) {
	p.Requests.note(code, i)
	switch t := code[i]; {
	case t.IsString():
		p.testsAbbreviate = p.testsAbbreviate || len(t.Text) == 2 && isShortOption(t.Text)
		for _, word := range append(pieces(t.Text), argv.At(strings.Fields(t.Text), 0)) {
			p.Ask(word)
		}
	case strings.HasSuffix(t.Text, "Command"), code.At(i - 1).Is("new"):
		p.Ask(t.Text)
	}
}
