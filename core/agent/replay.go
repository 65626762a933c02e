package agent

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Replay turns the lines of one past transcript into the events that its hooks would have had:
// Edited, AfterCommand, and a Stop at the end of each of the main agent's turns.
// The zero value is ready for the first line.
type Replay struct {
	// What the lines so far have shown.
	Agent    *Agent // nil until a line is recognised
	Session  string
	Subagent string
	Root     string    // where the session started
	Now      time.Time // of the latest line that mattered

	dir      string // where the next command starts
	turn     string
	open     bool // a turn is under way
	lastDone time.Time
	calls    map[string]pastCall
	// Codex's events are read from its items, which some of its transcripts lack.
	sawCall, sawItem bool
}

// Unread reports whether the transcript is not in a form that Replay knows.
func (r *Replay) Unread() bool { return r.Agent == nil || r.sawCall && !r.sawItem }

// maxUnchecked is how many brackets a line may hold for gjson's check, which recurses without a limit.
const maxUnchecked = 10_000

// Line reads the next line, and reports false if it is not a JSON object.
func (r *Replay) Line(line string) (events []*Event, ok bool) {
	if line = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); line == "" {
		return nil, true
	}
	if len(line) > maxUnchecked && strings.Count(line, "[")+strings.Count(line, "{") > maxUnchecked {
		ok = json.Valid([]byte(line))
	} else {
		ok = gjson.Valid(line)
	}
	if !ok || line[0] != '{' {
		return nil, false
	}
	switch kind := gjson.Get(line, "type").Str; kind {
	case "user", "assistant":
		return r.claudeLine(kind, line), true
	case "session_meta", "event_msg", "response_item":
		return r.codexLine(kind, line), true
	}
	return nil, true
}

// End returns the stop of a turn that the transcript's last line left open.
func (r *Replay) End() []*Event {
	open := r.open && r.Subagent == ""
	if r.open, r.calls = false, nil; !open {
		return nil
	}
	return []*Event{r.event(Stop)}
}

func (r *Replay) event(kind Kind) *Event {
	return &Event{Agent: r.Agent, Kind: kind, Session: r.Session, Subagent: r.Subagent, Turn: r.turn, Dir: r.dir}
}

// advance moves the clock to a line's time; never back.
func (r *Replay) advance(stamp string) {
	if at, err := time.Parse(time.RFC3339, stamp); err == nil && at.After(r.Now) {
		r.Now = at
	}
}

// keep sets a field once, with a copy that does not hold the whole line in memory.
func keep(field *string, text string) {
	if *field == "" {
		*field = strings.Clone(text)
	}
}
