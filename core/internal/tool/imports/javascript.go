package imports

import (
	"slices"
	"strings"
	"sync"

	"github.com/portao-gate/portao/core/disk"
)

// JavaScript is one process of Node, Bun or Deno, or one test runner.
type JavaScript struct {
	*Walk
	*Resolver
	mocked    []string
	reexports map[string][]declaration
}

// Script runs files in order, as one program.
func (j *JavaScript) Script(files ...string) bool {
	j.mocked = nil
	return j.follow(entries(files...), j.scan)
}

// Code runs inline code in a folder.
func (j *JavaScript) Code(source, dir string) { j.follow(j.scan(dir+"/[eval].js", source), j.scan) }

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
func declarationAt(tokens tokenList, i int) (d declaration, ok bool) {
	d = declaration{reexport: tokens[i].is("export"), line: tokens[i].line, start: i}
	if next := tokens.at(i + 1); tokens.at(i-1).is(".") || d.reexport && !next.is("{") && !next.is("*") && !next.is("type") {
		return d, false
	}
	typesOnly := tokens.at(i+1).is("type") && !tokens.at(i+2).is(",") && !tokens.at(i+2).is("from")
	braced := false
	for n := i + 1; n < len(tokens); n++ {
		t, previous := tokens[n], tokens[n-1]
		switch {
		case t.kind == literal && (n == i+1 || previous.is("from")):
			d.from, d.end, d.bare = t.text, n, n == i+1 || d.reexport && tokens[i+1].is("*")
			if typesOnly {
				d.bindings, d.bare = nil, false
			}
			return d, true
		case t.is("import") || t.is("export"):
			return d, false
		case t.is("{") || t.is("}"):
			if braced = t.is("{"); !braced && !tokens.at(n+1).is("from") {
				return d, false
			}
		case t.is("from") && tokens.at(n+1).kind == literal, t.is(","), t.is("as"):
		case t.is("type") && tokens.at(n+1).kind == word && !tokens.at(n+1).is("as") && braced:
			if n++; tokens.at(n + 1).is("as") {
				n += 2
			}
		case t.kind == word && previous.is("as") && len(d.bindings) > 0:
			d.bindings[len(d.bindings)-1].local = t.text
		case t.kind == word && !braced && previous.kind == word && n > i+2:
			return d, false
		case t.kind == word && !braced:
			d.bindings = append(d.bindings, binding{"default", t.text})
		case t.kind == word || t.is("*"):
			d.bindings = append(d.bindings, binding{t.text, t.text})
		default:
			return d, false
		}
	}
	return d, false
}

// maxDeclarations bounds the imports followed from one file.
const maxDeclarations = 5000

func declarations(tokens tokenList) (found []declaration) {
	for i := 0; i < len(tokens); i++ {
		if tokens[i].is("import") || tokens[i].is("export") {
			if d, ok := declarationAt(tokens, i); ok && len(found) < maxDeclarations {
				found, i = append(found, d), d.end
			}
		}
	}
	return found
}

func (j *JavaScript) scan(file, source string) (m module) {
	tokens := j.head(source, javaScript, "import", "require", "from", "mock(")
	j.readMocks(file, tokens)
	add := func(name string, line int) {
		if target := j.Resolve(file, name); !slices.Contains(j.mocked, target) || target == "" {
			m.edges = append(m.edges, edge{target, name, line})
		}
	}
	all := declarations(tokens)
	uses := sync.OnceValue(func() map[string]use { return usesIn(tokenise(source, javaScript), all) })
	for _, d := range all {
		if d.bare || len(d.bindings) > 0 && (!isTypeScript(file) || j.keepsImports(file) || j.needsValue(file, source, d, uses)) {
			m.hoisted = true
			add(d.from, d.line)
		}
	}
	eagerLoads(tokens, add)
	return m
}

// readMocks notes modules that a test replaces with a factory, and so never loads.
func (j *JavaScript) readMocks(file string, tokens tokenList) {
	for i := range tokens {
		if t := &tokens[i]; (t.is("vi") || t.is("jest")) && tokens.spells(i+1, ".", "mock", "(") && tokens.at(i+4).kind == literal && tokens.at(i+5).is(",") && len(j.mocked) < 256 {
			if !slices.ContainsFunc(tokens[i+6:endOfValue(tokens, i+6)], func(t token) bool {
				return t.is("importOriginal") || t.is("importActual") || t.is("requireActual") || t.is("spy")
			}) {
				j.mocked = append(j.mocked, j.Resolve(file, tokens[i+4].text))
			}
		}
	}
}

// eagerLoads finds require("x") and import("x") outside functions and conditions.
func eagerLoads(tokens tokenList, add func(name string, line int)) {
	var lazy []bool // for each open bracket, whether what is inside may not run
	guarded := false
	for i, t := range tokens {
		previous, inside := tokens.at(i-1), len(lazy) > 0 && lazy[len(lazy)-1]
		if guarded && t.line > previous.line && t.kind == word && (previous.kind != mark || previous.is("}")) && !previous.is("else") {
			guarded = false
		}
		switch {
		case t.is("{"):
			literal := i == 0 || previous.kind == mark && strings.Contains("=(,:[;", previous.text) ||
				slices.Contains([]string{"try", "const", "let", "var"}, previous.text)
			if calledAtOnce(tokens, i) {
				literal, guarded = true, false
			}
			lazy, guarded = append(lazy, inside || guarded || !literal), false
		case t.nesting() > 0:
			lazy = append(lazy, inside || guarded)
		case t.nesting() < 0 && len(lazy) > 0:
			lazy = lazy[:len(lazy)-1]
			guarded = guarded && !t.is("}")
		case t.is(";"):
			guarded = false
		case t.is("if") || t.is("else") || t.is("for") || t.is("while") || t.is("?") || t.is("&") || t.is("|") || t.is("typeof"),
			t.is(">") && previous.is("="):
			guarded = true
		case (t.is("require") || t.is("import")) && (!previous.is(".") || tokens.at(i-2).is(".")) && !inside && !guarded:
			isType := t.is("import") && tokens.at(i+4).is(".") && !tokens.at(i+5).is("then")
			if tokens.at(i+1).is("(") && tokens.at(i+2).kind == literal && tokens.at(i+3).is(")") && !isType {
				add(tokens[i+2].text, t.line)
			}
		}
	}
}

// calledAtOnce recognises the body of "(async () => {" or "(function () {" at the start of a statement.
func calledAtOnce(tokens tokenList, brace int) bool {
	for _, head := range [][]string{{"(", "async", "(", ")", "=", ">"}, {"(", "(", ")", "=", ">"}, {"(", "function", "(", ")"}, {"(", "async", "function", "(", ")"}} {
		if start := brace - len(head); tokens.spells(start, head...) {
			return start == 0 || tokens[start-1].is(";") || tokens[start-1].line < tokens[start].line
		}
	}
	return false
}
