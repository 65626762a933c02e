package change

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// AppendSorted adds names whose order does not matter, such as neighbouring imports, as tokens just before another.
func AppendSorted(code scan.Tokens, names []string, next scan.Token) scan.Tokens {
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		code = append(code, scan.Invented(scan.Other, name, next.Offset-1))
	}
	return code
}

// Requoted returns a string as it would be in either kind of quotes. In a raw one, backslashes are text.
func Requoted(t scan.Token, raw bool) scan.Token {
	t.Quote = 0
	if !raw && strings.Contains(t.Text, `\`) && strings.ContainsAny(t.Text, `'"`) {
		t.Text = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `"`).Replace(t.Text)
	}
	return t
}

// InOneBuffer returns a tidy function for [Read] that appends to the same memory at each call.
func InOneBuffer(appendTidy func(code, tokens scan.Tokens) scan.Tokens) func(scan.Tokens) scan.Tokens {
	var code scan.Tokens
	return func(tokens scan.Tokens) scan.Tokens {
		code = appendTidy(slices.Grow(code[:0], len(tokens)), tokens)
		return code
	}
}
