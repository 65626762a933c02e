package scan

import (
	"strings"
	"unicode/utf8"
)

// This file reads strings, and has what a Dialect's Special needs to read its own.

// Rest returns the text that has not been read.
func (s *Scanner) Rest() string { return s.source[s.at:] }

// Last returns the latest token.
func (s *Scanner) Last() Token { return s.Tokens.At(len(s.Tokens) - 1) }

// Touching returns the latest token if nothing lies between it and the rest, as with a string's prefix.
func (s *Scanner) Touching() Token {
	if s.tokenEnd != s.at {
		return Token{}
	}
	return s.Last()
}

// Skip passes over some bytes.
func (s *Scanner) Skip(size int) {
	passed := s.source[s.at : s.at+size]
	if strings.IndexByte(passed, '\n') >= 0 {
		s.line, s.lineStart = s.line+strings.Count(passed, "\n"), s.at+strings.LastIndexByte(passed, '\n')+1
	}
	s.at += size
}

// Emit adds a token that takes up some bytes.
func (s *Scanner) Emit(kind Kind, text string, size int) {
	s.add(kind, text, s.at)
	if (kind == Literal || kind == Template) && size > 0 {
		s.Tokens[len(s.Tokens)-1].Quote = s.source[s.at]
	}
	s.Skip(size)
	s.tokenEnd = s.at
	if kind == Directive {
		s.tokenEnd = -1
	}
}

// Delimited reads a string whose opening takes some bytes, up to its closing.
func (s *Scanner) Delimited(opening int, closing string, escapes bool) {
	rest := s.Rest()
	size := Through(rest, opening, closing, escapes)
	text, closed := strings.CutSuffix(rest[opening:size], closing)
	s.Unsure = s.Unsure || !closed
	s.Emit(Literal, text, size)
}

// Through returns the length of text up to and including the first end at or after from, or else all of it.
func Through(text string, from int, end string, escapes bool) int {
	for at := from; ; {
		i := strings.Index(text[at:], end)
		if i < 0 {
			return len(text)
		}
		at += i
		backslashes := at - from - len(strings.TrimRight(text[from:at], `\`))
		if !escapes || backslashes%2 == 0 {
			return at + len(end)
		}
		at++
	}
}

// quoted reads a plain string, if one starts here.
func (s *Scanner) quoted() bool {
	rest, d := s.Rest(), s.dialect
	switch {
	case d.TripleQuotes && len(rest) >= 3 && rest[1] == rest[0] && rest[2] == rest[0]:
		s.Delimited(3, rest[:3], true)
	case d.Characters && rest[0] == '\'' && !isCharacter(rest):
		return false
	case d.LongStrings:
		s.Delimited(1, rest[:1], true)
	default:
		size := closedOnLine(rest)
		if size == 0 {
			s.Unsure = true
			return false
		}
		s.Emit(Literal, rest[1:size-1], size)
	}
	return true
}

// closedOnLine returns the length of a string that its line closes, or 0.
// Only the line's last quote of each kind can fail, so the search stays linear.
func closedOnLine(text string) int {
	for i, closing := 1, text[0]; i < len(text); i++ {
		switch text[i] {
		case closing:
			return i + 1
		case '\\':
			i++
		case '\n':
			return 0
		}
	}
	return 0
}

// isCharacter tells 'x' and '\n' from a lone apostrophe, as in Rust's lifetimes.
func isCharacter(text string) bool {
	_, size := utf8.DecodeRuneInString(text[1:])
	return strings.HasPrefix(text[1:], `\`) || strings.HasPrefix(text[1+size:], "'")
}

// Interpolated reads a string in which hole, such as "${", starts code that a closing bracket ends.
// With no hole it is one Literal; otherwise Template tokens, with the tokens of each hole between them in round brackets.
// Where the hole is a lone "{", two of them are text.
func (s *Scanner) Interpolated(opening int, closing, hole string) {
	kind := Literal
	for {
		rest, i := s.Rest(), opening
		for i < len(rest) && !strings.HasPrefix(rest[i:], closing) {
			escapes := rest[i] == '\\' && (hole != "{" || !strings.HasPrefix(rest[i+1:], hole))
			if escapes || hole == "{" && strings.HasPrefix(rest[i:], "{{") {
				i++
			} else if strings.HasPrefix(rest[i:], hole) {
				break
			}
			i++
		}
		if i >= len(rest) {
			s.Unsure = true
			s.Emit(kind, rest[opening:], len(rest))
			return
		}
		if strings.HasPrefix(rest[i:], closing) {
			s.Emit(kind, rest[opening:i], i+len(closing))
			return
		}
		kind = Template
		s.Emit(kind, rest[opening:i], i)
		s.Hole(len(hole))
		opening = 0
	}
}

// Hole reads code inside a string or markup, from its opening of some bytes to its closing bracket.
func (s *Scanner) Hole(opening int) {
	s.Emit(Mark, "(", opening)
	s.depth++
	s.Nest(func() { s.code(len(s.source), true) })
	s.depth--
	s.Emit(Mark, ")", min(1, len(s.Rest())))
}

// Nest calls read, unless too much is nested already. Then it gives up on the rest of the text.
func (s *Scanner) Nest(read func()) {
	if s.nested >= maxNested {
		s.Unsure, s.at = true, len(s.source)
		return
	}
	s.nested++
	read()
	s.nested--
}

// Try calls read, and undoes what it did if it reports false.
// Once as much has been undone as the text holds several times over, it no longer tries.
func (s *Scanner) Try(read func() bool) bool {
	if s.rewound > 8*len(s.source) {
		s.Unsure = true
		return false
	}
	before, count, unsure := s.cursor, len(s.Tokens), s.Unsure
	if read() {
		return true
	}
	s.rewound += s.at - before.at + 1
	s.cursor, s.Tokens, s.Unsure = before, s.Tokens[:count], unsure
	return false
}
