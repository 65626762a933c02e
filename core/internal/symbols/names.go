package symbols

import "github.com/portao-gate/portao/core/internal/scan"

// This file reads the parts of a header.

// AnnotationEnd returns the last token of the annotation whose "@" is at i, with any line end after it.
func AnnotationEnd(tokens scan.Tokens, i int) int {
	// Kotlin can put several in one pair of brackets.
	for i = tokens.Closer(i + 1); tokens.At(i+1).Is(".") || tokens.At(i+1).Is(":"); {
		i += 2
	}
	if next := tokens.At(i + 1); next.Is("(") && next.Glued {
		i = tokens.Closer(i + 1)
	}
	if tokens.At(i+1).Kind == scan.Layout {
		i++
	}
	return min(i, len(tokens)-1)
}

// maxTypeParameters bounds the tokens between a function's name and its "(".
const maxTypeParameters = 32

// angle returns 1 for "<", -1 for ">", and otherwise 0.
func angle(t scan.Token) int {
	switch t.Mark() {
	case '<':
		return 1
	case '>':
		return -1
	}
	return 0
}

// typeParametersEnd returns the last token of those that follow a keyword, as in "fun <T : Item>", or else the keyword's.
func typeParametersEnd(tokens scan.Tokens, keyword int) int {
	for i, depth := keyword+1, 0; tokens.At(keyword+1).Is("<") && i < keyword+maxTypeParameters; i++ {
		depth += angle(tokens.At(i))
		if depth == 0 {
			return i
		}
	}
	return keyword
}

// nameBefore returns the word before the "(" at i and any type parameters, or "".
func nameBefore(tokens scan.Tokens, i int) string {
	at := i - 1
	for depth := 0; (depth > 0 || tokens.At(at).Is(">")) && at > i-maxTypeParameters; at-- {
		depth -= angle(tokens.At(at))
	}
	if tokens.At(at).Kind != scan.Word {
		return ""
	}
	return tokens[at].Text
}

// Dotted returns the name, such as "a.b.C", that starts at a token.
func Dotted(tokens scan.Tokens, i int) string {
	if tokens.At(i).Kind != scan.Word {
		return ""
	}
	name := tokens[i].Text
	for ; tokens.At(i+1).Is(".") && tokens.At(i+2).Kind == scan.Word; i += 2 {
		name = scan.Extend(name, "."+tokens[i+2].Text)
	}
	return name
}
