package python

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file spells strings in one way, whatever their prefixes and quotes, and wherever they were split.

// maxJoined bounds a string to which another is added, since each addition copies it.
const maxJoined = 4096

func isStringPrefix(line scan.Tokens, i int) bool {
	t, next := line.At(i), line.At(i+1)
	return t.Kind == scan.Word && next.Glued && next.IsString() && len(t.Text) <= 2 && strings.Trim(t.Text, "rRfFuUbB") == ""
}

// appendStringPart adds the token at i, which is a string's prefix, a piece of its text, or the source of a whole f-string.
func appendStringPart(code, line scan.Tokens, i int) scan.Tokens {
	t := line[i]
	switch t.Kind {
	case scan.Word:
		if !strings.ContainsAny(t.Text, "bB") { // the others only say how the text is spelt
			return code
		}
		t.Text = "b"
	case scan.Other:
		t.Text = spacedHoles(t.Text)
		if t.Text == "" {
			return code
		}
	default:
		t = spelt(t, prefixOf(line, i))
		if last := len(code) - 1; i > 0 && last >= 0 && code[last].IsString() && len(code[last].Text) < maxJoined {
			code[last].Text += t.Text // strings side by side are one
			return code
		}
	}
	return append(code, t)
}

// prefixOf returns the prefix of the string that has a piece at i, in lower case.
func prefixOf(line scan.Tokens, i int) string {
	for line[i].Kind == scan.Template && line.At(i-1).Nesting() < 0 && line.Opener(i-1) > 0 {
		i = line.Opener(i-1) - 1
	}
	if isStringPrefix(line, i-1) {
		return strings.ToLower(line[i-1].Text)
	}
	return ""
}

// spelt returns a piece of text as a string with no prefix would have it.
func spelt(t scan.Token, prefix string) scan.Token {
	if strings.Contains(prefix, "r") {
		t.Text = strings.ReplaceAll(t.Text, `\`, `\\`)
	}
	if strings.Contains(prefix, "f") {
		t.Text = strings.ReplaceAll(strings.ReplaceAll(t.Text, "{{", "{"), "}}", "}")
	}
	t.Kind = scan.Literal
	return change.Requoted(t, false)
}

// spacedHoles returns those holes of an f-string in which spaces count, as they do in {n = } and {n: d}.
func spacedHoles(source string) string {
	var spaced strings.Builder
	for _, hole := range strings.Split(source, "{")[1:] {
		hole, _, _ = strings.Cut(hole, "}")
		if strings.ContainsAny(hole, ":=") && strings.Contains(hole, " ") {
			spaced.WriteString(hole)
		}
	}
	return spaced.String()
}
