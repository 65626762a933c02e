package claude

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/shell"
)

// pastCall is a tool call whose result has not been read yet.
type pastCall struct {
	tool  string
	input gjson.Result // of a shell call
	file  string       // of an edit
	at    time.Time
}

// reader replays one transcript.
type reader struct {
	*agent.Replay
	calls    map[string]pastCall
	lastDone time.Time // when the latest result came
}

// newReader returns a reader if the line is one of Claude Code's messages.
func newReader(r *agent.Replay, kind, line string) agent.Reader {
	if !isMessage(kind) || !gjson.Get(line, "message.content").Exists() {
		return nil
	}
	agent.Keep(&r.Subagent, gjson.Get(line, "agentId").Str)
	return &reader{Replay: r, calls: map[string]pastCall{}}
}

func isMessage(kind string) bool { return kind == "user" || kind == "assistant" }

func (r *reader) Unread() bool { return false }

// End closes a turn, and forgets the calls that it left without a result.
func (r *reader) End() []*agent.Event {
	clear(r.calls)
	return r.Replay.End()
}

func (r *reader) Line(kind, line string) (events []*agent.Event) {
	if !isMessage(kind) {
		return nil
	}
	p := make(agent.Payload, 8)
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "message", "toolUseResult", "cwd", "timestamp", "uuid", "sessionId":
			p[key.Str] = value
		}
		return true
	})
	content := p["message"].Get("content")
	if !content.Exists() {
		return nil
	}
	agent.Keep(&r.Session, p["sessionId"].Str)
	agent.Keep(&r.Root, p["cwd"].Str)
	r.Advance(p["timestamp"].Str)
	results := false
	for _, block := range content.Array() {
		switch block.Get("type").Str {
		case "tool_use":
			r.noteCall(block)
		case "tool_result":
			if ev := r.resultEvent(block, p["toolUseResult"]); ev != nil && ev.Kind != agent.Ignored {
				events = append(events, ev)
			}
			results, r.lastDone = true, r.Now
		}
	}
	switch {
	case kind == "assistant":
		r.Open = true
		return nil
	case results:
	case strings.HasPrefix(strings.Join(agent.Texts(content), ""), "[Request interrupted"):
		r.Open = false // no stop fires, so the next turn answers for this one's edits
	case isPrompt(line):
		events, r.Turn = r.End(), strings.Clone(p["uuid"].Str)
	}
	// A result's line says where its command ended, which is where the next one starts.
	if dir := p["cwd"].Str; dir != "" && dir != r.Dir {
		r.Dir = strings.Clone(dir)
	}
	return events
}

func (r *reader) noteCall(block gjson.Result) {
	call, input := pastCall{tool: strings.Clone(block.Get("name").Str), at: r.Now}, block.Get("input")
	switch {
	case isShell(call.tool):
		call.input = gjson.Parse(strings.Clone(input.Raw))
	case isEditor(call.tool):
		call.file = strings.Clone(input.Get("file_path").Str)
	case call.tool == "NotebookEdit":
		call.file = strings.Clone(input.Get("notebook_path").Str)
	default:
		return
	}
	r.calls[strings.Clone(block.Get("id").Str)] = call
}

func (r *reader) resultEvent(block, response gjson.Result) *agent.Event {
	id := block.Get("tool_use_id").Str
	call, known := r.calls[id]
	if !known {
		return nil
	}
	delete(r.calls, id)
	ev, failed := r.Event(agent.Ignored), block.Get("is_error").Bool()
	if call.file != "" && !failed {
		ev.Kind, ev.File = agent.Edited, call.file
	}
	if call.input.Get("command").Str == "" {
		return ev
	}
	ev.ShellCall(agent.AfterCommand, call.input)
	ev.Call, ev.PowerShell = id, call.tool == "PowerShell"
	// The calls of one message run one after another.
	ev.Duration = r.Now.Sub(call.at)
	if r.lastDone.After(call.at) {
		ev.Duration = r.Now.Sub(r.lastDone)
	}
	if !failed && response.IsObject() {
		readSuccess(ev, call.tool, call.input, response)
		return ev
	}
	// A failure, and any result in a subagent's transcript, has only the text that the model got.
	if text := strings.Join(agent.Texts(block.Get("content")), "\n"); failed {
		readFailure(ev, text, false)
	} else if strings.HasPrefix(text, "Command did not complete within") {
		ev.Ended(shell.Background, 0, "")
	} else {
		readSuccess(ev, call.tool, call.input, gjson.Result{})
		ev.Ended(ev.Outcome.Ending, 0, text)
	}
	return ev
}
