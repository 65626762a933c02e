package dart

import (
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/symbols"
)

// unasked are the members that the language or its core libraries call.
const unasked argv.Words = "operator call toString hashCode noSuchMethod"

// widgetMethods are overridden so often that code may not say so.
const widgetMethods argv.Words = "build createState initState dispose"

func caller(m symbols.Member) symbols.Caller {
	switch {
	case m.Name == "main", m.Name == "testExecutable":
		return symbols.Starter
	case m.Name == "toJson":
		return "jsonEncode encode JsonEncoder"
	case m.Name == m.Owner, unasked.Has(m.Name):
		return symbols.Unasked
	case symbols.Has(m.Header, "override"), widgetMethods.Has(m.Name):
		return symbols.BaseType
	case symbols.IsAnnotated(m.Header), symbols.Has(m.OwnerHeader, "enum"): // its values look like functions
		return symbols.Unasked
	}
	return symbols.ByName
}
