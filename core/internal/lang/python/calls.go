package python

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file tells package calls how Python writes names and blocks.

func (p *Python) grammar() calls.Grammar {
	return calls.Grammar{
		Dialect: folded, Parse: p.parse, Self: []string{"self", "cls"}, Block: block, Closure: closure, Special: p.special, Program: p.program,
		Load: func(file string) { p.load(p.withPackages(file)...) }, Spells: p.spelledClass,
		Export:  func(file, name string) *calls.Symbol { return p.graph.File(file).Find(name) },
		Parsers: "parse_args parse_intermixed_args", Refusals: refusals, Crashes: []string{", in <module>\n"},
		PlainBases: plainBases, ListsSubclasses: "__subclasses__", SubclassHook: "__init_subclass__",
	}
}

// refusals are those of argparse, and of Click and Typer.
var refusals = []string{
	": error: unrecognized arguments: ", ": error: the following arguments are required: ", ": invalid choice: ", ": expected one argument",
	"No such option", "No such command '", "Missing argument '", "Missing option '", "Missing command.", "Got unexpected extra argument",
}

func block(tokens scan.Tokens, keyword int) (first, last int) {
	if previous := tokens.At(keyword - 1); previous.Kind != scan.Layout && !previous.Is("async") && keyword > 0 {
		return 0, 0 // it is part of an expression
	}
	colon := tokens.Find(keyword, ":;")
	if !tokens.At(colon).Is(":") || tokens[keyword].Is("default") {
		return 0, 0
	}
	return colon + 1, statementEnd(tokens, colon+1)
}

func closure(tokens scan.Tokens, i int) (change.Span, bool) {
	switch tokens[i].Text {
	case "def":
		return change.Span{Name: tokens.At(i + 1).Text, First: i, Body: min(tokens.Find(i, ":")+1, len(tokens)-1), Last: statementEnd(tokens, i)}, true
	case "lambda":
		return lambdaAt(tokens, i), true
	}
	return change.Span{}, false
}

func (p *Python) special(r *calls.Reader, i int) int {
	tokens := r.Tokens
	if tokens.Spells(i-3, ".", "register", "(") && strings.Contains(r.File.Source, "from django.contrib import admin") {
		return tokens.Find(i, ",") // listing a model in Django's admin calls none of its methods
	}
	switch callee := r.ChainEnd(i) - 1; tokens[callee].Text {
	case "import_module", "__import__", "importorskip", "spec_from_file_location":
		return p.dynamicImport(r, callee)
	case "entry_points", "iter_entry_points", "load_setuptools_entrypoints", "ExtensionManager", "NamedExtensionManager", "DriverManager":
		r.Shares("entry points", p.loadEntryPoints)
	}
	switch tokens[i].Text {
	case "import", "from":
		end := lineEnd(tokens, i)
		if bindings := readImport(tokens[i:end]); len(bindings) > 0 {
			for _, b := range bindings {
				name, b := b.named()
				r.Binds(name, func() *calls.Symbol { return p.bound(r.File.Path, b) })
			}
			r.Loads(func() {
				for _, b := range bindings {
					p.load(p.importedFiles(r.File.Path, b)...)
				}
			})
			return end
		}
	case "if":
		first, last := block(tokens, i)
		if isMainGuard(tokens, i) {
			main := r.Branch(first, last)
			main.AtLoad = false
			r.LinkIf(r.AsMain(r.File.Path), main, 0)
			return last + 1
		} else if tokens.At(first - 2).Is("TYPE_CHECKING") {
			return last + 1
		}
	case "assert", "return", "in", "is", "not", "and", "or", "with", "as", "raise", "try", "await", "None", "True", "False":
		return i + 1 // these are frequent, and name nothing
	case "getattr", "globals":
		reflection(r, i)
	case "inspect":
		if tokens.Spells(i+1, ".", "getmembers") {
			reflection(r, i+2)
		}
	case "class":
		if r.Symbol.Kind == calls.Module {
			if class := r.File.Find(tokens.At(i + 1).Text); class != nil && class.File == r.File && class.Kind == calls.Type {
				r.Defines(class)
			}
		}
		return i + 2
	case "isinstance", "issubclass", "callable", "hasattr":
		return tokens.Find(i+2, ",")
	case "patch", "mocker", "monkeypatch", "mock":
		if r.File.IsTest {
			return p.readMock(r, i)
		}
	}
	return i
}
