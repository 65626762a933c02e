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
		code = append(code, scan.Token{Kind: scan.Other, Text: name, Offset: next.Offset - 1})
	}
	return code
}

// Requoted returns a string as it would be in either kind of quotes. In a raw one, backslashes are text.
func Requoted(t scan.Token, raw bool) scan.Token {
	t.Quote = 0
	if !raw && strings.Contains(t.Text, `\`) {
		t.Text = strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\"`, `"`).Replace(t.Text)
	}
	return t
}
