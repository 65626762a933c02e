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

func (l *linker) caller(m symbols.Member) symbols.Caller {
	switch {
	case m.Name == "main", m.Name == "testExecutable":
		return symbols.Starter
	case m.Name == "toString" && l.crashed && symbols.Has(m.OwnerHeader, "Exception Error"):
		return symbols.Unasked
	case m.Name == "toString":
		return symbols.ByName
	case m.Name == "operator":
		return operatorCaller(m.Header)
	case m.Name == m.Owner, unasked.Has(m.Name):
		return symbols.Unasked
	case symbols.Has(m.Header, "override") && !m.Foreign:
		return symbols.ByName
	case symbols.Has(m.Header, "override"), widgetMethods.Has(m.Name) && m.Foreign:
		return symbols.BaseType
	case symbols.IsAnnotated(m.Header), symbols.Has(m.OwnerHeader, "enum") && m.Last <= m.Body: // its values look like a function
		return symbols.Unasked
	}
	return symbols.ByName
}

// operatorCaller leaves to their marks the operators that are used rarely enough for those to tell. A "-" may also be a sign.
func operatorCaller(header scan.Tokens) symbols.Caller {
	at := slices.IndexFunc(header, func(t scan.Token) bool { return t.Is("operator") })
	if mark := header.At(at + 1); mark.IsMark("+-*/%<>") && !header.Spells(at+1, "-", "(", ")") {
		return symbols.ByName
	}
	return symbols.Unasked
}
