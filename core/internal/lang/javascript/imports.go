package javascript

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
)

// unresolved reports whether the output shows that Node or Bun could not link the ES modules, and so ran none.
func unresolved(output string) bool {
	if strings.Contains(output, "SyntaxError: Export named '") && strings.Contains(output, "\nBun v") {
		return true
	}
	return strings.Contains(output, "node:internal/modules/esm/") && slices.ContainsFunc([]string{
		"ERR_MODULE_NOT_FOUND", "does not provide an export named", "ERR_UNKNOWN_FILE_EXTENSION",
		"ERR_UNSUPPORTED_DIR_IMPORT", "SyntaxError: Named export",
	}, func(mark string) bool { return strings.Contains(output, mark) })
}

func isTypeScript(file string) bool {
	return slices.Contains([]string{".ts", ".tsx", ".mts", ".cts"}, disk.Ext(file))
}

// binding is a name that an import brings in, or passes on.
type binding struct{ exported, local string }

// declaration is a static import or re-export.
type declaration struct {
	from     string
	bindings []binding // other than those marked "type"
	bare     bool      // import "x", or export * from "x"
	reexport bool
	line     int
	start    int // its tokens
	end      int
}

// declarationAt reads an import or re-export that starts at token i.
func declarationAt(tokens scan.Tokens, i int) (d declaration, ok bool) {
	d = declaration{reexport: tokens[i].Is("export"), line: tokens[i].Line, start: i}
	if !d.reexport && !tokens[i].Is("import") {
		return d, false
	}
	next := tokens.At(i + 1)
	opensList := next.Is("{") || next.Is("*") || next.Is("type")
	if tokens.At(i-1).Is(".") || d.reexport && !opensList {
		return d, false
	}
	typesOnly := tokens.At(i+1).Is("type") && !tokens.At(i+2).Is(",") && !tokens.At(i+2).Is("from")
	braced := false
	for n := i + 1; n < len(tokens); n++ {
		t, previous := tokens[n], tokens[n-1]
		switch {
		case t.Kind == scan.Literal && (n == i+1 || previous.Is("from")):
			d.from, d.end, d.bare = t.Text, n, n == i+1 || d.reexport && tokens[i+1].Is("*") || tokens.Spells(i+1, "{", "}")
			if typesOnly {
				d.bindings, d.bare = nil, false
			}
			return d, true
		case t.Is("import") || t.Is("export"):
			return d, false
		case t.Is("{") || t.Is("}"):
			braced = t.Is("{")
			if !braced && !tokens.At(n+1).Is("from") {
				return d, false
			}
		case t.Is("from") && tokens.At(n+1).Kind == scan.Literal, t.Is(","), t.Is("as"):
		case t.Is("type") && tokens.At(n+1).Kind == scan.Word && !tokens.At(n+1).Is("as") && braced:
			n++
			if tokens.At(n + 1).Is("as") {
				n += 2
			}
		case t.Kind == scan.Word && previous.Is("as") && len(d.bindings) > 0:
			d.bindings[len(d.bindings)-1].local = t.Text
		case t.Kind == scan.Word && !braced && previous.Kind == scan.Word && n > i+2:
			return d, false
		case t.Kind == scan.Word && !braced:
			d.bindings = append(d.bindings, binding{"default", t.Text})
		case t.Kind == scan.Word || t.Is("*"):
			d.bindings = append(d.bindings, binding{t.Text, t.Text})
		default:
			return d, false
		}
	}
	return d, false
}

// maxDeclarations bounds the imports followed from one file.
const maxDeclarations = 5000

func declarations(tokens scan.Tokens) (found []declaration) {
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Is("import") || tokens[i].Is("export") {
			if d, ok := declarationAt(tokens, i); ok && len(found) < maxDeclarations {
				found, i = append(found, d), d.end
			}
		}
	}
	return found
}

