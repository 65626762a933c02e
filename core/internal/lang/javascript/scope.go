package javascript

import (
	"cmp"
	"path"
	"slices"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file finds what the names of a module stand for, and what it exports.

// destructured reads the entries of "{a, b: c}" or "{a as c}" at open.
func destructured(tokens scan.Tokens, open int) (bindings []binding) {
	for i, end := open+1, tokens.Closer(open); i < end; i = tokens.Find(i, ",") + 1 {
		b := binding{tokens[i].Text, tokens[i].Text}
		if tokens.At(i+1).Is(":") || tokens.At(i+1).Is("as") {
			b.local = tokens.At(i + 2).Text
		}
		bindings = append(bindings, b)
	}
	return bindings
}

// scope is a module's imports and exports.
type scope struct {
	file     *calls.File
	imported map[string]origin        // by local name
	exported map[string]origin        // by exported name; from is "" for the module's own
	starred  []string                 // modules all of whose exports it passes on
	found    map[string]*calls.Symbol // exports that have been asked for
}

// origin is a name in a module.
type origin struct{ from, name string }

const spawningModules argv.Words = "child_process node:child_process execa cross-spawn nano-spawn tinyexec shelljs zx bun node-pty " +
	"worker_threads node:worker_threads"

func (j *JavaScript) parse(f *calls.File) {
	f.Tokens, f.Crash = j.Tokens.Split(f.Source, dialectOf(f.Path)), j.CrashLine(f.Path)
	f.IsTest = j.tests[f.Path] || isTestCode(f.Path) || j.run.InTestFolder(f.Path)
	f.Spawns = f.IsTest && substr.ContainsAny(f.Source, "Bun.spawn", "Deno.Command", "StdioClientTransport")
	s := &scope{file: f, imported: map[string]origin{}, exported: map[string]origin{}, found: map[string]*calls.Symbol{}}
	j.scopes[f] = s
	for i, t := range f.Tokens {
		if t.Kind == scan.Word {
			s.read(i)
		}
	}
	f.Symbols = slices.DeleteFunc(symbolsOf(f.Tokens), func(symbol *calls.Symbol) bool {
		_, isImported := s.imported[symbol.Name]
		return isImported && symbol.Kind == calls.Value
	})
	for _, symbol := range f.Symbols {
		switch {
		case symbol.Kind == calls.Type:
			symbol.ExtendsImport = slices.ContainsFunc(f.Tokens[symbol.First:symbol.Body], func(t scan.Token) bool { return s.imported[t.Text].from != "" })
		case symbol.Name == "constructor":
			symbol.Unasked = new(calls.Certain)
		case argv.Words("toString toJSON iterator asyncIterator").Has(symbol.Name):
			symbol.Unasked = new(calls.ByLanguage)
		}
	}
	f.Lookup = func(name string) *calls.Symbol {
		if o, ok := s.imported[name]; ok {
			return j.symbolFrom(f, o)
		}
		return nil
	}
}

// isTestCode reports whether a file's name says that it only serves tests.
func isTestCode(file string) bool {
	return isJSTest(file) || substr.HasAnyPrefix(path.Base(file), "test-util", "test-helper", "testUtil")
}

// read notes an import or export that starts at token i.
func (s *scope) read(i int) {
	tokens := s.file.Tokens
	l, isLoad := loadAt(tokens, i)
	d, isDeclaration := declarationAt(tokens, i)
	if isLoad && l.name != "" {
		d = declaration{from: l.name, bindings: l.bindings}
	} else if !isDeclaration && tokens.Spells(i, "export", "{") {
		d = declaration{reexport: true, bindings: destructured(tokens, i+1)}
	} else if module := s.takenApartAt(i); module != "" {
		d = declaration{from: module, bindings: destructured(tokens, tokens.Opener(i-2))}
	} else if !isDeclaration {
		return
	}
	s.file.Spawns = s.file.Spawns || spawningModules.Has(d.from)
	for _, b := range d.bindings {
		switch {
		case !d.reexport:
			s.imported[b.local] = origin{d.from, b.exported}
		case b.local == "*":
			s.starred = append(s.starred, d.from)
		default:
			s.exported[b.local] = origin{d.from, b.exported}
			s.file.PassedOn = append(s.file.PassedOn, b.local)
		}
	}
}

// takenApartAt returns the module that the variable at i holds, if it stands as in "const {a, b} = variable", or else "".
func (s *scope) takenApartAt(i int) string {
	tokens := s.file.Tokens
	if !tokens.Spells(i-2, "}", "=") || tokens.At(i+1).IsMark(".([?") {
		return ""
	}
	if o := s.imported[tokens[i].Text]; o.name == "*" {
		return o.from
	}
	return ""
}

// symbolFrom returns what a file takes from a module.
func (j *JavaScript) symbolFrom(f *calls.File, o origin) *calls.Symbol {
	if o.from == "" {
		return f.Find(o.name)
	}
	file := j.loaderOf(f.Path).Resolve(f.Path, o.from)
	switch {
	case !isSource(file):
		return calls.External
	case o.name == "*" || o.name == "default":
		return j.module(file)
	}
	return j.export(file, o.name)
}

// module returns a module as a name for its exports.
func (j *JavaScript) module(file string) *calls.Symbol {
	return &calls.Symbol{Kind: calls.Package, Span: change.Span{Name: file}, Lookup: func(name string) *calls.Symbol { return j.export(file, name) }}
}

// export returns what a module exports by a name, or by default for "".
func (j *JavaScript) export(file, name string) *calls.Symbol {
	s := j.scopes[j.graph.File(file)]
	name = cmp.Or(name, "default")
	found, known := s.found[name]
	if !known {
		s.found[name] = nil // modules may pass a name round in a circle
		found = j.findExport(s, name)
		s.found[name] = found
	}
	return found
}

func (j *JavaScript) findExport(s *scope, name string) *calls.Symbol {
	f := s.file
	if o, ok := s.exported[name]; ok {
		return j.symbolFrom(f, o)
	}
	whole := j.defaultExport(f)
	if name == "default" {
		return whole
	}
	if whole != nil && whole.Kind == calls.Value && whole.File == f && f.Tokens[whole.Body].Is("{") { // module.exports = { a, b: c, d() {} }
		if i := slices.IndexFunc(whole.Members, func(m *calls.Symbol) bool { return m.Name == name }); i >= 0 {
			return whole.Members[i]
		}
		for _, b := range destructured(f.Tokens, whole.Body) {
			if b.exported == name && f.Find(b.local) != nil {
				return f.Find(b.local)
			}
		}
		if found := j.spreadInto(whole, name); found != nil {
			return found
		}
	}
	if _, isImported := s.imported[name]; !isImported && f.Find(name) != nil {
		return cmp.Or(aliasedBy(f.Find(name)), f.Find(name))
	}
	for _, from := range s.starred {
		if found := j.symbolFrom(f, origin{from, name}); found != nil && found != calls.External {
			return found
		}
	}
	if whole != nil && whole.Lookup != nil {
		return whole.Lookup(name)
	}
	return nil
}

// aliasedBy returns what a variable is just another name for, as in "exports.parse = parseText", or nil.
func aliasedBy(s *calls.Symbol) *calls.Symbol {
	if s.Kind != calls.Value || s.Body != s.Last || s.File.Tokens[s.Body].Kind != scan.Word {
		return nil
	}
	return s.File.Find(s.File.Tokens[s.Body].Text)
}

// spreadInto finds a member among the modules that an object takes in whole, as in { ...require("./a"), ...b }.
func (j *JavaScript) spreadInto(object *calls.Symbol, name string) *calls.Symbol {
	f := object.File
	for i := object.Body + 1; i < object.Last; i = max(f.Tokens.Find(i, ","), i) + 1 {
		if !f.Tokens.Spells(i, ".", ".", ".") {
			continue
		}
		from := j.scopes[f].imported[f.Tokens.At(i+3).Text].from
		if l, isLoad := loadAt(f.Tokens, i+3); isLoad {
			from = l.name
		}
		if from == "" {
			continue
		}
		if found := j.symbolFrom(f, origin{from, name}); found != nil && found != calls.External {
			return found
		}
	}
	return nil
}

// defaultExport returns what follows "export default", "export =" or "module.exports =", or nil.
func (j *JavaScript) defaultExport(f *calls.File) *calls.Symbol {
	if s := f.Find("default"); s != nil {
		if l, isLoad := loadAt(f.Tokens, s.Body); s.Kind == calls.Value && isLoad && l.name != "" && l.end > s.Last {
			return j.symbolFrom(f, origin{l.name, "*"})
		} else if s.Kind == calls.Value && s.Body == s.Last {
			return aliasedBy(s)
		}
		return s
	}
	for _, s := range f.Symbols {
		first := s.First
		if s.Kind == calls.Type && f.Tokens.At(first-1).Is("abstract") {
			first -= 3
		} else if s.Kind == calls.Type {
			first -= 2
		}
		isAlsoExported := f.Tokens.At(first+1).Is("=") && exportingEnd(f.Tokens, first+2) > first+2
		if f.Tokens.Spells(first, "export", "default") || f.Tokens.Spells(first, "export", "=") || exportingEnd(f.Tokens, first) > first || isAlsoExported {
			return s
		}
	}
	return nil
}
