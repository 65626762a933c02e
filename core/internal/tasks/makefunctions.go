package tasks

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/shell"
)

// function returns the value of $(name text), or shell.Unknown for a function that it does not know.
func (m *Makefile) function(name, text string, locals map[string]string, depth int) string {
	if name == "shell" {
		text = m.expand(text, locals, depth)
		if _, done := m.outputs[text]; !done {
			m.outputs[text] = strings.Join(strings.Fields(m.Shell(text)), " ")
		}
		return m.outputs[text]
	}
	args := splitArguments(text)
	if name == "foreach" && len(args) == 3 {
		var results []string
		inner := map[string]string{}
		maps.Copy(inner, locals)
		for word := range strings.FieldsSeq(m.expand(args[1], locals, depth)) {
			inner[strings.TrimSpace(args[0])] = word
			results = append(results, m.expand(args[2], inner, depth))
		}
		return strings.Join(results, " ")
	}
	for i, arg := range args {
		args[i] = m.expand(arg, locals, depth)
	}
	words := strings.Fields(args[len(args)-1])
	if change := m.wordFunction(name, args); change != nil {
		return m.eachWord(words, change)
	}
	switch {
	case name == "strip" || name == "sort":
		return strings.Join(words, " ")
	case name == "if" && len(args) > 1 && shell.Known(args[0]):
		if strings.TrimSpace(args[0]) != "" {
			return args[1]
		}
		return strings.Join(args[2:], ",")
	case name == "or":
		return argv.At(slices.DeleteFunc(args, func(arg string) bool { return strings.TrimSpace(arg) == "" }), 0)
	case name == "call" && len(args) <= 10:
		numbered := map[string]string{}
		for i, arg := range args {
			numbered[string(rune('0'+i))] = strings.ReplaceAll(arg, "$", "$$")
		}
		return m.reference(strings.TrimSpace(args[0]), numbered, depth)
	case name == "firstword" || name == "lastword":
		if name == "lastword" {
			slices.Reverse(words)
		}
		return argv.At(words, 0)
	case name == "info" || name == "warning":
		return ""
	}
	return shell.Unknown
}

// eachWord changes each word of a list, and drops those that become empty.
func (m *Makefile) eachWord(words []string, change func(word string) string) string {
	for i, word := range words {
		words[i] = change(word)
		if !m.spend(len(words[i])) {
			return shell.Unknown
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// wordFunction returns what a function does to each word of its last argument, or nil if it does not work word by word.
func (m *Makefile) wordFunction(name string, args []string) func(word string) string {
	switch {
	case name == "wildcard":
		return func(pattern string) string {
			files := m.view.Glob(m.view.Abs(m.dir, pattern))
			for i, file := range files {
				if inside, ok := m.view.Rel(m.dir, file); ok {
					files[i] = inside
				}
			}
			return strings.Join(files, " ")
		}
	case name == "patsubst" && len(args) == 3:
		return func(word string) string {
			if stem, ok := stemOf(strings.TrimSpace(args[0]), word); ok {
				return strings.Replace(strings.TrimSpace(args[1]), "%", stem, 1)
			}
			return word
		}
	case name == "subst" && len(args) == 3 && len(args[1]) < 256 && args[0] != "":
		return func(word string) string { return strings.ReplaceAll(word, args[0], args[1]) }
	case (name == "filter" || name == "filter-out") && len(args) == 2:
		patterns := strings.Fields(args[0])
		return func(word string) string {
			matches := func(pattern string) bool {
				_, ok := stemOf(pattern, word)
				return ok
			}
			if m.spend(len(patterns)) && slices.ContainsFunc(patterns, matches) == (name == "filter") {
				return word
			}
			return ""
		}
	case name == "addprefix" && len(args) == 2:
		return func(word string) string { return strings.TrimSpace(args[0]) + word }
	case name == "addsuffix" && len(args) == 2:
		return func(word string) string { return word + strings.TrimSpace(args[0]) }
	case name == "notdir":
		return path.Base
	case name == "dir":
		return func(word string) string { return path.Dir(word) + "/" }
	case name == "basename":
		return func(word string) string { return strings.TrimSuffix(word, path.Ext(word)) }
	case name == "abspath" || name == "realpath":
		return func(word string) string { return m.view.Abs(m.dir, word) }
	}
	return nil
}
