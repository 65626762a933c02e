package imports

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// Head returns a source's tokens, at least up to the end of the statement that holds the last of some words.
// Imports are nearly always at the top, so this skips most of a file. The next call may reuse the list.
func (w *Walk) Head(source string, d *scan.Dialect, words ...string) scan.Tokens {
	end, half := -1, len(source)/2
	for _, word := range words {
		end = lastMention(source, word, end)
		if end > half {
			return w.Tokens.Split(source, d) // following calls may need them all
		}
	}
	if end < 0 {
		return nil
	}
	return w.scanner.Head(source, d, end)
}

// lastMention returns an offset within the last occurrence of a word after another offset, or else that offset.
func lastMention(source, word string, after int) int {
	// Searching is quickest from a rare letter, and a false match only costs tokens.
	const rareLetters = "xqpmf"
	word = word[max(strings.IndexAny(word, rareLetters), 0):]
	for {
		i := strings.Index(source[after+1:], word)
		if i < 0 {
			return after
		}
		after += i + 1
	}
}
