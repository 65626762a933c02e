package codex

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/shell"
)

func recognise(p agent.Payload) bool {
	transcript := path.Base(strings.ReplaceAll(p["transcript_path"].Str, `\`, "/"))
	return p.Has("turn_id") || strings.HasPrefix(transcript, "rollout-")
}

func decode(p agent.Payload, ev *agent.Event, _ agent.Getenv) {
	ev.FromClient, ev.Turn = true, p["turn_id"].Str
	switch name := p["hook_event_name"].Str; {
	case name == "SessionStart":
		ev.Kind = agent.Start
	case name == "Stop":
		ev.Kind = agent.Stop
	case name == "SubagentStop":
		ev.Kind = agent.SubagentStop
	case p["tool_target_is_remote"].Bool():
	case name == "PreToolUse":
		decodeCall(p, ev)
	case name == "PostToolUse":
		decodeResult(p, ev)
	}
}

func decodeCall(p agent.Payload, ev *agent.Event) {
	switch tool, input := p["tool_name"].Str, p["tool_input"]; {
	case tool == "Bash":
		ev.ShellCall(agent.BeforeCommand, input)
	case tool == "apply_patch":
		ev.Kind, ev.Patch = agent.BeforeEdit, input.Get("command").Str
	case agent.IsMCP(tool):
		ev.ToolCall(agent.BeforeTool, tool, input)
	}
}

func decodeResult(p agent.Payload, ev *agent.Event) {
	decodeCall(p, ev)
	response := p["tool_response"]
	failed := strings.HasPrefix(response.Str, "Exit code: ") && !strings.HasPrefix(response.Str, "Exit code: 0")
	switch {
	case ev.Kind == agent.BeforeCommand:
		ev.Kind = agent.AfterCommand
		ev.Ended(shell.Unreported, 0, response.Str)
	case ev.Kind == agent.BeforeEdit && failed:
		ev.Kind = agent.Ignored
	case ev.Kind == agent.BeforeEdit:
		ev.Kind = agent.Edited
	case ev.Kind == agent.BeforeTool:
		ev.Kind = agent.AfterTool
		ev.ToolResult(response)
	}
}
