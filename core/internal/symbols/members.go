package symbols

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// Caller is who may call a function.
type Caller uint8

// The callers.
const (
	ByName   Caller = iota // only code that names it
	BaseType               // also a library, unless it is the project that declares it in a base type
	Unasked                // the language or a framework, with no word of it in the code
)

// Member is a function, with what tells who calls it.
type Member struct {
	Declaration
	File        string
	Header      scan.Tokens
	OwnerHeader scan.Tokens // that of the type around it
}

// Has reports whether some tokens hold one of the words or marks.
func Has(tokens scan.Tokens, words argv.Words) bool {
	return slices.ContainsFunc(tokens, func(t scan.Token) bool { return t.Kind <= scan.Word && t.Text != "" && words.Has(t.Text) })
}

// IsAnnotated reports whether a header starts with "@A", "[A]" or "#[A]".
func IsAnnotated(header scan.Tokens) bool { return Has(header[:min(len(header), 1)], "@ [ #") }

// members returns the functions of a file, and the methods that it only declares.
func members(file string, unit Unit) (found []Member) {
	owners := map[string]scan.Tokens{}
	for _, d := range unit.Declarations {
		switch {
		case d.Kind == Type:
			owners[d.Name] = d.Header(unit.Code)
		case d.Kind == Function && (d.Last > d.Body || d.Owner != ""):
			found = append(found, Member{d, file, d.Header(unit.Code), owners[d.Owner]})
		}
	}
	return found
}

// blankName takes a name out of the header that declares it, where it is no use of a namesake.
func blankName(header scan.Tokens, name string) {
	for i, t := range header {
		if t.Is(name) {
			header[i] = scan.Token{}
		}
	}
}

// testMarks are the annotations of a test, in JUnit, xUnit, NUnit, MSTest and PHPUnit.
const testMarks argv.Words = "Test ParameterizedTest Fact Theory TestCase TestMethod"

func (m Member) isTest() bool {
	return strings.HasPrefix(m.Name, "test") || IsAnnotated(m.Header) && Has(m.Header, testMarks)
}

// selected drops the tests that a filter passes over, and blanks them in the code. A filter that
// selects none of a file's tests has chosen the file in some other way, as by a subclass or a trait.
func selected(all []Member, filter string, code scan.Tokens) []Member {
	isChosen := func(m Member) bool {
		return m.isTest() && matches(filter, m.File+" "+m.Scope+" "+m.Owner+" "+m.Name)
	}
	if filter == "" || !slices.ContainsFunc(all, isChosen) {
		return all
	}
	return slices.DeleteFunc(all, func(m Member) bool {
		isPassedOver := m.isTest() && !isChosen(m)
		if isPassedOver {
			clear(code[m.First : m.Last+1])
		}
		return isPassedOver
	})
}
