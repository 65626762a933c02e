package symbols

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/shell"
)

// Filter selects the tests that meet all of its clauses. A clause is alternatives joined by "|", each of conditions joined by "&".
// A condition is words that a test's full name has in that order, or "#" and a tag. A "!" before it turns it round.
type Filter []string

// Tagged returns the clauses for tests with any of some tags and none of others. Each item may be a list with commas.
func Tagged(wanted, unwanted []string) (f Filter) {
	if len(wanted) > 0 {
		f = append(f, "#"+strings.ReplaceAll(strings.Join(wanted, ","), ",", "|#"))
	}
	if len(unwanted) > 0 {
		f = append(f, "!#"+strings.ReplaceAll(strings.Join(unwanted, ","), ",", "&!#"))
	}
	return f
}

// known returns the clauses that can be applied.
func (f Filter) known() Filter {
	return slices.DeleteFunc(slices.Clone(f), func(clause string) bool { return clause == "" || !shell.Known(clause) })
}

// names reports whether the filter asks for some tests, and does not only leave others out.
func (f Filter) names() bool {
	return slices.ContainsFunc(f, func(clause string) bool { return !strings.HasPrefix(clause, "!") })
}

// Admits reports whether a test with some tags may be selected, whatever its name and its other tags.
func (f Filter) Admits(tags []string) bool {
	excluded := slices.DeleteFunc(f.known(), func(clause string) bool { return !strings.HasPrefix(clause, "!#") })
	return excluded.selects(test{tags: pieces(strings.Join(tags, " "))})
}

func (f Filter) selects(t test) bool {
	fails := func(condition string) bool {
		condition, negated := strings.CutPrefix(strings.TrimLeft(condition, " ("), "!")
		if strings.HasPrefix(condition, "#") {
			return slices.ContainsFunc(pieces(condition), func(word string) bool { return !slices.Contains(t.tags, word) }) != negated
		}
		return hasInOrder(strings.ToLower(t.name), pieces(condition)) == negated
	}
	holds := func(alternative string) bool { return !slices.ContainsFunc(strings.Split(alternative, "&"), fails) }
	return !slices.ContainsFunc(f, func(clause string) bool { return !slices.ContainsFunc(strings.Split(clause, "|"), holds) })
}

func hasInOrder(text string, words []string) bool {
	found := true
	for i := 0; found && i < len(words); i++ {
		_, text, found = strings.Cut(text, words[i])
	}
	return found
}
