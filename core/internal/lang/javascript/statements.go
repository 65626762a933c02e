package javascript

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// infixWords continue what the line before began.
const infixWords argv.Words = "in of instanceof as satisfies extends implements else catch finally from"

// prefixWords need something after them, which may be on the next line.
const prefixWords argv.Words = "in of instanceof as satisfies extends implements new typeof keyof await delete case else do " +
	"const let var import export default function class from"

// startsStatement reports whether token i could only be the start of a new statement or member, given the one before it.
func startsStatement(tokens scan.Tokens, i int) bool {
	t, previous := tokens.At(i), tokens.At(i-1)
	isName, isString := t.Kind == scan.Word && !infixWords.Has(t.Text), t.Kind == scan.Literal && t.Quote != '`'
	starts := isName || isString || t.IsMark("@#")
	switch previous.Kind {
	case scan.Directive:
		return true
	case scan.Other: // a regular expression ends a value, and a piece of markup does not
		return starts && strings.HasPrefix(previous.Text, "/")
	}
	return starts && endsValue(tokens, i-1)
}

// endsValue reports whether an expression or a type can end at token i.
func endsValue(tokens scan.Tokens, i int) bool {
	t, previous := tokens.At(i), tokens.At(i-1)
	switch t.Mark() {
	case 0:
		return t.Kind != scan.Word || !prefixWords.Has(t.Text) || previous.Is(".") || t.Is("const") && previous.Is("as")
	case ')':
		keyword := tokens.At(tokens.Opener(i) - 1)
		return keyword.Kind != scan.Word || !headerWords.Has(keyword.Text)
	case '+', '-':
		return t.Glued && previous.Text == t.Text
	case '>', '!':
		closesLines := t.Is(">") && t.Line > previous.Line // type arguments with a line each
		return closesLines || t.Glued && !previous.Is("=") // Map<K, V>, or x!
	}
	return t.Nesting() < 0
}

// breaksBefore reports whether a line end stands for a semicolon before token i.
func breaksBefore(tokens scan.Tokens, i int) bool {
	return i > 0 && i < len(tokens) && tokens[i].Line > tokens[i-1].Line && startsStatement(tokens, i)
}

// valueEnd returns the index that follows the expression, or the simple statement, at i. It also ends at one of the marks.
func valueEnd(tokens scan.Tokens, start int, marks string) int {
	for i := start; i < len(tokens); i = tokens.Closer(i) + 1 {
		mark := tokens[i].Mark()
		if tokens[i].Nesting() < 0 || tokens[i].IsMark(marks) || i > start && breaksBefore(tokens, i) {
			return i
		}
		if mark == '<' && tokens[i].Glued && tokens.At(i-1).Kind == scan.Word {
			i = typeArgumentsEnd(tokens, i) - 1
		}
	}
	return len(tokens)
}

// typeArgumentsEnd returns the index that follows "<…>" at i. If that is a comparison instead, it returns i+1.
func typeArgumentsEnd(tokens scan.Tokens, start int) int {
	const longest = 300
	depth := 0
	for i := start; i < min(len(tokens), start+longest); i = tokens.Closer(i) + 1 {
		switch t := tokens[i]; {
		case t.Is("<"):
			depth++
		case t.Is(">") && !isArrow(tokens, i-1):
			depth--
		case t.Is(";") || t.Nesting() < 0 || t.Is("&") && tokens.At(i+1).Is("&"):
			return start + 1
		}
		if depth == 0 {
			return i + 1
		}
	}
	return start + 1
}

func isArrow(tokens scan.Tokens, i int) bool { return tokens.Spells(i, "=", ">") && tokens[i+1].Glued }

// typeOperators come before a type, or between two.
const typeOperators argv.Words = "keyof typeof readonly new asserts is extends infer unique abstract"

// typeEnd returns the index that follows the TypeScript type at i.
func typeEnd(tokens scan.Tokens, i int) int {
	for needsOperand, conditions := true, 0; i < len(tokens); i++ {
		switch t := tokens[i]; {
		case t.IsMark("|&.-") || t.Kind == scan.Word && typeOperators.Has(t.Text):
			needsOperand = true
			if t.Is("extends") {
				conditions += 2 // a "?" and a ":" follow
			}
		case (t.Is("?") || t.Is(":")) && conditions > 0:
			needsOperand, conditions = true, conditions-1
		case t.Is("<"):
			i = typeArgumentsEnd(tokens, i) - 1
		case t.Is("(") && (needsOperand || tokens[i-1].Is("import")):
			parameters := tokens.At(i+1).Is(")") || tokens.At(i+1).Is(".") || tokens.At(tokens.Find(i+1, ":")).Is(":")
			i = tokens.Closer(i)
			needsOperand = parameters && isArrow(tokens, i+1)
			if needsOperand {
				i += 2
			}
		case t.Is("[") && t.Line == tokens.At(i-1).Line, needsOperand && (t.Nesting() > 0 || t.Kind >= scan.Word):
			i, needsOperand = tokens.Closer(i), false
		default:
			return i
		}
	}
	return i
}

// typeStatementEnd returns the index that follows a statement at i that declares only types, or i if it is not one.
func typeStatementEnd(tokens scan.Tokens, start int) int {
	i := start
	for tokens.At(i).Is("export") || tokens.At(i).Is("default") {
		i++
	}
	t, next := tokens.At(i), tokens.At(i+1)
	named := next.Kind == scan.Word && next.Line == t.Line
	switch {
	case t.Is("interface") && named:
		for i < len(tokens) && !tokens[i].Is("{") {
			if tokens[i].Is("<") {
				i = typeArgumentsEnd(tokens, i) - 1
			}
			i++
		}
		return tokens.Closer(i) + 1
	case t.Is("type") && named && (tokens.At(i+2).Is("=") || tokens.At(i+2).Is("<")),
		t.Is("type") && i > start, t.Is("declare") && named,
		t.Is("import") && next.Is("type") && !tokens.At(i+2).Is("from") && !tokens.At(i+2).Is(","):
		return valueEnd(tokens, i+1, ";")
	}
	return start
}
