package serve

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// This file reads what a server's own log says of its health and of its requests.

// broken reports whether the answer, or the log since the last edit, shows that the server could not load the code.
func (s *server) broken(r *tool.Run) bool {
	if r.Said(s.Broken...) {
		return true
	}
	current := len(s.Watches) == 0 || s.loggedSinceEdits(r)
	return current && s.log.After(s.Reloaded...).SinceAnswered().Has(s.Broken...)
}

// loggedSinceEdits reports whether the log has grown since the newest edit of the server's dirty files.
func (s *server) loggedSinceEdits(r *tool.Run) bool {
	logged := r.Disk.ModTime(s.Log)
	return s.log != "" && !slices.ContainsFunc(r.AllTracked(), func(t *tool.Tracked) bool {
		return s.lang.Has(t.File) && r.Disk.Within(s.Dir, t.File) && r.Disk.ModTime(t.File).After(logged)
	})
}

// heard returns the requests that the server has answered since the last edit, and since it last reloaded.
func (s *server) heard(r *tool.Run) []web.Request {
	if slices.ContainsFunc(r.AllTracked(), func(t *tool.Tracked) bool { return t.Own }) {
		return nil // the log does not say which came before this command's own edits
	}
	return r.ReadLog(s.Log, s.LogAtEdit).After(s.Reloaded...).Requests()
}

// consultLog takes from the server's access log what the client kept to itself. It returns the request that a redirect led to, if any.
func (s *server) consultLog(r *tool.Run, e *exchange) (redirected *web.Request) {
	if e.Live || e.Status != 0 || !r.Disk.ModTime(s.Log).After(r.Outcome.Started) {
		return nil
	}
	heard := s.heard(r)
	for i, line := range slices.Backward(heard) {
		if !e.Asks(line.Method) || !slices.Equal(line.Route, e.Route) {
			continue
		}
		e.answered = e.answered || !failed(r)
		if line.Status/100 != 3 || !e.follows {
			e.Status = line.Status
		} else if last := slices.IndexFunc(heard[i:], func(next web.Request) bool { return next.Status/100 != 3 }); last > 0 {
			return &heard[i+last]
		}
		break
	}
	return nil
}

// sentToLogin reports whether a request to read a page was redirected to the login, by the log or by the headers that the client printed.
func sentToLogin(r *tool.Run, e exchange, redirected *web.Request) bool {
	if redirected == nil && r.Tally[allRequests] == 1 {
		for line := range r.Lines("ocation: ") {
			_, target, _ := strings.Cut(line, "ocation: ")
			redirected = &web.Request{Route: web.NewRoute(target)}
		}
	}
	// A form that has been handled, and a logout, may lead there too.
	isRead := e.Asks("GET") && !slices.Contains(e.Route, web.NewRoute("logout")[0]) && len(e.Route) > 0
	return redirected != nil && redirected.IsLogin() && isRead && !e.IsLogin()
}

// maxOverheard bounds the requests taken from one log.
const maxOverheard = 50

// overhear follows the requests that a page or a script made by itself, which only the servers' logs show.
func overhear(r *tool.Run, browser bool) {
	for _, s := range knownServers(r) {
		if r.Done() || s.broken(r) {
			continue
		}
		var followed []web.Request
		for _, request := range slices.Backward(s.heard(r)) {
			same := func(other web.Request) bool {
				return other.Method == request.Method && other.Status == request.Status && slices.Equal(other.Route, request.Route)
			}
			if len(followed) == maxOverheard || slices.ContainsFunc(followed, same) {
				continue
			}
			followed = append(followed, request)
			if !browser || !ranStaticScript(r, request) {
				s.answer(r, exchange{Request: request, answered: true}, maxHops)
			}
		}
	}
}

// ranStaticScript clears a script that a server handed to the browser as it is, from a path that ends as the route does.
func ranStaticScript(r *tool.Run, request web.Request) (found bool) {
	for _, file := range r.In(nil).Unsettled() {
		own := web.NewRoute(file)
		isScript := argv.Words(".js .mjs").Has(disk.Ext(file))
		namesFile := len(request.Route) > 1 && slices.Equal(own[max(len(own)-len(request.Route), 0):], request.Route)
		if isScript && request.Status == 200 && namesFile {
			r.Ran(file, evidence.Served, "")
			found = true
		}
	}
	return found
}
