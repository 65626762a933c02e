// Package agent translates between each coding agent's wire format and the gate's one event and verdict.
//
// An agent is one file with one [Agent] value, listed in agents below.
package agent

import (
	"errors"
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

// Getenv looks up a variable in the hook's environment.
type Getenv func(name string) string

// Agent is what the gate knows about one coding agent.
type Agent struct {
	Name string
	// RootVar is the variable in which it names the project, if not CLAUDE_PROJECT_DIR.
	RootVar string
	// Forgetful is set if its stop event does not reliably say that an earlier stop was blocked.
	Forgetful bool
	// Notices is set if it shows a Verdict's Notice to the person.
	Notices bool
	// Lag is how long a call may take to reach its transcript.
	Lag time.Duration

	recognise func(payload) bool
	decode    func(payload, *Event, Getenv)
	encode    func(*Event, Verdict) object
	// entry reads one transcript line.
	entry func(line string, ev *Event) Entry
	// transcript, if set, finds the transcript of the thread that makes a call.
	transcript func(*Event, *disk.View) string
	// outcome, if set, completes an event from the transcript.
	outcome func(*Event, *disk.View)
}

// agents lists the agents, the one that others imitate last.
func agents() []*Agent { return []*Agent{Gemini, Copilot, Codex, Claude} }

// payload is the top-level members of an event.
type payload map[string]gjson.Result

func (p payload) has(key string) bool { return p[key].Exists() }

// Decode reads an event. One from an unknown agent, or of no concern to the gate, is Ignored.
func Decode(data string, getenv Getenv) (*Event, error) {
	data = strings.TrimPrefix(data, "\ufeff")
	root := gjson.Parse(data)
	if !root.IsObject() || !gjson.Valid(data) {
		return nil, errors.New("the event is not a JSON object")
	}
	p := make(payload, 16)
	root.ForEach(func(key, value gjson.Result) bool {
		p[key.Str] = value
		return true
	})
	for _, key := range []string{"hook_event_name", "session_id", "sessionId", "cwd", "tool_name", "transcript_path"} {
		if t := p[key].Type; t != gjson.String && t != gjson.Null {
			return nil, errors.New("the event's " + key + " is not a string")
		}
	}
	ev := &Event{
		Agent: Claude, Session: p["session_id"].Str, Subagent: p["agent_id"].Str, Dir: p["cwd"].Str,
		Transcript: p["transcript_path"].Str, Call: p["tool_use_id"].Str, Continued: p["stop_hook_active"].Bool(),
	}
	if p.has("cursor_version") || p.has("conversation_id") {
		return ev, nil // Cursor runs Claude Code's hooks, with payloads and answers of its own
	}
	for _, agent := range agents() {
		if agent.recognise(p) {
			ev.Agent = agent
			agent.decode(p, ev, getenv)
			break
		}
	}
	switch {
	case ev.Kind == Edited && ev.File == "" && ev.Patch == "":
		return nil, errors.New("the edit event names no file")
	case (ev.Kind == BeforeCommand || ev.Kind == AfterCommand) && ev.Command == "":
		return nil, errors.New("the shell event holds no command")
	}
	return ev, nil
}

// shellCall fills in an event from a shell tool's input.
func (ev *Event) shellCall(kind Kind, input gjson.Result) {
	ev.Kind, ev.Command, ev.Description = kind, input.Get("command").Str, input.Get("description").Str
}

// maxOutput is the least output at which a client starts leaving some out.
const maxOutput = 9000

// ended records a command's result.
func (ev *Event) ended(ending shell.Ending, code int, output string) {
	whole := ending != shell.Background && ending != shell.Killed &&
		(len(output) < maxOutput || len(output) < 3*maxOutput && !strings.Contains(output, "truncated"))
	ev.Outcome = shell.Outcome{Ending: ending, Code: code, Output: output, Whole: whole}
}

// Complete adds to an AfterCommand event what only the transcript knows.
func (ev *Event) Complete(view *disk.View) {
	if ev.Agent.outcome != nil {
		ev.Agent.outcome(ev, view)
	}
}
