// Package substr looks for any of several strings in a text, and splits names into their words.
package substr

import (
	"slices"
	"strings"
	"unicode"
)

// ContainsAny reports whether one of the parts is in text.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// HasAnySuffix reports whether text ends with one of the suffixes.
func HasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// HasAnyPrefix reports whether text starts with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	_, ok := CutAnyPrefix(text, prefixes...)
	return ok
}

// CutAnyPrefix is strings.CutPrefix for the first of the prefixes that text has.
func CutAnyPrefix(text string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			return rest, true
		}
	}
	return text, false
}

// IsCapitalised reports whether a name starts with a letter from A to Z.
func IsCapitalised(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

// Words splits write_file, write-file, writeFile or WRITE_FILE into lower-case words. Only letters are kept.
func Words(name string) []string {
	var spaced strings.Builder
	letters := []rune(name)
	isLower := func(i int) bool { return 0 <= i && i < len(letters) && unicode.IsLower(letters[i]) }
	for i, r := range letters {
		if unicode.IsUpper(r) && (isLower(i-1) || isLower(i+1)) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// IndexUnquoted returns the index of the first mark that is outside single and double quotes, or -1.
func IndexUnquoted(text string, mark byte) int {
	var quote byte
	for i, c := range []byte(text) {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == mark:
			return i
		}
	}
	return -1
}
