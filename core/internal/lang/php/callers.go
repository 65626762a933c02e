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
	isPlainModel := symbols.Has(m.OwnerHeader, "Model Authenticatable") && !symbols.Has(m.OwnerHeader, "implements")
	return isPlainModel && (strings.HasPrefix(m.Name, "scope") || !isHook && !symbols.Has(m.Header, "protected Attribute"))
}

func (p *process) caller(m symbols.Member) symbols.Caller {
	inherits := m.Foreign || symbols.IsAnnotated(m.OwnerHeader)
	isClosure := m.Name == syntax.Function
	// Laravel's routes name their actions.
	isAction := strings.Contains(m.File, "/app/Http/Controllers/") && m.Name != "middleware"
	if caller, known := p.laravelCaller(m); known {
		return caller
	}
	switch {
	case p.callsNothing && p.providesData(m):
		return symbols.Unasked
	case p.callsNothing:
		return symbols.ByName
	case m.InTests && isHelper(m):
		return symbols.ByName
	case isClosure, m.Owner == "" && syntax.Tests.Has(m.Name), strings.HasPrefix(m.Name, "__"), symbols.IsAnnotated(m.Header), p.computesNames[m.File]:
		return symbols.Unasked
	case isAction, isOwnMethodOfModel(m):
		return symbols.ByName
	case inherits && !symbols.Has(m.Header, "private"):
		return symbols.BaseType
	case unasked.Has(m.Name):
		return container
	}
	return observed(m.Name)
}

// laravelCaller returns who calls a method that Laravel calls only for some purpose, if it is one.
func (p *process) laravelCaller(m symbols.Member) (caller symbols.Caller, known bool) {
	isIn := func(dir string) bool { return strings.Contains(m.File, dir) }
	attribute, isAccessor := strings.CutSuffix(m.Name, "Attribute")
	switch {
	case !p.isLaravel || p.callsNothing || strings.HasPrefix(m.Name, "__"):
		return "", false
	case isAccessor && len(attribute) > len("get") && substr.HasAnyPrefix(attribute, "get", "set"):
		return symbols.Caller(snake(attribute[3:]) + " " + quoted(snake(attribute[3:]))), true
	case m.Header.Spells(len(m.Header)-2, ":", "Attribute"):
		return symbols.Caller(snake(m.Name) + " " + quoted(snake(m.Name))), true
	case isIn("/app/Policies/") && m.Name != "before":
		return "authorizeResource", true
	case isIn("/app/Console/Kernel") && m.Name == "schedule" && !p.calls.Asked("schedule:run") && !p.calls.Asked("schedule:list"):
		return "Schedule", true
	case isIn("/app/Jobs/") && (m.Name == "failed" || p.isFaked("Queue") || p.isFaked("Bus")):
		return "dispatchSync dispatchNow", true
	case isIn("/app/Mail/") && p.isFaked("Mail"), isIn("/app/Notifications/") && p.isFaked("Notification") && m.Name != "via":
		return "render assertSeeInHtml assertSeeInText", true
	}
	return "", false
}

// snake turns "FullName" into "full_name".
func snake(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i > 0 && 'A' <= r && r <= 'Z' {
			b.WriteByte('_')
		}
		b.WriteRune(r)
	}
	return strings.ToLower(b.String())
}

// providesData reports whether a method gives a test its data, which PHPUnit asks for before it applies a filter.
func (p *process) providesData(m symbols.Member) bool {
	text, _ := p.run.Disk.Text(m.File)
	return substr.ContainsAny(text, "@dataProvider "+m.Name, "DataProvider('"+m.Name+"'")
}

// isHelper reports whether a method of a class of tests is there for the tests to call, and not for PHPUnit or a framework.
func isHelper(m symbols.Member) bool {
	isHook := substr.HasAnyPrefix(m.Name, "test", "setUp", "tearDown", "assertP", "createApplication", "createKernel", "get", "define", "__")
	isShared := symbols.Has(m.Header, "protected") || symbols.Has(m.OwnerHeader, "abstract trait") && !symbols.Has(m.Header, "static")
	return isShared && !isHook && !symbols.IsAnnotated(m.Header)
}

// callsByComputedName reports whether code calls a method of its own class whose name is worked out as it runs,
// as in $this->{"block$type"}(), static::$handler() or [$this, $method].
func callsByComputedName(tokens scan.Tokens) bool {
	for i := range tokens {
		if t := &tokens[i]; t.Kind != scan.Word || !t.Is("$this") && !t.Is("self") && !t.Is("static") {
			continue
		}
		member := tokens.At(i + 3)
		isAccess := tokens.Spells(i+1, "-", ">") || tokens.Spells(i+1, ":", ":")
		isComputed := member.Is("{") || member.Kind == scan.Word && member.Text[0] == '$'
		isCallable := tokens.At(i-1).Is("[") && tokens.At(i+1).Is(",") && tokens.At(i+2).Kind != scan.Literal
		if isCallable || isAccess && isComputed && tokens.At(tokens.Closer(i+3)+1).Is("(") {
			return true
		}
	}
	return false
}
