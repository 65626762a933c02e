package jvm

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
)

var (
	kotlinDialect = &scan.Dialect{
		SlashComments: true, NestedComments: true, Characters: true,
		EndsStatement: mayEndStatement, Special: kotlinQuotes, SpecialStarts: "\"`",
	}
	kotlinSyntax = symbols.Syntax{Types: "class interface object", Function: "fun", Lazy: true, CallsImplicitly: true}
)

func kotlinOutline(source string) change.Outline {
	var s scan.Scanner
	tokens := joinLines(s.Scan(source, kotlinDialect))
	if s.Unsure {
		return change.Verbatim(source)
	}
	return change.Of(tokens, kotlinSyntax.Functions(tokens), symbols.WithoutFinalCommas)
}

// mayEndStatement is false for the marks after which a statement always goes on.
func mayEndStatement(last scan.Token) bool {
	return last.Kind != scan.Mark || !strings.Contains("([{,.=:&|;", last.Text)
}

// continuations start a line that goes on with the statement before it.
const continuations argv.Words = ". ? & | : = , { } ) ] else catch finally where"

// joinLines drops the line ends that end nothing, so that wrapping a statement does not change it.
func joinLines(tokens scan.Tokens) scan.Tokens {
	kept, constructor := tokens[:0], -1
	for i, t := range tokens {
		if t.Is("class") && !tokens.At(i-1).Is(":") {
			constructor = primaryConstructor(tokens, i)
		}
		if t.Kind != scan.Layout {
			kept = append(kept, t)
			continue
		}
		next := tokens.At(i + 1)
		// In a "when", "else ->" starts a branch; and "::name" starts a value.
		startsAnew := tokens.Spells(i+1, "else", "-") || tokens.Spells(i+1, ":", ":")
		isGetter := tokens.Spells(i+1, "get", "(", ")") && tokens.At(i+4).IsMark("{=")
		if i > constructor && !isGetter && (next.Kind > scan.Word || !continuations.Has(next.Text) || startsAnew) {
			kept = append(kept, t)
		}
	}
	return kept
}

// primaryConstructor returns the index of the word "constructor" in the header of the class at a token, or -1. It may be lines below the name.
func primaryConstructor(tokens scan.Tokens, class int) int {
	const modifiers, maxTokens = argv.Words("public internal protected private actual"), 64
	header := tokens[:min(class+maxTokens, len(tokens))]
	i := class + 2
	if header.At(i).Is("<") {
		i = header.Find(i, ">") + 1
	}
	for ; header.At(i).Kind == scan.Layout || header.At(i).Is("@") || modifiers.Has(header.At(i).Text); i++ {
		if header[i].Is("@") {
			i = symbols.AnnotationEnd(header, i)
		}
	}
	if header.At(i).Is("constructor") {
		return i
	}
	return -1
}

// kotlinQuotes reads a `name`, a "string" or a """raw string""". Dollars before a string say how many open a hole.
func kotlinQuotes(s *scan.Scanner) bool {
	rest := s.Rest()
	if rest[0] == '`' {
		size := scan.Through(rest, 1, "`", false)
		s.Unsure = s.Unsure || size <= 2 || rest[size-1] != '`'
		s.Emit(scan.Word, rest[:size], size)
		return true
	}
	form := symbols.String{Opening: `"`, Closing: `"`, Hole: "${", Escapes: true}
	if strings.HasPrefix(rest, `"""`) {
		form.Opening, form.Closing, form.Escapes = `"""`, `"""`, false
	}
	if dollars := s.Touching(); dollars.Is("$$") || dollars.Is("$$$") {
		form.Hole = dollars.Text + "{"
	}
	form.Read(s)
	return true
}

// kotlinOperators are functions that code calls without naming them.
const kotlinOperators argv.Words = "plus minus times div rem unaryMinus not inc dec plusAssign minusAssign get set invoke contains " +
	"compareTo rangeTo iterator getValue setValue component1 component2"

