package copilot

import (
	"cmp"
	"slices"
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

// member returns a member of an event or a result, in whichever dialect it has it.
func member(p agent.Payload, camel, snake string) gjson.Result {
	if p.Has(camel) {
		return p[camel]
	}
	return p[snake]
}

func decode(p agent.Payload, ev *agent.Event, getenv agent.Getenv) {
	ev.FromClient = true
	ev.Session, ev.Subagent = member(p, "sessionId", "session_id").Str, member(p, "agentId", "agent_id").Str
	if ev.Subagent == ev.Session {
		// A subagent's events carry its own id as the session's.
		ev.Session = cmp.Or(member(p, "parentAgentId", "parent_agent_id").Str, ev.Session)
	}
	home := cmp.Or(getenv("COPILOT_HOME"), "~/.copilot")
	ev.Transcript = cmp.Or(member(p, "transcriptPath", "transcript_path").Str, home+"/session-state/"+ev.Session+"/events.jsonl")

	// Its own dialect does not name the event.
	stopped := member(p, "stopReason", "stop_reason").Exists()
	switch {
	case stopped && member(p, "agentName", "agent_name").Exists():
		ev.Kind = agent.SubagentStop
	case stopped && ev.Subagent == "": // a subagent's end also fires the ordinary stop, whose block is dropped
		ev.Kind = agent.Stop
	case member(p, "toolName", "tool_name").Exists():
		decodeTool(p, ev)
	case slices.Contains([]string{"startup", "resume", "new"}, p["source"].Str):
		ev.Kind = agent.Start
	}
}

func decodeTool(p agent.Payload, ev *agent.Event) {
	tool, input := strings.ToLower(member(p, "toolName", "tool_name").Str), member(p, "toolArgs", "tool_input")
	if input.Type == gjson.String && strings.HasPrefix(input.Str, "{") {
		input = gjson.Parse(input.Str)
	}
	result := member(p, "toolResult", "tool_result").Map()
	text, kind := member(result, "textResultForLlm", "text_result_for_llm").Str, member(result, "resultType", "result_type").Str
	failed := p.Has("error") || kind != "" && kind != "success"
	ended := failed || len(result) > 0
	switch {
	case strings.Contains(tool, "-") && !ended: // an MCP tool is SERVER-TOOL
		ev.ToolCall(agent.BeforeTool, withoutServer(tool), input)
	case strings.Contains(tool, "-"):
		ev.ToolCall(agent.AfterTool, withoutServer(tool), input)
		ev.Tool.Response, ev.Tool.Failed = cmp.Or(text, p["error"].Str), failed
	case failed:
	case tool == "bash" || tool == "powershell":
		ev.ShellCall(agent.BeforeCommand, input)
		ev.PowerShell = tool == "powershell"
		if ended {
			ev.Kind = agent.AfterCommand
			readResult(ev, text)
		}
	case (tool == "read_bash" || tool == "read_powershell") && ended:
		readResult(ev, text)
		ev.Kind = agent.TaskReport
		ev.Reports = []agent.Report{{Task: input.Get("shellId").String(), Outcome: ev.Outcome, OutputFile: ev.OutputFile}}
	case slices.Contains([]string{"create", "write", "edit", "apply_patch"}, tool):
		ev.Kind, ev.File, ev.Patch = agent.BeforeEdit, input.Get("path").Str, input.Str
		if ended {
			ev.Kind = agent.Edited
		}
	}
}

// withoutServer drops the server's name. Either name may have hyphens, so some of the server's can remain.
func withoutServer(tool string) string {
	if strings.Contains(tool[strings.LastIndex(tool, "-"):], "_") {
		return tool[strings.LastIndex(tool, "-")+1:]
	}
	return tool[strings.Index(tool, "-")+1:]
}

// readResult reads output that ends in a note: "<shellId: 1 completed with exit code 3>" once
// the command is over, and until then one such as "<command started in background with shellId: 1>".
func readResult(ev *agent.Event, text string) {
	i := max(strings.LastIndex(text, "<"), 0)
	output, note := text[:i], strings.TrimRight(text[i:], ">\n")
	_, status, _ := strings.Cut(note, "with exit code ")
	_, shellID, _ := strings.Cut(note, "shellId: ")
	code, err := strconv.Atoi(status)
	switch {
	case err == nil:
		ev.Ended(shell.Exited, code, output)
	case shellID != "":
		ev.Task, _, _ = strings.Cut(shellID, " ")
		ev.Ended(shell.Background, 0, output)
	default:
		ev.Ended(shell.Background, 0, text)
	}
	// A large output is only a preview, under a line that names the file with all of it.
	if first, _, _ := strings.Cut(output, "\n"); strings.HasPrefix(first, "Output too large") {
		_, ev.OutputFile, _ = strings.Cut(strings.TrimSpace(first), "Saved to: ")
		ev.Outcome.Whole = false
	}
}

func encode(ev *agent.Event, v agent.Verdict) agent.Answer {
	if v.Deny != "" {
		return agent.Answer{Permission: agent.Denial(v)}
	}
	if v.Context != "" {
		return agent.Answer{Context: v.Context}
	}
	if v.Notice != "" && v.Block == "" {
		return agent.Answer{Type: "progress", Message: v.Notice}
	}
	return agent.StandardAnswer(ev, v)
}
