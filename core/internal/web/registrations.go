package web

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
)

// Routers in Python, JavaScript and Go are set up by calls of much the same shape: receiver.verb("path", handlers).

// The verbs, in lower case.
const (
	routeVerbs argv.Words = "get post put patch delete head options all any route api_route add_api_route add_url_rule " +
		"websocket handle handlefunc handlerfunc match method methodfunc path re_path"
	middlewareVerbs argv.Words = "use middleware add_middleware addhook before_request before_app_request after_request " +
		"after_app_request teardown_request errorhandler exception_handler"
	// A mount puts another router below a path.
	mountVerbs argv.Words = "use mount route register include_router register_blueprint path re_path"
	// A group makes a router whose routes share a path.
	groupVerbs argv.Words = "apirouter blueprint router group pathprefix route basepath controller"
	// These need no receiver, even outside a decorator.
	bareVerbs argv.Words = "path re_path apirouter blueprint router"
)

// registration is one call that may set a router up.
type registration struct {
	verb         string // in lower case
	receiver     string
	variable     string // to which its result is assigned
	decorator    bool
	exported     bool   // its verb starts with a capital, as in Go
	chained      string // the path of a group that is made in the same chain of calls
	path         string
	hasPath      bool
	methodsFirst bool // an argument before the path names them
	args         scan.Tokens
	// The indices of its verb and its closing bracket, and their lines.
	first, last         int
	firstLine, lastLine int
}

// registrations finds the calls in a file's tokens, in the order in which they open.
func registrations(tokens scan.Tokens) (found []*registration) {
	var open []*registration // one for each open bracket; nil for most
	for i, t := range tokens {
		switch {
		case t.Nesting() > 0:
			r := registrationAt(tokens, i-1, found)
			if r != nil {
				found = append(found, r)
			}
			open = append(open, r)
		case t.Nesting() < 0 && len(open) > 0:
			if r := open[len(open)-1]; r != nil {
				r.last, r.lastLine, r.args = i, t.Line, tokens[r.first+2:i]
				r.readPath()
			}
			open = open[:len(open)-1]
		}
	}
	return found
}

// registrationAt reads what comes before the arguments of a call whose verb is token i. It returns nil for any other call.
func registrationAt(tokens scan.Tokens, i int, earlier []*registration) *registration {
	if tokens.At(i).Kind != scan.Word || !tokens.At(i+1).Is("(") {
		return nil
	}
	verb := strings.ToLower(tokens[i].Text)
	if !routeVerbs.Has(verb) && !middlewareVerbs.Has(verb) && !mountVerbs.Has(verb) && !groupVerbs.Has(verb) {
		return nil
	}
	r, start := &registration{verb: verb, exported: verb != tokens[i].Text, first: i, firstLine: tokens[i].Line}, i
	for ; tokens.At(start-1).Is(".") && tokens.At(start-2).Kind == scan.Word; start -= 2 {
		if r.receiver == "" {
			r.receiver = tokens[start-2].Text
		}
	}
	r.decorator = tokens.At(start - 1).Is("@")
	r.variable = assignedAt(tokens, start)
	if !tokens.At(i-1).Is(".") && !r.decorator && !bareVerbs.Has(verb) {
		return nil
	}
	// In router.route("/cart").get(show), the path is that of the call before.
	if n := len(earlier) - 1; n >= 0 && earlier[n].last == i-2 {
		r.receiver, r.path, r.hasPath = earlier[n].receiver, earlier[n].path, earlier[n].hasPath
		if earlier[n].verb == "group" || earlier[n].chained != "" {
			r.chained = r.path
		}
	}
	return r
}

// assignedAt returns the variable to which the expression at token i is assigned, or "".
func assignedAt(tokens scan.Tokens, i int) string {
	if tokens.At(i - 1).Is("new") {
		i--
	}
	switch {
	case tokens.Spells(i-2, ":", "="):
		return tokens.At(i - 3).Text
	case tokens.At(i - 1).Is("="):
		return tokens.At(i - 2).Text
	}
	return ""
}