func kotlinCaller(m symbols.Member, reflects bool) symbols.Caller {
	isGetter := m.Name != "" && !symbols.Has(m.Header, "fun init")
	switch {
	case isGetter && reflects:
		return symbols.Unasked
	case m.Header.At(0).Is("init"), symbols.IsForFramework(m.Header), m.InTests && symbols.Has(m.Header, "JvmStatic"): // which supplies a test's arguments
		return symbols.Unasked
	case symbols.Has(m.Header, "JvmName"): // as Java calls it
		return symbols.Caller(strings.Join(symbols.Literals(m.Header), " "))
	case argv.Words("toString plus minus times div rem").Has(m.Name) && m.Owner != "":
		return symbols.ByValue
	case symbols.Has(m.Header, "operator"):
		return symbols.Unasked
	case symbols.Has(m.Header, "override"):
		return symbols.BaseType
	case isGetter: // as Java calls it
		return symbols.Caller("get" + strings.ToUpper(m.Name[:1]) + m.Name[1:])
	}
	return symbols.ByName
}

// fileClass returns the class that holds a Kotlin file's own functions, unless @file:JvmName names it.
func fileClass(file string) string {
	stem := disk.Stem(file) + "Kt"
	return strings.ToUpper(stem[:1]) + stem[1:]
}

// kotlinNames returns what a file declares at its top level, for other files.
func kotlinNames(file, scope string, source symbols.Source) []symbols.Name {
	tokens := source.Code
	names := []symbols.Name{{Scope: scope, Name: fileClass(file)}}
	for i := 0; tokens.Spells(i, "@", "file", ":"); i = symbols.AnnotationEnd(tokens, i) + 1 {
		if tokens.At(i + 3).Is("JvmName") {
			names[0].Name = tokens.At(i + 5).Text
		}
	}
	for _, d := range source.Declarations {
		if d.Owner != "" {
			continue
		}
		header := d.Header(tokens)
		at := func(word string) int { return slices.IndexFunc(header, func(t scan.Token) bool { return t.Is(word) }) }
		if end := at("by"); d.Kind == symbols.Statement && end > 0 && at(":") < 0 {
			d.Name = header[end-1].Text // a property with a delegate
		}
		isPrivate := at("private") >= 0 && at("private") < at(d.Name)
		declares := d.Kind != symbols.Statement || max(at("val"), at("var"), at("typealias")) >= 0
		if isPrivate || !declares || d.Name == "main" {
			continue
		}
		isExtension := header.At(at(d.Name) - 1).Is(".")
		isFunction := d.Kind == symbols.Function && at("fun") >= 0 // a getter is used as a variable is
		names = append(names, symbols.Name{Scope: scope, Name: d.Name, Extension: isExtension, Partial: isFunction, Function: isFunction, Class: at("class") >= 0})
		if isExtension && at("operator") >= 0 {
			// It goes with the type that it extends.
			names = append(names, symbols.Name{Scope: scope, Name: header.At(at("fun") + 1).Text, Partial: true})
		}
	}
	return names
}

// blankTypes blanks the classes that only give a type, as in "cart: List<Cart>". The JVM does not load them for that,
// but a library builds the value of a property such as "@Mixin lateinit var input: Input".
func blankTypes(index *symbols.Index, code scan.Tokens) {
	const maxAnnotationTokens = 8
	for i, t := range code {
		followsColon := code.At(i-1).Is(":") && !code.At(i-2).IsMark(":?")
		isElement := code.At(i-1).Is("<") && code.At(i+1).Is(">") && code.At(i-3).Is(":")
		isInjected := code.Spells(i-4, "lateinit", "var") && symbols.Has(code[max(i-maxAnnotationTokens, 0):i], "@")
		if t.Kind == scan.Word && (followsColon || isElement) && !isInjected && !code.At(i+1).IsMark("(.:<") && index.IsClass(t.Text) {
			code[i] = scan.Token{}
		}
	}
}
