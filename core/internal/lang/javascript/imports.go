package javascript

import (
	"slices"
	"strings"
	"sync"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
)

// Unresolved reports whether the output shows that Node or Bun could not link the ES modules, and so ran none.
func Unresolved(output string) bool {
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
	if next := tokens.At(i + 1); tokens.At(i-1).Is(".") || d.reexport && !next.Is("{") && !next.Is("*") && !next.Is("type") {
		return d, false
	}
	typesOnly := tokens.At(i+1).Is("type") && !tokens.At(i+2).Is(",") && !tokens.At(i+2).Is("from")
	braced := false
	for n := i + 1; n < len(tokens); n++ {
		t, previous := tokens[n], tokens[n-1]
		switch {
		case t.Kind == scan.Literal && (n == i+1 || previous.Is("from")):
			d.from, d.end, d.bare = t.Text, n, n == i+1 || d.reexport && tokens[i+1].Is("*")
			if typesOnly {
				d.bindings, d.bare = nil, false
			}
			return d, true
		case t.Is("import") || t.Is("export"):
			return d, false
		case t.Is("{") || t.Is("}"):
			if braced = t.Is("{"); !braced && !tokens.At(n+1).Is("from") {
				return d, false
			}
		case t.Is("from") && tokens.At(n+1).Kind == scan.Literal, t.Is(","), t.Is("as"):
		case t.Is("type") && tokens.At(n+1).Kind == scan.Word && !tokens.At(n+1).Is("as") && braced:
			if n++; tokens.At(n + 1).Is("as") {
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

func (j *JavaScript) scan(file, source string) (m imports.Module) {
	tokens := j.Head(source, dialectOf(file), "import", "require", "from", "mock(")
	j.readMocks(file, tokens)
	add := func(name string, line int) {
		if target := j.Resolve(file, name); !slices.Contains(j.mocked, target) || target == "" {
			m.Edges = append(m.Edges, imports.Edge{File: target, Name: name, Line: line})
		}
	}
	all := declarations(tokens)
	uses := sync.OnceValue(func() map[string]use { return usesIn(scan.Split(source, dialectOf(file)), all) })
	for _, d := range all {
		if d.bare || len(d.bindings) > 0 && (!isTypeScript(file) || j.keepsImports(file) || j.needsValue(file, source, d, uses)) {
			m.Hoisted = true
			add(d.from, d.line)
		}
	}
	eagerLoads(tokens, add)
	return m
}

// eagerLoads finds require("x") and import("x") outside functions and conditions.
func eagerLoads(tokens scan.Tokens, add func(name string, line int)) {
	var lazy []bool // for each open bracket, whether what is inside may not run
	guarded := false
	for i, t := range tokens {
		previous, inside := tokens.At(i-1), len(lazy) > 0 && lazy[len(lazy)-1]
		if guarded && t.Line > previous.Line && t.Kind == scan.Word && (previous.Kind != scan.Mark || previous.Is("}")) && !previous.Is("else") {
			guarded = false
		}
		switch {
		case t.Is("{"):
			literal := i == 0 || previous.Kind == scan.Mark && strings.Contains("=(,:[;", previous.Text) ||
				slices.Contains([]string{"try", "const", "let", "var"}, previous.Text)
			if calledAtOnce(tokens, i) {
				literal, guarded = true, false
			}
			lazy, guarded = append(lazy, inside || guarded || !literal), false
		case t.Nesting() > 0:
			lazy = append(lazy, inside || guarded)
		case t.Nesting() < 0 && len(lazy) > 0:
			lazy = lazy[:len(lazy)-1]
			guarded = guarded && !t.Is("}")
		case t.Is(";"):
			guarded = false
		case t.Is("if") || t.Is("else") || t.Is("for") || t.Is("while") || t.Is("?") || t.Is("&") || t.Is("|") || t.Is("typeof"),
			t.Is(">") && previous.Is("="):
			guarded = true
		case (t.Is("require") || t.Is("import")) && (!previous.Is(".") || tokens.At(i-2).Is(".")) && !inside && !guarded:
			isType := t.Is("import") && tokens.At(i+4).Is(".") && !tokens.At(i+5).Is("then")
			if tokens.At(i+1).Is("(") && tokens.At(i+2).Kind == scan.Literal && tokens.At(i+3).Is(")") && !isType {
				add(tokens[i+2].Text, t.Line)
			}
		}
	}
}

// calledAtOnce recognises the body of "(async () => {" or "(function () {" at the start of a statement.
func calledAtOnce(tokens scan.Tokens, brace int) bool {
	for _, head := range [][]string{{"(", "async", "(", ")", "=", ">"}, {"(", "(", ")", "=", ">"}, {"(", "function", "(", ")"}, {"(", "async", "function", "(", ")"}} {
		if start := brace - len(head); tokens.Spells(start, head...) {
			return start == 0 || tokens[start-1].Is(";") || tokens[start-1].Line < tokens[start].Line
		}
	}
	return false
}
