package codex

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/shell"
)

func recognise(p agent.Payload) bool {
	return p.Has("turn_id") || strings.HasPrefix(path.Base(p["transcript_path"].Str), "rollout-")
}

func decode(p agent.Payload, ev *agent.Event, _ agent.Getenv) {
	ev.Real, ev.Turn = true, p["turn_id"].Str
	tool, input, response := p["tool_name"].Str, p["tool_input"], p["tool_response"].Str
	switch name := p["hook_event_name"].Str; {
	case name == "Stop":
		ev.Kind = agent.Stop
	case name == "SubagentStop":
		ev.Kind = agent.SubagentStop
	case p["tool_target_is_remote"].Bool():
	case name == "PreToolUse" && tool == "Bash":
		ev.ShellCall(agent.BeforeCommand, input)
	case name == "PostToolUse" && tool == "Bash":
		ev.ShellCall(agent.AfterCommand, input)
		ev.Ended(shell.Unreported, 0, response)
	case name == "PostToolUse" && tool == "apply_patch":
		if !strings.HasPrefix(response, "Exit code: ") || strings.HasPrefix(response, "Exit code: 0") {
			ev.Kind, ev.Patch = agent.Edited, input.Get("command").Str
		}
	}
}
