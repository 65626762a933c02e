// Package serve works out what a request runs: who made it, whether it was answered, and by which server.
//
// A language's rows start servers with [tool.Call.Starts], and say in a [tool.Framework] what one runs.
// Nothing here opens a connection: all is read from commands, their output, logs and the project's files.
package serve

import (
	"cmp"
	"slices"

	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// Programs is the clients that make requests, and the launchers of servers that belong to no language.
var Programs = []tool.Program{
	{Names: "curl", Tool: tool.Does(curl)},
	{Names: "wget", Tool: tool.Does(wget)},
	{Names: "http https xh xhs", Tool: tool.Does(httpie)},
	{Names: "chromium chromium-browser google-chrome google-chrome-stable chrome firefox lighthouse", Tool: tool.Does(Browser)},
	{Names: "watchexec", Tool: tool.Does(watchexec)},
	{Names: "reflex", Tool: tool.Does(reflex)},
	{Names: "watchfiles", Tool: tool.Does(watchfiles)},
	{Names: "tmux", Tool: tool.Does(tmux)},
	{Names: "screen", Tool: tool.Does(screen)},
	{Names: "foreman honcho overmind", Tool: tool.Does(procfile)},
}

// exchange is a request, with what its client showed of the answer.
type exchange struct {
	web.Request
	answered   bool
	unrouted   bool // the answer is a framework's own page for a path that it does not know
	brokenPage bool // the browser could not load the page's scripts
	follows    bool // the client follows redirects
}

// server is a known server with its row and its log.
type server struct {
	*web.Server
	*tool.Framework
	lang *tool.Language
	log  web.Log
}

// port returns the port that the command or the config gives the server, or else its framework's. It is zero if none does.
func (s *server) port() int {
	if s.Published {
		return s.Server.Port
	}
	return cmp.Or(s.Server.Port, s.Framework.Port)
}

// Statuses that stand for an answer which no handler gave. Package net/http names them, but is too heavy to link.
const (
	unauthorized     = 401
	methodNotAllowed = 405
)

// maxHops bounds proxies behind proxies.
const maxHops = 3

// deliver follows a request into the server that has its port.
func deliver(r *tool.Run, e exchange, hops int) {
	if r.Done() {
		return
	}
	known := knownServers(r)
	s := listener(r, known, e.Port)
	if s == nil {
		s = listener(r, personsServers(r, known), e.Port)
	}
	if s == nil {
		for _, other := range known {
			why := evidence.OtherServer
			if other.port() == 0 && len(other.log.Ports()) == 0 && !other.Published {
				why = evidence.UnknownPort
			}
			other.miss(r, why)
		}
		return
	}
	redirected := s.consultLog(r, &e)
	if sentToLogin(r, e, redirected) {
		e.Status = unauthorized
	}
	switch {
	case s.broken(r):
		s.miss(r, evidence.ServerBroken)
	case !e.answered:
		s.miss(r, evidence.NoAnswer)
	case e.brokenPage && !e.Live:
		s.miss(r, evidence.FailedToLoad)
	case e.Live && (!s.HotPages || e.brokenPage):
		s.miss(r, evidence.StalePage)
	default:
		s.answer(r, e, hops)
		if redirected != nil {
			s.answer(r, exchange{Request: *redirected, answered: true}, maxHops)
		}
	}
}

// answer follows what a server runs for a request.
func (s *server) answer(r *tool.Run, e exchange, hops int) {
	if s.Forward != nil && hops < maxHops {
		if request, forwarded := s.Forward(r, s.Server, e.Request); forwarded {
			e.Request, e.Browser = request, false
			deliver(r, e, hops+1)
			return
		}
	}
	if e.unrouted {
		e.Status = methodNotAllowed // no handler can have given this answer, as one may give a 404
	}
	router := r.Router(s.Server, &e.Request)
	setting := tool.Setting{
		Dispatches: router.Dispatches, IsRequest: true, Screen: e.Screen,
		Outdated: func(t *tool.Tracked) evidence.Reason { return s.outdated(r, t) },
	}
	r.Within(s.lang, setting, func(r *tool.Run) {
		if s.Routes != nil {
			router.Root = s.Routes(r, s.Server)
		}
		if s.Answer != nil {
			s.Answer(r, s.Server, e.Request)
		}
		if s.Load != nil {
			s.Load(r, s.Server)
		}
	})
}

// outdated returns why the server does not have a file's edit, or "".
func (s *server) outdated(r *tool.Run, t *tool.Tracked) evidence.Reason {
	watched := slices.ContainsFunc(s.Watches, func(dir string) bool { return r.Disk.Within(dir, t.File) })
	// Watchers miss edits. One that has been seen to log its reloads has missed those that came after its last line.
	if watched && !s.HotPages && s.log.Has(s.Reloaded...) {
		watched = !r.Disk.ModTime(t.File).After(r.Disk.ModTime(s.Log))
	}
	switch {
	case watched, slices.Contains(t.Builds, s.ID), r.Explaining:
		return ""
	case s.Build != "":
		return evidence.StaleBuild
	}
	return evidence.StaleServer
}

// miss gives a reason to the dirty files that the server might have run.
func (s *server) miss(r *tool.Run, why evidence.Reason) {
	for _, file := range r.In(s.lang).Unsettled() {
		if r.Disk.Within(s.Dir, file) {
			r.Miss(file, why)
		}
	}
}
