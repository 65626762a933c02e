package jvm

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/symbols"
)

var javaSyntax = symbols.Syntax{Types: "class interface enum record"}

// javaHooks are the blocks and methods that the language or its library runs, with or without @Override.
const javaHooks argv.Words = "static toString equals hashCode compareTo iterator close readObject writeObject readResolve writeReplace"

// javaCaller says who calls a method. Where a library works by reflection, it may call any getter or setter.
func javaCaller(m symbols.Member, reflects bool) symbols.Caller {
	isConstructor := substr.IsCapitalised(m.Name) // or a constant of an enum
	// JUnit 3 and TestNG find tests with no annotation of their own, and a static method may supply a test's arguments.
	isForRunner := m.InTests && (substr.HasAnyPrefix(m.Name, "test", "setUp", "tearDown") ||
		symbols.Has(m.Header, "static") || symbols.Has(m.OwnerHeader, "Test"))
	switch {
	case isConstructor, isForRunner, javaHooks.Has(m.Name), symbols.IsForFramework(m.Header), reflects && isAccessor(m):
		return symbols.Unasked
	case symbols.Has(m.Header, "Override"):
		return symbols.BaseType
	}
	return symbols.ByName
}

// isAccessor reports whether a method is a bean's getter or setter.
func isAccessor(m symbols.Member) bool {
	takesNothing := m.Header.At(m.Header.Find(0, "(") + 1).Is(")")
	return substr.HasAnyPrefix(m.Name, "get", "is") && takesNothing || strings.HasPrefix(m.Name, "set")
}
