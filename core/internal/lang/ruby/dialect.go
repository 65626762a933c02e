package ruby

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

var dialect = &scan.Dialect{
	HashComments: true, LongStrings: true, Obeyed: isMagic, EndsStatement: endsStatement,
	Special: readSpecial, SpecialStarts: "\"`/%<?$=_",
}

// magicWords are in the comments that Ruby obeys.
var magicWords = []string{"frozen_string_literal", "frozen-string-literal", "coding:", "coding=", "warn_indent", "shareable_constant_value"}

func isMagic(comment string) bool {
	return substr.ContainsAny(comment, magicWords...)
}

func endsStatement(last scan.Token) bool {
	return !last.Is(",") && !last.Is(";") && last.Nesting() <= 0
}

func readSpecial(s *scan.Scanner) bool {
	rest := s.Rest()
	switch first := rest[0]; {
	case first == '$' && len(rest) > 1 && !scan.IsWordByte(rest[1]): // a global such as $' or $:
		s.Emit(scan.Word, rest[:2], 2)
	case first == '=' && s.AtLineStart() && strings.HasPrefix(rest, "=begin"):
		size := scan.Through(rest, 0, "\n=end", false)
		comment, _, _ := strings.Cut(rest[size:], "\n")
		s.Unsure = s.Unsure || !strings.HasSuffix(rest[:size], "\n=end")
		s.Skip(size + len(comment))
	case first == '_' && s.AtLineStart() && strings.HasPrefix(rest, "__END__"):
		s.Emit(scan.Other, rest, len(rest))
	case first == '"', first == '`':
		s.Interpolated(1, rest[:1], "#{")
	case first == '<':
		return readHeredoc(s)
	case !expectsValue(s):
		return false
	case first == '/':
		s.Interpolated(1, "/", "#{")
	case first == '%':
		return readPercent(s)
	case first == '?' && len(rest) > 1 && strings.IndexByte("\"'`#/\\%()[]{}", rest[1]) >= 0: // a character
		size := min(2+strings.Count(rest[:2], `\`), len(rest))
		s.Emit(scan.Other, rest[:size], size)
	default:
		return false
	}
	return true
}

// valueKeywords are those that a value follows.
const valueKeywords argv.Words = "if elsif unless while until when in and or not return then do else case yield"

// expectsValue reports whether the next mark starts a value. After a name it does if it has a space before it and none after.
func expectsValue(s *scan.Scanner) bool {
	last, rest := s.Last(), s.Rest()
	switch {
	case last.Is("def"), last.Is("."), s.Touching().Is(":"):
		return false
	case last.Kind == scan.Word && valueKeywords.Has(last.Text):
		return true
	case last.Kind == scan.Word, last.Glued && (last.Is("?") || last.Is("!")) && s.Tokens.At(len(s.Tokens)-2).Kind == scan.Word:
		isNumber := strings.Trim(last.Text, "0123456789_") == ""
		return !isNumber && s.Touching().Text == "" && len(rest) > 1 && strings.IndexByte(" =\n", rest[1]) < 0
	}
	return last.Kind <= scan.Layout && last.Nesting() >= 0 || last.Kind == scan.Directive
}

// readPercent reads %w[…], %q{…}, %r|…| and the like, as they are written.
func readPercent(s *scan.Scanner) bool {
	rest, at := s.Rest(), 1
	if len(rest) > 1 && strings.IndexByte("qQwWiIrsx", rest[1]) >= 0 {
		at++
	}
	if at >= len(rest) || scan.IsWordByte(rest[at]) || strings.IndexByte(" =\n", rest[at]) >= 0 {
		return false
	}
	opening, closing := rest[at], rest[at]
	if pair := strings.IndexByte("([{<", opening); pair >= 0 {
		closing = ")]}>"[pair]
	}
	for depth := 1; depth > 0 && at < len(rest); {
		at++
		switch {
		case at >= len(rest):
			s.Unsure = true
		case rest[at] == '\\':
			at++
		case rest[at] == closing:
			depth--
		case rest[at] == opening:
			depth++
		}
	}
	size := min(at+1, len(rest))
	s.Emit(scan.Other, rest[:size], size)
	return true
}

// readHeredoc reads <<~NAME, <<-NAME or <<NAME. Its body starts on the next line.
func readHeredoc(s *scan.Scanner) bool {
	rest, found := strings.CutPrefix(s.Rest(), "<<")
	indented := strings.HasPrefix(rest, "~") || strings.HasPrefix(rest, "-")
	if !found || rest == "" || s.Last().Is("class") {
		return false
	}
	if isShift := !indented && !expectsValue(s) && s.Touching().Text != ""; isShift {
		return false
	}
	if indented {
		rest = rest[1:]
	}
	size := 0
	for size < len(rest) && scan.IsWordByte(rest[size]) {
		size++
	}
	name := rest[:size]
	if strings.IndexAny(rest, "'\"`") == 0 {
		size = scan.Through(rest, 1, rest[:1], false)
		name = strings.Trim(rest[:size], rest[:1])
	}
	if name == "" {
		return false
	}
	size += len(s.Rest()) - len(rest)
	s.Emit(scan.Other, s.Rest()[:size], size)
	s.AfterLine(func() {
		body, size := s.Rest(), 0
		for line := range strings.Lines(body) {
			size += len(line)
			if strings.TrimRight(line, "\r\n") == name || indented && strings.TrimSpace(line) == name {
				s.Emit(scan.Directive, strings.TrimRight(body[:size], "\r\n"), size)
				return
			}
		}
		s.Unsure = true
		s.Skip(size)
	})
	return true
}

func outline(_, source string) change.Outline {
	return change.Read(source, dialect, methods, withSpacesThatCount)
}

// withSpacesThatCount marks where a space makes an argument of what would be an operator, as in "f -1" or "f [1]".
func withSpacesThatCount(tokens scan.Tokens) (code scan.Tokens) {
	for i, t := range tokens {
		before := tokens.At(i - 1)
		afterName := before.Kind == scan.Word || before.Is("?") || before.Is("!")
		opensArgument := t.IsMark("([") || t.IsMark("-+*&:") && tokens.At(i+1).Glued
		// "a ? b : c" is not "a? b: c".
		couldEndName := t.Is("?") || t.Is("!") || t.Is(":")
		if afterName && !t.Glued && (opensArgument || couldEndName) {
			code = append(code, scan.Invented(scan.Other, " ", t.Offset))
		}
		code = append(code, t)
	}
	return code
}

// methods finds the outermost ones. Each ends with its own line, or at the next "end" in the column where its line starts.
func methods(tokens scan.Tokens) (spans []change.Span) {
	lineStart := 0
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Line != tokens[lineStart].Line {
			lineStart = i
		}
		if !tokens[i].Is("def") || tokens.At(i-1).Is(".") || tokens.At(i+1).Is(":") {
			continue
		}
		span := change.Span{Name: methodName(tokens[i:]), First: i, Body: i}
		for span.Body < len(tokens)-1 && tokens[span.Body].Kind != scan.Layout {
			span.Body = tokens.Closer(span.Body) + 1
		}
		span.Last = min(span.Body, len(tokens)-1)
		column := tokens[lineStart].Column
		for next := span.Last + 1; next < len(tokens); next++ {
			t := tokens[next]
			isInside := t.Line == tokens[next-1].Line || t.Column > column || t.Kind == scan.Directive
			opensClause := t.Is("rescue") || t.Is("ensure") || t.Is("else")
			if isInside || opensClause {
				continue
			}
			if t.Is("end") && t.Column == column {
				span.Body, span.Last = span.Body+1, next
			}
			break
		}
		spans, i = append(spans, span), span.Last
	}
	return spans
}

// methodName returns the name after a "def", without its receiver.
func methodName(def scan.Tokens) string {
	if def.At(2).Is(".") {
		return def.At(3).Text
	}
	return def.At(1).Text
}
