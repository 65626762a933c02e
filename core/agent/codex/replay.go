package codex

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
)

// reader replays one rollout, as Codex calls its transcripts.
//
// A recent one records each command and patch as an item. An older one has
// only the model's calls and the text that came back: see replay_calls.go.
type reader struct {
	*agent.Replay
	hasItems   bool
	marksTurns bool // it records the start and end of each turn, which the oldest do not

	calls   map[string]*pastCall // those with no output yet, by id
	running map[string]*pastCall // commands and scripts that outlive their call, by the id with which they are polled
}

// newReader returns a reader if the line is one of a rollout's.
func newReader(r *agent.Replay, kind, _ string) agent.Reader {
	if !isRecord(kind) {
		return nil
	}
	return &reader{Replay: r, calls: map[string]*pastCall{}, running: map[string]*pastCall{}}
}

func isRecord(kind string) bool {
	return kind == "session_meta" || kind == "event_msg" || kind == "response_item"
}

func (r *reader) Line(kind, line string) []*agent.Event {
	if kind == "turn_context" {
		r.Dir = strings.Clone(cmp.Or(gjson.Get(line, "payload.cwd").Str, r.Dir))
	}
	if !isRecord(kind) {
		return nil
	}
	r.Advance(gjson.Get(line, "timestamp").Str)
	body := gjson.Get(line, "payload")
	switch kind + " " + body.Get("type").Str {
	case "session_meta ":
		r.readHeader(body)
	case "event_msg task_started":
		r.Turn, r.marksTurns = strings.Clone(body.Get("turn_id").Str), true
	case "event_msg task_complete":
		r.Open = true
		return r.End()
	case "event_msg turn_aborted": // it fires no stop
		r.Open = false
	case "event_msg agent_message":
		r.Open = !r.marksTurns
	case "event_msg user_message":
		return r.End()
	case "event_msg item_completed":
		return r.itemEvents(body)
	case "event_msg mcp_tool_call_end": // before there were items
		return r.toolEvents(body.Get("call_id").Str, body.Get("invocation"), body.Get("result.Ok"))
	case "response_item function_call", "response_item custom_tool_call":
		r.noteCall(body)
	case "response_item function_call_output", "response_item custom_tool_call_output":
		return r.outputEvents(body)
	}
	return nil
}

func (r *reader) readHeader(body gjson.Result) {
	if r.Session != "" {
		return // a subagent's rollout may go on to repeat its parent's header
	}
	parent := cmp.Or(body.Get("parent_thread_id").Str, body.Get("source.subagent.thread_spawn.parent_thread_id").Str)
	agent.Keep(&r.Session, cmp.Or(body.Get("session_id").Str, parent, body.Get("id").Str))
	agent.Keep(&r.Root, body.Get("cwd").Str)
	r.Dir = r.Root
	if parent != "" || body.Get("source.subagent").Exists() {
		agent.Keep(&r.Subagent, body.Get("id").Str)
	}
}

func (r *reader) itemEvents(body gjson.Result) []*agent.Event {
	item := body.Get("item")
	switch item.Get("type").Str {
	case "McpToolCall":
		return r.toolEvents(item.Get("id").Str, item, item.Get("result"))
	case "FileChange":
		r.hasItems = true
		if item.Get("status").Str == "completed" {
			return r.patchEvents(patchOf(item.Get("changes")))
		}
	case "CommandExecution":
		r.hasItems = true
		words := item.Get("command").Array()
		if len(words) < 3 || item.Get("status").Str == "declined" {
			return nil
		}
		ev := r.Event(agent.AfterCommand)
		ev.Call, ev.Command, ev.WorkDir = item.Get("id").Str, words[len(words)-1].Str, pathOfURL(item.Get("cwd").Str)
		ev.PowerShell = isPowerShell(words[0].Str)
		ev.Duration = time.Duration(body.Get("completed_at_ms").Int()-body.Get("started_at_ms").Int()) * time.Millisecond
		ending, code := shell.Exited, item.Get("exit_code")
		if code.Type != gjson.Number {
			ending = shell.Unreported
		}
		ev.Ended(ending, int(code.Int()), item.Get("aggregated_output").Str)
		return []*agent.Event{ev}
	}
	return nil
}

// toolEvents returns the event after an MCP tool's call. One that failed has no result.
func (r *reader) toolEvents(id string, call, result gjson.Result) []*agent.Event {
	ev := r.Event(agent.AfterTool)
	ev.ToolCall(agent.AfterTool, call.Get("tool").Str, call.Get("arguments"))
	ev.ToolResult(result)
	ev.Call, ev.Tool.Failed = id, ev.Tool.Failed || !result.IsObject() || call.Get("status").Str == "failed"
	return []*agent.Event{ev}
}

const (
	patchOpening = "*** Begin Patch\n"
	patchClosing = "*** End Patch\n"
	addHeader    = "*** Add File: "
)

// patchEvents returns the edits of a patch. A new file gets an event of its own, since its text is known.
func (r *reader) patchEvents(patch string) (events []*agent.Event) {
	var rest strings.Builder
	lines := slices.Collect(strings.Lines(strings.TrimSpace(patch) + "\n"))
	for i := 0; i < len(lines); i++ {
		file, adds := strings.CutPrefix(lines[i], addHeader)
		if !adds {
			rest.WriteString(lines[i])
			continue
		}
		var text strings.Builder
		for ; i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+"); i++ {
			text.WriteString(lines[i+1][1:])
		}
		added := r.Event(agent.Edited)
		added.File, added.Before, added.After = strings.TrimSpace(file), new(""), new(text.String())
		events = append(events, added)
	}
	if rest.String() != patchOpening+patchClosing {
		others := r.Event(agent.Edited)
		others.Patch = rest.String()
		events = append(events, others)
	}
	return events
}

// patchOf writes a FileChange as the outline of the patch that made it.
func patchOf(changes gjson.Result) string {
	var patch strings.Builder
	for file, change := range changes.ForEach {
		switch change.Get("type").Str {
		case "add":
			patch.WriteString(addHeader + file.Str + "\n")
			for line := range strings.Lines(change.Get("content").Str) {
				patch.WriteString("+" + strings.TrimSuffix(line, "\n") + "\n")
			}
		case "delete":
			patch.WriteString("*** Delete File: " + file.Str + "\n")
		default:
			patch.WriteString("*** Update File: " + file.Str + "\n")
			if to := change.Get("move_path").Str; to != "" {
				patch.WriteString("*** Move to: " + to + "\n")
			}
			if change.Get("unified_diff").Str != "" {
				patch.WriteString("@@\n+\n")
			}
		}
	}
	return patchOpening + patch.String() + patchClosing
}

// pathOfURL returns the path in a file: URL. Any other text is a path already.
func pathOfURL(text string) string {
	name, isURL := strings.CutPrefix(text, "file://")
	if !isURL {
		return text
	}
	name = disk.UnescapeURL(name)
	if strings.Index(name, ":") == len("/C") { // a drive
		return name[1:]
	}
	return name
}
