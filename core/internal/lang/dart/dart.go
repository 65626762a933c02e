// Package dart knows the dart and flutter commands, and the libraries that a Dart source imports.
package dart

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Language is Dart.
var Language = tool.Language{
	Name:         "Dart",
	Extensions:   ".dart",
	Manifests:    "pubspec.yaml",
	Dialect:      dialect,
	Failures:     readFailures,
	Outline:      outline,
	Interpreters: "dart",
	Programs:     programs,
	Coverage:     lcov,
	Sources:      builtProgram,
	Tests:        anyTests,
}

var programs = []tool.Program{
	{Names: "dart", Tool: tool.Does(dart)},
	{Names: "dartaotruntime", Tool: tool.Does(aotRuntime)},
	{Names: "flutter", Tool: tool.Does(flutter)},
	{Names: "fvm", Tool: tool.Wrapper{Optional: "exec"}},
}

var (
	dialect = &scan.Dialect{SlashComments: true, NestedComments: true, Obeyed: setsVersion, Special: readString, SpecialStarts: `'"`}
	syntax  = symbols.Syntax{Types: "class mixin enum extension", Lazy: true, CallsImplicitly: true}
)

func outline(_, source string) change.Outline {
	return change.Read(source, dialect, syntax.Functions, symbols.WithoutFinalCommas)
}

// setsVersion recognises "// @dart = 2.19", which chooses the language's version.
func setsVersion(comment string) bool {
	return strings.HasPrefix(strings.TrimLeft(comment, "/ "), "@dart")
}

// readString reads a string in one quote or three. After an r it has neither escapes nor holes.
func readString(s *scan.Scanner) bool {
	rest := s.Rest()
	quotes := rest[:1]
	if len(rest) >= 3 && rest[1] == rest[0] && rest[2] == rest[0] {
		quotes = rest[:3]
	}
	form := symbols.String{Opening: quotes, Closing: quotes}
	if !s.Touching().Is("r") {
		form.Hole, form.Escapes = "${", true
	}
	form.Read(s)
	return true
}
