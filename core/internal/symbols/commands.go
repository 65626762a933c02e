package symbols

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file finds the classes that are a program's commands, and the words that ask for them.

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
		case t.Is("CliktCommand"): // its first argument may be its help, and it is then named after its class
			names = append(names, strings.Join(substr.Words(strings.TrimSuffix(d.Name, "Command")), "-"))
			fallthrough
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
