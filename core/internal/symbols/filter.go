package symbols

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
)

// pieces returns the runs of letters and digits in a text, in lower case.
func pieces(text string) []string {
	separates := func(r rune) bool { return r < utf8.RuneSelf && (r == '$' || r == '_' || !scan.IsWordByte(byte(r))) }
	return strings.FieldsFunc(strings.ToLower(text), separates)
}

// matches reports whether a text holds every word of one of a filter's alternatives, which "|" separates.
func matches(filter, text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(strings.Split(filter, "|"), func(alternative string) bool {
		return !slices.ContainsFunc(pieces(alternative), func(word string) bool { return !strings.Contains(text, word) })
	})
}

// Filtered returns the test files that a name filter may select. If it selects none, it was not understood, and all are returned.
func Filtered(view *disk.View, tests []string, filter string) []string {
	if filter == "" || !shell.Known(filter) {
		return tests
	}
	selected := slices.DeleteFunc(slices.Clone(tests), func(file string) bool {
		text, _ := view.Text(file)
		return !matches(filter, disk.Stem(file)+" "+text)
	})
	if len(selected) == 0 {
		return tests
	}
	return selected
}
