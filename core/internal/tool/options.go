package tool

import (
	"slices"
	"strings"
)

// words is a set of words, separated by single spaces. Unlike a map, it costs nothing at start-up.
type words string

func (w words) has(word string) bool {
	if word == "" || strings.Contains(word, " ") {
		return false
	}
	for text, at := string(w), 0; ; at++ {
		i := strings.Index(text[at:], word)
		if i < 0 {
			return false
		}
		at += i
		if end := at + len(word); (at == 0 || text[at-1] == ' ') && (end == len(text) || text[end] == ' ') {
			return true
		}
	}
}

func (w words) list() []string { return strings.Fields(string(w)) }

// grammar is how a program reads its options.
type grammar struct {
	valued  words // options that take a value
	final   words // options after which the rest is not for the program
	cluster bool  // -ab is -a -b, and -Ifoo is -I foo
	leading bool  // options end at the first operand
}

// options is a parsed command line.
type options struct {
	flags    [][2]string // each name and value
	operands []string
	dashes   int // how many operands came before "--"; -1 if there was none
}

func (g grammar) parse(args []string) options {
	o := options{dashes: -1}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			o.dashes = len(o.operands)
			o.operands = append(o.operands, args[i+1:]...)
			break
		}
		if len(arg) < 2 || arg[0] != '-' {
			if g.leading {
				o.operands = append(o.operands, args[i:]...)
				break
			}
			o.operands = append(o.operands, arg)
			continue
		}
		name, value, joined := strings.Cut(arg, "=")
		if g.cluster && arg[1] != '-' && !g.valued.has(arg) {
			for value = arg[1:]; ; o.flags = append(o.flags, [2]string{name, ""}) {
				if name, value = "-"+value[:1], value[1:]; value == "" || g.valued.has(name) {
					break
				}
			}
			joined = value != ""
		}
		if !joined && g.valued.has(name) && i+1 < len(args) {
			i++
			value = args[i]
		}
		if o.flags = append(o.flags, [2]string{name, value}); g.final.has(name) {
			o.operands = append(o.operands, args[i+1:]...)
			break
		}
	}
	return o
}

func (o options) has(names words) bool {
	return slices.ContainsFunc(o.flags, func(flag [2]string) bool { return names.has(flag[0]) })
}

func (o options) values(names words) (values []string) {
	for _, flag := range o.flags {
		if names.has(flag[0]) {
			values = append(values, flag[1])
		}
	}
	return values
}

// value returns the last value of an option, or "".
func (o options) value(names words) string {
	values := o.values(names)
	return at(values, len(values)-1)
}

// own returns the operands before any "--".
func (o options) own() []string {
	if o.dashes >= 0 {
		return o.operands[:o.dashes]
	}
	return o.operands
}

// at returns an item, or "" past either end.
func at(list []string, i int) string {
	if i < 0 || i >= len(list) {
		return ""
	}
	return list[i]
}

// from returns the items from i on.
func from(list []string, i int) []string { return list[min(i, len(list)):] }

func anyIn(list []string, set words) bool { return slices.ContainsFunc(list, set.has) }

// assignments splits NAME=value words from the others.
func assignments(args []string) (vars map[string]string, rest []string) {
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
