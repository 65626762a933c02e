package calls

import (
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file handles functions that are registered now and called later: routes, commands and tables.
// One counts once running code uses its label, such as the path of a route or the name of a command.

// registers handles a function or class that is named or written at i, and is not called there. One that is written has no name.
// It reports false if it is simply passed to something that will probably call it.
func (r *Reader) registers(i int, name string, handler func() *Symbol) bool {
	if r.Tokens.At(i-1).Mark() == 0 && !r.Symbol.AtLoad {
		return false
	}
	if r.Dispatches != nil && !r.Dispatches(r.File.Path, r.Tokens[i].Line, name) || r.started && r.isOtherEntry(i) {
		return true
	}
	l, labelled := r.labelAt(i)
	if labelled && (!r.Symbol.AtLoad || !l.isKey) {
		registered := handler()
		r.linkLabelled(l, registered)
		if r.Symbol.AtLoad && !l.isRoute && !l.isCommand {
			r.linkKeptByCallee(i, l, registered)
		}
		return true
	}
	open, _ := r.enclosing(i)
	if !r.Symbol.AtLoad && r.isListener(open) {
		if !r.OnlyLooked || !r.waitsForPerson(open) {
			r.linkListener(i, handler())
		}
		return true
	}
	if !r.Symbol.AtLoad || r.Tokens.At(open).Is("(") && immediateCallers.Has(r.Tokens.At(open-1).Text) {
		return false
	}
	if name := r.Tokens.At(i - 2); name.Kind == scan.Literal && r.Tokens.At(i-3).Is(",") { // define(object, "name", f)
		r.LinkIf(r.word(memberName, name.Text), handler(), byName)
	}
	if r.isCallOfLibrary(open) {
		r.LinkIf(r.dispatched(), handler(), givenToLibrary)
	}
	for outer := open; outer >= 0 && !r.isBlock(outer); outer, _ = r.enclosing(outer) {
		i = outer
	}
	_, start := r.enclosing(i)
	for _, holder := range r.holders(start) {
		if labelled {
			r.linkEntry(holder, l, handler())
		} else {
			r.LinkIf(holder, handler(), whenLabelled)
		}
	}
	return true
}

// linkKeptByCallee links to the handler at i from the tables in which the project's own function keeps it, as in Register("csv", f).
func (r *Reader) linkKeptByCallee(i int, l label, handler *Symbol) {
	open, _ := r.enclosing(i)
	if !r.Tokens.At(open).Is("(") || r.Tokens.At(open-1).Kind != scan.Word {
		return
	}
	if callee, end := r.resolve(r.chainStart(open - 1)); isFunction(callee) && end == open {
		for _, table := range r.tablesOf(callee, 0) {
			r.linkEntry(table, label{any: l.any, isKey: true}, handler)
		}
	}
}

// linkEntry links to a handler that a table keeps under a label.
func (r *Reader) linkEntry(table *Symbol, l label, handler *Symbol) {
	entry := &Symbol{Kind: branch}
	l.table = table
	r.as(entry).linkLabelled(l, handler)
	r.LinkIf(table, entry, 0)
}

// wrappers return a function that calls the one that they are given, and keep nothing.
const wrappers argv.Words = "lazy dynamic defineAsyncComponent memo forwardRef observer debounce throttle promisify memoize partial OnceValue OnceFunc"

// isCallOfLibrary reports whether the bracket at open calls something from outside the project that may keep its arguments.
func (r *Reader) isCallOfLibrary(open int) bool {
	name := r.Tokens.At(open - 1)
	if !r.Tokens.At(open).Is("(") || name.Kind != scan.Word || wrappers.Has(name.Text) {
		return false
	}
	first := r.chainStart(open - 1)
	if r.isMember(first) { // require("http").createServer(…)
		return r.Tokens.At(first - 5).Is("require")
	}
	callee, _ := r.resolve(first)
	return callee == External
}

// holders returns what must be used before a function that the statement at i registers can be called.
func (r *Reader) holders(i int) []*Symbol {
	if r.Tokens.At(i).Kind != scan.Word {
		return nil
	}
	s, end := r.resolve(i)
	switch {
	case s == nil:
		return nil
	case s.Kind == Value && (r.storesInto(i) || r.nextMember(end) == 0):
		return []*Symbol{s}
	case s.Kind == Value:
		return []*Symbol{s, r.dispatched()}
	case s.Kind == Function:
		return r.tablesOf(s, 0)
	case s.Kind == Type: // a registry with static methods
		return []*Symbol{s}
	case s == External:
		return []*Symbol{r.dispatched()}
	}
	return nil
}

// tablesOf returns the top-level variables that a function stores something into, itself or through a helper.
func (r *Reader) tablesOf(f *Symbol, depth int) (tables []*Symbol) {
	r = r.in(f.File)
	r.Tokens = r.BodyOf(f)
	for i, t := range r.Tokens {
		stores, callsHelper := r.storesInto(i), depth == 0 && r.Tokens.At(i+1).Is("(")
		if t.Kind != scan.Word || r.isMember(i) || !stores && !callsHelper {
			continue
		}
		s, _ := r.resolve(i)
		if stores && s != nil && s.Kind == Value {
			tables = append(tables, s)
		} else if callsHelper && isFunction(s) {
			tables = append(tables, r.tablesOf(s, depth+1)...)
		}
	}
	return tables
}

// maxLookBack bounds the search for the bracket or the statement around a token.
const maxLookBack = 300

// enclosing returns the index of the bracket that is open at i, or -1. The start is that of i's statement.
func (r *Reader) enclosing(i int) (open, start int) {
	start = -1
	for n, depth := i-1, 0; n >= max(i-maxLookBack, 0); n-- {
		t, next := r.Tokens[n], r.Tokens[n+1]
		newLine := t.Line < next.Line && next.Kind == scan.Word && t.Nesting() < 0
		endsStatement := t.Is(";") || t.Kind == scan.Layout || newLine
		if depth == 0 && start < 0 && endsStatement {
			start = n + 1
		}
		depth += t.Nesting()
		if depth > 0 && start < 0 {
			return n, n + 1
		} else if depth > 0 || start >= 0 {
			return -1, start
		}
	}
	return -1, max(i-maxLookBack, 0)
}

func (r *Reader) isBlock(i int) bool {
	return r.Tokens[i].Kind == scan.Layout || i == r.function.Body-1
}

// immediateCallers call their argument at once, or soon enough.
const immediateCallers argv.Words = "map flatMap filter forEach reduce find some every sort sorted replace from then finally run Do " +
	"setTimeout setImmediate nextTick Promise"

// storesInto reports whether the variable at i is added to, as in "a[k] = v", "a.append(v)" or "a = append(a, v)".
func (r *Reader) storesInto(i int) bool {
	const adders argv.Words = "append push add set setdefault"
	next := i + 1
	if r.Tokens.At(next).Is("[") {
		next = r.Tokens.Closer(next) + 1
		if r.Tokens.At(next).Is("=") {
			return !r.Tokens.At(next + 1).Is("=")
		}
	}
	if r.Tokens.At(next).Is(".") {
		return adders.Has(r.Tokens.At(next + 1).Text)
	}
	return r.Tokens.Spells(i+1, "=", "append") || r.Tokens.Spells(i-2, "append", "(")
}

// as returns a reader that adds links to a symbol with no tokens of its own.
func (r *Reader) as(s *Symbol) *Reader {
	return &Reader{Graph: r.Graph, File: r.File, Symbol: s, scope: r.scope}
}

// declared reads a function that is a symbol of its own, where a module, class or variable holds it.
func (r *Reader) declared(f *Symbol) {
	switch previous := r.Tokens.At(f.First - 1); {
	case f.AtLoad:
		r.Link(f, 0)
	case r.Tokens[f.First].Is("@"):
		if r.Symbol.Kind == Module {
			r.decorated(f.First, f.Name, f)
		}
	case f.Name == "" || previous.Is("("):
		r.useLiteral(f)
	case previous.Is(","): // an argument, unless it is an object's method
		if f.Owner == nil {
			r.useLiteral(f)
		}
	case f.Receiver != "" && f.Owner == nil: // it is put on an object of unknown kind
		r.linkMember(f)
	case r.Symbol.Kind == Value: // an entry of a table may be picked by a computed key
		r.useLiteral(f)
	}
}

// useLiteral reads a function that is written where a value goes.
func (r *Reader) useLiteral(f *Symbol) {
	switch {
	case r.File.IsTest || r.isCalledAtOnce(f.Span):
		r.Link(f, 0)
	case r.registers(f.First, "", func() *Symbol { return f }):
	case f.Name != "" && !r.Tokens.At(f.First-1).Is("("):
		r.Keeps(f.Name, f)
	default:
		r.Link(f, asCallback)
	}
}
