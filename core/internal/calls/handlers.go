package calls

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file handles functions that are registered now and called later: routes, commands and tables.
// One counts once running code uses its label, such as the path of a route or the name of a command.

// Words that no code has.
const (
	dispatched = "(dispatched)" // a request or a command went through the program's framework
	rootRoute  = "(root)"
)

// longestLabel bounds the strings that are split into words.
const longestLabel = 120

// wordsOf splits a path, a command line or a name into words in lower case. "list-all" and "list_all" are one word.
func wordsOf(text string) []string {
	if len(text) > longestLabel {
		return nil
	}
	return strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(text, "_", "-")), func(c rune) bool {
		return c < utf8.RuneSelf && c != '-' && !scan.IsWordByte(byte(c))
	})
}

// literal says that running code uses the string at i.
func (r *Reader) literal(i int) {
	text := r.Tokens[i].Text
	switch {
	case r.File.IsTest:
		r.startedBy(i)
		if r.isInput(i) {
			r.requested(text)
			r.givenByTest(i)
		}
		return
	case strings.ContainsAny(text, " /") || r.isLabel(i):
		return
	case r.Tokens.At(i-4).Is("getattr") || r.Tokens.At(i-1).Is("[") && r.Tokens.Spells(i+1, "]", "("):
		r.Link(r.word("."+text), 0)
	}
	for _, each := range wordsOf(text) {
		r.saysValue(each, i, i+1)
	}
}

// describers take a string that is a test's title or its expected result, and so no input.
const describers argv.Words = "it test describe Run Errorf Fatalf Fatal Error Logf"

// isInput reports whether the string at i in a test may be given to the code that it tests.
func (r *Reader) isInput(i int) bool {
	previous, next, callee := r.Tokens.At(i-1), r.Tokens.At(i+1), r.Tokens.At(i-2)
	isSubscript := previous.Is("[") && previous.Glued && (callee.Kind == scan.Word || callee.Nesting() < 0)
	describes := previous.Is("(") && callee.Kind == scan.Word && (describers.Has(callee.Text) || strings.HasPrefix(callee.Text, "to") && r.Tokens.At(i-3).Is("."))
	compared := next.Is("in") || next.Is("not") || previous.Is("=") && r.Tokens.At(i-2).Is("=")
	return !isSubscript && !describes && !compared && previous.Kind != scan.Layout
}

// argument comes before a word that a test passes as it would on a command line.
const argument = ">"

// givenByTest notes the words of a test's input.
func (r *Reader) givenByTest(i int) {
	previous := r.Tokens.At(i - 1).Mark()
	isArgument := strings.IndexByte("([,{", previous) >= 0 && !r.Tokens.At(i+1).Is(":") || r.Tokens.At(i-2).Is("name") || r.Tokens.At(i-2).Is("Name")
	for n, each := range wordsOf(r.Tokens[i].Text) {
		r.Link(r.word(each), 0)
		if isArgument && n < 3 {
			r.Link(r.word(argument+each), 0)
		}
	}
}

// requested notes the parts of a path that a test may ask a server for.
func (r *Reader) requested(text string) {
	route, _, _ := strings.Cut(text, "?")
	if !strings.Contains(route, "/") || strings.Contains(route, " ") {
		return
	}
	if route == "/" {
		r.Link(r.word(rootRoute), 0)
	}
	for _, each := range wordsOf(route) {
		r.Link(r.word("/"+each), 0)
	}
}

// memberInTest notes a member that may give a request's method or part of its path, as in client.post or f"/{Page.home}".
func (r *Reader) memberInTest(i int) {
	name := r.Tokens[i].Text
	if verb := strings.ToLower(strings.TrimPrefix(name, "Method")); len(verb) <= len("options") && routeVerbs.Has(verb) {
		r.Link(r.word(verb), 0)
	} else if dispatchers.Has(name) {
		r.Link(r.word(dispatched), 0)
	}
	if before := r.Tokens.At(r.chainStart(i) - 2); before.Kind == scan.Template && strings.HasSuffix(before.Text, "/") {
		r.requested("/" + name)
	}
}

