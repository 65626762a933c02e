package tasks

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
)

func (m *Makefile) spend(n int) bool {
	m.budget -= n
	return m.budget > 0
}

// indexOutside finds the first of chars that is not inside $(…).
func indexOutside(text, chars string) int {
	depth := 0
	for i := range len(text) {
		switch c := text[i]; {
		case depth == 0 && strings.IndexByte(chars, c) >= 0:
			return i
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth--
		}
	}
	return -1
}

func splitArguments(text string) (args []string) {
	for at := indexOutside(text, ","); at >= 0; at = indexOutside(text, ",") {
		args, text = append(args, text[:at]), text[at+1:]
	}
	return append(args, text)
}

// stemOf matches a pattern with one %.
func stemOf(pattern, text string) (string, bool) {
	prefix, suffix, wild := strings.Cut(pattern, "%")
	rest, starts := strings.CutPrefix(text, prefix)
	stem, ends := strings.CutSuffix(rest, suffix)
	return stem, starts && ends && (wild || stem == "")
}

// expand replaces references. A variable that is not defined is empty, as in make.
func (m *Makefile) expand(text string, locals map[string]string, depth int) string {
	if depth > 32 || !m.spend(len(text)+10) {
		return shell.Unknown
	}
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "$")
		out.WriteString(before)
		if rest == "" {
			return out.String()
		}
		reference := rest[:1]
		text = rest[1:]
		if reference == "(" || reference == "{" {
			end := indexOutside(text, ")}")
			if end < 0 {
				return shell.Unknown
			}
			reference, text = text[:end], text[end+1:]
		}
		value := m.reference(reference, locals, depth+1)
		if !m.spend(len(value)) || out.Len() > manifest.MaxExpansion {
			return shell.Unknown
		}
		out.WriteString(value)
	}
}

func (m *Makefile) reference(text string, locals map[string]string, depth int) string {
	if text == "$" {
		return text
	}
	if at := indexOutside(text, " :"); at >= 0 && text[at] == ' ' {
		return m.function(text[:at], text[at+1:], locals, depth)
	} else if at >= 0 {
		from, to, _ := strings.Cut(text[at+1:], "=")
		if !strings.Contains(from, "%") {
			from, to = "%"+from, "%"+to
		}
		return m.function("patsubst", from+","+to+",$("+text[:at]+")", locals, depth)
	}
	name := m.expand(text, locals, depth)
	for _, vars := range []map[string]string{m.Given, locals, m.vars} {
		if value, ok := vars[name]; ok {
			return m.expand(value, locals, depth)
		}
	}
	return m.Getenv(name)
}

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
	each := func(change func(word string) string) string {
		for i, word := range words {
			words[i] = change(word)
			if !m.spend(len(words[i])) {
				return shell.Unknown
			}
		}
		return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	}
	switch {
	case name == "wildcard":
		return each(func(pattern string) string {
			files := m.view.Glob(m.view.Abs(m.dir, pattern))
			for i, file := range files {
				if inside, ok := m.view.Rel(m.dir, file); ok {
					files[i] = inside
				}
			}
			return strings.Join(files, " ")
		})
	case name == "patsubst" && len(args) == 3:
		return each(func(word string) string {
			if stem, ok := stemOf(strings.TrimSpace(args[0]), word); ok {
				return strings.Replace(strings.TrimSpace(args[1]), "%", stem, 1)
			}
			return word
		})
	case name == "subst" && len(args) == 3 && len(args[1]) < 256 && args[0] != "":
		return each(func(word string) string { return strings.ReplaceAll(word, args[0], args[1]) })
	case (name == "filter" || name == "filter-out") && len(args) == 2:
		patterns := strings.Fields(args[0])
		return each(func(word string) string {
			if m.spend(len(patterns)) && slices.ContainsFunc(patterns, func(pattern string) bool {
				_, ok := stemOf(pattern, word)
				return ok
			}) == (name == "filter") {
				return word
			}
			return ""
		})
	case name == "addprefix" && len(args) == 2:
		return each(func(word string) string { return strings.TrimSpace(args[0]) + word })
	case name == "addsuffix" && len(args) == 2:
		return each(func(word string) string { return word + strings.TrimSpace(args[0]) })
	case name == "notdir":
		return each(path.Base)
	case name == "dir":
		return each(func(word string) string { return path.Dir(word) + "/" })
	case name == "basename":
		return each(func(word string) string { return strings.TrimSuffix(word, path.Ext(word)) })
	case name == "abspath" || name == "realpath":
		return each(func(word string) string { return m.view.Abs(m.dir, word) })
	case name == "strip" || name == "sort":
		return strings.Join(words, " ")
	case name == "if" && len(args) > 1 && shell.Known(args[0]):
		if strings.TrimSpace(args[0]) != "" {
			return args[1]
		}
		return strings.Join(args[2:], ",")
	case name == "or":
		return append(slices.DeleteFunc(args, func(arg string) bool { return strings.TrimSpace(arg) == "" }), "")[0]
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
		return append(words, "")[0]
	case name == "info" || name == "warning":
		return ""
	}
	return shell.Unknown
}