// readPath takes the path from the first argument, or from one that is called a prefix.
func (r *registration) readPath() {
	first := r.args.At(0)
	if first.Kind == scan.Word && r.args.At(1).Kind == scan.Literal { // Python's r"…"
		first = r.args.At(1)
	}
	isGoRoute := r.exported && routeVerbs.Has(r.verb)
	// The methods may come first, as in Handle("GET", "/cart", show).
	if second := r.args.At(r.args.Find(0, ",") + 1); isGoRoute && second.Kind == scan.Literal && strings.HasPrefix(second.Text, "/") {
		r.path, r.hasPath, r.methodsFirst = second.Text, true, true
		return
	}
	if r.verb == "match" || r.verb == "method" {
		return
	}
	_, afterMethod, _ := strings.Cut(first.Text, " ")
	rooted := strings.HasPrefix(first.Text, "/") || strings.HasPrefix(afterMethod, "/") || first.Text == "*"
	isDjangoRoute := r.verb == "path" || r.verb == "re_path"
	// Gin and Echo take "" and "cart" too. A second argument tells that from Header.Get("name").
	isRelative := r.exported && r.verb == "group" || isGoRoute && r.args.At(1).Is(",")
	if first.Kind == scan.Literal && (rooted || r.decorator || isDjangoRoute || isRelative) {
		r.path, r.hasPath = first.Text, true
		if r.chained != "" {
			r.path = r.chained + "/" + r.path
		}
	}
	r.hasPath = r.hasPath || r.decorator && len(r.args) == 0
	for i, t := range r.args {
		if (t.Is("prefix") || t.Is("url_prefix")) && r.args.At(i+2).Kind == scan.Literal && r.verb != "route" {
			r.path, r.hasPath = r.args[i+2].Text, true
		}
	}
	if r.verb == "re_path" {
		r.path = strings.Trim(strings.ReplaceAll(r.path, "[^/]", "."), "^$")
	}
}

// isRoute reports whether the call gives a path to handlers. One that only gives it to a router is a mount or a group.
func (r *registration) isRoute() bool {
	if !r.hasPath || !routeVerbs.Has(r.verb) || r.mentions("include") {
		return false
	}
	return r.verb != "route" || r.decorator
}

func (r *registration) isMount() bool {
	return mountVerbs.Has(r.verb) && !r.decorator && !r.isRoute() && !r.mentions("func")
}

func (r *registration) isGroup() bool { return r.hasPath && groupVerbs.Has(r.verb) }

func (r *registration) mentions(word string) bool {
	return slices.ContainsFunc(r.args, func(t scan.Token) bool { return t.Is(word) })
}

// pattern returns a route's path without the method that Go writes in front of it.
func (r *registration) pattern() string {
	method, rest, _ := strings.Cut(r.path, " ")
	if !IsMethod(method) {
		rest = r.path
	}
	// Go's own router gives a handler everything below a final slash.
	if (r.verb == "handle" || r.verb == "handlefunc") && strings.HasSuffix(rest, "/") {
		return rest + "*"
	}
	return strings.TrimSuffix(rest, "{$}")
}

// takes reports whether a route is for a request's method.
func (r *registration) takes(request Request) bool {
	method, _, _ := strings.Cut(r.path, " ")
	switch verb := strings.ToUpper(r.verb); {
	case IsMethod(verb):
		return request.Asks(verb)
	case IsMethod(method):
		return request.Asks(method)
	case r.mentions("methods") || r.methodsFirst:
		return slices.ContainsFunc(r.args, func(t scan.Token) bool { return request.Asks(strings.ToUpper(strings.TrimPrefix(t.Text, "Method"))) })
	}
	return r.verb != "route" || request.Asks("GET")
}
