// Package argv reads command lines: sets of words, options and operands.
package argv

import (
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
)

// Words is a set of words, separated by single spaces. Unlike a map, it costs nothing at start-up.
type Words string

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

func (w Words) List() []string { return strings.Fields(string(w)) }

// Grammar is how a program reads its options.
type Grammar struct {
	Valued  Words // options that take a value
	Lists   Words // options that take every word up to the next option
	Final   Words // options after which the rest is not for the program
	Cluster bool  // -ab is -a -b, and -Ifoo is -I foo
	Leading bool  // options end at the first operand
}

// Options is a parsed command line.
type Options struct {
	Flags    [][2]string // each name and value
	Operands []string
	Dashes   int // how many operands came before "--"; -1 if there was none
}

func (g Grammar) Parse(args []string) Options {
	o := Options{Dashes: -1}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			o.Dashes = len(o.Operands)
			o.Operands = append(o.Operands, args[i+1:]...)
			break
		}
		if len(arg) < 2 || arg[0] != '-' {
			if g.Leading {
				o.Operands = append(o.Operands, args[i:]...)
				break
			}
			o.Operands = append(o.Operands, arg)
			continue
		}
		name, value, joined := strings.Cut(arg, "=")
		if g.Cluster && arg[1] != '-' && !g.Valued.Has(arg) {
			for value = arg[1:]; ; o.Flags = append(o.Flags, [2]string{name, ""}) {
				name, value = "-"+value[:1], value[1:]
				if value == "" || g.Valued.Has(name) {
					break
				}
			}
			joined = value != ""
		}
		if g.Lists.Has(name) {
			n := slices.IndexFunc(append(slices.Clip(args[i+1:]), "-"), func(next string) bool { return strings.HasPrefix(next, "-") })
			for _, item := range args[i+1 : i+1+n] {
				o.Flags = append(o.Flags, [2]string{name, item})
			}
			i += n
			if !joined && n > 0 {
				continue
			}
		}
		if !joined && g.Valued.Has(name) && i+1 < len(args) {
			i++
			value = args[i]
		}
		o.Flags = append(o.Flags, [2]string{name, value})
		if g.Final.Has(name) {
			o.Operands = append(o.Operands, args[i+1:]...)
			break
		}
	}
	return o
}

func (o Options) Has(names Words) bool {
	return slices.ContainsFunc(o.Flags, func(flag [2]string) bool { return names.Has(flag[0]) })
}

func (o Options) Values(names Words) (values []string) {
	for _, flag := range o.Flags {
		if names.Has(flag[0]) {
			values = append(values, flag[1])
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
