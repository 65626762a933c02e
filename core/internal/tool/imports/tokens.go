package imports

import "strings"

// A token is a word, a string's content, or one other character.
type token struct {
	text   string
	line   int
	column int // of its first byte, from 0
	kind   tokenKind
	glued  bool // no space comes before it
}

type tokenKind uint8

const (
	mark tokenKind = iota
	word
	literal
	template // a string with parts that are computed
)

func (t token) is(text string) bool { return t.kind <= word && t.text == text }

// dialect is how a language writes comments and strings.
type dialect uint8

const (
	hashComments dialect = iota // Python and Ruby
	cLike                       // C, Java and Rust
	javaScript
)

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= 0x80
}

// tokenise splits source well enough to tell code from comments and strings.
func tokenise(source string, d dialect) tokenList { return tokeniseTo(len(source), nil, source, d) }

// head returns a source's tokens up to the end of the statement that holds the last of some words.
// Imports are nearly always at the top, so this skips most of a file. The next call reuses the list.
func (w *Walk) head(source string, d dialect, words ...string) tokenList {
	end := -1
	for _, word := range words {
		// Searching is quickest from a rare letter, and a false match only costs tokens.
		word = word[max(strings.IndexAny(word, "_xqpmf"), 0):]
		for from := max(end, 0); ; from = end + 1 {
			i := strings.Index(source[from:], word)
			if i < 0 {
				break
			}
			end = from + i
		}
	}
	if end < 0 {
		return nil
	}
	w.tokens = tokeniseTo(end, w.tokens[:0], source, d)
	return w.tokens
}

// maxTokens bounds memory. Imports beyond it are not followed.
const maxTokens = 200_000

func tokeniseTo(end int, tokens tokenList, source string, d dialect) tokenList {
	depth := 0
	line, lineStart, last := 1, 0, -1
	for i := 0; i < len(source) && len(tokens) < maxTokens; {
		c, rest := source[i], source[i:]
		t := token{line: line, column: i - lineStart, glued: last == i}
		size, keep := 1, true
		switch {
		case c == ' ' || c == '\t' || c == '\r':
			i++
			continue
		case c == '\n':
			if i > end && depth <= 0 && source[i-1] != '\\' {
				return tokens
			}
			i++
			line, lineStart = line+1, i
			continue
		case isWordByte(c):
			for size < len(rest) && isWordByte(rest[size]) {
				size++
			}
			t.kind, t.text = word, rest[:size]
		case d == hashComments && c == '#', d != hashComments && strings.HasPrefix(rest, "//"):
			size, keep = through(rest, 1, "\n", false), false
		case d != hashComments && strings.HasPrefix(rest, "/*"):
			size, keep = through(rest, 2, "*/", false), false
		case d != javaScript && (strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''")):
			size, t.kind = through(rest, 3, rest[:3], true), literal
			t.text = rest[3:max(size-3, 3)]
		case c == '`' && d == javaScript:
			size, t.kind = through(rest, 1, "`", true), literal
			if t.text = rest[1:max(size-1, 1)]; strings.Contains(t.text, "${") {
				t.kind = template
			}
		case c == '"' && d == cLike:
			size, t.kind = through(rest, 1, `"`, true), literal
			t.text = rest[1:max(size-1, 1)]
		case c == '"' || c == '\'' && (d != cLike || isCharacter(rest)), c == '/' && d == javaScript && startsRegexp(tokens):
			// One that its line does not close is an apostrophe in markup, or a division.
			if size, t.text = closedOnLine(rest), rest[:1]; size > 1 {
				t.kind, t.text = literal, rest[1:size-1]
			}
		default:
			t.text = rest[:1]
			depth += t.nesting()
		}
		if keep {
			tokens, last = append(tokens, t), i+size
		}
		if size > 1 && t.kind != word {
			if n := strings.Count(rest[:size], "\n"); n > 0 {
				line, lineStart = line+n, i+strings.LastIndexByte(rest[:size], '\n')+1
			}
		}
		i += size
	}
	return tokens
}

// through returns the length of text up to and including the first end after from.
func through(text string, from int, end string, escapes bool) int {
	for i := from; i < len(text); i++ {
		if escapes && text[i] == '\\' {
			i++
		} else if text[i] == end[0] && strings.HasPrefix(text[i:], end) {
			return i + len(end)
		}
	}
	return len(text)
}

// maxInline bounds the search for a closing quote, which keeps minified files linear.
const maxInline = 4000

func closedOnLine(text string) int {
	for i := 1; i < len(text) && text[i] != '\n' && i < maxInline; i++ {
		if text[i] == '\\' {
			i++
		} else if text[i] == text[0] {
			return i + 1
		}
	}
	return 1
}

// isCharacter tells 'x' and '\n' from Rust's lifetimes.
func isCharacter(text string) bool { return len(text) > 2 && (text[1] == '\\' || text[2] == '\'') }

func startsRegexp(before []token) bool {
	if len(before) == 0 {
		return true
	}
	t := before[len(before)-1]
	return t.kind == mark && strings.Contains("(,=:[!&|?;", t.text) || t.is("return")
}

// tokenList is a list of tokens that can be indexed past its ends.
type tokenList []token

func (l tokenList) at(i int) token {
	if i < 0 || i >= len(l) {
		return token{}
	}
	return l[i]
}

// spells reports whether the tokens from i on are these words and marks.
func (l tokenList) spells(i int, texts ...string) bool {
	for n, text := range texts {
		if !l.at(i + n).is(text) {
			return false
		}
	}
	return true
}

// nesting returns 1 for an opening bracket, -1 for a closing one, and otherwise 0.
func (t token) nesting() int {
	if t.kind != mark || t.text == "" {
		return 0
	}
	switch t.text[0] {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// Strings returns the string literals of a script in Python, JavaScript, Ruby or the like.
func Strings(source string, slashComments bool) []string {
	d := hashComments
	if slashComments {
		d = javaScript
	}
	var found []string
	for _, t := range tokenise(source, d) {
		if t.kind == literal {
			found = append(found, t.text)
		}
	}
	return found
}

// extend adds to a name, up to a length that no real one has.
func extend(name, more string) string {
	if len(name) > 2048 {
		return name
	}
	return name + more
}
