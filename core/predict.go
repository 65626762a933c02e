package core

import (
	"iter"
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
	willBeWritten := ev.Call != "" || ev.FromClient // an event made by hand never reaches a transcript
	entries, readable := ev.Recent(g.Disk)
	if !readable {
		if willBeWritten && ev.Transcript != "" && waited < min(firstCallGrace, ev.Agent.Lag) {
			return askAgain
		}
		return allow
	}
	t := readTurn(ev, entries)
	mayStillArrive := !t.hasCall || ev.Call == "" && waited < repeatGrace
	switch {
	case t.hasPrediction && (t.hasCall || t.hasTurn || !t.isEarlier):
		return allow
	case willBeWritten && waited < ev.Agent.Lag && mayStillArrive:
		return askAgain
	}
	return deny
}

// lastTurn is what the end of a transcript holds. Until the call itself is on disk, that may be an earlier turn.
type lastTurn struct {
	hasCall       bool // the event's own
	hasTurn       bool // a line with the event's turn
	isEarlier     bool // it has a line of another turn, or the end of one
	hasPrediction bool
}

// readTurn reads entries back to a person's prompt, or to a prediction that is known to be of this turn.
func readTurn(ev *agent.Event, entries iter.Seq[agent.Entry]) (t lastTurn) {
	var ended []string // ids of calls
	isThisCall := func(c agent.Call) bool {
		if ev.Call != "" {
			return c.ID == ev.Call
		}
		return c.Command == ev.Command && !slices.Contains(ended, c.ID)
	}
	for e := range entries {
		ended = append(ended, e.Done)
		if !t.hasCall && !t.isEarlier {
			t.hasCall = slices.ContainsFunc(e.Calls, isThisCall)
		}
		if e.Turn != "" && ev.Turn != "" && !t.hasTurn {
			t.hasTurn = e.Turn == ev.Turn
			t.isEarlier = t.isEarlier || !t.hasTurn
		}
		t.isEarlier = t.isEarlier || e.Final
		t.hasPrediction = t.hasPrediction || slices.ContainsFunc(e.Said, func(text string) bool { return hasPrediction(text, true) }) ||
			slices.ContainsFunc(e.Calls, func(c agent.Call) bool { return callPredicts(c, ev.PowerShell) })
		if e.Prompt || t.hasPrediction && (t.hasCall || t.hasTurn || ev.Turn == "") {
			break
		}
	}
	return t
}
