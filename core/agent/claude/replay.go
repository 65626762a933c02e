package claude

import (
	"cmp"
	"maps"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/shell"
)

// reader replays one transcript.
type reader struct {
	*agent.Replay
	calls    map[string]pastCall
	lastDone time.Time // when the latest result came
	answered bool      // the model spoke last, and waits for no result
}

// pastCall is a tool call whose result has not been read yet.
type pastCall struct {
	tool, input gjson.Result
	at          time.Time
}

// newReader returns a reader if the line is one of Claude Code's messages.
func newReader(r *agent.Replay, kind, line string) agent.Reader {
	if !isMessage(kind) || !gjson.Get(line, "message.content").Exists() {
		return nil
	}
	agent.Keep(&r.Subagent, gjson.Get(line, "agentId").Str)
	r.Tasks = map[string]string{}
	return &reader{Replay: r, calls: map[string]pastCall{}}
}

func isMessage(kind string) bool { return kind == "user" || kind == "assistant" }

func (r *reader) Line(kind, line string) (events []*agent.Event) {
	if kind == "attachment" { // a notification in the middle of a turn is one
		return r.reports(gjson.Get(line, "attachment.prompt").Str)
	}
	if !isMessage(kind) {
		return nil
	}
	p := make(agent.Payload, 8)
	for key, value := range gjson.Parse(line).ForEach {
		switch key.Str {
		case "message", "toolUseResult", "cwd", "timestamp", "uuid", "sessionId":
			p[key.Str] = value
		}
	}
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
			events = append(events, r.result(block, p["toolUseResult"])...)
			results, r.lastDone, r.answered = true, r.Now, false
		}
	}
	if kind == "assistant" {
		r.Open, r.answered = true, len(r.calls) == 0
		return nil
	}
	if !results {
		events = r.userText(line, strings.Join(agent.Texts(content), ""), p["uuid"].Str)
	}
	// A result's line says where its command ended, which is where the next one starts.
	if dir := p["cwd"].Str; dir != "" && dir != r.Dir {
		r.Dir = strings.Clone(dir)
	}
	return events
}

// userText reads a line that the client put in the person's place.
func (r *reader) userText(line, text, id string) (events []*agent.Event) {
	if strings.HasPrefix(text, "[Request interrupted") {
		r.Open = false // no stop fires, so the next turn answers for this one's edits
		return nil
	}
	// A notification wakes an agent that has stopped, and the hook has judged that stop.
	wakes := r.answered && strings.HasPrefix(strings.TrimSpace(text), notificationTag)
	if wakes || isPrompt(line) {
		events = r.End()
		r.Turn, r.answered = strings.Clone(id), false
		clear(r.calls)
	}
	return append(events, r.reports(text)...)
}

// reports returns the event for a text that tells of the end of background tasks.
func (r *reader) reports(text string) []*agent.Event {
	reports := readNotifications(text)
	if len(reports) == 0 {
		return nil
	}
	ev := r.Event(agent.TaskReport)
	ev.Reports, ev.Running = reports, maps.Clone(r.Tasks)
	for _, report := range reports {
		delete(r.Tasks, report.Task)
	}
	return []*agent.Event{ev}
}

// noteCall keeps copies, which do not hold the whole line in memory.
func (r *reader) noteCall(block gjson.Result) {
	copied := func(key string) gjson.Result { return gjson.Parse(strings.Clone(block.Get(key).Raw)) }
	r.calls[strings.Clone(block.Get("id").Str)] = pastCall{copied("name"), copied("input"), r.Now}
}

// result returns the event that the hook had after a call, if it had one.
func (r *reader) result(block, response gjson.Result) []*agent.Event {
	id := block.Get("tool_use_id").Str
	call, known := r.calls[id]
	if !known {
		return nil
	}
	delete(r.calls, id)
	content, failed := block.Get("content"), block.Get("is_error").Bool()
	p := agent.Payload{"tool_name": call.tool, "tool_input": call.input, "tool_response": response}
	if failed {
		p["error"] = gjson.Result{Type: gjson.String, Str: strings.Join(agent.Texts(content), "\n")}
	} else if agent.IsMCP(call.tool.Str) {
		p["tool_response"] = content
	}
	ev := r.Event(agent.Ignored)
	ev.Call = id
	decodeResult(p, ev, failed)
	// The calls of one message run one after another.
	ev.Duration, ev.DirMayBeEnd = min(r.Now.Sub(call.at), r.Now.Sub(r.lastDone)), false

	switch {
	case ev.Kind == agent.Edited:
		ev.After = textAfter(ev.Before, call.input)
	case ev.Kind == agent.AfterCommand && !failed && !response.IsObject():
		readBareOutput(ev, strings.Join(agent.Texts(content), "\n"))
	}
	if !failed {
		r.noteTasks(ev, call, response)
	}
	namesNothing := ev.Kind == agent.Edited && ev.File == "" || ev.Kind == agent.AfterCommand && ev.Command == ""
	if ev.Kind == agent.Ignored || namesNothing {
		return nil
	}
	return []*agent.Event{ev}
}

// noteTasks follows what a call starts or stops in the background.
func (r *reader) noteTasks(ev *agent.Event, call pastCall, response gjson.Result) {
	switch tool := call.tool.Str; {
	case ev.Kind == agent.AfterCommand && ev.Task != "":
		r.Tasks[strings.Clone(ev.Task)] = ev.Command
	case (tool == "Agent" || tool == "Task") && response.Get("isAsync").Bool():
		r.Tasks[strings.Clone(response.Get("agentId").Str)] = ""
	case tool == "TaskStop" || tool == "KillShell":
		delete(r.Tasks, cmp.Or(call.input.Get("task_id").Str, call.input.Get("shell_id").Str))
	case tool == "TaskOutput" && response.Get("retrieval_status").Str == "success":
		delete(r.Tasks, call.input.Get("task_id").Str)
	}
}

// readBareOutput reads a command's result in a subagent's transcript, which has only the text that the model got.
func readBareOutput(ev *agent.Event, text string) {
	if strings.HasPrefix(text, "Command did not complete within") {
		ev.Ended(shell.Background, 0, "")
	} else {
		ev.Ended(ev.Outcome.Ending, 0, text)
	}
}

// textAfter returns what a file held after an edit, or nil if the transcript does not show that.
func textAfter(before *string, input gjson.Result) *string {
	if content := input.Get("content"); content.Exists() {
		return &content.Str
	}
	old := input.Get("old_string")
	if before == nil || !old.Exists() || !strings.Contains(*before, old.Str) {
		return nil
	}
	times := 1
	if input.Get("replace_all").Bool() && old.Str != "" {
		times = -1
	}
	after := strings.Replace(*before, old.Str, input.Get("new_string").Str, times)
	return &after
}
