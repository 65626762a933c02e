package javascript

import (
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
		switch {
		case len(needless) > 0 && i == needless[len(needless)-1]:
			needless = needless[:len(needless)-1]
		case t.Is("(") && onlyWraps(tokens, i):
			needless = append(needless, tokens.Closer(i))
		case t.Is(",") && tokens.At(i+1).Nesting() < 0 && !tokens.At(i-1).Is(",") && !tokens.At(i-1).Is("["):
		case t.Is(";") && isNeedlessSemicolon(tokens, i):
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

// onlyWraps reports whether the brackets at i change nothing: those around an arrow function's
// one parameter, or around the whole of a value that is returned or assigned.
func onlyWraps(tokens scan.Tokens, i int) bool {
	previous := tokens.At(i - 1)
	if tokens.At(i+1).Kind == scan.Word && tokens.At(i+2).Is(")") && isArrow(tokens, i+3) {
		return true
	}
	isReturned := previous.Is("return") || isArrow(tokens, i-2) && !tokens.At(i+1).Is("{")
	isAssigned := previous.Is("=") && !previous.Glued
	if !isReturned && !isAssigned {
		return false
	}
	end := tokens.Closer(i)
	return valueEnd(tokens, i, ",;") == end+1 && tokens.Find(i+1, ",") == end
}
