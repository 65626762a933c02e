package javascript

import (
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file tells package calls how JavaScript writes blocks and tests.

func (j *JavaScript) grammar() calls.Grammar {
	return calls.Grammar{
		Parse: j.parse, Self: []string{"this"}, Block: block, Closure: functionAt, Special: j.special, Program: j.program,
		Load:   func(file string) { j.load(evidence.ImportedInFunction, file) },
		Export: j.export, PlainBases: "EventEmitter EventTarget Error",
		Parsers: "program.parse program.parseAsync", Refusals: refusals, Crashes: []string{"\nNode.js v", "    at async "},
	}
}

// refusals are those of Commander and yargs.
var refusals = []string{
	"error: unknown option '", "error: unknown command '", "error: missing required argument '", "error: required option '",
	"\nUnknown argument", "\nNot enough non-option arguments: ", "\nMissing required argument",
}

func block(tokens scan.Tokens, keyword int) (first, last int) {
	first = keyword + 1
	switch t, next := tokens[keyword], tokens.At(first); {
	case t.Is("case") || t.Is("default"):
		if previous := tokens.At(keyword - 1); previous.Is("export") || previous.Is(",") {
			return 0, 0
		}
		return calls.CaseBlock(tokens, keyword)
	case next.Is("await"):
		first = tokens.Closer(first+1) + 1
	case next.Is("(") && !t.Is("else"):
		first = tokens.Closer(first) + 1
	}
	if tokens.At(first).Is("{") {
		return first, tokens.Closer(first)
	}
	return first, valueEnd(tokens, first, ";") - 1
}

func (j *JavaScript) special(r *calls.Reader, i int) int {
	tokens := r.Tokens
	if l, ok := loadAt(tokens, i); ok {
		return j.readLoad(r, l)
	}
	switch tokens[i].Text {
	case "import", "export":
		if d, ok := declarationAt(tokens, i); ok {
			return d.end + 1
		} else if tokens.Spells(i, "export", "{") {
			return tokens.Closer(i+1) + 1
		}
		return typeStatementEnd(tokens, i)
	case "interface", "type", "declare":
		return typeStatementEnd(tokens, i)
	case "const", "let", "var":
		if tokens.At(i + 1).Is("{") { // the names in a pattern are not used here
			return tokens.Closer(i+1) + 1
		}
	case "as", "satisfies", "instanceof", "typeof":
		return typeEnd(tokens, i+1)
	case "module", "exports":
		return j.readOwnExport(r, i)
	case "Object":
		readMixins(r, i)
	case "Route", "path":
		return j.skipHiddenRoute(r, i)
	case "this":
		if tokens.At(i + 1).Is("[") {
			r.PicksOwnMethod(i + 2)
		}
	case "super":
		if tokens.At(i + 1).Is("(") {
			return i + 1
		}
	case "if":
		if tokens.Spells(i+2, "require", ".", "main") || tokens.Spells(i+2, "import", ".", "meta") && !tokens.At(i+6).Is("env") {
			first, last := block(tokens, i)
			main := r.Branch(first, last)
			main.AtLoad = false
			r.LinkIf(r.AsMain(r.File.Path), main, 0)
			return last + 1
		}
	}
	if r.File.IsTest {
		j.readLoadByHelper(r, i)
		return j.readTestCall(r, i)
	}
	return i
}

// readMixins lets the methods be called that Object.assign(A.prototype, methods) copies as a module loads.
func readMixins(r *calls.Reader, i int) {
	tokens := r.Tokens
	if !r.Symbol.AtLoad || !tokens.Spells(i+1, ".", "assign", "(") {
		return
	}
	for comma := tokens.Find(i+4, ","); tokens.At(comma).Is(","); comma = tokens.Find(comma+1, ",") {
		if mixin := r.File.Find(tokens.At(comma + 1).Text); mixin != nil && tokens.At(comma+2).IsMark(",)") {
			if mixin.Lookup != nil {
				mixin = mixin.Lookup("")
			}
			r.Link(mixin, 0)
		}
	}
}

// readOwnExport reads a CommonJS module's use of what it exports, as in exports.parse(text).
func (j *JavaScript) readOwnExport(r *calls.Reader, i int) int {
	end := exportsEnd(r.Tokens, i)
	isCalled := r.Tokens.At(end).Is("(") || r.Tokens.At(end).Is(".") && r.Tokens.At(end+2).Is("(")
	if end == i || !isCalled {
		return i
	}
	s, end := r.Through(j.module(r.File.Path), end)
	if s == nil {
		return i
	}
	return r.Use(s, i, end)
}
