package dart

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
)

// unasked are the members that the language or its core libraries call.
const unasked argv.Words = "call hashCode noSuchMethod"

// widgetMethods are overridden so often that code may not say so.
const widgetMethods argv.Words = "build createState initState dispose"

func caller(m symbols.Member) symbols.Caller {
	switch {
	case m.Name == "main", m.Name == "testExecutable":
		return symbols.Starter
	case m.Name == "toJson":
		return "jsonEncode encode JsonEncoder"
	case m.Name == "toString":
		return madeText
	case m.Name == "operator":
		return operatorCaller(m.Header)
	case m.Name == m.Owner, unasked.Has(m.Name):
		return symbols.Unasked
	case symbols.Has(m.Header, "override"), widgetMethods.Has(m.Name):
		return symbols.BaseType
	case symbols.IsAnnotated(m.Header), symbols.Has(m.OwnerHeader, "enum") && m.Last <= m.Body: // its values look like a function
		return symbols.Unasked
	}
	return symbols.ByName
}

// arithmetic is the operators that are used rarely enough for their marks to tell.
const arithmetic = "+-*/%<>"

func operatorCaller(header scan.Tokens) symbols.Caller {
	at := slices.IndexFunc(header, func(t scan.Token) bool { return t.Is("operator") })
	if mark := header.At(at + 1); mark.IsMark(arithmetic) && !mark.Is("-") { // a "-" may also be a sign
		return symbols.Caller(mark.Text)
	}
	return symbols.Unasked
}

// madeText is named by code that may turn any object into text.
const madeText = "(text)"

// nameImplicitCalls names the operators in some code, and the conversions to text: print(x), join and "$x".
func (l *linker) nameImplicitCalls(code scan.Tokens) {
	const printers argv.Words = "print debugPrint write writeln writeAll"
	for i, t := range code {
		// One that is handed on, as in forEach(print), is followed by no string either.
		printsObject := t.Kind == scan.Word && code.At(i+1).IsMark("()") && code.At(i+2).Kind <= scan.Word && printers.Has(t.Text)
		switch {
		case t.IsMark(arithmetic) && (!t.Glued || code.At(i+1).Is("=")):
			l.Name(t.Text)
		case printsObject, t.Is("join"), insertsVariable(code, i):
			l.Name(madeText)
		}
	}
}

// insertsVariable reports whether the token at i is a string with "$x" or "${x}".
func insertsVariable(code scan.Tokens, i int) bool {
	if code[i].Kind > scan.Word {
		for range symbols.Words(code[i : i+1]) {
			return true
		}
	}
	return code[i].Kind == scan.Template && code.At(i+1).Nesting() > 0 && code.At(i+3).Nesting() < 0
}
