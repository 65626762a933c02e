package core

import (
	"time"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/serve"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// A session remembers the servers that its commands leave running, and the page that its browser has open.

// scene returns the servers as a call finds them. The log is where the client keeps the call's output.
func (g *Gate) scene(s *State, key, log string) web.Scene {
	if log != "" {
		log = g.Disk.Abs("/", log)
	}
	return web.Scene{Memory: s.Web, Call: key, Log: log}
}

// noteServers remembers what a command started, and that it may have ended others.
func (s *State) noteServers(a *tool.Analysis) {
	if serve.Kills(a) {
		for _, server := range s.Web.Servers {
			server.MaybeKilled = true
		}
	}
	for _, server := range a.Web.Started {
		if !server.Brief {
			server.MaybeKilled = serve.KillsAfter(a, server.Step)
			s.Web.Add(server)
		}
	}
}

// noteLogs notes how far each server's log has got, so that requests after an edit can be told from those before it.
func (g *Gate) noteLogs(s *State) {
	for _, server := range s.Web.Servers {
		if server.Log == "" {
			continue
		}
		if info, err := g.Disk.Stat(server.Log); err == nil {
			server.LogAtEdit = info.Size()
		}
	}
}

// browsed works out what a call of a browser's tool ran.
func (g *Gate) browsed(ev *agent.Event, name string, now time.Time, s *State) Decision {
	input := ev.Tool.Input
	visit := serve.Visit{
		Tool: name, Address: input.Get("url").Str, Code: input.Get("function").Str + input.Get("code").Str,
		Response: ev.Tool.Response, Failed: ev.Tool.Failed,
	}
	visit.ReadConsole(g.Disk, g.dir(ev))
	d := deed{author: ev.Subagent, ended: now}
	d.started, d.since = callTimes(ev, nil, now)
	if s.HasMarks() && !ev.Clipped {
		a := tool.Happening(g.project(), g.dir(ev), shell.Outcome{Output: visit.Response, Started: d.since}, visit.Follow)
		a.Web = g.scene(s, "", "")
		d.effects = a.Effects(dirtyFiles(s), func(string) bool { return false })
	}
	return Decision{Apply: func(s *State) agent.Verdict {
		g.apply(s, d)
		s.Web.Page = visit.Page(s.Web.Page)
		return agent.Verdict{}
	}}
}
