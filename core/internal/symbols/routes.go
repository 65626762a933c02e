package symbols

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/web"
)

// This file keeps the handler of a route from running until a request comes for it.

// route is a method in lower case, and the end of a path. It may be mounted below any other.
type route struct {
	verb, path string
	isAction   bool // its class has a path too
}

// isRequested reports whether a request may be for a route. Where routes are grouped, one with no fixed word may be for any.
func (p *Process) isRequested(r route) bool {
	q := &p.Requests
	isBelowPrefix := web.Fixed(r.path) == 0 && (r.isAction || slices.ContainsFunc(groupers.List(), p.Named))
	return q.Unseen || q.Any() && q.MayUse(r.verb) && (isBelowPrefix || q.ReachEnd(r.path))
}

// groupers put routes below a prefix.
const groupers argv.Words = "MapGroup group addGroup mount route"

// verbIn returns the method in a name such as HttpGet, MapGet, GetMapping or get, or "".
func verbIn(name string) string {
	name, _ = substr.CutAnyPrefix(strings.TrimSuffix(name, "Mapping"), "Http", "Map")
	if verb := strings.ToLower(name); verb == "get" || changingVerbs.Has(verb) {
		return verb
	}
	return ""
}

// annotatedRoute returns the route of an action such as `[HttpPost("{id}/pay")]`, `@GetMapping("/a")` or `#[Route('/a', methods: ['GET'])]`.
func annotatedRoute(m Member) (r route, isAction bool) {
	if !IsAnnotated(m.Header) {
		return r, false
	}
	for i, t := range m.Header {
		isVerb := len(t.Text) > len("delete") && verbIn(t.Text) != "" && m.Header.At(i-1).IsMark("[,@")
		if !isVerb && !(t.Is("Route") && m.Header.At(i+1).Is("(")) {
			continue
		}
		r.isAction = true
		if isVerb {
			r.verb = verbIn(t.Text)
		}
		if path := m.Header.At(i + 2); m.Header.At(i+1).Is("(") && path.Kind == scan.Literal {
			r.path = path.Text
		}
	}
	if methods := slices.DeleteFunc(Literals(m.Header), func(text string) bool { return !web.IsMethod(text) }); len(methods) == 1 {
		r.verb = strings.ToLower(methods[0])
	}
	return r, r.isAction
}

// routers are the usual names of what routes are added to. A call of the same shape on anything else may be a client's.
const routers argv.Words = "app router group routes $app $router $group $routes $r"

// deferRoutes sets aside the handlers of `app.MapGet("/a", handler)`, `$app->get('/a', handler)` and Ktor's `get("/a") { … }`.
func (p *Process) deferRoutes(code scan.Tokens) {
	for i := 0; !p.current.isTest && i < len(code); i++ {
		if code[i].Kind == scan.Literal {
			p.deferEntry(code, i)
		}
		if !code.At(i+1).Is("(") || code.At(i+2).Kind != scan.Literal || verbIn(code[i].Text) == "" {
			continue
		}
		r, end := route{verb: verbIn(code[i].Text), path: code[i+2].Text}, code.Closer(i+1)
		isOnRouter := strings.HasPrefix(code[i].Text, "Map") || Has(code[max(i-3, 0):i], routers)
		if code.At(end+1).Is("{") && code.At(i-1).IsMark(";{") {
			end = code.Closer(end + 1)
			p.Defer(code[i+1:end+1], func() bool { return p.isRequested(r) })
		} else if isOnRouter && code.At(i+3).Is(",") && i+4 < end {
			p.Defer(code[i+4:end], func() bool { return p.isRequested(r) })
			code[i+2] = scan.Token{} // it asks for nothing
		}
		i = max(i, end)
	}
}

// deferEntry sets aside what follows the path at a token in any other table of routes, as in `add('GET', '/a', [Pages::class, 'a'])`.
func (p *Process) deferEntry(code scan.Tokens, i int) {
	r, isRoute := routeOf(code.At(i-2).Text, code[i].Text)
	if !isRoute || !code.At(i-1).IsMark("(,[") || isOneOf(code.At(i-2), groupers) || strings.Contains(p.current.path, "/routes/") && Has(code, "Route") {
		return
	}
	rest := code[i+1 : code.Find(i, "")]
	if rest.Spells(0, "=", ">") {
		rest = rest[:rest.Find(0, ",")]
	}
	if Has(rest, "class") || r.verb != "" && Has(rest, "fn function $this") {
		p.Defer(rest, func() bool { return p.isRequested(r) })
		code[i] = scan.Token{}
	}
}

// deferArmOfRoute sets aside an arm such as `'GET /a' => …` or `['GET', '/a'] => …`, and reports whether it is one.
func (p *Process) deferArmOfRoute(a arm, amongRoutes bool) bool {
	var routes []route
	for i, label := range a.labels {
		// A "/" alone may be an operator or a separator, unless another arm has a path.
		if r, isRoute := routeOf(argv.At(a.labels, i-1), label); isRoute && (r.path != "/" || r.verb != "" || amongRoutes) {
			routes = append(routes, r)
		}
	}
	if len(routes) == 0 || p.isProgram {
		return false
	}
	clear(a.head)
	p.Defer(a.body, func() bool { return slices.ContainsFunc(routes, p.isRequested) })
	return true
}

// routeOf reads a string such as "GET /a", or "/a" after a word that may be its method.
func routeOf(before, text string) (r route, isRoute bool) {
	method, path, _ := strings.Cut(text, " ")
	if !web.IsMethod(method) {
		method, path = before, text
	}
	if web.IsMethod(method) || verbIn(method) != "" {
		r.verb = strings.ToLower(method)
	}
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if strings.HasPrefix(segment, "(") { // a regular expression's group
			segments[i] = "{id}"
		}
	}
	r.path = strings.Join(segments, "/")
	return r, strings.HasPrefix(r.path, "/") && !strings.ContainsAny(r.path, `\ .`)
}
