// Package symbols reads languages of classes and braces, in which a file runs because another names what it declares.
//
// A language's [Syntax] finds its declarations. An [Index] of them leads from each name to its file,
// and a [Process] follows a run through the functions that it names.
//
// A process narrows that by what it knows of the run: its command line (input.go, commands.go, settings.go, conditions.go),
// the texts that it handles (values.go), its tests (tests.go, filter.go), its requests (requests.go, routes.go), its output (output.go)
// and its failures (failures.go, order.go). Those settle its branches (branches.go, switches.go, tables.go).
package symbols

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
)

// Syntax is how a language writes declarations.
type Syntax struct {
	Types argv.Words // keywords that declare a type
	// Function is the keyword that declares one. Without it, any "name(…)" before a body does.
	Function string
	// Tests are calls that count as functions where they start a statement, since each is given a test as a closure.
	Tests argv.Words
	// Lazy is set if loading a file does not use its types and variables. Each runs once it is named.
	Lazy bool
	// CallsImplicitly is set if operators call functions, and "$x" calls toString.
	CallsImplicitly bool
}

// Kind is the sort of a declaration.
type Kind uint8

// The kinds.
const (
	Statement Kind = iota // a variable, an import, or anything else
	Namespace
	Type
	Function
)

// Declaration is a statement that lies outside every function.
type Declaration struct {
	Kind  Kind
	Name  string // of a Statement, the last word before its value
	Scope string // the namespaces around it, joined by dots
	Owner string // the type around it, if any
	// Its header lies from First up to Body, which is the "{" or "=" after it, or else its end.
	// A type or namespace ends with its header, since its members are declarations too.
	First, Body, Last int
}

// Header returns the tokens before the body: annotations, modifiers, name, parameters and base types.
func (d Declaration) Header(tokens scan.Tokens) scan.Tokens { return tokens[d.First:d.Body] }

// span returns all of a declaration's tokens, with the members of a type.
func (d Declaration) span(tokens scan.Tokens) scan.Tokens {
	if d.Kind == Type {
		return tokens[d.First : tokens.Closer(d.Last)+1]
	}
	return tokens[d.First : d.Last+1]
}

// Declarations returns those of a file, in order.
func (s Syntax) Declarations(tokens scan.Tokens) (found []Declaration) {
	around := []Declaration{{}} // the Scope and Owner within each open brace
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Is("}") && len(around) > 1 {
			around = around[:len(around)-1]
		}
		if tokens[i].Nesting() < 0 || tokens[i].Is(";") || tokens[i].Kind >= scan.Directive {
			continue
		}
		d, outer := s.read(tokens, i), &around[len(around)-1]
		d.Scope, d.Owner = outer.Scope, outer.Owner
		inner := *outer
		switch d.Kind {
		case Namespace:
			inner.Scope = strings.TrimPrefix(scan.Extend(inner.Scope, "."+d.Name), ".")
		case Type:
			inner.Owner = d.Name
		}
		if d.Last == d.Body && tokens.At(d.Body).Is("{") {
			around = append(around, inner)
		} else if d.Kind == Namespace {
			*outer = inner
		}
		found, i = append(found, d), d.Last
	}
	return found
}

// notNames come before a "(" or a "{" without naming a function, where no keyword marks one.
const notNames argv.Words = "if else for foreach while do switch try catch when finally using lock fixed return await new Function"

