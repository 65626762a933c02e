package agent

import (
	"path"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Codex is OpenAI's Codex CLI. It rejects a whole answer for one key that it does not know.
var Codex = &Agent{
	Name: "codex", Notices: true,
	// Its text is on disk before the call, and in code mode the call's id never is.
	Lag: 300 * time.Millisecond,
	recognise: func(p payload) bool {
		return p.has("turn_id") || strings.HasPrefix(path.Base(p["transcript_path"].Str), "rollout-")
	},
	decode:  decodeCodex,
	encode:  standardAnswer,
	entry:   codexEntry,
	outcome: codexExitCode,
}

func decodeCodex(p payload, ev *Event, _ Getenv) {
	ev.Real, ev.Turn = true, p["turn_id"].Str
	tool, input, response := p["tool_name"].Str, p["tool_input"], p["tool_response"].Str
	switch name := p["hook_event_name"].Str; {
	case name == "Stop":
		ev.Kind = Stop
	case name == "SubagentStop":
		ev.Kind = SubagentStop
	case p["tool_target_is_remote"].Bool():
	case name == "PreToolUse" && tool == "Bash":
		ev.shellCall(BeforeCommand, input)
	case name == "PostToolUse" && tool == "Bash":
		ev.shellCall(AfterCommand, input)
		ev.ended(shell.Unreported, 0, response)
	case name == "PostToolUse" && tool == "apply_patch":
		if !strings.HasPrefix(response, "Exit code: ") || strings.HasPrefix(response, "Exit code: 0") {
			ev.Kind, ev.Patch = Edited, input.Get("command").Str
		}
	}
}

func codexEntry(line string, _ *Event) (e Entry) {
	kind, body := gjson.Get(line, "type").Str, gjson.Get(line, "payload")
	switch kind + " " + body.Get("type").Str {
	case "event_msg task_started":
		e.Prompt, e.Turn = true, body.Get("turn_id").Str
	case "event_msg item_completed":
		if e.Turn = body.Get("turn_id").Str; body.Get("item.type").Str == "CommandExecution" {
			e.Calls = []Call{{ID: body.Get("item.id").Str, Command: body.Get("item.command.2").Str}}
		}
	case "response_item message":
		if body.Get("role").Str == "assistant" {
			e.Said = texts(body.Get("content"))
		}
	case "response_item function_call":
		e.Calls = []Call{{ID: body.Get("call_id").Str, Command: gjson.Get(body.Get("arguments").Str, "cmd").Str}}
	}
	return e
}

// codexExitCode finds a command's status, which the event leaves out.
func codexExitCode(ev *Event, view *disk.View) {
	if ev.Transcript == "" || ev.Call == "" || ev.Outcome.Ending != shell.Unreported {
		return
	}
	lines, _ := linesBackwards(view, ev.Transcript)
	for line := range lines {
		if gjson.Get(line, "payload.type").Str == "task_started" {
			return
		}
		if !strings.Contains(line, ev.Call) {
			continue
		}
		if item := gjson.Get(line, "payload.item"); item.Get("id").Str == ev.Call && item.Get("exit_code").Type == gjson.Number {
			ev.ended(shell.Exited, int(item.Get("exit_code").Int()), ev.Outcome.Output)
			ev.PowerShell = isPowerShell(item.Get("command.0").Str)
			return
		}
	}
}

func isPowerShell(program string) bool {
	program = strings.ToLower(program)
	return strings.Contains(program, "powershell") || strings.Contains(program, "pwsh")
}
