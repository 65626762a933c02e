package golang

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

var dialect = &scan.Dialect{SlashComments: true, EndsStatement: endsStatement, Obeyed: isDirective, Special: readRawString, SpecialStarts: "`"}

// folded is the dialect for reading a file without the bodies of its functions.
var folded = dialect.Folding("func")

func readRawString(s *scan.Scanner) bool {
	s.Delimited(1, "`", false)
	return true
}

// endsStatement is Go's rule for semicolons, but for keywords that no formatted code leaves at a line's end.
func endsStatement(t scan.Token) bool {
	return t.Kind != scan.Mark || t.Nesting() < 0 || t.Glued && t.IsMark("+-")
}

func isDirective(comment string) bool {
	return substr.HasAnyPrefix(comment, "//go:", "// +build", "//export ", "//line ")
}

func outline(file, source string) change.Outline {
	o := change.Read(source, folded, spans, change.InOneBuffer(appendTidy))
	// Comments are C code for cgo, and the expected output for an example.
	if strings.Contains(source, `import "C"`) || isTest(file) && strings.Contains(source, "\nfunc Example") {
		o.Code = change.Verbatim(source).Code
	}
	return o
}

func functions(tokens *scan.Cache, _, source string) []change.Function {
	return change.Locate(tokens.Split(source, folded), spans)
}

func spans(tokens scan.Tokens) []change.Span { return calls.Spans(declarations(tokens)) }

func isTest(file string) bool { return strings.HasSuffix(file, "_test.go") }

func holdsOnlyTypes(tokens scan.Tokens) bool {
	for i := 0; i < len(tokens); i = tokens.Find(i, ";") + 1 {
		for tokens.At(i).Kind == scan.Directive {
			i++
		}
		if i < len(tokens) && !argv.Words("package import type").Has(tokens[i].Text) {
			return false
		}
	}
	return true
}

// appendTidy leaves out the separators that depend on line breaks, the order of imports, and a package clause that stands alone.
func appendTidy(code, tokens scan.Tokens) scan.Tokens {
	if len(tokens) == 3 && tokens[0].Is("package") {
		return code
	}
	var imported []string
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		switch {
		case t.Is("import"):
			end := tokens.Find(i, ";")
			for _, spec := range readImports(tokens[i:end]) {
				imported = append(imported, spec.name+" "+spec.path)
			}
			i = end
		case t.Kind == scan.Directive && strings.HasPrefix(t.Text, "// +build") && strings.HasPrefix(tokens[0].Text, "//go:build"): // that replaces it
		case t.Is(",") && tokens.At(i+1).Nesting() < 0:
		case t.Is(";") && tokens.At(i+1).Nesting() < 0 && endsWithStatements(tokens, i+1):
		default:
			code, imported = append(change.AppendSorted(code, imported, t), t), nil
		}
	}
	return change.AppendSorted(code, imported, tokens.At(len(tokens)-1))
}

// importSpec is one import. Its name is "" unless one is written.
type importSpec struct{ name, path string }

func readImports(declaration scan.Tokens) (specs []importSpec) {
	for i, t := range declaration {
		if t.Kind != scan.Literal {
			continue
		}
		spec := importSpec{path: t.Text}
		if before := declaration.At(i - 1); before.Is(".") || before.Kind == scan.Word && !before.Is("import") {
			spec.name = before.Text
		}
		specs = append(specs, spec)
	}
	return specs
}

// declarations returns a file's functions, types, variables and constants, in order.
func declarations(tokens scan.Tokens) (symbols []*calls.Symbol) {
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.Kind != scan.Word {
			continue
		}
		end := tokens.Find(i, ";")
		switch t.Text {
		case "func":
			symbols = appendFunction(symbols, tokens, i, end-1)
		case "type":
			symbols = appendSpecs(symbols, calls.Type, tokens, i+1, end)
		case "var", "const":
			symbols = appendSpecs(symbols, calls.Value, tokens, i+1, end)
		}
		i = end
	}
	return symbols
}

func appendFunction(symbols []*calls.Symbol, tokens scan.Tokens, first, last int) []*calls.Symbol {
	if !tokens[last].Is("}") || tokens.At(first+1).Is("_") { // its body is in assembly, or it is only there to be compiled
		return symbols
	}
	s, name := &calls.Symbol{Kind: calls.Function}, first+1
	if tokens.At(name).Is("(") {
		s.Receiver = tokens.At(tokens.Find(name+1, "[") - 1).Text
		name = tokens.Closer(name) + 1
	}
	s.Span = change.Span{Name: tokens.At(name).Text, First: first, Body: tokens.Opener(last) + 1, Last: last}
	return append(symbols, s)
}

// appendSpecs adds what one declaration, or a group of them, declares from first up to end.
func appendSpecs(symbols []*calls.Symbol, kind calls.Kind, tokens scan.Tokens, first, end int) []*calls.Symbol {
	if tokens.At(first).Is("(") {
		first, end = first+1, end-1
	}
	for first < end {
		next := min(tokens.Find(first, ";"), end)
		for name := first; name < next; name += 2 {
			symbols = append(symbols, &calls.Symbol{Kind: kind, Span: change.Span{Name: tokens[name].Text, First: first, Body: name + 1, Last: next - 1}})
			if !tokens.At(name + 1).Is(",") {
				break
			}
		}
		if kind == calls.Value {
			symbols = appendLiterals(symbols, tokens, tokens.Find(first, "=;"), next)
		}
		first = next + 1
	}
	return symbols
}

// appendLiterals adds the function literals in a variable's value.
func appendLiterals(symbols []*calls.Symbol, tokens scan.Tokens, i, end int) []*calls.Symbol {
	for ; i < end; i++ {
		if !tokens[i].Is("func") {
			continue
		}
		if body := literalBody(tokens, i); body > 0 {
			last := tokens.Closer(body)
			symbols = append(symbols, &calls.Symbol{Kind: calls.Function, Span: change.Span{First: i, Body: min(body+1, last), Last: last}})
			i = last
		}
	}
	return symbols
}

// literalBody returns the index of the brace that opens the function literal at i, or 0 if that is a function's type.
func literalBody(tokens scan.Tokens, i int) int {
	if tokens.At(i - 1).Is("]") {
		return 0
	}
	for {
		i = tokens.Find(i+1, "{;,=")
		if !tokens.At(i).Is("{") {
			return 0
		}
		if !tokens[i-1].Is("interface") && !tokens[i-1].Is("struct") {
			return i
		}
		i = tokens.Closer(i)
	}
}

// endsWithStatements reports whether the bracket at i may follow a ";". In a list of values, that is a missing comma.
func endsWithStatements(tokens scan.Tokens, i int) bool {
	open := tokens.Opener(i)
	before := tokens.At(open - 1)
	followsType := before.Kind == scan.Word && !before.Is("struct") && !before.Is("interface")
	isList := tokens[open].Glued && (tokens[i].Is(")") || followsType)
	return !isList
}