// read returns the declaration that starts at a token.
func (s Syntax) read(tokens scan.Tokens, first int) Declaration {
	d := Declaration{First: first}
	if isOneOf(tokens[first], s.Tests) && tokens.At(first+1).Is("(") {
		d.Kind, d.Name, d.Body, d.Last = Function, tokens[first].Text, first+1, tokens.Find(first, ";")-1
		return d
	}
	mayBeFunction := s.Function == ""
	pastName := false // a ":" has started base types, a return type or initialisers
	for d.Body = first; d.Body < len(tokens); d.Body++ {
		i := d.Body
		t, isNamed := tokens[i], d.Kind == Type || d.Kind == Namespace || pastName
		inInitialisers := pastName && d.Kind == Function && s.Function == ""
		switch {
		case t.Is(";") || t.Nesting() < 0:
			d.Last = i - 1
			return d
		case t.Is("{") && !(inInitialisers && opensValue(tokens.At(i-1))), t.Is("=") && (!inInitialisers || tokens.At(i+1).Is(">")):
			return s.withBody(tokens, d)
		case t.Is("@") && !tokens.At(i+1).Is("interface"):
			d.Body = AnnotationEnd(tokens, i)
		case t.Is("("):
			name := nameBefore(tokens, i)
			isName := name != "" && (s.Function != "" || !notNames.Has(name))
			if mayBeFunction && !isNamed && isName {
				mayBeFunction = s.Function == "" // so that a closure is not named after its "use (…)"
				d.Kind, d.Name = Function, name
			}
			d.Body = tokens.Closer(i)
		case t.Nesting() > 0:
			d.Body = tokens.Closer(i)
		case t.Is(":"):
			pastName = true
		case t.Kind != scan.Word || isNamed || d.Kind == Function:
		case t.Is(s.Function):
			mayBeFunction, d.Body = true, typeParametersEnd(tokens, i)
		case t.Is("operator") && s.Function == "":
			d.Kind, d.Name, d.Body = Function, t.Text, tokens.Find(i, "(;")-1
		case t.Is("namespace") && i == first:
			d.Kind, d.Name = Namespace, Dotted(tokens, i+1)
		case s.declaresType(tokens, i):
			d.Kind, d.Name = Type, tokens.At(i+1).Text
		default:
			d.Name = t.Text
		}
	}
	d.Last = len(tokens) - 1
	return d
}

// declaresType reports whether a token is the keyword before a type's name, or before the body of one that has none.
func (s Syntax) declaresType(tokens scan.Tokens, i int) bool {
	next := tokens.At(i + 1)
	isFollowed := next.Kind == scan.Word && !s.Types.Has(next.Text) || next.Is("{")
	return s.Types.Has(tokens[i].Text) && isFollowed && !tokens.At(i-1).Is(".")
}

// withBody completes a declaration whose header ends at a "{" or "=".
func (s Syntax) withBody(tokens scan.Tokens, d Declaration) Declaration {
	isBlock := tokens[d.Body].Is("{")
	// Where no keyword marks functions, a member with code and no parameters is a property.
	mayBeProperty := d.Kind == Statement && s.Function == "" && d.Name != "" && !notNames.Has(d.Name) && tokens.At(d.Body-1).Is(d.Name)
	if s.Function != "" && d.Kind == Statement && tokens.Spells(d.Body-3, "get", "(", ")") { // Kotlin's getter
		d.Kind, d.Name = Function, tokens.At(min(tokens.Find(d.First, ":"), d.Body-3)-1).Text
	}
	switch {
	case !isBlock:
		d.Last = tokens.Find(d.Body, ";") - 1
		if mayBeProperty && tokens.At(d.Body+1).Is(">") {
			d.Kind = Function
		}
	case d.Kind == Function, tokens.Spells(d.First, "init", "{"): // the body of Kotlin's constructor
		d.Kind, d.Last = Function, tokens.Closer(d.Body)
	case mayBeProperty:
		d.Last = tokens.Closer(d.Body)
		if !tokens.Spells(d.Body+1, "get", ";") {
			d.Kind = Function
		}
	default:
		d.Last = d.Body
	}
	return d
}

// opensValue reports whether a "{" after this token is a map or a set.
func opensValue(t scan.Token) bool { return t.Is("=") || t.Is(">") || t.Is("?") || t.Is("const") }

// Functions returns the functions that have a body, for a file's outline.
func (s Syntax) Functions(tokens scan.Tokens) (spans []change.Span) {
	for _, d := range s.Declarations(tokens) {
		if d.Kind == Function && d.Last > d.Body {
			spans = append(spans, change.Span{Name: d.Name, First: d.First, Body: d.Body + 1, Last: d.Last})
		}
	}
	return spans
}
