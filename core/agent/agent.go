package agent

import (
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
)

// Agent is what the gate knows about one coding agent.
// Its value must be a plain literal, so that it costs the hook nothing at start-up.
type Agent struct {
	Name string
	// Forgetful is set if its stop event does not reliably say that an earlier stop was blocked.
	Forgetful bool
	// Notices is set if it shows a Verdict's Notice to the person.
	Notices bool
	// Lag is how long a call may take to reach its transcript.
	Lag time.Duration

	// RootVar is the variable in which it names the project, if not CLAUDE_PROJECT_DIR.
	RootVar string
	// Variables are the others that its Decode reads.
	Variables []string
	// Settings says how it is told about hooks.
	Settings *Settings

	// Recognise reports whether it sent an event.
	Recognise func(Payload) bool
	// Decode completes an event that holds the members common to all agents.
	Decode func(Payload, *Event, Getenv)
	// Encode returns a verdict in its form.
	Encode func(*Event, Verdict) Answer

	// ReadEntry reads one transcript line.
	ReadEntry func(line string, ev *Event) Entry
	// FindTranscript, if set, finds the transcript of the thread that makes a call.
	FindTranscript func(*Event, *disk.View) string
	// FindOutcome, if set, completes an event from the transcript.
	FindOutcome func(*Event, *disk.View)
	// FindReport, if set, finds in the transcript how a background command ended.
	FindReport func(ev *Event, view *disk.View, task string) (Report, bool)
	// NewReader, if set, starts a replay at a transcript line with the given "type". It returns nil for another agent's line.
	NewReader func(r *Replay, kind, line string) Reader
	// Bookkeeping lists the types of line that the transcript of a session with no message may hold.
	Bookkeeping []string
}

// Getenv looks up a variable in the hook's environment.
type Getenv func(name string) string

// Payload is the top-level members of an event.
type Payload map[string]gjson.Result

// Has reports whether the event has a member.
func (p Payload) Has(key string) bool { return p[key].Exists() }
