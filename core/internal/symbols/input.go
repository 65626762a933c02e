package symbols

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/web"
)

// This file is what a run asks of the code: the words on a program's command line, or those that its tests spell.

type input struct {
	isProgram     bool     // it was started with a command line that is known
	arguments     []string // those after the program's name
	missesFile    bool     // it says that a file is not there
	onlyDescribes bool     // it was asked for help, or turned its command line down, so that no command does its work
	testing       bool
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
	p.missesFile = slices.ContainsFunc(missingFiles, p.said) && !slices.ContainsFunc(crashes, p.said)
	p.noteTypedRequests()
	p.onlyDescribes = argv.AnyIn(arguments, "help --help -h") || slices.ContainsFunc(refusals, p.said)
	if p.onlyDescribes {
		return
	}
	for _, arg := range arguments {
		p.Ask(arg)
	}
}

// noteTypedRequests takes the addresses and methods in the command, as in `REQUEST_URI=/orders php index.php`.
func (p *Process) noteTypedRequests() {
	for word := range strings.FieldsFuncSeq(p.command, func(r rune) bool { return strings.ContainsRune(" =\"'(),;\n", r) }) {
		if word[0] == '/' && !strings.Contains(word, ".") && !substr.HasAnyPrefix(word, "/tmp/", "/dev/", "/usr/", p.root+"/") {
			p.Requests.Add(word)
			p.hasTypedRequest = true
		} else if web.IsMethod(word) {
			p.Requests.use(strings.ToLower(word))
		}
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

// IsTyped reports whether the command has a word anywhere, be it an argument or the value of a variable.
func (p *Process) IsTyped(word string) bool {
	return slices.Contains(pieces(p.command), strings.ToLower(word))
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
		if t.IsString() && i > offeredUpTo && (p.current.isTest || !strings.Contains(t.Text, " ") && !strings.HasPrefix(t.Text, "-")) {
			p.noteValue(t.Text)
		}
		if t.Kind == scan.Word && !code.At(i+1).Is("(") && isOfType(code, i) {
			p.noteValue(t.Text)
		}
		if isRoot(code, i) && !p.onlyDescribes {
			p.Ask(t.Text)
		}
		if isPath := t.IsString() && strings.HasPrefix(t.Text, "/") && !code.At(i-1).Is("."); isPath && p.isProgram && !p.hasTypedRequest && p.current == p.first {
			p.Requests.note(code, i)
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
		case strings.HasSuffix(t.Text, "Command"), code.At(i - 1).Is("new"):
			p.Ask(t.Text)
		}
	}
}

// commandMethods do the work of a class that is one of a program's commands.
const commandMethods argv.Words = "run call execute handle __invoke interact initialize Run RunAsync Execute ExecuteAsync"

// commandNames returns the words that ask for a class, if it is a command with a name.
func commandNames(f *file, d Declaration) []string {
	isCommand := func(t scan.Token) bool { return t.Kind == scan.Word && substr.HasAnySuffix(t.Text, "Command", "Verb") }
	if d.Kind != Type || !slices.ContainsFunc(d.Header(f.Code), isCommand) {
		return nil
	}
	header := d.Header(f.Code)
	names := CommandNames(d.span(f.Code))
	for i, t := range header {
		switch arguments := header[i:max(header.Closer(i+1), i)]; {
		case !isCommand(t) && !t.Is("Subcommand") || !header.At(i+1).Is("("):
		case Has(arguments, "subcommands"): // a parent runs with its children
			return nil
		case t.Is("CliktCommand") && !Has(arguments, "name") && header.At(i+2).Kind != scan.Literal:
			names = append(names, strings.Join(substr.Words(strings.TrimSuffix(d.Name, "Command")), "-"))
		default:
			names = append(names, namesAmong(arguments)...)
		}
	}
	if names == nil {
		return nil
	}
	return append(names, d.Name)
}

// namesAmong returns the name and aliases among the arguments of `@Command(name = "add")` or `CliktCommand("add")`.
func namesAmong(call scan.Tokens) (names []string) {
	for i := 2; i < len(call); i = call.Find(i, ",") + 1 {
		if isOneOf(call[i], "name aliases") || i == 2 && call[i].Kind == scan.Literal {
			names = append(names, Literals(call[i:call.Find(i, ",")])...)
		}
	}
	return names
}

// isOfType reports whether a token follows the name of a type, as an enum's constant does.
func isOfType(code scan.Tokens, i int) bool {
	return code.At(i-1).Is(".") && substr.IsCapitalised(code.At(i-2).Text) || code.Spells(i-2, ":", ":")
}

// isRoot reports whether the word at a token builds the command that is the program itself, which needs no word to ask for it:
// `CommandLine(App())` or `App().main(args)`.
func isRoot(code scan.Tokens, i int) bool {
	if !substr.IsCapitalised(code[i].Text) || !code.At(i+1).IsMark("(:.") {
		return false
	}
	open := i - 1
	if code.At(open).Is("new") {
		open--
	}
	return code.Spells(open-1, "CommandLine", "(") || isOneOf(code.At(code.Closer(i+1)+2), "main subcommands parse")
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
		for _, text := range Literals(value) {
			names = append(names, argv.At(strings.Fields(text), 0))
		}
	}
	return names
}
