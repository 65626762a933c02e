package tool

import (
	"slices"
	"strings"
)

// Listed returns those of some files that are named in the output's lines with one of the marks.
// The runner names them in full or from dir.
func (a *Analysis) Listed(marks Marks, dir string, files []string) (listed []string) {
	dir = a.Disk.Real(dir)
	for _, file := range files {
		full := a.Disk.Real(file)
		inside, _ := a.Disk.Rel(dir, full)
		if slices.ContainsFunc(marks, func(mark string) bool { return a.namesIn(mark)[inside] || a.namesIn(mark)[full] }) {
			listed = append(listed, file)
		}
	}
	return listed
}

// namesIn returns the words of the lines with a mark, cut so that a path stands alone.
func (a *Analysis) namesIn(mark string) map[string]bool {
	if a.names[mark] != nil {
		return a.names[mark]
	}
	names := map[string]bool{}
	for line := range a.Lines(mark) {
		for name := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t:\"", r) }) {
			names[strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "./")] = true
		}
	}
	a.names[mark] = names
	return names
}

// Number returns the first number in a text, or 0.
func Number(text string) (n int) {
	start := strings.IndexAny(text, "0123456789")
	for i := start; start >= 0 && i < min(len(text), start+9) && isDigit(text[i]); i++ {
		n = 10*n + int(text[i]-'0')
	}
	return n
}

// Believe returns the test files that ran: those that the output lists, and unless the list is all
// that can be trusted, those that the arguments and the runner's config select.
func Believe(listed, selected []string, onlyListed bool) []string {
	if onlyListed {
		return listed
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(selected, listed))))
}
