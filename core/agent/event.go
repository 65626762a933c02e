// Package agent translates between each coding agent's wire format and the gate's one event and verdict.
//
// Each agent is one folder with one [Agent] value, and one line in package agents.
package agent

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Kind is what an event means to the gate.
type Kind int

// The kinds.
const (
	Ignored Kind = iota
	BeforeCommand
	AfterCommand
	Edited
	Stop
	SubagentStop
)

// Event is one hook call, from any agent.
type Event struct {
	Agent      *Agent
	Kind       Kind
	Session    string
	Subagent   string // "" for the main agent
	Turn       string // changes with each prompt, if the agent says
	Dir        string // as the agent spelt it; may be empty
	Transcript string

	// For Edited: a file, or a patch that names files.
	File  string
	Patch string

	// For BeforeCommand and AfterCommand.
	Call        string // the call's id, if it has one
	Command     string
	Description string
	PowerShell  bool
	WorkDir     string        // where the command starts, relative to Dir
	DirMayBeEnd bool          // Dir may be where the command ended
	Outcome     shell.Outcome // without its start time
	Duration    time.Duration // zero if unreported
	Clipped     bool          // the host dropped part of the event for its size

	// For Stop and SubagentStop.
	Continued  bool     // the turn goes on because a hook blocked an earlier stop
	Background []string // subagents that are still working

	// Real is set if the event comes from a client, and was not made by hand.
	Real bool
	// Quiet is set if the client can continue a turn without an error notice.
	// The person then sees nothing of a block, and is told instead if the turn ends on unrun code.
	Quiet bool
}

// Verdict is the gate's answer. The zero value lets the agent go on.
type Verdict struct {
	Block  string // why the turn may not end
	Deny   string // why the command may not run
	Notice string // for the person
}

// ShellCall fills in an event from a shell tool's input.
func (ev *Event) ShellCall(kind Kind, input gjson.Result) {
	ev.Kind, ev.Command, ev.Description = kind, input.Get("command").Str, input.Get("description").Str
}

// maxOutput is the least output at which a client starts leaving some out.
const maxOutput = 9000

// Ended records a command's result.
func (ev *Event) Ended(ending shell.Ending, code int, output string) {
	whole := ending != shell.Background && ending != shell.Killed &&
		(len(output) < maxOutput || len(output) < 3*maxOutput && !strings.Contains(output, "truncated"))
	ev.Outcome = shell.Outcome{Ending: ending, Code: code, Output: output, Whole: whole}
}

// Complete adds to an AfterCommand event what only the transcript knows.
func (ev *Event) Complete(view *disk.View) {
	if ev.Agent.FindOutcome != nil {
		ev.Agent.FindOutcome(ev, view)
	}
}
