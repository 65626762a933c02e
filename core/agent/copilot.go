package agent

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/internal/shell"
)

// Copilot is GitHub's Copilot CLI. It has a camelCase dialect for its own hooks
// and a PascalCase one for Claude Code's, which it also runs: each event may come twice.
var Copilot = &Agent{
	Name: "copilot", RootVar: "COPILOT_PROJECT_DIR", Lag: 3 * time.Second,
	recognise: func(p payload) bool {
		return p.has("sessionId") && !p.has("hook_event_name") ||
			p.has("timestamp") && p.has("session_id") && !p.has("tool_use_id") && !p.has("tool_response")
	},
	decode: decodeCopilot,
	encode: encodeCopilot,
	entry:  copilotEntry,
}

func decodeCopilot(p payload, ev *Event, getenv Getenv) {
	either := func(camel, snake string) gjson.Result {
		if p.has(camel) {
			return p[camel]
		}
		return p[snake]
	}
	ev.Real = true
	ev.Session, ev.Subagent = either("sessionId", "session_id").Str, either("agentId", "agent_id").Str
	if ev.Subagent == ev.Session {
		// A subagent's events carry its own id as the session's.
		ev.Session = cmp.Or(either("parentAgentId", "parent_agent_id").Str, ev.Session)
	}
	home := cmp.Or(getenv("COPILOT_HOME"), "~/.copilot")
	ev.Transcript = cmp.Or(either("transcriptPath", "transcript_path").Str, home+"/session-state/"+ev.Session+"/events.jsonl")

	tool, input, result := strings.ToLower(either("toolName", "tool_name").Str), either("toolArgs", "tool_input"), either("toolResult", "tool_result")
	if input.Type == gjson.String && strings.HasPrefix(input.Str, "{") {
		input = gjson.Parse(input.Str)
	}
	kind := cmp.Or(result.Get("resultType").Str, result.Get("result_type").Str)
	ev.PowerShell = tool == "powershell"
	switch {
	case either("stopReason", "stop_reason").Exists():
		// A subagent's end fires the ordinary stop, whose block is dropped, and then one with its name.
		if either("agentName", "agent_name").Exists() {
			ev.Kind = SubagentStop
		} else if ev.Subagent == "" {
			ev.Kind = Stop
		}
	case p.has("error") || kind != "" && kind != "success":
	case (tool == "bash" || ev.PowerShell) && !result.Exists():
		ev.shellCall(BeforeCommand, input)
	case tool == "bash" || ev.PowerShell:
		ev.shellCall(AfterCommand, input)
		ev.copilotResult(cmp.Or(result.Get("textResultForLlm").Str, result.Get("text_result_for_llm").Str))
	case result.Exists() && (tool == "create" || tool == "write" || tool == "edit" || tool == "apply_patch"):
		ev.Kind, ev.File, ev.Patch = Edited, input.Get("path").Str, input.Str
	}
}

// copilotResult reads output that ends in "<shellId: 1 completed with exit code 3>" once the command is over.
func (ev *Event) copilotResult(text string) {
	i := max(strings.LastIndex(text, "<"), 0)
	_, status, _ := strings.Cut(text[i:], "with exit code ")
	if code, err := strconv.Atoi(strings.TrimRight(status, ">\n")); err == nil {
		ev.ended(shell.Exited, code, text[:i])
	} else {
		ev.ended(shell.Background, 0, text)
	}
}

func encodeCopilot(ev *Event, v Verdict) object {
	if v.Deny != "" {
		return denial(v)
	}
	return standardAnswer(ev, v)
}

func copilotEntry(line string, ev *Event) (e Entry) {
	if gjson.Get(line, "agentId").Str != ev.Subagent {
		return e
	}
	data := gjson.Get(line, "data")
	switch gjson.Get(line, "type").Str {
	case "user.message":
		e.Prompt = data.Get("source").Str != "system" && !isBlock(data.Get("content").Str)
	case "assistant.message":
		requests := data.Get("toolRequests").Array()
		e.Said, e.Final = texts(data.Get("content")), len(requests) == 0
		for _, request := range requests {
			if name := request.Get("name").Str; name == "bash" || name == "powershell" {
				e.Calls = append(e.Calls, callOf(request.Get("toolCallId"), request.Get("arguments")))
			}
		}
	case "tool.execution_complete":
		e.Done = data.Get("toolCallId").Str
	}
	return e
}
