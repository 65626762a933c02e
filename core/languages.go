package core

import (
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/lang"
)

// SourceLanguage is the programming language of a file.
type SourceLanguage struct {
	Name string
	// Known is set if portao knows what runs it. For another, Tests is the usual command, if there is one.
	Known bool
	Tests string
}

// otherLanguages are those that people write and whose runners portao does not know.
var otherLanguages = []struct {
	name       string
	extensions argv.Words
	tests      string
}{
	{"Clojure", ".clj .cljs .cljc", "lein test"},
	{"Crystal", ".cr", "crystal spec"},
	{"Elixir", ".ex .exs", "mix test"},
	{"Elm", ".elm", "elm-test"},
	{"Erlang", ".erl", "rebar3 eunit"},
	{"F#", ".fs .fsx", "dotnet test"},
	{"Fortran", ".f90 .f95", "fpm test"},
	{"GDScript", ".gd", ""},
	{"Gleam", ".gleam", "gleam test"},
	{"Groovy", ".groovy", "gradle test"},
	{"Haskell", ".hs", "cabal test"},
	{"Julia", ".jl", "julia --project test/runtests.jl"},
	{"Lua", ".lua", "busted"},
	{"Nim", ".nim", "nimble test"},
	{"Objective-C or MATLAB", ".m .mm", ""},
	{"OCaml", ".ml", "dune test"},
	{"Perl", ".pl .pm", "prove"},
	{"PowerShell", ".ps1 .psm1", ""},
	{"R", ".r", ""},
	{"Scala", ".scala", "sbt test"},
	{"Solidity", ".sol", "forge test"},
	{"Swift", ".swift", "swift test"},
	{"Visual Basic", ".vb", "dotnet test"},
	{"Zig", ".zig", "zig build test"},
}

// LanguageOf returns the language that a file's extension stands for, whatever the config says.
func LanguageOf(file string) (SourceLanguage, bool) {
	if known := lang.Catalog.LanguageOf(file); known != nil {
		return SourceLanguage{Name: known.Name, Known: true}, true
	}
	for _, other := range otherLanguages {
		if other.extensions.Has(disk.Ext(file)) {
			return SourceLanguage{Name: other.name, Tests: other.tests}, true
		}
	}
	return SourceLanguage{}, false
}
