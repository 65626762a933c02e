package change

import (
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// notFunctions are the words before a "(…) {" that opens no function.
const notFunctions argv.Words = "if for foreach while switch catch using lock synchronized when match elseif try fixed"

// typeKeywords start a declaration whose "(…)" is a constructor's, and whose braces hold members.
const typeKeywords argv.Words = "class record struct interface enum object impl trait namespace"

// BracedFunctions finds the outermost functions of a language that writes them as "name(…) … { … }".
func BracedFunctions(tokens scan.Tokens) (functions []Span) {
	start, name, isType := 0, "", false // of the declaration in hand
	for i := 0; i < len(tokens); i++ {
		switch t := tokens[i]; {
		case t.Is("("):
			previous := tokens.At(i - 1)
			annotation := tokens.At(i - 2).Is("@")
			if name == "" && previous.Kind == scan.Word && !annotation && !notFunctions.Has(previous.Text) {
				name = previous.Text
			}
			i = tokens.Closer(i)
		case t.Is("["):
			i = tokens.Closer(i)
		case t.Is("fn") || t.Is("fun") || t.Is("function"):
			name = ""
			if tokens.At(i+1).Kind == scan.Word && tokens.At(i+2).Is("<") {
				name = tokens[i+1].Text
			}
		case t.Kind == scan.Word && name == "" && typeKeywords.Has(t.Text):
			isType = !t.Is("struct") && !t.Is("enum") || !tokens.At(i+2).Is("*") && tokens.At(i+2).Kind != scan.Word
		case t.Is("{") && name != "" && !isType:
			end := tokens.Closer(i)
			functions = append(functions, Span{Name: name, First: start, Body: i + 1, Last: end})
			i, start, name = end, end+1, ""
		case t.Is("{") || t.Is("}") || t.Is(";"):
			start, name, isType = i+1, "", false
		}
	}
	return functions
}
