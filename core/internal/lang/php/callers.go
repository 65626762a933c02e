package php

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/symbols"
)

// This file says who calls a function, where frameworks do so without naming it.

// unasked are the methods that frameworks call on classes with no base: middleware, listeners and the like.
const unasked argv.Words = "run handle terminate subscribe compose restored before"

// observed returns the calls on a model that lead to a method of its observer, or ByName for any other method.
func observed(method string) symbols.Caller {
	const creates, updates = "create createMany firstOrCreate ", "update increment decrement touch "
	switch method {
	case "creating", "created":
		return creates + "save updateOrCreate"
	case "updating", "updated":
		return updates + "save updateOrCreate"
	case "saving", "saved":
		return creates + updates + "save updateOrCreate"
	case "deleting", "deleted":
		return "delete destroy forceDelete"
	}
	return symbols.ByName
}

// isOwnMethodOfModel reports whether a method of an Eloquent model is a scope, a relation or the like, which code calls by its name.
func isOwnMethodOfModel(m symbols.Member) bool {
	isHook := substr.HasAnyPrefix(m.Name, "get", "set", "boot", "new", "to", "resolve", "route", "should", "prun", "search", "register", "slug")
	isPlainModel := symbols.Has(m.OwnerHeader, "Model Authenticatable User") && !symbols.Has(m.OwnerHeader, "implements")
	return isPlainModel && (strings.HasPrefix(m.Name, "scope") || !isHook && !symbols.Has(m.Header, "protected Attribute"))
}

func (p *process) caller(m symbols.Member) symbols.Caller {
	inherits := symbols.Has(m.OwnerHeader, "extends implements trait") || symbols.IsForFramework(m.OwnerHeader)
	isClosure := m.Name == syntax.Function
	// Laravel's routes name their actions.
	isAction := strings.Contains(m.File, "/app/Http/Controllers/") && m.Name != "middleware"
	switch {
	case p.sources[m.File].dataProviders[m.Name]: // PHPUnit calls them all before it applies a filter
		return symbols.Unasked
	case p.callsNothing, p.waitsForItsName(m):
		return symbols.ByName
	case m.InTests && isHelper(m):
		return symbols.ByName
	case isClosure, m.Owner == "" && syntax.Tests.Has(m.Name), strings.HasPrefix(m.Name, "__"), symbols.IsForFramework(m.Header), p.computesNames[m.File]:
		return symbols.Unasked
	case isAction:
		return symbols.Caller(routed + m.Name)
	case isOwnMethodOfModel(m):
		return symbols.Caller(property + m.Name)
	}
	others := observed(m.Name)
	if unasked.Has(m.Name) {
		others = container
	}
	if inherits && !symbols.Has(m.Header, "private") {
		return symbols.BaseType + " " + others
	}
	return others
}

// property is named before the name of one that code reads. That calls no namesake, but for a model's relation.
const property = "->"

// dispatches reports whether the token starts a call such as $page->$action(), or a callable such as [$page, $name . 'Action'].
func dispatches(tokens scan.Tokens, i int) bool {
	if isComputedCall(tokens, i) {
		return true
	}
	isCaller := strings.HasPrefix(tokens[i].Text, "call_user_func") && tokens.At(i+2).Is("[") || tokens[i].Is("ReflectionMethod")
	return isCaller && !(tokens.At(i+5).Kind == scan.Literal && tokens.At(i+6).IsMark("])"))
}

// isComputedCall reports whether the "->" or "::" at a token calls a method that a variable or an expression names.
func isComputedCall(tokens scan.Tokens, i int) bool {
	if !tokens.Spells(i, "-", ">") && !tokens.Spells(i, ":", ":") {
		return false
	}
	member := tokens.At(i + 2)
	isComputed := member.Is("{") || member.Kind == scan.Word && member.Text[0] == '$'
	return isComputed && tokens.At(tokens.Closer(i+2)+1).Is("(")
}

// isProperty reports whether the word at a token is read as one.
func isProperty(tokens scan.Tokens, i int) bool {
	return tokens.Spells(i-2, "-", ">") && !tokens.At(i+1).Is("(") && tokens[i].Text[0] != '$'
}

// waitsForItsName reports whether Laravel leaves a method alone in this run, though it would call others like it.
func (p *process) waitsForItsName(m symbols.Member) bool {
	isIn := func(dir string) bool { return strings.Contains(m.File, dir) }
	return p.isLaravel && m.Name != "__construct" && (isIn("/app/Policies/") && !p.calls.Named("authorizeResource") ||
		isIn("/app/Console/Kernel") && m.Name == "schedule" && !p.calls.Asked("schedule:run") && !p.calls.Asked("schedule:list") ||
		isIn("/app/Console/Commands/") && (m.Name != "handle" || !p.isCalledCommand(m.File)) ||
		isIn("/database/factories/") && !argv.Words("definition configure withFaker").Has(m.Name) ||
		isIn("/app/Jobs/") && (p.isFaked("Queue") || p.isFaked("Bus")) ||
		isIn("/app/Mail/") && p.isFaked("Mail") ||
		isIn("/app/Notifications/") && p.isFaked("Notification") && m.Name != "via")
}

// isHelper reports whether a method of a class of tests is there for the tests to call, and not for PHPUnit or a framework.
func isHelper(m symbols.Member) bool {
	isHook := substr.HasAnyPrefix(m.Name, "test", "setUp", "tearDown", "assertP", "createApplication", "createKernel", "get", "define", "__")
	isShared := symbols.Has(m.Header, "protected") || symbols.Has(m.OwnerHeader, "abstract trait") && !symbols.Has(m.Header, "static")
	return isShared && !isHook && !symbols.IsForFramework(m.Header) && m.Comment == ""
}

// callsByComputedName reports whether code calls a method of its own class whose name is worked out as it runs,
// as in $this->{"block$type"}(), static::$handler() or [$this, $method].
func callsByComputedName(tokens scan.Tokens) bool {
	for i := range tokens {
		if t := &tokens[i]; t.Kind != scan.Word || !t.Is("$this") && !t.Is("self") && !t.Is("static") {
			continue
		}
		isCallable := tokens.At(i-1).Is("[") && tokens.At(i+1).Is(",") && tokens.At(i+2).Kind != scan.Literal
		if isCallable || isComputedCall(tokens, i+1) {
			return true
		}
	}
	return false
}
