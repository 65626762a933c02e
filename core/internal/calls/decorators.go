package calls

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file reads decorators, which may register the function that follows them.

// decorated reads the decorators at first, which run when a function is defined. It reports whether one registers the function.
func (r *Reader) decorated(first int, name string, f *Symbol) (registered bool) {
	for ; r.isDecoratorAt(first); first = r.decoratorEnd(first) {
		decorator, end := r.resolve(first + 1)
		open := r.ChainEnd(first + 1)
		verb := r.Tokens[open-1].Text
		if r.usage != NoUsage && r.Symbol.Kind == Module { // its arguments are otherwise read with the function
			r.read(open, r.decoratorEnd(first)-1)
		}
		if isFunction(decorator) && end == open {
			r.Link(decorator, 0)
			r.linkStored(decorator, open, f)
			continue
		}
		if isFunction(decorator) && verb == "register" { // one case of a generic function
			r.LinkIf(decorator, f, whenUnchosen)
			continue
		}
		// A method of some object of the project's, as in @app.get, or a hook that a library is known to call.
		onObject := open > first+2 && (decorator == nil || decorator.Kind == Value)
		makesProperty := verb == "setter" || verb == "deleter"
		if makesProperty || !onObject && !hookWords.Has(verb) && !isRegistrar(verb) {
			continue
		}
		registered = true
		if r.Dispatches == nil || r.Dispatches(r.File.Path, r.Tokens[first].Line, "") {
			r.linkDecorated(open, name, f)
		}
	}
	return registered
}

// linkStored links to a function that a decorator of the project's may put in a table, under the strings after open.
func (r *Reader) linkStored(decorator *Symbol, open int, f *Symbol) {
	l := label{isKey: true}
	for i := open; r.Tokens.At(open).Is("(") && i < r.Tokens.Closer(open); i++ {
		if t := r.Tokens[i]; t.Kind == scan.Literal && !strings.Contains(t.Text, " ") {
			l.any = append(l.any, firstWord(t.Text)...)
		}
	}
	for _, table := range r.tablesOf(decorator, 0) {
		if len(l.any) > 0 {
			r.linkEntry(table, l, f)
		} else {
			r.LinkIf(table, f, whenLabelled)
		}
	}
}

// isTagged reports whether a decorator of the project's sets an attribute on a method, by which other code then finds it.
func (r *Reader) isTagged(m *Symbol) bool {
	if !m.File.Tokens.At(m.First).Is("@") || m.File.IsTest {
		return false
	}
	decorator, _ := r.in(m.File).resolve(m.First + 1)
	if !isFunction(decorator) {
		return false
	}
	body := r.BodyOf(decorator)
	for i, t := range body {
		setsAttribute := body.At(i+1).Is(".") && body.At(i+3).Is("=") && !body.At(i+4).Is("=")
		if t.Is("setattr") && functionNames.Has(body.At(i+2).Text) || setsAttribute && functionNames.Has(t.Text) {
			return true
		}
	}
	return false
}

// functionNames are what decorators usually call the function that they are given.
const functionNames argv.Words = "f fn func function method meth handler"

// linkDecorated links to a function by the decorator whose name ends before open.
func (r *Reader) linkDecorated(open int, name string, f *Symbol) {
	verb := strings.ToLower(r.Tokens[open-1].Text)
	l, labelled := r.labelOfCall(open)
	labelled, l.isCommand = labelled && r.Tokens.At(open).Is("("), true
	switch {
	case r.skipsDecorated(f):
	case substr.ContainsAny(verb, "error", "exception"):
		r.LinkIf(r.dispatched(), f, whenUnlabelled)
	case verb == "group" && subcommandName(f) != "":
		r.linkLabelled(label{any: firstWord(subcommandName(f)), isCommand: true, isSubcommand: true}, f)
	case !isRegistrar(verb): // middleware, or another hook
		r.LinkIf(r.dispatched(), f, whenLabelled)
	case labelled && l.isRoute:
		r.linkLabelled(l, f)
	case routeVerbs.Has(verb):
		r.linkLabelled(label{isRoute: true, all: []*Symbol{r.word(plain, verb)}}, f)
	case labelled:
		r.linkLabelled(l, f)
	default: // a command takes its function's name
		l.isRoute, l.any = false, wordsOf(strings.TrimSuffix(strings.TrimSuffix(name, "_command"), "_cmd"))
		r.linkLabelled(l, f)
	}
}

func (r *Reader) isDecoratorAt(i int) bool {
	return r.Tokens.At(i).Is("@") && r.Tokens.At(i+1).Kind == scan.Word
}

// decoratorEnd returns the index that follows the decorator at i.
func (r *Reader) decoratorEnd(i int) int {
	i = r.ChainEnd(i + 1)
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
