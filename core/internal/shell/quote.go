package shell

import "strings"

// Quote makes text one shell word.
func Quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// Join makes a command line of words.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if word == "" || strings.Trim(word, plainChars) != "" {
			quoted[i] = Quote(word)
		}
	}
	return strings.Join(quoted, " ")
}

// plainChars need no quotes.
const plainChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,/:@%="
