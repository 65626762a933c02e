package agent

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/internal/shell"
)

// pastCall is a tool call whose result has not been read yet.
type pastCall struct {
	tool  string
	input gjson.Result // of a shell call
	file  string       // of an edit
	at    time.Time
}

func (r *Replay) claudeLine(kind, line string) (events []*Event) {
	p := make(payload, 8)
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "message", "toolUseResult", "cwd", "timestamp", "uuid", "sessionId", "agentId":
			p[key.Str] = value
		}
		return true
	})
	content := p["message"].Get("content")
	if !content.Exists() {
		return nil
	}
	if r.Agent == nil {
		r.Agent = Claude
		keep(&r.Subagent, p["agentId"].Str)
	}
	keep(&r.Session, p["sessionId"].Str)
	keep(&r.Root, p["cwd"].Str)
	r.advance(p["timestamp"].Str)
	results := false
	for _, block := range content.Array() {
		switch block.Get("type").Str {
		case "tool_use":
			r.claudeCall(block)
		case "tool_result":
			if ev := r.claudeResult(block, p["toolUseResult"]); ev != nil && ev.Kind != Ignored {
				events = append(events, ev)
			}
			results, r.lastDone = true, r.Now
		}
	}
	switch {
	case kind == "assistant":
		r.open = true
		return nil
	case results:
	case strings.HasPrefix(strings.Join(texts(content), ""), "[Request interrupted"):
		r.open = false // no stop fires, so the next turn answers for this one's edits
	case isClaudePrompt(line):
		events, r.turn = r.End(), strings.Clone(p["uuid"].Str)
	}
	// A result's line says where its command ended, which is where the next one starts.
	if dir := p["cwd"].Str; dir != "" && dir != r.dir {
		r.dir = strings.Clone(dir)
	}
	return events
}

func (r *Replay) claudeCall(block gjson.Result) {
	call, input := pastCall{tool: strings.Clone(block.Get("name").Str), at: r.Now}, block.Get("input")
	switch {
	case isClaudeShell(call.tool):
		call.input = gjson.Parse(strings.Clone(input.Raw))
	case isClaudeEditor(call.tool):
		call.file = strings.Clone(input.Get("file_path").Str)
	case call.tool == "NotebookEdit":
		call.file = strings.Clone(input.Get("notebook_path").Str)
	default:
		return
	}
	if r.calls == nil {
		r.calls = map[string]pastCall{}
	}
	r.calls[strings.Clone(block.Get("id").Str)] = call
}

func (r *Replay) claudeResult(block, response gjson.Result) *Event {
	id := block.Get("tool_use_id").Str
	call, known := r.calls[id]
	if !known {
		return nil
	}
	delete(r.calls, id)
	ev, failed := r.event(Ignored), block.Get("is_error").Bool()
	if call.file != "" && !failed {
		ev.Kind, ev.File = Edited, call.file
	}
	if call.input.Get("command").Str == "" {
		return ev
	}
	ev.shellCall(AfterCommand, call.input)
	ev.Call, ev.PowerShell = id, call.tool == "PowerShell"
	// The calls of one message run one after another.
	ev.Duration = r.Now.Sub(call.at)
	if r.lastDone.After(call.at) {
		ev.Duration = r.Now.Sub(r.lastDone)
	}
	if !failed && response.IsObject() {
		ev.claudeSuccess(call.tool, call.input, response)
		return ev
	}
	// A failure, and any result in a subagent's transcript, has only the text that the model got.
	if text := strings.Join(texts(block.Get("content")), "\n"); failed {
		ev.claudeFailure(text, false)
	} else if strings.HasPrefix(text, "Command did not complete within") {
		ev.ended(shell.Background, 0, "")
	} else {
		ev.claudeSuccess(call.tool, call.input, gjson.Result{})
		ev.ended(ev.Outcome.Ending, 0, text)
	}
	return ev
}
