package python

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

var dialect = &scan.Dialect{
	HashComments: true, TripleQuotes: true, Indented: true, Obeyed: isDirective,
	Special: readFormatString, SpecialStarts: `"'`,
}

// folded is the dialect for reading a module without the bodies of its functions.
var folded = dialect.Folding("def")

// isDirective recognises an encoding line, and the opening and settings of a script's inline metadata.
func isDirective(comment string) bool {
	namesEncoding := substr.ContainsAny(comment, "coding:", "coding=")
	if namesEncoding && substr.HasAnyPrefix(strings.TrimLeft(comment, "# -*"), "coding", "encoding", "vim") {
		return true
	}
	return substr.HasAnyPrefix(comment, "# /// script", "# dependencies =", "# requires-python =")
}

// formatPrefixes come before a string that holds code.
const formatPrefixes argv.Words = "f F rf fr Rf fR rF Fr RF FR t"

func readFormatString(s *scan.Scanner) bool {
	prefix := s.Touching()
	if prefix.Kind != scan.Word || !formatPrefixes.Has(prefix.Text) {
		return false
	}
	quote := s.Rest()[:1]
	if strings.HasPrefix(s.Rest(), strings.Repeat(quote, 3)) {
		quote = s.Rest()[:3]
	}
	start := s.Rest()
	return s.Try(func() bool {
		s.Interpolated(len(quote), quote, "{")
		// A format such as {n:#x} is not code. Where that derails the reading, the string is taken whole.
		read := start[:len(start)-len(s.Rest())]
		if s.Unsure || strings.Contains(read, ":#") || len(quote) == 1 && strings.Contains(read, "\n") {
			return false
		}
		// Spaces count in {n = } and {n: d}.
		s.Emit(scan.Other, read[len(quote):len(read)-len(quote)], 0)
		return true
	})
}

func outline(_, source string) change.Outline {
	return change.Read(source, folded, spans, change.InOneBuffer(appendTidy))
}

func functions(tokens *scan.Cache, _, source string) []change.Function {
	return change.Locate(tokens.Split(source, folded), spans)
}

func spans(tokens scan.Tokens) []change.Span { return calls.Spans(declarations(tokens)) }

// statementEnd returns the index of a statement's last token, with any block of its own.
func statementEnd(tokens scan.Tokens, i int) int {
	// Layout is only outside brackets, so only its own nesting counts.
	for depth := 0; i < len(tokens); i++ {
		switch t := &tokens[i]; {
		case t.Kind == scan.Layout:
			depth += t.Nesting()
			if depth <= 0 {
				return i
			}
		case depth == 0 && (t.Kind == scan.Directive || t.Is(";")):
			return i
		}
	}
	return len(tokens) - 1
}

// blockKeywords open statements whose blocks may define things for the module or class around them.
const blockKeywords argv.Words = "if elif else try except finally with for while match case"

// declarations returns a module's functions, classes and variables, in order.
func declarations(tokens scan.Tokens) []*calls.Symbol {
	d := declarer{tokens: tokens}
	d.block(0, len(tokens), "")
	return d.symbols
}

type declarer struct {
	tokens  scan.Tokens
	symbols []*calls.Symbol
}

func (d *declarer) add(kind calls.Kind, receiver string, span change.Span) {
	d.symbols = append(d.symbols, &calls.Symbol{Kind: kind, Receiver: receiver, Span: span})
}

// block reads the statements from start up to end, which are in a class or in none.
func (d *declarer) block(start, end int, class string) {
	for i, first := start, start; i < end; {
		last := min(statementEnd(d.tokens, i), end-1)
		if d.tokens[i].Is("async") {
			i++
		}
		keyword, name := d.tokens.At(i), d.tokens.At(i+1).Text
		body := func() int {
			colon := d.tokens.Find(i, ":;")
			if d.tokens.At(colon+1).Kind == scan.Layout {
				return colon + 2
			}
			return colon + 1
		}
		switch {
		case keyword.Is("@"): // decorators belong to what follows
			i = last + 1
			continue
		case keyword.Is("def"):
			d.add(calls.Function, class, change.Span{Name: name, First: first, Body: min(body(), last), Last: last})
		case keyword.Is("class"):
			d.add(calls.Type, "", change.Span{Name: name, First: first, Body: min(body(), last), Last: last})
			d.block(body(), last, name)
		case keyword.Kind == scan.Word && blockKeywords.Has(keyword.Text) && d.tokens[last].Is("}"):
			d.block(body(), last, class)
		default:
			d.simple(i, last, class)
		}
		i, first = last+1, last+1
	}
}

// simple reads a statement with no block: it may assign a variable, and hold lambdas.
func (d *declarer) simple(first, last int, class string) {
	target, assigns := d.tokens.At(first), d.tokens.At(first+1).Is("=") || d.tokens.At(first+1).Is(":")
	if target.Kind == scan.Word && assigns && class == "" {
		d.add(calls.Value, "", change.Span{Name: target.Text, First: first, Body: min(d.tokens.Find(first, "=;")+1, last), Last: last})
	}
	for i := first; i <= last; i++ {
		if d.tokens[i].Is("lambda") {
			lambda := lambdaAt(d.tokens[:last+1], i)
			d.add(calls.Function, "", lambda)
			i = lambda.Last
		}
	}
}

func lambdaAt(tokens scan.Tokens, i int) change.Span {
	body := min(tokens.Find(i, ":")+1, len(tokens)-1)
	return change.Span{First: i, Body: body, Last: max(tokens.Find(body, ",;")-1, body)}
}