// isLabel reports whether the string at i is a key, or what a call registers something under.
func (r *Reader) isLabel(i int) bool {
	return r.Tokens.At(i+1).Is(":") || r.Tokens.At(i-1).Is("(") && isRegistrar(r.Tokens.At(i-2).Text) || r.Tokens.Spells(i+1, "]", "=")
}

// textReaders are in a statement that reads a script as text.
const textReaders argv.Words = "read_text read_bytes open exists is_file readFile readFileSync existsSync ReadFile write_text writeFileSync"

// startedBy follows a program of the project that the string at i names, in a test that can start one.
func (r *Reader) startedBy(i int) {
	text := r.Tokens[i].Text
	if !r.File.Spawns || len(text) > longestLabel {
		return
	}
	for n := max(i-8, 0); n < min(i+6, len(r.Tokens)); n++ {
		if r.Tokens[n].Kind == scan.Word && r.Tokens[n].Line == r.Tokens[i].Line && textReaders.Has(r.Tokens[n].Text) {
			return
		}
	}
	load, main := r.Program(r, i)
	if load == nil && path.Ext(text) == "" && !strings.Contains(text, "/") {
		return
	}
	if load == nil {
		load = func() { r.Names(text) }
	}
	started := &Symbol{Kind: program, progress: progress{load: load}}
	for _, s := range main {
		started.links = append(started.links, link{to: s})
	}
	r.Link(started, Doubts.Spawned)
	if len(main) > 0 {
		r.Link(r.word(dispatched), 0)
	}
}

// routeVerbs name the method of a route.
const routeVerbs argv.Words = "get post put patch delete head options"

// registrars, and names that start with one of registrarPrefixes, keep a function for later.
const registrars = routeVerbs + " all any route path re_path url on once command tool resource prompt subscribe action websocket"

var registrarPrefixes = []string{"register", "handle", "add", "set"}

func isRegistrar(callee string) bool {
	callee = strings.ToLower(callee)
	return registrars.Has(callee) || slices.ContainsFunc(registrarPrefixes, func(prefix string) bool { return strings.HasPrefix(callee, prefix) })
}

// label is what a handler is registered under: all of some words, or else any one of some others.
type label struct {
	all, any  []string
	isRoute   bool
	isCommand bool
	isKey     bool // of a table, which the program itself looks up
}

// labelOfCall reads the label from a call whose "(" is at open. It reports false if the first argument is no string.
func (r *Reader) labelOfCall(open int) (l label, ok bool) {
	verb, end := strings.ToLower(r.Tokens.At(open-1).Text), r.Tokens.Find(open+1, ",")
	text := ""
	for i := open + 1; i < end; i++ {
		switch t := r.Tokens[i]; {
		case t.Kind == scan.Literal || t.Kind == scan.Template:
			text, ok = text+t.Text, true
		case ok && t.Kind == scan.Word && r.isMember(i) && r.Tokens.At(i+1).Is(")"): // f"/{Endpoint.search}"
			text += t.Text
		case t.Nesting() > 0 && !ok && i > open+1 && !t.Is("("):
			return l, false
		}
	}
	l.isRoute = strings.Contains(text, "/") || routeVerbs.Has(verb) || verb == "path" || verb == "route"
	if !l.isRoute {
		l.any = wordsOf(text)[:min(len(wordsOf(text)), 1)]
		l.isCommand = strings.Contains(verb, "command") || strings.Contains(verb, "tool")
		return l, ok
	}
	for segment := range strings.SplitSeq(text, "/") {
		if !strings.ContainsAny(segment, ":{<*(") {
			for _, each := range wordsOf(segment) {
				l.all = append(l.all, "/"+each)
			}
		}
	}
	if text == "/" && r.Tokens.At(open-3).Is("app") {
		l.all = append(l.all, rootRoute)
	}
	if routeVerbs.Has(verb) {
		l.all = append(l.all, verb)
	}
	for i := end; i < r.Tokens.Closer(open); i++ {
		if r.Tokens.Spells(i, "name", "=") {
			l.any = append(l.any, wordsOf(r.Tokens.At(i+2).Text)...)
		}
	}
	return l, ok
}

