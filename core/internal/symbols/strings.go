package symbols

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// String is one of the ways in which a language writes a string.
type String struct {
	Opening, Closing string
	// Hole starts code that a closing brace ends. It may be "".
	Hole string
	// Kept is the end of Hole that is itself code, as the "$" of PHP's "{$".
	Kept string
	// Escapes is set if a backslash makes the next character text.
	Escapes bool
	// Doubles is the characters that are text when written twice.
	Doubles string
}

// Read reads such a string. With no hole it is one Literal; otherwise Template tokens with code between them.
// An opening of several characters is a token too, since it decides what the text means.
func (f String) Read(s *scan.Scanner) {
	whole, kind, from := s.Rest(), scan.Literal, len(f.Opening)
	if from > 1 {
		s.Emit(scan.Other, f.Opening, 0)
	}
	for {
		rest := s.Rest()
		end := f.textEnd(rest, from)
		switch {
		case end >= len(rest):
			s.Unsure = true
			s.Emit(kind, rest[from:], len(rest))
			return
		case strings.HasPrefix(rest[end:], f.Closing):
			if kind == scan.Template {
				// A hole may hold a format, in which spaces count, so all of the string is kept as written.
				s.Emit(scan.Other, whole[:len(whole)-len(rest)], 0)
			}
			s.Emit(kind, rest[from:end], end+len(f.Closing))
			return
		}
		kind = scan.Template
		s.Emit(kind, rest[from:end], end)
		s.Hole(len(f.Hole) - len(f.Kept))
		from = 0
	}
}

// textEnd returns where the closing or a hole starts, or else the length of the text.
func (f String) textEnd(text string, from int) int {
	for i := from; i < len(text); i++ {
		c, rest := text[i], text[i:]
		switch {
		case c == '\\' && f.Escapes, len(rest) > 1 && rest[1] == c && strings.IndexByte(f.Doubles, c) >= 0:
			i++
		case c == f.Closing[0] && strings.HasPrefix(rest, f.Closing):
			// Extra quotes before the closing of a raw string are text.
			for len(f.Closing) > 1 && !f.Escapes && strings.HasPrefix(text[i+1:], f.Closing) {
				i++
			}
			return i
		case f.Hole != "" && c == f.Hole[0] && strings.HasPrefix(rest, f.Hole):
			return i
		}
	}
	return len(text)
}

// valueKeywords come before a "(" that opens a value, in which a final comma may make a tuple.
const valueKeywords argv.Words = "return yield await case const in is as"

// WithoutFinalCommas drops the comma that formatters put after the last item of a list, a call or a signature.
func WithoutFinalCommas(tokens scan.Tokens) scan.Tokens {
	kept := make(scan.Tokens, 0, len(tokens))
	var optional []bool // for each open bracket, whether a final comma in it means nothing
	for i, t := range tokens {
		before := tokens.At(i - 1)
		switch top := len(optional) - 1; {
		case t.Nesting() > 0:
			afterTypeArguments := before.Is(">") && t.Glued && !tokens.At(i-2).Is("=")
			isCall := before.Kind == scan.Word && !valueKeywords.Has(before.Text) || afterTypeArguments
			optional = append(optional, isCall || !t.Is("("))
		case top < 0:
		case t.Nesting() < 0:
			optional = optional[:top]
		case t.Is(",") && tokens.At(i+1).Nesting() < 0 && optional[top] && !before.Is(",") && !before.Is("["):
			continue
		case t.Is(","):
			optional[top] = true
		}
		kept = append(kept, t)
	}
	return kept
}

// Words returns the names in some code, and those that its strings insert as "$name".
func Words(code scan.Tokens) (words []string) {
	for _, t := range code {
		if t.Kind == scan.Word {
			words = append(words, t.Text)
		}
		words = append(words, inserted(t)...)
	}
	return words
}

func inserted(t scan.Token) (names []string) {
	_, rest, found := strings.Cut(t.Text, "$")
	for ; found && t.IsString(); _, rest, found = strings.Cut(rest, "$") {
		names = append(names, rest[:strings.IndexFunc(rest+" ", func(r rune) bool { return r == '$' || r < 0x80 && !scan.IsWordByte(byte(r)) })])
	}
	return names
}
