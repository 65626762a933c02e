package csharp

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
)

var (
	dialect = &scan.Dialect{SlashComments: true, Characters: true, Special: special, SpecialStarts: `#"$@`}
	syntax  = symbols.Syntax{Types: "class struct interface enum record"}
)

func outline(_, source string) change.Outline {
	return change.Read(source, dialect, syntax.Functions, symbols.WithoutFinalCommas)
}

// maxOpening bounds the dollars and quotes that open a string.
const maxOpening = 64

// special reads directives, and strings: plain, @"verbatim", """raw""", and each of those with $ for holes.
func special(s *scan.Scanner) bool {
	rest := s.Rest()
	if rest[0] == '#' {
		directive(s)
		return true
	}
	start := rest[:min(len(rest), maxOpening)]
	prefix := start[:len(start)-len(strings.TrimLeft(start, "$@"))]
	afterPrefix := start[len(prefix):]
	quotes := afterPrefix[:len(afterPrefix)-len(strings.TrimLeft(afterPrefix, `"`))]
	if quotes == "" {
		return false
	}
	form := symbols.String{Opening: prefix + `"`, Closing: `"`, Hole: strings.Repeat("{", strings.Count(prefix, "$"))}
	switch {
	case strings.Contains(prefix, "@"):
		form.Doubles = `"` + form.Hole
	case len(quotes) >= 3:
		form.Opening, form.Closing = prefix+quotes, quotes
	default:
		form.Escapes, form.Doubles = true, form.Hole
	}
	form.Read(s)
	return true
}

// directive reads a line that starts with #. Regions only fold code in an editor.
func directive(s *scan.Scanner) {
	line, _, _ := strings.Cut(s.Rest(), "\n")
	name := strings.TrimSpace(line[1:])
	if strings.HasPrefix(name, "region") || strings.HasPrefix(name, "endregion") {
		s.Skip(len(line))
	} else {
		s.Emit(scan.Directive, strings.TrimSpace(line), len(line))
	}
}
