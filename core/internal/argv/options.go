// Package argv reads command lines: sets of words, options and operands.
package argv

import (
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
)

// Words is a set of words, separated by single spaces. Unlike a map, it costs nothing at start-up.
type Words string

// Has reports whether a word is in the set.
func (w Words) Has(word string) bool {
	for text, at := string(w), 0; word != ""; at++ {
		i := strings.Index(text[at:], word)
		if i < 0 {
			return false
		}
		at += i
		if end := at + len(word); (at == 0 || text[at-1] == ' ') && (end == len(text) || text[end] == ' ') {
			return !strings.Contains(word, " ")
		}
	}
	return false
}

// List returns the words in order.
func (w Words) List() []string { return strings.Fields(string(w)) }

// Grammar is how a program reads its options.
type Grammar struct {
	Valued  Words // options that take a value
	Lists   Words // options that take every word up to the next option
	Final   Words // options after which the rest is not for the program
	Cluster bool  // -ab is -a -b, and -Ifoo is -I foo
	Leading bool  // options end at the first operand
}

// Flag is one option. A switch has no value.
type Flag struct{ Name, Value string }

// Options is a parsed command line.
type Options struct {
	Flags    []Flag
	Operands []string
	Dashes   int // how many operands came before "--"; -1 if there was none
}

// Parse splits arguments into options and operands. An option that the grammar does not list is a switch, unless it has an "=".
func (g Grammar) Parse(args []string) Options {
	o := Options{Dashes: -1}
	for len(args) > 0 {
		arg := args[0]
		isOperand := len(arg) < 2 || arg[0] != '-'
		switch {
		case arg == "--":
			o.Dashes, o.Operands = len(o.Operands), append(o.Operands, args[1:]...)
			return o
		case isOperand && g.Leading:
			o.Operands = append(o.Operands, args...)
			return o
		case isOperand:
			o.Operands, args = append(o.Operands, arg), args[1:]
		default:
			args = g.readOption(&o, arg, args[1:])
		}
	}
	return o
}

// readOption adds an option with its values, and returns what is left of the arguments that follow it.
func (g Grammar) readOption(o *Options, arg string, rest []string) []string {
	name, value, hasValue := strings.Cut(arg, "=")
	if g.Cluster && arg[1] != '-' && !g.Valued.Has(arg) {
		name, value = arg[:2], arg[2:]
		for value != "" && !g.Valued.Has(name) {
			o.Flags = append(o.Flags, Flag{Name: name})
			name, value = "-"+value[:1], value[1:]
		}
		hasValue = value != ""
	}
	if g.Lists.Has(name) {
		flags := len(o.Flags)
		for ; len(rest) > 0 && !strings.HasPrefix(rest[0], "-"); rest = rest[1:] {
			o.Flags = append(o.Flags, Flag{name, rest[0]})
		}
		if !hasValue && len(o.Flags) > flags {
			return rest
		}
	}
	if !hasValue && g.Valued.Has(name) && len(rest) > 0 {
		value, rest = rest[0], rest[1:]
	}
	o.Flags = append(o.Flags, Flag{name, value})
	if g.Final.Has(name) {
		o.Operands = append(o.Operands, rest...)
		return nil
	}
	return rest
}

// Has reports whether one of the options is given.
func (o Options) Has(names Words) bool {
	return slices.ContainsFunc(o.Flags, func(flag Flag) bool { return names.Has(flag.Name) })
}

// Values returns every value of the options, in order.
func (o Options) Values(names Words) (values []string) {
	for _, flag := range o.Flags {
		if names.Has(flag.Name) {
			values = append(values, flag.Value)
		}
	}
	return values
}

// Value returns the last value of an option, or "".
func (o Options) Value(names Words) string {
	values := o.Values(names)
	return At(values, len(values)-1)
}

// Own returns the operands before any "--".
func (o Options) Own() []string {
	if o.Dashes >= 0 {
		return o.Operands[:o.Dashes]
	}
	return o.Operands
}

// At returns an item, or "" past either end.
func At(list []string, i int) string {
	if i < 0 || i >= len(list) {
		return ""
	}
	return list[i]
}

// From returns the items from i on.
func From(list []string, i int) []string { return list[min(i, len(list)):] }

// AnyIn reports whether an item of a list is in a set.
func AnyIn(list []string, set Words) bool { return slices.ContainsFunc(list, set.Has) }

// Assignments splits NAME=value words from the others.
func Assignments(args []string) (vars map[string]string, rest []string) {
	vars = map[string]string{}
	for _, arg := range args {
		if name, value, ok := strings.Cut(arg, "="); ok && name != "" && name[0] != '-' {
			vars[strings.TrimRight(name, ":")] = value
		} else {
			rest = append(rest, arg)
		}
	}
	return vars, rest
}

// LeadingAssignments splits the NAME=value words at the start from the command that follows.
func LeadingAssignments(args []string) (map[string]string, []string) {
	n := slices.IndexFunc(append(slices.Clip(args), ""), func(arg string) bool { return !strings.Contains(arg, "=") })
	env, _ := Assignments(args[:n])
	return env, args[n:]
}

// SplitWords splits a word list that is not a shell program.
func SplitWords(text string) []string {
	if text == "" { // as most variables are; the parser is then never loaded
		return nil
	}
	words, _ := (&shellwords.Parser{}).Parse(text)
	return words
}

// Lines joins items as a program prints them, one to a line.
func Lines(items []string) string {
	if len(items) == 0 {
		return ""
	}
	return strings.Join(items, "\n") + "\n"
}

// Informational options make any tool print something and stop.
const Informational Words = "--help --version"

// Listing options make a test runner, whichever it is, run nothing.
const Listing = Informational + " --dry-run --list --listTests --collect-only --co --no-run"
