package javascript

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
)

// tidy returns the tokens that are code, in a form that formatters and import sorters leave alone.
func tidy(tokens scan.Tokens) scan.Tokens {
	code := make(scan.Tokens, 0, len(tokens))
	var imported []string // by the import statements that came last
	var needless []int    // the indexes of closing brackets that are left out, innermost last
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.Is("import") {
			if d, ok := declarationAt(tokens, i); ok && !d.bare {
				imported, i = append(imported, importedNames(tokens, d)...), d.end
				if tokens.At(i + 1).Is(";") {
					i++
				}
				continue
			}
		}
		code, imported = change.AppendSorted(code, imported, t), nil
		followsCode := len(code) > 0 && code[len(code)-1].Kind != scan.Other && !tokens.At(i-1).Is("}")
		if breaksAfterKeyword(tokens, i) || followsCode && breaksBefore(tokens, i) {
			code = append(code, scan.Invented(scan.Layout, ";", t.Offset))
		}
		end := 0
		if t.Is("(") {
			end = needlessGroup(tokens, i)
		}
		switch {
		case len(needless) > 0 && i == needless[len(needless)-1]:
			needless = needless[:len(needless)-1]
		case end > 0:
			needless = append(needless, end)
		case t.Is("|") && tokens.At(i-1).IsMark(":=(<"): // before the first type of a union
		case t.Is(",") && tokens.At(i+1).Nesting() < 0 && !tokens.At(i-1).Is(",") && !tokens.At(i-1).Is("["):
		case t.Is(";") && isNeedlessSemicolon(tokens, i):
		case t.Kind == scan.Literal && isPlainKey(tokens, i):
			code = append(code, scan.Invented(scan.Word, t.Text, t.Offset))
		case t.Kind == scan.Literal:
			code = append(code, change.Requoted(t, t.Quote == '`'))
		default:
			code = append(code, t)
		}
	}
	return change.AppendSorted(code, imported, tokens.At(len(tokens)-1))
}

// importedNames returns one text for each name that an import statement binds.
func importedNames(tokens scan.Tokens, d declaration) []string {
	names := []string{d.from}
	for i := d.start + 1; i < d.end; i++ {
		if tokens[i].Kind == scan.Word { // types too
			names = append(names, d.from+" "+tokens[i].Text)
		}
	}
	for _, b := range d.bindings {
		names = append(names, d.from+" "+b.exported+" "+b.local)
	}
	return names
}

// restrictedWords end their statement if a line end follows them.
const restrictedWords argv.Words = "return throw yield break continue"

func breaksAfterKeyword(tokens scan.Tokens, i int) bool {
	previous := tokens.At(i - 1)
	return tokens[i].Line > previous.Line && previous.Kind == scan.Word && restrictedWords.Has(previous.Text) && tokens[i].Nesting() >= 0
}

// isNeedlessSemicolon reports whether the one at i says no more than a closing brace, or the end of a block or the text, does.
func isNeedlessSemicolon(tokens scan.Tokens, i int) bool {
	closes := i == len(tokens)-1 || tokens[i+1].Is("}")
	return closes && endsValue(tokens, i-1) || tokens.At(i-1).Is("}") && startsStatement(scan.Tokens{tokens[i-1], tokens.At(i + 1)}, 1)
}

// needlessGroup returns the index that closes the bracket at i, if the two change nothing, and otherwise 0.
func needlessGroup(tokens scan.Tokens, i int) int {
	const openers argv.Words = "{ function class" // where a statement starts, these mean something else without brackets
	switch first := tokens.At(i + 1); {
	case first.Kind == scan.Word && tokens.At(i+2).Is(")") && isArrow(tokens, i+3): // an arrow function's one parameter
		return i + 2
	case tokens.At(i - 1).Is("new"), first.Is("."):
		return 0
	case first.Kind <= scan.Word && openers.Has(first.Text) && !tokens.At(i-1).Is("return") && !tokens.At(i-1).Is("="):
		return 0
	}
	if end := change.NeedlessGroup(tokens, i, gripAt); end > 0 && !isArrow(tokens, end+1) && !mixesCoalescing(tokens, i, end) {
		return end
	}
	return 0
}

// mixesCoalescing reports whether brackets stand beside "??", which may not meet "&&" without them.
func mixesCoalescing(tokens scan.Tokens, open, end int) bool {
	return tokens.Spells(open-2, "?", "?") || tokens.Spells(end+1, "?", "?")
}

func gripAt(tokens scan.Tokens, i int) change.Grip {
	t := tokens[i]
	isDoubled := t.Kind == scan.Mark && (t.Glued && tokens.At(i-1).Is(t.Text) || tokens.At(i+1).Glued && tokens.At(i+1).Is(t.Text))
	switch {
	case t.Kind == scan.Word && !tokens.At(i-1).Is("."):
		return gripOfWord(t.Text)
	case isArrow(tokens, i-1):
		return change.Assigns
	case isDoubled && t.IsMark("|?"):
		return change.Or
	case isDoubled && t.Is("&"):
		return change.And
	case t.IsMark("&|^"):
		return change.Not
	case t.Is("?") && !tokens.At(i+1).Is("."):
		return change.Chooses
	}
	return change.GripOfMark(tokens, i)
}

func gripOfWord(word string) change.Grip {
	switch word {
	case "return", "throw", "yield":
		return change.Separates
	case "in", "instanceof", "as", "satisfies":
		return change.Compares
	case "new", "typeof", "await", "void", "delete", "keyof":
		return change.Computes
	}
	return change.Operand
}

// isPlainKey reports whether the string at i is a key that needs no quotes.
func isPlainKey(tokens scan.Tokens, i int) bool {
	isWord := func(c rune) bool { return c < 0x80 && scan.IsWordByte(byte(c)) }
	key := tokens[i].Text
	return tokens.At(i-1).IsMark("{,") && tokens.At(i+1).Is(":") && key != "" && key[0] > '9' && strings.TrimFunc(key, isWord) == ""
}
