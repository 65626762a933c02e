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

// Requests is what a web application is asked: one request that was really made, or those that its tests spell.
type Requests struct {
	// Unseen is set for a server whose requests the gate does not follow, so that any may come.
	Unseen bool

	made         *web.Request
	words, verbs map[string]bool // of the paths and methods in tests, in lower case
}

// changingVerbs are the methods other than GET, which can follow any request.
const changingVerbs argv.Words = "post put patch delete options"

// Made takes a request that a server answered.
func (q *Requests) Made(request web.Request) {
	if !request.TurnedAway() {
		q.made = &request
	}
}

// Add takes an address such as "/api/orders/", or a route's name such as "orders.show".
func (q *Requests) Add(address string) {
	if q.words == nil {
		q.words = map[string]bool{}
	}
	address, _, _ = strings.Cut(address, "?")
	if address == "/" {
		q.words[address] = true
	}
	for _, word := range pieces(address) {
		q.words[word] = true
	}
}

// note reads a token of a test, which may be an address, or a method as in 'POST', postJson and PostAsync.
func (q *Requests) note(t scan.Token) {
	isString := t.Kind == scan.Literal || t.Kind == scan.Template
	if isString && strings.Contains(t.Text, "/") && !strings.Contains(t.Text, "../") {
		q.Add(t.Text)
	}
	start := strings.ToLower(t.Text[:min(len(t.Text), len("options"))])
	if strings.HasPrefix(start, "submit") {
		start = "post" // a form
	}
	for verb := range strings.FieldsSeq(string(changingVerbs)) {
		if strings.HasPrefix(start, verb) {
			if q.verbs == nil {
				q.verbs = map[string]bool{}
			}
			q.verbs[verb] = true
		}
	}
}

// Any reports whether there is a request at all.
func (q *Requests) Any() bool { return q.made != nil || len(q.words) > 0 }

// MayUse reports whether a request may have had a method, which is in lower case. Any other word stands for all.
func (q *Requests) MayUse(verb string) bool {
	if q.made != nil && (verb == "get" || changingVerbs.Has(verb)) {
		return q.made.Asks(strings.ToUpper(verb))
	}
	return q.verbs[verb] || !changingVerbs.Has(verb)
}

// Reach reports whether a route such as "orders/{id}/items" may have been asked for: all of its fixed words were.
func (q *Requests) Reach(route string) bool {
	if q.made != nil {
		return q.made.Route.Covers(route)
	}
	if web.Fixed(route) == 0 {
		return q.words["/"] || q.Any() && len(web.Segments(route)) > 0
	}
	return !slices.ContainsFunc(web.Segments(route), func(segment string) bool {
		return web.Fixed(segment) > 0 && slices.ContainsFunc(pieces(segment), func(word string) bool { return !q.words[word] })
	})
}

// route is a method in lower case, and the end of a path. It may be mounted below any other.
type route struct {
	verb, path string
	isAction   bool // its class has a path too
}

// isRequested reports whether a request may be for a route. Where routes are grouped, one with no fixed word may be for any.
func (p *Process) isRequested(r route) bool {
	q := &p.Requests
	isBelowPrefix := web.Fixed(r.path) == 0 && (r.isAction || slices.ContainsFunc(groupers.List(), p.Named))
	return q.Unseen || q.Any() && q.MayUse(r.verb) && (isBelowPrefix || q.Reach(r.path))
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
	if methods := slices.DeleteFunc(literals(m.Header), func(text string) bool { return !web.IsMethod(text) }); len(methods) == 1 {
		r.verb = strings.ToLower(methods[0])
	}
	return r, r.isAction
}

// routers are the usual names of what routes are added to. A call of the same shape on anything else may be a client's.
const routers argv.Words = "app router group routes $app $router $group $routes $r"

// deferRoutes sets aside the handlers of `app.MapGet("/a", handler)`, `$app->get('/a', handler)` and Ktor's `get("/a") { … }`.
func (p *Process) deferRoutes(code scan.Tokens) {
	for i := 0; !p.current.isTest && i < len(code); i++ {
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
		}
		i = max(i, end)
	}
}
