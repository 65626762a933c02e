package web

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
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
}

// source is a file that may set routers up.
type source struct {
	file   string
	tokens scan.Tokens
	calls  []*registration
}

func (r *Router) read(file string) *source {
	if r.sources == nil {
		r.sources = map[string]*source{}
	}
	if r.sources[file] == nil {
		text, _ := r.Disk.Text(file)
		tokens := r.Split(file, text)
		r.sources[file] = &source{file, tokens, registrations(tokens)}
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
	lookedUp := r.Request.Status == 404 && slices.ContainsFunc(Segments(route.pattern()), func(part string) bool { return IsParameter(part) && !TakesRest(part) })
	if fixed < 0 || r.Request.TurnedAway() && !lookedUp {
		return false
	}
	return !slices.ContainsFunc(s.calls, func(other *registration) bool { return other.isRoute() && r.fit(s, other) > fixed })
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

// anywhere is the prefix of a router whose mount cannot be found or read.
const anywhere = "/*"

// maxMounts bounds routers within routers.
const maxMounts = 5

// outermostNames are what programs call the router that no other holds.
const outermostNames argv.Words = "app application server http"

// prefixes returns the paths below which a call's receiver answers.
func (r *Router) prefixes(s *source, call *registration, depth int) (prefixes []string) {
	if depth > maxMounts {
		return []string{anywhere}
	}
	below := func(outer []string, call *registration) (paths []string) {
		for _, prefix := range outer[:min(len(outer), maxMounts)] {
			paths = append(paths, prefix+"/"+call.path)
		}
		return paths
	}
	group := s.groupOf(call)
	if group != nil && group.receiver != "" {
		return below(r.prefixes(s, group, depth+1), group)
	}
	for hub, mount := range r.mounts(s, call.receiver) {
		outer := r.prefixes(hub, mount, depth+1)
		if !mount.hasPath && mount.mentions("prefix") {
			outer = []string{anywhere}
		}
		prefixes = append(prefixes, below(outer, mount)...)
	}
	switch {
	case len(prefixes) > 0:
	case s.file == r.Root || outermostNames.Has(call.receiver):
		prefixes = []string{""}
	default:
		prefixes = []string{anywhere}
	}
	if group != nil {
		return below(prefixes, group)
	}
	return prefixes
}

// groupOf returns the nearest call before another that made its receiver, encloses it, or decorates its class.
func (s *source) groupOf(call *registration) (group *registration) {
	for _, g := range s.calls {
		if g.first >= call.first {
			break
		}
		made := g.variable != "" && g.variable == call.receiver
		if g.hasPath && groupVerbs.Has(g.verb) && (made || g.last > call.last || g.verb == "controller") {
			group = g
		}
	}
	return group
}

// mounts yields the calls that mount a file's router: in the file itself, the server's entry, or a file beside or above it.
func (r *Router) mounts(s *source, receiver string) func(yield func(*source, *registration) bool) {
	return func(yield func(*source, *registration) bool) {
		for _, call := range s.calls {
			if call.isMount() && call.receiver != receiver && call.mentions(receiver) && !yield(s, call) {
				return
			}
		}
		name := moduleName(s.file)
		for _, file := range r.hubs(s.file) {
			if text, _ := r.Disk.Text(file); !strings.Contains(text, name) {
				continue
			}
			hub := r.read(file)
			for _, call := range hub.calls {
				if call.isMount() && hub.refersTo(call, name) && !yield(hub, call) {
					return
				}
			}
		}
	}
}

func (r *registration) isMount() bool {
	return mountVerbs.Has(r.verb) && !r.decorator && !r.isRoute() && !r.mentions("func")
}

// maxHubs bounds the files in which a mount is looked for.
const maxHubs = 200

func (r *Router) hubs(file string) []string {
	files := []string{r.Server.Entry, r.Root}
	for dir := range disk.Up(path.Dir(file)) {
		if r.Disk.Within(r.Server.Dir, dir) {
			files = append(files, r.Disk.Files(dir)...)
		}
	}
	files = slices.DeleteFunc(files, func(other string) bool { return other == file || disk.Ext(other) != disk.Ext(file) })
	files = files[:min(len(files), maxHubs)]
	slices.Sort(files)
	return slices.Compact(files)
}

// plainNames say nothing of which router a file holds, so its folder's name stands for it.
const plainNames argv.Words = "index __init__ urls routes router views js ts mjs cjs py"

// moduleName returns the telling part of a file's path or of an import: "orders" for "./orders/index.js" and "orders.urls".
func moduleName(name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '.' })
	for len(parts) > 1 && plainNames.Has(parts[len(parts)-1]) && parts[len(parts)-2] != "src" {
		parts = parts[:len(parts)-1]
	}
	return argv.At(parts, len(parts)-1)
}

// refersTo reports whether a call's arguments name a module, or something that was imported from it.
func (s *source) refersTo(call *registration, module string) bool {
	for i, t := range call.args {
		isPath := i == 0 && call.hasPath || strings.HasPrefix(t.Text, "/")
		switch {
		case t.Kind == scan.Literal && !isPath && moduleName(t.Text) == module:
			return true
		case t.Kind == scan.Word && !call.args.At(i-1).Is(".") && (t.Text == module || s.importedFrom(t.Text, module)):
			return true
		}
	}
	return false
}

// importedFrom reports whether the line on which a name first stands takes it from a module.
func (s *source) importedFrom(name, module string) bool {
	first := slices.IndexFunc(s.tokens, func(t scan.Token) bool { return t.Is(name) })
	line := s.tokens[first].Line
	for i := first + 1; s.tokens.At(i).Line == line; i++ {
		isImport := s.tokens[i-1].Is("from") || s.tokens.Spells(i-2, "require", "(")
		if isImport && s.tokens[i].Kind == scan.Literal {
			return moduleName(s.tokens[i].Text) == module
		}
	}
	// Python: "from app.orders import router", or "from app import orders as o".
	inSource := false
	for i := first - 1; s.tokens.At(i).Line == line; i-- {
		inSource = inSource || s.tokens[i].Is("import")
		if s.tokens[i].Is(module) && (inSource || i == first-2 && s.tokens[i+1].Is("as")) {
			return true
		}
	}
	return false
}
