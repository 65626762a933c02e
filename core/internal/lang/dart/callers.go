package dart

import (
	"github.com/portao-gate/portao/core/internal/argv"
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
	case m.Name == "toString", m.Name == "toJson", m.Name == "operator" && symbols.Has(m.Header, "+ * / %"): // a "-" may be a sign
		return symbols.ByValue
	case m.Name == "operator", m.Name == m.Owner, unasked.Has(m.Name):
		return symbols.Unasked
	case symbols.Has(m.Header, "override"), widgetMethods.Has(m.Name):
		return symbols.BaseType
	case symbols.IsForFramework(m.Header), symbols.Has(m.OwnerHeader, "enum") && m.Last <= m.Body: // its values look like a function
		return symbols.Unasked
	}
	return symbols.ByName
}
