package codex

import (
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/shell"
)

// reader replays one rollout, as Codex calls its transcripts.
type reader struct {
	*agent.Replay
	// Events are read from items, which some rollouts lack.
	sawCall, sawItem bool
}

// newReader returns a reader if the line is one of a rollout's.
func newReader(r *agent.Replay, kind, _ string) agent.Reader {
	if !isRecord(kind) {
		return nil
	}
	return &reader{Replay: r}
}

func isRecord(kind string) bool {
	return kind == "session_meta" || kind == "event_msg" || kind == "response_item"
}

func (r *reader) Unread() bool { return r.sawCall && !r.sawItem }

func (r *reader) Line(kind, line string) []*agent.Event {
	if !isRecord(kind) {
		return nil
	}
	r.Advance(gjson.Get(line, "timestamp").Str)
	switch kind + " " + gjson.Get(line, "payload.type").Str {
	case "session_meta ":
		// A subagent's transcript may go on to repeat its parent's header.
		if body := gjson.Get(line, "payload"); r.Session == "" {
			agent.Keep(&r.Session, body.Get("session_id").Str)
			agent.Keep(&r.Session, body.Get("id").Str)
			agent.Keep(&r.Root, body.Get("cwd").Str)
			if r.Dir = r.Root; body.Get("parent_thread_id").Str != "" {
				agent.Keep(&r.Subagent, body.Get("id").Str)
			}
		}
	case "event_msg task_started":
		r.Turn = strings.Clone(gjson.Get(line, "payload.turn_id").Str)
	case "event_msg task_complete": // an aborted turn has none, and fires no stop
		r.Open = true
		return r.End()
	case "response_item function_call", "response_item custom_tool_call":
		r.sawCall = true
	case "event_msg item_completed":
		r.sawItem = true
		if ev := r.itemEvent(gjson.Get(line, "payload")); ev != nil {
			return []*agent.Event{ev}
		}
	}
	return nil
}

func (r *reader) itemEvent(body gjson.Result) *agent.Event {
	item := body.Get("item")
	switch item.Get("type").Str {
	case "FileChange":
		if item.Get("status").Str != "completed" {
			return nil
		}
		ev := r.Event(agent.Edited)
		ev.Patch = patchOf(item.Get("changes"))
		return ev
	case "CommandExecution":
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
		return ev
	}
	return nil
}

// patchOf writes a FileChange as the outline of the patch that made it.
func patchOf(changes gjson.Result) string {
	patch := "*** Begin Patch\n"
	changes.ForEach(func(file, change gjson.Result) bool {
		switch change.Get("type").Str {
		case "add":
			patch += "*** Add File: " + file.Str + "\n+\n"
		case "delete":
			patch += "*** Delete File: " + file.Str + "\n"
		default:
			patch += "*** Update File: " + file.Str + "\n"
			if to := change.Get("move_path").Str; to != "" {
				patch += "*** Move to: " + to + "\n"
			}
			if change.Get("unified_diff").Str != "" {
				patch += "@@\n+\n"
			}
		}
		return true
	})
	return patch + "*** End Patch\n"
}

// pathOfURL returns the path in a file: URL. Any other text is a path already.
func pathOfURL(text string) string {
	name, isURL := strings.CutPrefix(text, "file://")
	if !isURL {
		return text
	}
	var decoded []byte
	for i := 0; i < len(name); i++ {
		c := name[i]
		if c == '%' && i+2 < len(name) {
			if code, err := strconv.ParseUint(name[i+1:i+3], 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		decoded = append(decoded, c)
	}
	if len(decoded) > 2 && decoded[2] == ':' { // /C:/project
		decoded = decoded[1:]
	}
	return string(decoded)
}
