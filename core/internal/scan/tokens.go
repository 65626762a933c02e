// Package scan splits source text into tokens, well enough to tell code from comments and strings.
//
// One scanner serves every language. A [Dialect] says how the language writes comments and strings.
package scan

import "strings"

// A Token is a word, a string's content, or one other character.
type Token struct {
	Text   string
	Line   int
	Offset int32 // of its first byte in the source
	Form
}

// Form is how a token is written. It is apart because Go keeps a struct of four fields in registers, and copies a larger one.
type Form struct {
	Kind   Kind
	Quote  byte  // the first character of a string
	Glued  bool  // no space comes before it
	Column uint8 // of its first byte, from 0 up to 255
}

// Invented returns a token that the source does not have, to stand at an offset.
func Invented(kind Kind, text string, offset int32) Token {
	return Token{Text: text, Offset: offset, Form: Form{Kind: kind}}
}

// Kind is the sort of a token.
type Kind uint8

// The kinds.
const (
	Mark      Kind = iota
	Layout         // a ";", "{" or "}" that stands for a line end or a change of indentation
	Word           // a name, a keyword or a number
	Literal        // a string
	Template       // a piece of a string with computed parts, whose code follows in brackets
	Directive      // a comment that some tool obeys
	Other          // text that is neither code nor a string, such as a regular expression or markup
	Folded         // the whole body of a function, for [Scanner.Unfold]
)

// Is reports whether the token is this word or mark.
func (t Token) Is(text string) bool { return t.Kind <= Word && t.Text == text }

// IsString reports whether the token is a string, or a piece of one.
func (t Token) IsString() bool { return t.Kind == Literal || t.Kind == Template }

// Mark returns the character of a mark, or 0 for any other token.
func (t Token) Mark() byte {
	if t.Kind > Layout || t.Text == "" {
		return 0
	}
	return t.Text[0]
}

// IsMark reports whether the token is one of these marks.
func (t Token) IsMark(marks string) bool {
	mark := t.Mark()
	return mark != 0 && strings.IndexByte(marks, mark) >= 0
}

// Nesting returns 1 for an opening bracket, -1 for a closing one, and otherwise 0.
func (t Token) Nesting() int {
	switch classes[t.Mark()] {
	case opening:
		return 1
	case closing:
		return -1
	}
	return 0
}

// Tokens is a list of tokens that can be indexed past its ends.
type Tokens []Token

// At returns a token, or an empty mark past either end.
func (l Tokens) At(i int) Token {
	if i < 0 || i >= len(l) {
		return Token{}
	}
	return l[i]
}

// Spells reports whether the tokens from i on are these words and marks.
func (l Tokens) Spells(i int, texts ...string) bool {
	for n, text := range texts {
		// Most tokens differ in their first byte, which is quicker to compare than a whole text.
		if t := l.At(i + n); t.Text == "" || text == "" || t.Text[0] != text[0] || !t.Is(text) {
			return false
		}
	}
	return true
}

// Closer returns the index of the bracket that closes the one at i, or else the last index.
// For a token that opens nothing it returns i.
func (l Tokens) Closer(i int) int {
	for depth := 0; i < len(l); i++ {
		depth += l[i].Nesting()
		if depth <= 0 {
			return i
		}
	}
	return len(l) - 1
}

// Opener returns the index of the bracket that the one at i closes, or else 0.
func (l Tokens) Opener(i int) int {
	for depth := 0; i > 0; i-- {
		depth += l[i].Nesting()
		if depth >= 0 {
			return i
		}
	}
	return 0
}

// Find returns the index of the first of some marks from i on, outside any brackets that open there.
// It stops at a bracket that closes an earlier one, or at the end.
func (l Tokens) Find(i int, marks string) int {
	for depth := 0; i < len(l); i++ {
		mark := l[i].Mark()
		if mark == 0 {
			continue
		}
		if depth == 0 && strings.IndexByte(marks, mark) >= 0 {
			break
		}
		depth += l[i].Nesting()
		if depth < 0 {
			break
		}
	}
	return min(i, len(l))
}

// IsWordByte reports whether a byte can be part of a name.
func IsWordByte(c byte) bool { return classes[c] == letter }

// Strings returns the string literals of a script, and the fixed pieces of its other strings.
func Strings(source string, d *Dialect) []string {
	var found []string
	for _, t := range Split(source, d) {
		if t.Kind == Literal {
			found = append(found, t.Text)
		} else if t.Kind == Template && t.Text != "" {
			found = append(found, "{}"+t.Text)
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