// scan returns what a module imports when it loads, but for the files that the test in hand mocks.
func (j *JavaScript) scan(file, source string) imports.Module {
	m, known := j.modules[file]
	if !known {
		tokens := j.Head(source, dialectOf(file), "import", "require", "from", "mock(", "mockModule(", " src=", "proxyquire(", "rewire(", "mockRequire(", "mockImport(")
		m = scanned{j.importsOf(file, source, tokens), j.factoryMocks(file, tokens)}
		j.addManualMocks(&m, file, tokens)
		if j.modules == nil {
			j.modules = map[string]scanned{}
		}
		j.modules[file] = m
	}
	j.mocked = append(j.mocked, m.mocks...)
	if len(j.mocked) > 0 {
		m.Edges = slices.DeleteFunc(slices.Clone(m.Edges), func(e imports.Edge) bool { return j.isMocked(e.File) })
	}
	return m.Module
}

// addManualMocks loads the stand-in from a __mocks__ folder in place of each file that a test mocks with no factory.
func (j *JavaScript) addManualMocks(m *scanned, file string, tokens scan.Tokens) {
	for i := range tokens {
		if !isMockCall(tokens, i) || !tokens.At(i+5).Is(")") {
			continue
		}
		original := j.Resolve(file, tokens[i+4].Text)
		if standIn := j.Resolver.File(path.Dir(original) + "/__mocks__/" + disk.Stem(original)); original != "" && standIn != "" {
			m.mocks, m.Edges = append(m.mocks, original), append(m.Edges, imports.Edge{File: standIn, Line: tokens[i].Line})
		}
	}
}

// scanned is a module's imports, and the files that it replaces with a factory.
type scanned struct {
	imports.Module
	mocks []string
}

func (j *JavaScript) importsOf(file, source string, tokens scan.Tokens) (m imports.Module) {
	add := func(name string, line int) {
		m.Edges = append(m.Edges, imports.Edge{File: j.Resolve(file, name), Name: name, Line: line})
	}
	all := declarations(tokens)
	uses := sync.OnceValue(func() map[string]use { return usesIn(j.Tokens.Split(source, dialectOf(file)), all) })
	survivesCompiling := func(d declaration) bool {
		return !isTypeScript(file) || j.keepsImports(file) || j.needsValue(file, source, d, uses)
	}
	for _, d := range all {
		if d.bare || len(d.bindings) > 0 && survivesCompiling(d) {
			m.Hoisted = true
			add(d.from, d.line)
		}
	}
	for l := range eagerLoads(tokens) {
		isType := isTypeScript(file) && tokens[l.start].Is("import") && tokens.At(l.end).Is(".") && !tokens.At(l.end+1).Is("then")
		if !isType {
			add(l.name, tokens[l.start].Line)
		}
	}
	if strings.Contains(source, "import.meta") {
		m.Edges = append(m.Edges, j.bundlerImports(file, j.Tokens.Split(source, dialectOf(file)))...)
	}
	return m
}

// eagerLoads yields each require("x") and import("x") outside functions and conditions.
func eagerLoads(tokens scan.Tokens) iter.Seq[load] {
	return func(yield func(load) bool) {
		for i := 0; i < len(tokens); i = max(passOver(tokens, i), i+1) {
			isMember := tokens.At(i-1).Is(".") && !tokens.At(i-2).Is(".")
			if tokens[i].Is("throw") || tokens.Spells(i, "process", ".", "exit", "(") {
				return
			}
			if l, ok := loadAt(tokens, i); ok && l.name != "" && !isMember && !yield(l) {
				return
			}
		}
	}
}

// conditionalWords govern code that may not run.
const conditionalWords argv.Words = "if else for while switch catch"

// passOver returns the index that follows any code at i that may not run when its module loads, or else i.
func passOver(tokens scan.Tokens, i int) int {
	t, previous := tokens[i], tokens.At(i-1)
	if f, isFunction := functionAt(tokens, i); isFunction {
		if previous.Is("(") && (tokens.Spells(f.Last+1, ")", "(") || tokens.At(f.Last+1).Is("(")) {
			return f.Body // it is called at once
		}
		return f.Last + 1
	}
	switch {
	case t.Is("?") || (t.Is("&") || t.Is("|")) && previous.Text == t.Text:
		return valueEnd(tokens, i+1, ",;")
	case t.Kind != scan.Word || previous.Is(".") || tokens.At(i+1).Is(":"):
		return i
	case t.Is("class"):
		return tokens.Closer(tokens.Find(i, "{")) + 1
	case conditionalWords.Has(t.Text):
		_, last := block(tokens, i)
		return last + 1
	}
	return typeStatementEnd(tokens, i)
}
