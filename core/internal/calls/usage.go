package calls

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file follows a program that only printed its usage. None of its commands ran, nor what comes after its parser.

// Usage is what a program printed in place of doing its work.
type Usage int

const (
	NoUsage Usage = iota
	Unasked       // its usage, with no option that asks for it
	Help          // for --help
	Version       // for --version
	Refusal       // a parser's complaint about the command line
)

// option returns the one that asks for it, or "".
func (u Usage) option() string {
	switch u {
	case Help:
		return "--help"
	case Version:
		return "--version"
	}
	return ""
}

// noteUsage keeps what the started program printed, unless one of its commands may have printed that.
func (g *Graph) noteUsage(usage Usage) {
	g.usage, g.parses = usage, map[*Symbol]bool{}
	words := g.commandWords()
	if g.usage == Unasked && argv.At(words, 0) == "help" {
		g.usage = Help
	} else if (g.usage == Unasked || g.usage == Version) && len(words) > 0 {
		g.usage = NoUsage
	}
}

// answersItself reports whether a file declares the option that was given, so that its own code may answer in place of a parser.
func (g *Graph) answersItself(f *File) bool {
	option := g.usage.option()
	name := strings.TrimPrefix(option, "--")
	if option == "" || substr.ContainsAny(f.Source, `action="`+name, `action='`+name, name+"_option") { // those leave it to argparse or Click
		return false
	}
	return substr.ContainsAny(f.Source, `"`+name+`"`, option+`"`, option+`'`)
}

// skipsCommand reports whether the program printed its usage in place of running a command with a label.
func (r *Reader) skipsCommand(l label) bool {
	prints := slices.Contains(l.any, strings.TrimPrefix(r.usage.option(), "--"))
	return r.usage != NoUsage && !prints && !r.answersItself(r.File)
}

// skipsDecorated is skipsCommand for a function that Click makes the program itself. A group's runs before any of its commands.
func (r *Reader) skipsDecorated(f *Symbol) bool {
	if r.usage == NoUsage || f.Kind != Function || !f.File.Tokens.Spells(f.First, "@", "click", ".") || r.answersItself(f.File) {
		return false
	}
	verb := f.File.Tokens.At(f.First + 3)
	return verb.Is("command") && r.usage != Unasked || verb.Is("group") && len(r.commandWords()) == 0 && !strings.Contains(f.File.Source, "invoke_without_command")
}

// stopsInParser reports whether a parser that the code in hand calls ends the program.
func (r *Reader) stopsInParser() bool {
	return r.usage != NoUsage && r.usage != Unasked && !r.File.IsTest
}

// endOfParsing returns where the first call that parses the command line ends, or last. Inner blocks may not run, and are left out.
func (r *Reader) endOfParsing(first, last int) int {
	for i := first; i <= last && i < len(r.Tokens); i++ {
		switch t := r.Tokens[i]; {
		case t.Nesting() > 0 && !t.IsMark("([") && i > first:
			i = r.Tokens.Closer(i)
		case t.Kind != scan.Word || !r.Tokens.At(i+1).Is("("):
		case r.isParserAt(i) || r.callsParser(i):
			return min(r.Tokens.Closer(i+1), last)
		}
	}
	return last
}

// isParserAt reports whether the method at i is a library's parser, which answers the command line by itself.
func (r *Reader) isParserAt(i int) bool {
	method := r.Tokens[i].Text
	return r.isMember(i) && (r.Parsers.Has(method) || r.Parsers.Has(r.Tokens.At(i-2).Text+"."+method)) && !r.answersItself(r.File)
}

// callsParser reports whether the call at i is of a function of the project's that always parses the command line.
func (r *Reader) callsParser(i int) bool {
	callee := r.calleeAt(i)
	if _, known := r.parses[callee]; !known && callee != nil {
		r.parses[callee] = false // it may call itself
		body := r.inBodyOf(callee)
		r.parses[callee] = body.endOfParsing(0, len(body.Tokens)) < len(body.Tokens)
	}
	return r.parses[callee]
}
