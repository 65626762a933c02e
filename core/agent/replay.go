package agent

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Replay turns the lines of one past transcript into the events that its hooks would have had:
// those after each call, news of background tasks, and a Stop at the end of each of the main agent's turns.
type Replay struct {
	// Agents are those that may have written it.
	Agents []*Agent

	// What the lines so far have shown.
	Agent    *Agent // nil until a line is recognised
	Session  string
	Subagent string
	Root     string    // where the session started
	Now      time.Time // of the latest line that mattered
	// Missed counts the calls that are recorded in a form that cannot be read.
	Missed int

	Dir  string // where the next command starts
	Turn string
	Open bool // a turn is under way
	// Tasks is what goes on in the background, by id: each command's text, and "" for a subagent.
	Tasks map[string]string

	reader  Reader
	strange bool // it has a line that no agent is known to write
}

// Reader is one agent's part of a replay.
type Reader interface {
	// Line reads a line whose "type" is kind, and returns its events.
	Line(kind, line string) []*Event
}

// Unread reports whether the transcript is not in a form that Replay knows. One with no message yet is known, and has no Agent.
func (r *Replay) Unread() bool { return r.reader == nil && r.strange }

// maxUnchecked is how many brackets a line may hold for gjson's check, which recurses without a limit.
const maxUnchecked = 10_000

// Line reads the next line, and reports false if it is not a JSON object.
func (r *Replay) Line(line string) (events []*Event, ok bool) {
	line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
	if line == "" {
		return nil, true
	}
	if len(line) > maxUnchecked && strings.Count(line, "[")+strings.Count(line, "{") > maxUnchecked {
		ok = json.Valid([]byte(line))
	} else {
		ok = gjson.Valid(line)
	}
	if !ok || line[0] != '{' {
		r.strange = true
		return nil, false
	}
	kind := gjson.Get(line, "type").Str
	if r.reader == nil {
		r.findReader(kind, line)
	}
	if r.reader == nil {
		r.strange = r.strange || !slices.ContainsFunc(r.Agents, func(a *Agent) bool { return slices.Contains(a.Bookkeeping, kind) })
		return nil, true
	}
	return r.reader.Line(kind, line), true
}

// findReader settles whose transcript it is, if the line shows that.
func (r *Replay) findReader(kind, line string) {
	for _, candidate := range r.Agents {
		if candidate.NewReader == nil {
			continue
		}
		r.reader = candidate.NewReader(r, kind, line)
		if r.reader != nil {
			r.Agent = candidate
			return
		}
	}
}

// End returns the stop of a turn that the transcript's last line left open.
func (r *Replay) End() []*Event {
	open := r.Open && r.Subagent == ""
	r.Open = false
	if !open {
		return nil
	}
	stop := r.Event(Stop)
	stop.Running, stop.Background = maps.Clone(r.Tasks), slices.Sorted(maps.Keys(r.Tasks))
	return []*Event{stop}
}

// Event returns a new event of the current turn.
func (r *Replay) Event(kind Kind) *Event {
	return &Event{Agent: r.Agent, Kind: kind, Session: r.Session, Subagent: r.Subagent, Turn: r.Turn, Dir: r.Dir}
}

// Advance moves the clock to a line's time; never back.
func (r *Replay) Advance(stamp string) {
	if at, err := time.Parse(time.RFC3339, stamp); err == nil && at.After(r.Now) {
		r.Now = at
	}
}

// Keep sets a field once, with a copy that does not hold the whole line in memory.
func Keep(field *string, text string) {
	if *field == "" {
		*field = strings.Clone(text)
	}
}
