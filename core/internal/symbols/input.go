package symbols

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
)

// This file is what a run asks of the code: the words on a program's command line, or those that its tests spell.

type input struct {
	isProgram bool     // it was started with a command line that is known
	arguments []string // those after the program's name
	testing   bool
	filter    Filter
	// testsAbbreviate is set once a test has an option such as "-j", which may stand for any.
	testsAbbreviate bool

	asked map[string]bool // in lower case
	spelt map[string]bool // the short strings in all the code that runs, in lower case
}

// Start says that the process is a program with some arguments.
func (p *Process) Start(arguments []string) {
	// What is not known may be any word, unless it is part of a path.
	mayBeAnyWord := func(arg string) bool { return !shell.Known(arg) && !strings.Contains(arg, "/") }
	if slices.ContainsFunc(arguments, mayBeAnyWord) {
		return
	}
	p.isProgram, p.arguments = true, arguments
	if argv.AnyIn(arguments, "help --help -h") || slices.ContainsFunc(refusals, p.said) {
		return // a command is then only described
	}
	for _, arg := range arguments {
		p.Ask(arg)
	}
}

// Ask says that the run asks for a command.
func (p *Process) Ask(command string) { p.asked[strings.ToLower(command)] = true }

// Asked reports whether the run asks for a command. A program with an unknown command line may ask for any.
func (p *Process) Asked(command string) bool {
	return p.asked[strings.ToLower(command)] || !p.isProgram && !p.testing && !p.Requests.Any()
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
		if isOneOf(t, offers) && code.At(i+1).IsMark(":(") {
			offeredUpTo = code.Closer(i + 1)
			if code[i+1].Is(":") {
				offeredUpTo = code.Closer(i + 2)
			}
		}
		if t.Kind == scan.Literal && len(t.Text) <= maxLabel && i > offeredUpTo {
			p.spelt[strings.ToLower(t.Text)] = true
		}
		if !p.current.isTest {
			continue
		}
		p.Requests.note(code, i)
		switch {
		case t.IsString():
			p.testsAbbreviate = p.testsAbbreviate || len(t.Text) == 2 && isShortOption(t.Text)
			for _, word := range append(pieces(t.Text), argv.At(strings.Fields(t.Text), 0)) {
				p.Ask(word)
			}
		case strings.HasSuffix(t.Text, "Command"):
			p.Ask(t.Text)
		}
	}
}

// commandMethods do the work of a class that is one of a program's commands.
const commandMethods argv.Words = "run execute handle __invoke interact initialize Run RunAsync Execute ExecuteAsync"

// commandNames returns the words that ask for a class, if it is a command with a name.
func commandNames(f *file, d Declaration) []string {
	isCommand := func(t scan.Token) bool { return t.Kind == scan.Word && strings.HasSuffix(t.Text, "Command") }
	if d.Kind != Type || !slices.ContainsFunc(d.Header(f.Code), isCommand) {
		return nil
	}
	if names := CommandNames(d.span(f.Code)); names != nil {
		return append(names, d.Name)
	}
	return nil
}

// CommandNames returns the names and aliases that some code gives to commands, as in `$signature = 'posts:prune {--days=}'`,
// `#[AsCommand('app:add')]` or `String get name => 'add'`.
func CommandNames(code scan.Tokens) (names []string) {
	const (
		properties argv.Words = "$signature $name $defaultName $aliases name Name aliases"
		setters    argv.Words = "AsCommand Signature __construct setName setAliases"
		maxTokens             = 16 // of a list of aliases
	)
	for i, t := range code {
		value := code[i+1 : min(i+1+maxTokens, len(code))]
		switch {
		case isOneOf(t, properties) && value.At(0).Is("=") && !value.At(1).Is("=") && !code.At(i-1).IsMark("(,"):
			value = value[:value.Find(0, ";,(")]
		case isOneOf(t, setters) && value.At(0).Is("("):
			value = value[1:value.Find(1, ",")]
		case t.Is("aliases") && value.At(0).Is(":"):
			value = value[:value.Find(0, ",")]
		default:
			continue
		}
		for _, text := range literals(value) {
			names = append(names, argv.At(strings.Fields(text), 0))
		}
	}
	return names
}
