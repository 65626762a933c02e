package c

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
)

// dialect reads each preprocessor line as one token, since its spaces and its end are code.
var dialect = &scan.Dialect{SlashComments: true, Characters: true, Obeyed: joinsNextLine, Special: readSpecial, SpecialStarts: `#"`}

func outline(_, source string) change.Outline {
	return change.Read(source, dialect, change.BracedFunctions, nil)
}

// joinsNextLine reports whether a comment ends in a backslash, and so swallows the line after it.
func joinsNextLine(comment string) bool { return strings.HasSuffix(strings.TrimSpace(comment), `\`) }

const rawPrefixes argv.Words = "R LR uR UR u8R"

func readSpecial(s *scan.Scanner) bool {
	rest := s.Rest()
	if rest[0] == '#' {
		text, size := readDirective(rest)
		s.Emit(scan.Directive, text, size)
		return true
	}
	// A raw string, as in R"sql(…)sql". Its delimiter has 16 characters at most.
	opening := strings.IndexByte(rest[:min(len(rest), 18)], '(')
	if opening < 0 || !rawPrefixes.Has(s.Touching().Text) {
		return false
	}
	s.Delimited(opening+1, ")"+rest[1:opening]+`"`, false)
	return true
}

// readDirective returns a preprocessor line with one space for each run of spaces and comments, and its size as written.
func readDirective(rest string) (string, int) {
	var text strings.Builder
	at, spaced := 0, false
	for at < len(rest) && rest[at] != '\n' {
		ahead, size, isSpace := rest[at:], 1, true
		switch {
		case strings.HasPrefix(ahead, "\\\n"), strings.HasPrefix(ahead, "\\\r\n"):
			at += strings.IndexByte(ahead, '\n') + 1
			continue
		case strings.HasPrefix(ahead, "/*"):
			size = scan.Through(ahead, 2, "*/", false)
		case strings.HasPrefix(ahead, "//"):
			comment, _, _ := strings.Cut(ahead, "\n")
			size, isSpace = len(comment), !joinsNextLine(comment)
		case ahead[0] == '"', ahead[0] == '\'', ahead[0] == '<' && strings.HasSuffix(text.String(), "include"):
			size, isSpace = quotedOnLine(ahead), false
		default:
			isSpace = strings.IndexByte(" \t\r", ahead[0]) >= 0
		}
		if !isSpace {
			if spaced && text.Len() > 1 {
				text.WriteByte(' ')
			}
			text.WriteString(ahead[:size])
		}
		at, spaced = at+size, isSpace
	}
	return text.String(), at
}

// quotedOnLine returns the size of a string, a character or a header's name, or else of the rest of its line.
func quotedOnLine(text string) int {
	closing := text[0]
	if closing == '<' {
		closing = '>'
	}
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '\n':
			return i
		case closing:
			return i + 1
		}
	}
	return len(text)
}
