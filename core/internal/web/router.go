package web

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/scan"
)

// Router works out, from a server's sources, which of its handlers a request may reach.
type Router struct {
	Disk   *disk.View
	Server *Server
	// Request is nil while the server only starts.
	Request *Request
	Split   func(file, source string) scan.Tokens
	// Root is the file of the outermost router, if that is not the server's entry.
	Root string

	sources map[string]*source
	mounted map[mountKey][]string // what prefixes has returned
}

// source is a file that may set routers up.
type source struct {
	file    string
	tokens  scan.Tokens
	calls   []*registration
	groups  []*registration // those of the calls that make a router with a path
	bestFit *int            // of its routes to the request, once worked out
}

func (r *Router) read(file string) *source {
	if r.sources == nil {
		r.sources, r.mounted = map[string]*source{}, map[mountKey][]string{}
	}
	if r.sources[file] == nil {
		text, _ := r.Disk.Text(file)
		tokens := r.Split(file, text)
		s := &source{file: file, tokens: tokens, calls: registrations(tokens)}
		s.groups = slices.DeleteFunc(slices.Clone(s.calls), func(call *registration) bool { return !call.isGroup() })
		r.sources[file] = s
	}
	return r.sources[file]
}

// Dispatches reports whether a function that is registered at a line may be called. The name may be "".
// Only routes and middleware wait for a request: any other callback may run once the program has started.
func (r *Router) Dispatches(file string, line int, name string) bool {
	s := r.read(file)
	var routes []*registration
	middleware := false
	for _, call := range s.calls {
		switch {
		case line < call.firstLine || line > call.lastLine:
		case call.isRoute():
			routes = append(routes, call)
		case middlewareVerbs.Has(call.verb):
			middleware = true
		case call.verb == "register" && r.Request != nil && r.Request.TurnedAway(): // a class of handlers, as in Django REST framework
			return false
		}
	}
	if len(routes) == 0 {
		return !middleware || r.Request != nil
	}
	// Several routes on one line are told apart by the names that they hold.
	named := slices.DeleteFunc(slices.Clone(routes), func(call *registration) bool { return !call.mentions(name) })
	if len(named) > 0 {
		routes = named
	}
	return r.Request != nil && slices.ContainsFunc(routes, func(call *registration) bool { return r.reaches(s, call) })
}

// reaches reports whether the request goes to a route, and not to a more exact one of the same file.
func (r *Router) reaches(s *source, route *registration) bool {
	fixed := r.fit(s, route)
	// A handler that looks something up may itself answer that there is no such thing.
	isKey := func(part string) bool { return isParameter(part) && !takesRest(part) }
	lookedUp := r.Request.Status == 404 && slices.ContainsFunc(Segments(route.pattern()), isKey)
	if fixed < 0 || r.Request.TurnedAway() && !lookedUp {
		return false
	}
	if s.bestFit == nil {
		s.bestFit = new(0)
		for _, other := range s.calls {
			if other.isRoute() {
				*s.bestFit = max(*s.bestFit, r.fit(s, other))
			}
		}
	}
	return fixed == *s.bestFit
}

// fit returns how many fixed segments a route has in common with the request, or -1 if it does not match.
func (r *Router) fit(s *source, route *registration) int {
	best := -1
	if !route.takes(*r.Request) {
		return best
	}
	for _, prefix := range r.prefixes(s, route, 0) {
		pattern := prefix + "/" + route.pattern()
		if Fixed(pattern) == 0 {
			pattern = strings.TrimPrefix(pattern, anywhere) // it would match every request
		}
		if r.Request.Route.Matches(pattern) {
			best = max(best, Fixed(pattern))
		}
	}
	return best
}
