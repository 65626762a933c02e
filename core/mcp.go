package core

import (
	"slices"
	"time"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

func toolKey(ev *agent.Event) string {
	if ev.Call != "" {
		return callKey(ev, ev.Tool.Name)
	}
	return callKey(ev, ev.Tool.Name, ev.Tool.Input.Raw)
}

func (g *Gate) beforeTool(ev *agent.Event, now time.Time) Decision {
	key, targets := toolKey(ev), g.toolTargets(ev)
	if key == "" || targets.none() {
		return Decision{}
	}
	moves := func(dirty []string) [][2]string { return targets.moves(g.Disk.Style, dirty) }
	return g.announce(key, g.newCall(ev, now, targets.files), moves)
}

// afterTool marks the files that an MCP call changed, even if it then failed.
func (g *Gate) afterTool(ev *agent.Event, now time.Time) Decision {
	key, targets := toolKey(ev), g.toolTargets(ev)
	if targets.none() {
		return Decision{}
	}
	if g.Env.Replay {
		return g.replayTool(ev, targets, now)
	}
	answered := g.filesInResponse(ev)
	return Decision{Apply: g.conclude(key, func(s *State) {
		call := s.Calls[key]
		_, since := callTimes(ev, call, now)
		d := deed{call: key, author: ev.Subagent, started: now, ended: now}
		d.effects = g.takeMoves(&pendingCall{Moves: targets.moves(g.Disk.Style, s.files())}, nil)
		files := targets.files
		if call != nil {
			d.before, files = call.Code, slices.Concat(files, answered)
		}
		for _, file := range files {
			switch {
			case !g.changedBy(call, file, since):
			case g.isConfig(file):
				s.ConfigEdited = true
			case g.Disk.Exists(file):
				d.effects = append(d.effects, evidence.Effect{Kind: evidence.Authored, File: file})
			}
		}
		g.apply(s, d)
	})}
}

// replayTool judges a past MCP call, which the disk can no longer confirm, by its name.
func (g *Gate) replayTool(ev *agent.Event, targets toolTargets, now time.Time) Decision {
	if ev.Tool.Failed || !targets.edits || ev.Tool.Input.Get("dryRun").Bool() {
		return Decision{}
	}
	var edits []evidence.Effect
	for _, file := range targets.files {
		if g.isCode(file) && !targets.searched {
			edits = append(edits, g.editEffects(tool.Change{File: file})...)
		}
	}
	return Decision{Edits: len(edits) > 0, Apply: func(s *State) agent.Verdict {
		d := deed{author: ev.Subagent, started: now, ended: now}
		for _, move := range targets.moves(g.Disk.Style, s.files()) {
			d.effects = append(d.effects, evidence.Effect{Kind: evidence.Moved, File: move[0], To: move[1], Absent: g.Disk.Gone(move[1])})
		}
		d.effects = append(d.effects, edits...)
		g.apply(s, d)
		return agent.Verdict{}
	}}
}
