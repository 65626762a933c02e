package javascript

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// The dialects. Plain TypeScript has no markup, since there "<T>" may start a cast.
var (
	dialect      = &scan.Dialect{SlashComments: true, Obeyed: isPragma, Special: readSpecial, SpecialStarts: "`/<"}
	plainDialect = &scan.Dialect{SlashComments: true, Obeyed: isPragma, Special: readSpecial, SpecialStarts: "`/"}
)

func dialectOf(file string) *scan.Dialect {
	switch extension := disk.Ext(file); {
	case extension == ".vue" || extension == ".svelte":
		return componentDialect
	case extension == ".astro":
		return astroDialect
	case isTypeScript(file) && extension != ".tsx":
		return plainDialect
	}
	return dialect
}

// pragmas are in comments that change how a file is compiled or tested.
var pragmas = []string{"@jsx", "@jest-environment", "@vitest-environment", "@flow"}

func isPragma(comment string) bool {
	return strings.HasPrefix(comment, "/// <") ||
		strings.Contains(comment, "@") && substr.ContainsAny(comment, pragmas...)
}

// readSpecial reads a template, a regular expression or a JSX element.
func readSpecial(s *scan.Scanner) bool {
	switch first := s.Rest()[0]; {
	case first == '`':
		s.Interpolated(1, "`", "${")
		return true
	case !expectsValue(s.Tokens):
		return false
	case first == '/':
		return s.Try(func() bool { return readRegexp(s) })
	}
	return s.Try(func() bool { return readElement(s) })
}

// operatorWords are the keywords that a value follows.
const operatorWords argv.Words = "return typeof case in of new delete void throw yield await else do instanceof default"

// headerWords open a statement whose round brackets another statement follows.
const headerWords argv.Words = "if while for with"

// expectsValue reports whether a value comes after these tokens, and not an operator.
func expectsValue(before scan.Tokens) bool {
	n := len(before) - 1
	last, previous := before.At(n), before.At(n-1)
	switch {
	case last.Kind == scan.Word:
		return operatorWords.Has(last.Text) && !previous.Is(".")
	case last.Kind != scan.Mark:
		return last.Kind == scan.Directive
	case last.Is(")"):
		const longestHeader = 200
		recent := before[max(n-longestHeader, 0):]
		keyword := recent.At(recent.Opener(len(recent)-1) - 1)
		return keyword.Kind == scan.Word && headerWords.Has(keyword.Text)
	case last.Is("+") || last.Is("-"):
		return !last.Glued || previous.Text != last.Text // not after x++
	case last.Is("!"):
		return !last.Glued || previous.Kind != scan.Word && previous.Nesting() >= 0 // not after TypeScript's x!
	}
	return !last.Is("]") && !last.Is("<")
}

func readRegexp(s *scan.Scanner) bool {
	rest, inClass := s.Rest(), false
	i := 1
	for ; i < len(rest) && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = rest[i] == '['
		case '/':
			if !inClass {
				s.Emit(scan.Other, rest[:i+1], i+1)
				return true
			}
		}
	}
	s.Skip(min(i, len(rest))) // so that the failed search is counted
	return false
}

// readElement reads JSX as the call that it becomes: <A b={c}>d</A> gives the tokens of A(b=(c), "d").
func readElement(s *scan.Scanner) bool {
	s.Emit(scan.Other, "<", 1)
	name := markupName(s.Rest())
	if name == "" && !strings.HasPrefix(s.Rest(), ">") {
		return false
	}
	emitTag(s, name)
	s.Emit(scan.Mark, "(", 0)
	empty, ok := readAttributes(s)
	ok = ok && (empty || readChildren(s, name))
	s.Emit(scan.Mark, ")", 0)
	return ok
}

// emitTag gives a component's name as code, and an HTML element's as text.
func emitTag(s *scan.Scanner, name string) {
	if name == "" || name[0] >= 'a' && !strings.Contains(name, ".") {
		s.Emit(scan.Other, name, len(name))
		return
	}
	for i, part := range strings.Split(name, ".") {
		if i > 0 {
			s.Emit(scan.Mark, ".", 1)
		}
		s.Emit(scan.Word, part, len(part))
	}
}

func markupName(text string) string {
	i := 0
	for i < len(text) && (scan.IsWordByte(text[i]) || i > 0 && strings.IndexByte(".-:", text[i]) >= 0) {
		i++
	}
	return text[:i]
}

// readAttributes reads up to the end of an opening tag, and reports whether that also closed the element.
func readAttributes(s *scan.Scanner) (empty, ok bool) {
	for {
		rest := strings.TrimLeft(s.Rest(), " \t\r\n")
		s.Skip(len(s.Rest()) - len(rest))
		switch name := markupName(rest); {
		case strings.HasPrefix(rest, "/>"):
			s.Skip(2)
			return true, true
		case strings.HasPrefix(rest, ">"):
			s.Skip(1)
			return false, true
		case name != "":
			s.Emit(scan.Other, name, len(name))
		case strings.HasPrefix(rest, "{"):
			s.Hole(1)
		case strings.HasPrefix(rest, "="):
			s.Emit(scan.Other, "=", 1)
		case substr.HasAnyPrefix(rest, `"`, "'"):
			s.Delimited(1, rest[:1], false)
		case strings.HasPrefix(rest, "//"):
			s.Skip(scan.Through(rest, 0, "\n", false))
		case strings.HasPrefix(rest, "/*"):
			s.Skip(scan.Through(rest, 2, "*/", false))
		case strings.HasPrefix(rest, "<") && s.Last().Kind == scan.Word: // a component's type arguments
			size := scan.Through(rest, 0, ">", false)
			s.Emit(scan.Other, rest[:size], size)
		default:
			return false, false
		}
	}
}

// readChildren reads up to the end of the closing tag. Text may hold no ">" or "}", which tells generics from markup.
func readChildren(s *scan.Scanner, name string) (ok bool) {
	for ok = true; ok; {
		i := strings.IndexAny(s.Rest(), "<{>}")
		if i < 0 {
			s.Skip(len(s.Rest()))
			return false
		}
		if text := markupText(s.Rest()[:i]); text != "" {
			s.Emit(scan.Other, text, i)
		} else {
			s.Skip(i)
		}
		switch rest := s.Rest(); {
		case strings.HasPrefix(rest, "</"):
			size := scan.Through(rest, 0, ">", false)
			s.Skip(size)
			return strings.TrimSpace(strings.TrimSuffix(rest[2:size], ">")) == name
		case rest[0] == '<':
			s.Nest(func() { ok = readElement(s) })
		case rest[0] == '{':
			s.Hole(1)
			if n := len(s.Tokens); s.Tokens.Spells(n-2, "(", ")") { // it held only a comment
				s.Tokens = s.Tokens[:n-2]
			}
		default:
			return false
		}
	}
	return false
}

// markupText returns text as JSX keeps it: without the spaces around line ends.
func markupText(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	lines := strings.Split(text, "\n")
	for i := range lines {
		if i > 0 {
			lines[i] = strings.TrimLeft(lines[i], " \t")
		}
		if i < len(lines)-1 {
			lines[i] = strings.TrimRight(lines[i], " \t")
		}
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), " ")
}
