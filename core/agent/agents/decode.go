package agents

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
)

// Decode reads an event. One from an unknown agent, or of no concern to the gate, is Ignored.
func Decode(data string, getenv agent.Getenv) (*agent.Event, error) {
	data = strings.TrimPrefix(data, "\ufeff")
	root := gjson.Parse(data)
	if !root.IsObject() || !gjson.Valid(data) {
		return nil, errors.New("the event is not a JSON object")
	}
	p := make(agent.Payload, 16)
	root.ForEach(func(key, value gjson.Result) bool {
		p[key.Str] = value
		return true
	})
	for _, key := range []string{"hook_event_name", "session_id", "sessionId", "cwd", "tool_name", "transcript_path"} {
		if t := p[key].Type; t != gjson.String && t != gjson.Null {
			return nil, errors.New("the event's " + key + " is not a string")
		}
	}
	ev := &agent.Event{
		Agent: Default(), Session: p["session_id"].Str, Subagent: p["agent_id"].Str, Dir: p["cwd"].Str,
		Transcript: p["transcript_path"].Str, Call: p["tool_use_id"].Str, Continued: p["stop_hook_active"].Bool(),
		Planning: p["permission_mode"].Str == "plan", Duration: time.Duration(p["duration_ms"].Int()) * time.Millisecond,
	}
	if p.Has("cursor_version") || p.Has("conversation_id") {
		return ev, nil // Cursor runs Claude Code's hooks, with payloads and answers of its own
	}
	for _, sender := range slices.Backward(All()) {
		if sender.Recognise(p) {
			ev.Agent = sender
			sender.Decode(p, ev, getenv)
			break
		}
	}
	switch {
	case ev.Kind == agent.Edited && ev.File == "" && ev.Patch == "":
		return nil, errors.New("the edit event names no file")
	case (ev.Kind == agent.BeforeCommand || ev.Kind == agent.AfterCommand) && ev.Command == "":
		return nil, errors.New("the shell event holds no command")
	}
	return ev, nil
}
