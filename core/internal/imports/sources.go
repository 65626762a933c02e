package imports

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// sources splits the files of one process into tokens. Following calls needs again those that imports were followed through.
type sources struct {
	scanner scan.Scanner
	whole   map[string]scan.Tokens // by file
	kept    int                    // tokens
}

// maxKept bounds the tokens that are remembered.
const maxKept = 500_000

// Tokens returns all the tokens of a file's text, which the caller must not change. Inline code has the name "".
func (s *sources) Tokens(file, source string, d *scan.Dialect) scan.Tokens {
	tokens, known := s.whole[file]
	if known && file != "" {
		return tokens
	}
	if s.whole == nil || s.kept > maxKept {
		s.whole, s.kept = map[string]scan.Tokens{}, 0
	}
	tokens = scan.Split(source, d)
	s.whole[file], s.kept = tokens, s.kept+len(tokens)
	return tokens
}

// Head returns a file's tokens, at least up to the end of the statement that holds the last of some words.
// Imports are nearly always at the top, so this skips most of a file. The next call may reuse the list.
func (s *sources) Head(file, source string, d *scan.Dialect, words ...string) scan.Tokens {
	switch end := lastMention(source, words); {
	case end < 0:
		return nil
	case end > len(source)/2:
		return s.Tokens(file, source, d)
	default:
		return s.scanner.Head(source, d, end)
	}
}

// lastMention returns an offset that is not before the last of some words in a text, or -1 if it has none.
func lastMention(source string, words []string) int {
	// Searching is quickest from a rare letter, and a false match only costs tokens.
	const rareLetters = "_xqpmf"
	end := -1
	for _, word := range words {
		word = word[max(strings.IndexAny(word, rareLetters), 0):]
		for from := max(end, 0); ; from = end + 1 {
			i := strings.Index(source[from:], word)
			if i < 0 {
				break
			}
			end = from + i
		}
	}
	return end
}
