package rust

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
)

var dialect = &scan.Dialect{
	SlashComments: true, NestedComments: true, Characters: true, LongStrings: true,
	Special: readRaw, SpecialStarts: "rbc",
}

// readRaw reads r"…" or r#"…"#, with any number of hashes, their forms for bytes and C, and a name such as r#type.
func readRaw(s *scan.Scanner) bool {
	rest := s.Rest()
	prefix := strings.IndexByte(rest[:min(2, len(rest))], 'r') + 1
	hashes := len(rest[prefix:]) - len(strings.TrimLeft(rest[prefix:], "#"))
	if strings.HasPrefix(rest, "r#") && len(rest) > len("r#") && scan.IsWordByte(rest[len("r#")]) {
		s.Skip(len("r#"))
		return true
	}
	if prefix == 0 || !strings.HasPrefix(rest[prefix+hashes:], `"`) {
		return false
	}
	s.Delimited(prefix+hashes+1, `"`+rest[prefix:prefix+hashes], false)
	return true
}

func outline(_, source string) change.Outline {
	return change.Read(source, dialect, change.BracedFunctions, withoutFinalCommas)
}

// withoutFinalCommas drops the comma that rustfmt puts before a closing bracket, but for the one that may make a tuple of one.
func withoutFinalCommas(tokens scan.Tokens) (kept scan.Tokens) {
	var optional []bool // for each open bracket, whether a final comma in it means nothing
	for i, t := range tokens {
		switch top := len(optional) - 1; {
		case t.Nesting() > 0:
			optional = append(optional, !t.Is("("))
		case top < 0:
		case t.Nesting() < 0:
			optional = optional[:top]
		case t.Is(",") && optional[top] && tokens.At(i+1).Nesting() < 0:
			continue
		case t.Is(","):
			optional[top] = true
		}
		kept = append(kept, t)
	}
	return kept
}
