package copilot

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/shell"
)

func recognise(p agent.Payload) bool {
	ownDialect := p.Has("sessionId") && !p.Has("hook_event_name")
	claudesFields := p.Has("tool_use_id") || p.Has("tool_response")
	claudesDialect := p.Has("timestamp") && p.Has("session_id") && !claudesFields
	return ownDialect || claudesDialect
}

func decode(p agent.Payload, ev *agent.Event, getenv agent.Getenv) {
	either := func(camel, snake string) gjson.Result {
		if p.Has(camel) {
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
			ev.Kind = agent.SubagentStop
		} else if ev.Subagent == "" {
			ev.Kind = agent.Stop
		}
	case p.Has("error") || kind != "" && kind != "success":
	case (tool == "bash" || ev.PowerShell) && !result.Exists():
		ev.ShellCall(agent.BeforeCommand, input)
	case tool == "bash" || ev.PowerShell:
		ev.ShellCall(agent.AfterCommand, input)
		readResult(ev, cmp.Or(result.Get("textResultForLlm").Str, result.Get("text_result_for_llm").Str))
	case result.Exists() && (tool == "create" || tool == "write" || tool == "edit" || tool == "apply_patch"):
		ev.Kind, ev.File, ev.Patch = agent.Edited, input.Get("path").Str, input.Str
	}
}

// readResult reads output that ends in "<shellId: 1 completed with exit code 3>" once the command is over.
func readResult(ev *agent.Event, text string) {
	i := max(strings.LastIndex(text, "<"), 0)
	_, status, _ := strings.Cut(text[i:], "with exit code ")
	if code, err := strconv.Atoi(strings.TrimRight(status, ">\n")); err == nil {
		ev.Ended(shell.Exited, code, text[:i])
	} else {
		ev.Ended(shell.Background, 0, text)
	}
}

func encode(ev *agent.Event, v agent.Verdict) agent.Answer {
	if v.Deny != "" {
		return agent.Answer{Permission: agent.Denial(v)}
	}
	return agent.StandardAnswer(ev, v)
}
