// Package scan splits source text into tokens.
package scan

import "strings"

// A token is a word, a string's content, or one other character.
type Token struct {
	Text   string
	Line   int
	Column int // of its first byte, from 0
	Kind   Kind
	Glued  bool // no space comes before it
}

type Kind uint8

const (
	Mark Kind = iota
	Word
	Literal
	Template // a string with parts that are computed
)

func (t Token) Is(text string) bool { return t.Kind <= Word && t.Text == text }

// Dialect is how a language writes comments and strings.
type Dialect uint8

const (
	HashComments Dialect = iota // Python and Ruby
	CLike                       // C, Java and Rust
	JavaScript
)

func IsWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= 0x80
}

// tokenise splits source well enough to tell code from comments and strings.
func Split(source string, d Dialect) Tokens { return SplitTo(len(source), nil, source, d) }

// maxTokens bounds memory. Imports beyond it are not followed.
const maxTokens = 200_000

func SplitTo(end int, tokens Tokens, source string, d Dialect) Tokens {
	depth := 0
	line, lineStart, last := 1, 0, -1
	for i := 0; i < len(source) && len(tokens) < maxTokens; {
		c, rest := source[i], source[i:]
		t := Token{Line: line, Column: i - lineStart, Glued: last == i}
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
		case IsWordByte(c):
			for size < len(rest) && IsWordByte(rest[size]) {
				size++
			}
			t.Kind, t.Text = Word, rest[:size]
		case d == HashComments && c == '#', d != HashComments && strings.HasPrefix(rest, "//"):
			size, keep = through(rest, 1, "\n", false), false
		case d != HashComments && strings.HasPrefix(rest, "/*"):
			size, keep = through(rest, 2, "*/", false), false
		case d != JavaScript && (strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''")):
			size, t.Kind = through(rest, 3, rest[:3], true), Literal
			t.Text = rest[3:max(size-3, 3)]
		case c == '`' && d == JavaScript:
			size, t.Kind = through(rest, 1, "`", true), Literal
			if t.Text = rest[1:max(size-1, 1)]; strings.Contains(t.Text, "${") {
				t.Kind = Template
			}
		case c == '"' && d == CLike:
			size, t.Kind = through(rest, 1, `"`, true), Literal
			t.Text = rest[1:max(size-1, 1)]
		case c == '"' || c == '\'' && (d != CLike || isCharacter(rest)), c == '/' && d == JavaScript && startsRegexp(tokens):
			// One that its line does not close is an apostrophe in markup, or a division.
			if size, t.Text = closedOnLine(rest), rest[:1]; size > 1 {
				t.Kind, t.Text = Literal, rest[1:size-1]
			}
		default:
			t.Text = rest[:1]
			depth += t.Nesting()
		}
		if keep {
			tokens, last = append(tokens, t), i+size
		}
		if size > 1 && t.Kind != Word {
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

func startsRegexp(before []Token) bool {
	if len(before) == 0 {
		return true
	}
	t := before[len(before)-1]
	return t.Kind == Mark && strings.Contains("(,=:[!&|?;", t.Text) || t.Is("return")
}

// tokenList is a list of tokens that can be indexed past its ends.
type Tokens []Token

func (l Tokens) At(i int) Token {
	if i < 0 || i >= len(l) {
		return Token{}
	}
	return l[i]
}

// spells reports whether the tokens from i on are these words and marks.
func (l Tokens) Spells(i int, texts ...string) bool {
	for n, text := range texts {
		if !l.At(i + n).Is(text) {
			return false
		}
	}
	return true
}

// nesting returns 1 for an opening bracket, -1 for a closing one, and otherwise 0.
func (t Token) Nesting() int {
	if t.Kind != Mark || t.Text == "" {
		return 0
	}
	switch t.Text[0] {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

// Strings returns the string literals of a script in Python, JavaScript, Ruby or the like.
func Strings(source string, d Dialect) []string {
	var found []string
	for _, t := range Split(source, d) {
		if t.Kind == Literal {
			found = append(found, t.Text)
		}
	}
	return found
}

// Extend adds to a name, up to a length that no real one has.
func Extend(name, more string) string {
	if len(name) > 2048 {
		return name
	}
	return name + more
}
