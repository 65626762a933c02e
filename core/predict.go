package core

import (
	"slices"
	"time"

	"github.com/portao-gate/portao/core/agent"
)

const (
	// firstCallGrace is how long a transcript may take to appear at a thread's first call.
	firstCallGrace = time.Second
	// repeatGrace is how long a call with no id waits, in case the one in the transcript is an earlier try.
	repeatGrace = 250 * time.Millisecond
)

type ruling int

const (
	allow ruling = iota
	deny
	askAgain
)

// predicted decides whether the agent has made a prediction in this turn.
func (g *Gate) predicted(ev *agent.Event, waited time.Duration) ruling {
	if callPredicts(agent.Call{Command: ev.Command, Description: ev.Description}, ev.PowerShell) {
		return allow
	}
	named := ev.Call != "" || ev.FromClient
	entries, readable := ev.Recent(g.Disk)
	if !readable {
		if named && ev.Transcript != "" && waited < min(firstCallGrace, ev.Agent.Lag) {
			return askAgain
		}
		return allow
	}
	// Until the call itself is on disk, the transcript may still end in an earlier turn.
	var arrived, current, stale, found bool
	var done []string
	isThisCall := func(c agent.Call) bool {
		if ev.Call != "" {
			return c.ID == ev.Call
		}
		return c.Command == ev.Command && !slices.Contains(done, c.ID)
	}
	for e := range entries {
		done = append(done, e.Done)
		if !arrived && !stale {
			arrived = slices.ContainsFunc(e.Calls, isThisCall)
		}
		if e.Turn != "" && ev.Turn != "" && !current {
			current = e.Turn == ev.Turn
			stale = stale || !current
		}
		stale = stale || e.Final
		found = found || slices.ContainsFunc(e.Said, func(text string) bool { return hasPrediction(text, true) }) ||
			slices.ContainsFunc(e.Calls, func(c agent.Call) bool { return callPredicts(c, ev.PowerShell) })
		inThisTurn := arrived || current || ev.Turn == ""
		if e.Prompt || found && inThisTurn {
			break
		}
	}
	mayStillArrive := !arrived || ev.Call == "" && waited < repeatGrace
	switch {
	case found && (arrived || current || !stale):
		return allow
	case named && waited < ev.Agent.Lag && mayStillArrive:
		return askAgain
	}
	return deny
}
