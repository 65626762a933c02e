package tasks

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
)

// spend takes from the budget that bounds the work on one makefile, and reports whether any is left.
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
	if depth > maxReferences || !m.spend(len(text)+10) {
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