// maxLookBack bounds the search for the bracket or the statement around a token.
const maxLookBack = 300

// enclosing returns the index of the bracket that is open at i, or -1. The start is that of i's statement.
func (r *Reader) enclosing(i int) (open, start int) {
	start = -1
	for n, depth := i-1, 0; n >= max(i-maxLookBack, 0); n-- {
		t, next := r.Tokens[n], r.Tokens[n+1]
		newLine := t.Line < next.Line && next.Kind == scan.Word && t.Nesting() < 0
		if depth == 0 && start < 0 && (t.Is(";") || t.Kind == scan.Layout || newLine) {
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

// labelAt returns the label under which the value that starts at i is kept.
func (r *Reader) labelAt(i int) (label, bool) {
	key := i - 2
	if r.Tokens.Spells(i-2, "]", "=") {
		key = i - 3
	} else if !r.Tokens.At(i - 1).Is(":") {
		key = -1
	}
	if r.Tokens.At(key).Kind == scan.Literal {
		return label{any: wordsOf(r.Tokens[key].Text), isKey: true}, true
	}
	open, _ := r.enclosing(i)
	switch callee := r.Tokens.At(open - 1); {
	case open < 0:
	case r.Tokens[open].Is("{") && r.Tokens.At(open+3).Kind == scan.Literal && nameKeys.Has(r.Tokens[open+1].Text): // {Use: "add", Run: f}
		return label{isCommand: true, any: wordsOf(r.Tokens[open+3].Text)[:min(len(wordsOf(r.Tokens[open+3].Text)), 1)]}, true
	case r.Tokens[open].Is("(") && callee.Is("action"): // command("add").option(…).action(f)
		for n := open - 1; n >= max(open-maxLookBack, 0) && !r.Tokens[n].Is(";"); n-- {
			if r.Tokens.Spells(n, "command", "(") {
				return r.labelOfCall(n + 1)
			}
		}
	case r.Tokens[open].Is("(") && i > open+1 && isRegistrar(callee.Text):
		return r.labelOfCall(open)
	}
	return label{}, false
}

// nameKeys give the name of a command that is described by an object.
const nameKeys argv.Words = "Use Name name command path"

// registers handles a function or class that is named or written at i, and is not called there.
// It reports false if it is simply passed to something that will probably call it.
func (r *Reader) registers(i int, handler func() *Symbol) bool {
	previous := r.Tokens.At(i - 1).Mark()
	if previous == 0 && !r.Symbol.AtLoad {
		return false
	}
	if r.Dispatches != nil && !r.Dispatches(r.File.Path, r.Tokens[i].Line, r.mentioned(i)) {
		return true
	}
	l, labelled := r.labelAt(i)
	if labelled && (!r.Symbol.AtLoad || !l.isKey) {
		r.linkLabelled(l, handler())
		return true
	}
	if !r.Symbol.AtLoad {
		return false
	}
	open, _ := r.enclosing(i)
	if r.Tokens.At(open).Is("(") && immediateCallers.Has(r.Tokens.At(open-1).Text) {
		return false
	}
	for outer := open; outer >= 0 && !r.isBlock(outer); outer, _ = r.enclosing(outer) {
		i = outer
	}
	_, start := r.enclosing(i)
	for _, holder := range r.holders(start) {
		if labelled {
			entry := &Symbol{Kind: branch}
			r.as(entry).linkLabelled(l, handler())
			r.LinkIf(holder, entry, 0)
		} else {
			r.LinkIf(holder, handler(), Doubts.Registered)
		}
	}
	return true
}

// mentioned returns the last word of the name at i, or "" if a function is written out there.
func (r *Reader) mentioned(i int) string {
	if _, isLiteral := r.Closure(r.Tokens, i); isLiteral {
		return ""
	}
	return r.Tokens[r.chainEnd(i)-1].Text
}

func (r *Reader) isBlock(i int) bool {
	return r.Tokens[i].Kind == scan.Layout || i == r.function.Body-1
}

// immediateCallers call their argument at once, or soon enough.
const immediateCallers argv.Words = "map flatMap filter forEach reduce find some every sort sorted replace from then finally run Do " +
	"setTimeout setImmediate nextTick Promise"

// holders returns what must be used before a function that the statement at i registers can be called.
func (r *Reader) holders(i int) []*Symbol {
	if r.Tokens.At(i).Kind != scan.Word {
		return nil
	}
	switch s, end := r.resolve(i); {
	case s != nil && s.Kind == Value && (r.storesInto(i) || r.nextMember(end) == 0):
		return []*Symbol{s}
	case s != nil && s.Kind == Value:
		return []*Symbol{s, r.word(dispatched)}
	case isFunction(s):
		return r.in(s.File).tablesOf(s)
	case s == External:
		return []*Symbol{r.word(dispatched)}
	}
	return nil
}

// tablesOf returns the top-level variables that a function stores something into.
func (r *Reader) tablesOf(f *Symbol) (tables []*Symbol) {
	r.Tokens = r.bodyOf(f)
	for i := range r.Tokens {
		if r.Tokens[i].Kind != scan.Word || r.isMember(i) || !r.storesInto(i) {
			continue
		}
		if s, _ := r.resolve(i); s != nil && s.Kind == Value {
			tables = append(tables, s)
		}
	}
	return tables
}

// storesInto reports whether the variable at i is added to, as in "a[k] = v", "a.append(v)" or "a = append(a, v)".
func (r *Reader) storesInto(i int) bool {
	next := r.Tokens.At(i + 1)
	if next.Is("[") {
		end := r.Tokens.Closer(i + 1)
		return r.Tokens.At(end+1).Is("=") && !r.Tokens.At(end+2).Is("=")
	}
	return next.Is(".") && argv.Words("append push add set setdefault").Has(r.Tokens.At(i+2).Text) ||
		r.Tokens.Spells(i+1, "=", "append") || r.Tokens.Spells(i-2, "append", "(")
}

// as returns a reader that adds links to a symbol with no tokens of its own.
func (r *Reader) as(s *Symbol) *Reader {
	return &Reader{Graph: r.Graph, File: r.File, Symbol: s, scope: r.scope}
}

// gate returns a symbol that leads to another once a word is used too.
func (r *Reader) gate(text string, to *Symbol) *Symbol {
	return &Symbol{Kind: branch, progress: progress{links: []link{{to: to, needs: r.word(text)}}}}
}

// linkLabelled links to a handler, for when its label is used.
func (r *Reader) linkLabelled(l label, handler *Symbol) {
	l.isCommand = l.isCommand || r.Symbol.AtLoad && !l.isKey
	if l.isRoute || l.isCommand {
		handler = r.gate(dispatched, handler)
	}
	for _, text := range l.any {
		if l.isRoute || l.isCommand {
			text = argument + text
		}
		r.LinkIf(r.word(text), handler, Doubts.Registered)
	}
	switch {
	case l.isRoute && r.Dispatches == nil:
		for _, text := range l.all {
			handler = r.gate(text, handler)
		}
		r.Link(handler, Doubts.Registered)
	case l.isRoute:
		r.Link(handler, Doubts.Registered)
	case l.isKey || r.started:
		r.Link(handler, Doubts.Unkeyed)
	case !l.isCommand:
		r.Link(handler, Doubts.Unregistered)
	}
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
	case f.Name == "" || previous.Is("(") || previous.Is(","):
		if f.Owner == nil || f.Name == "" {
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
	called := r.isCalledAt(f.Last+1) || r.Tokens.At(f.First-1).Is("(") && r.Tokens.Spells(f.Last+1, ")", "(")
	switch {
	case called || r.File.IsTest:
		r.Link(f, 0)
	case r.registers(f.First, func() *Symbol { return f }):
	case f.Name != "":
		r.linkLabelled(label{any: wordsOf(f.Name), isKey: true}, f)
	default:
		r.Link(f, Doubts.Callback)
	}
}

// decorated reads the decorators at first, which run when a function is defined. It reports whether one registers the function.
func (r *Reader) decorated(first int, name string, f *Symbol) (registered bool) {
	for ; r.Tokens.At(first).Is("@") && r.Tokens.At(first+1).Kind == scan.Word; first = r.decoratorEnd(first) {
		decorator, end := r.resolve(first + 1)
		open := r.chainEnd(first + 1)
		verb := r.Tokens[open-1].Text
		if isFunction(decorator) && end == open {
			r.Link(decorator, 0)
			for _, table := range r.in(decorator.File).tablesOf(decorator) {
				r.LinkIf(table, f, Doubts.Registered)
			}
			continue
		}
		// A method of some object of the project's, as in @app.get, or a hook that a library is known to call.
		onObject := open > first+2 && (decorator == nil || decorator.Kind == Value) && verb != "setter" && verb != "deleter"
		if !onObject && !hookWords.Has(verb) && (!isRegistrar(verb) || verb == "setter") {
			continue
		}
		registered = true
		if r.Dispatches == nil || r.Dispatches(r.File.Path, r.Tokens[first].Line, "") {
			r.linkDecorated(open, name, f)
		}
	}
	return registered
}

// linkDecorated links to a function by the decorator whose name ends before open.
func (r *Reader) linkDecorated(open int, name string, f *Symbol) {
	verb := strings.ToLower(r.Tokens[open-1].Text)
	l, labelled := r.labelOfCall(open)
	labelled, l.isCommand = labelled && r.Tokens.At(open).Is("("), true
	switch {
	case strings.Contains(verb, "error") || strings.Contains(verb, "exception"):
		r.LinkIf(r.word(dispatched), f, Doubts.Failure+Doubts.OneTest)
	case !isRegistrar(verb): // middleware, or another hook
		r.LinkIf(r.word(dispatched), f, Doubts.Registered)
	case labelled && l.isRoute:
		r.linkLabelled(l, f)
	case routeVerbs.Has(verb):
		r.linkLabelled(label{isRoute: true, all: []string{verb}}, f)
	case labelled:
		r.linkLabelled(l, f)
	default: // a command takes its function's name
		r.linkLabelled(label{isCommand: true, any: wordsOf(strings.TrimSuffix(strings.TrimSuffix(name, "_command"), "_cmd"))}, f)
	}
}

// decoratorEnd returns the index that follows the decorator at i.
func (r *Reader) decoratorEnd(i int) int {
	i = r.chainEnd(i + 1)
	if r.Tokens.At(i).Is("(") {
		i = r.Tokens.Closer(i) + 1
	}
	if r.Tokens.At(i).Is(";") {
		i++
	}
	return i
}

// decoratedClosure reads a function inside another that has decorators at i, and returns where to go on.
func (r *Reader) decoratedClosure(i int) int {
	start := i
	for r.Tokens.At(start).Is("@") {
		start = r.decoratorEnd(start)
	}
	if r.Tokens.At(start).Is("async") {
		start++
	}
	if start >= len(r.Tokens) {
		return start
	}
	f, isFunction := r.Closure(r.Tokens, start)
	if isFunction && r.decorated(i, f.Name, r.closureBody(f)) {
		return f.Last + 1
	}
	return i + 1
}

// hookWords are decorators by which a library calls a function of its own accord.
const hookWords argv.Words = "group receiver hookimpl listens_for"
