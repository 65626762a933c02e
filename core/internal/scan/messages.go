package scan

import "strings"

// IsMessage reports whether a token is a string with enough words to be known in an output.
func (t Token) IsMessage() bool {
	const minMessage = 8
	text := t.FixedText()
	return len(text) >= minMessage && strings.Contains(text, " ")
}

// FixedText returns the longest part of a string that has no escape or placeholder.
func (t Token) FixedText() (longest string) {
	for rest := t.Text; rest != "" && t.IsString(); {
		end := strings.IndexAny(rest+"$", `$\{%`)
		if end > len(longest) {
			longest = rest[:end]
		}
		_, rest, _ = strings.Cut(rest[end:], " ")
	}
	return longest
}
