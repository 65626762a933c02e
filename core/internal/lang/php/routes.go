package php

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
)

// This file is Laravel's routes.

// routesAt returns the file of routes that the path at a token names, as in base_path('routes/web.php').
// One that is worked out, or is a pattern, may be any of them.
func (p *process) routesAt(s *source, i int) []string {
	file, _ := p.value(s, i, 0)
	file = p.run.Disk.Abs(p.dir, file)
	if p.isRoutes(file) && p.run.Disk.IsFile(file) {
		return []string{file}
	}
	call := s.tokens[i : max(s.tokens.Closer(i+1), i)+1]
	if slices.ContainsFunc(call, func(t scan.Token) bool { return t.IsString() && strings.HasPrefix(t.Text+"/", "routes/") }) {
		return p.under("routes", p.run.Lang.Has)
	}
	return nil
}

func (p *process) isRoutes(file string) bool { return p.run.Disk.Within(p.project+"/routes", file) }

// verbs register a route, whose path is their first argument.
const (
	resources argv.Words = "resource apiResource singleton"
	verbs                = "get post put patch delete options any view " + resources
)

// routed is named, before the stem of a file of routes or the action of a resource, once a request is for that.
const routed = "(asked)"

// blankRoutes blanks the routes between two tokens that nothing asks for, and what the groups around only those apply to them.
// It counts the routes, and those that are asked for.
func (p *process) blankRoutes(s *source, from, to int, prefix string, depth int) (routes, asked int) {
	tokens, start, own := s.tokens, from, prefix
	for i := from; i < to; i++ {
		t, path := tokens[i], tokens.At(i+2)
		switch isCall := tokens.At(i + 1).Is("("); {
		case t.IsMark(";{}"):
			start, own = i+1, prefix
		case isCall && t.Is("prefix") && path.Kind == scan.Literal:
			own = scan.Extend(own, "/"+path.Text)
		case isCall && t.Is("group") && depth < maxCallDepth:
			end := tokens.Closer(i + 1)
			body := min(tokens.Find(i+2, "{"), end)
			inside, askedInside := p.blankRoutes(s, body, end, own, depth+1)
			if inside > 0 && askedInside == 0 {
				clear(tokens[start:i])
			}
			routes, asked, i = routes+inside, asked+askedInside, end
		case isCall && verbs.Has(t.Text) && path.Kind == scan.Literal && symbols.Has(tokens[start:i], "Route $router"):
			end := tokens.Find(i, ";")
			routes++
			if p.takeRoute(s, i, end, scan.Extend(own, "/"+path.Text)) {
				asked++
			} else {
				clear(tokens[start:end])
			}
			i = end - 1
		}
	}
	return routes, asked
}

// takeRoute reads the route that a verb at a token registers, and reports whether it is asked for.
func (p *process) takeRoute(s *source, verb, end int, route string) bool {
	tokens := s.tokens
	isResource := resources.Has(tokens[verb].Text)
	// Laravel checks at once that a class with no action has __invoke.
	hasAction := tokens.At(verb + 4).Is("[")
	if class, _ := s.classConstant(verb + 4 + tokens.At(verb+4).Nesting()); class != "" && (!hasAction && !isResource || p.calls.Asked("route:list")) {
		p.registered = append(p.registered, p.autoloader.find(class))
	}
	if !p.calls.Requests.MayUse(tokens[verb].Text) || !p.isAskedFor(route, tokens[verb:end]) {
		return false
	}
	p.calls.Name(routed + disk.Stem(s.file))
	if tokens[verb].Is("view") {
		tokens[verb+2] = tokens.At(verb + 4)
	}
	for _, pair := range strings.Fields("get:index get:show get:create get:edit post:store put:update patch:update delete:destroy") {
		if verb, action, _ := strings.Cut(pair, ":"); isResource && p.calls.Requests.MayUse(verb) {
			p.calls.Name(routed + action)
		}
	}
	return true
}

// isAskedFor reports whether a test asks for a route by its path, or by the name that its statement gives it.
func (p *process) isAskedFor(route string, statement scan.Tokens) bool {
	for i := range statement {
		if statement.Spells(i, ">", "name", "(") && p.calls.Requests.Reach(statement.At(i+3).Text) {
			return true
		}
	}
	q := &p.calls.Requests
	return q.ReachEnd(route) || resources.Has(statement[0].Text) && (q.ReachEnd(route+"/{id}") || q.ReachEnd(route+"/{id}/edit"))
}
