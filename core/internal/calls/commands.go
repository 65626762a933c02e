package calls

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// This file lets a command line choose among the commands of the program that it starts.
// If it names one, the others do not run. If it names none that is in sight, as by an alias, any of them may.

// menu is some handlers of which a run takes one: a program's subcommands, or the entries that are added to a table.
type menu struct {
	unnamed *Symbol // is reached if the command line has none of their names
	isNamed bool
}

// commandWords returns the arguments that may name a command: not options, files, or the module after "-m".
func (g *Graph) commandWords() (words []string) {
	for i, arg := range g.CommandLine {
		if !strings.HasPrefix(arg, "-") && !strings.ContainsAny(arg, "./") && (i == 0 || g.CommandLine[i-1] != "-m") {
			words = append(words, arg)
		}
	}
	return words
}

// command returns the first of them, or "" if it may be an option's value. With none, an option that asks for the usage stands in.
func (g *Graph) command() string {
	operands := g.commandWords()
	if len(operands) == 0 {
		return g.usage.option()
	}
	if i := slices.Index(g.CommandLine, operands[0]); i > 0 && strings.HasPrefix(g.CommandLine[i-1], "-") {
		return ""
	}
	return operands[0]
}

// isOnCommandLine reports whether a token spells the program's command, or one of its long options.
func (g *Graph) isOnCommandLine(t scan.Token) bool {
	if t.Kind != scan.Literal || t.Text == "" {
		return false
	}
	return t.Text == g.command() || strings.HasPrefix(t.Text, "--") && slices.ContainsFunc(g.CommandLine, func(arg string) bool {
		option, _, _ := strings.Cut(arg, "=")
		return option == t.Text
	})
}

// offer links to a handler of a started program, for when the command line names nothing else in its menu.
func (r *Reader) offer(l label, handler *Symbol) {
	words := r.commandWords()
	if l.table != nil {
		words = []string{r.command()}
	}
	m := r.menuOf[l.table]
	if m == nil {
		m = &menu{unnamed: &Symbol{Kind: word}}
		r.menuOf[l.table], r.menus = m, append(r.menus, m)
	}
	m.isNamed = m.isNamed || len(l.any) > 0 && slices.ContainsFunc(words, func(word string) bool { return slices.Equal(firstWord(word), l.any[:1]) })
	r.LinkIf(m.unnamed, handler, whenKeyUnknown)
}

// runUnnamed follows every handler of the menus in which the command line names none.
func (g *Graph) runUnnamed() {
	for ; len(g.menus) > 0 && !g.Done(); g.menus = g.menus[1:] {
		if m := g.menus[0]; !m.isNamed {
			g.run(1, []*Symbol{m.unnamed})
			g.followLoaded()
		}
	}
}

// parserOf returns the "(" of the add_parser call that made the parser whose set_defaults is called at open, or 0.
func (r *Reader) parserOf(open int) int {
	if parser := r.earlierInChain(open, "add_parser"); parser > 0 {
		return parser
	}
	for i := open - 4; i >= max(open-maxParserSetUp, 0); i-- {
		if r.Tokens.Spells(i, r.Tokens.At(open-3).Text, "=") {
			if end := r.ChainEnd(i + 2); r.Tokens.Spells(end-1, "add_parser", "(") {
				return end
			}
			break
		}
	}
	return 0
}

// maxParserSetUp is how many tokens may declare a command's arguments.
const maxParserSetUp = 1000
