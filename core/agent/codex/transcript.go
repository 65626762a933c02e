package codex

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
)

func readEntry(line string, _ *agent.Event) (e agent.Entry) {
	kind, body := gjson.Get(line, "type").Str, gjson.Get(line, "payload")
	switch kind + " " + body.Get("type").Str {
	case "event_msg task_started":
		e.Prompt, e.Turn = true, body.Get("turn_id").Str
	case "event_msg item_completed":
		e.Turn = body.Get("turn_id").Str
		if body.Get("item.type").Str == "CommandExecution" {
			e.Calls = []agent.Call{{ID: body.Get("item.id").Str, Command: body.Get("item.command.2").Str}}
		}
	case "response_item message":
		if body.Get("role").Str == "assistant" {
			e.Said = agent.Texts(body.Get("content"))
		}
	case "response_item function_call":
		e.Calls = []agent.Call{{ID: body.Get("call_id").Str, Command: gjson.Get(body.Get("arguments").Str, "cmd").Str}}
	}
	return e
}

// findExitCode finds a command's status, which the event leaves out.
func findExitCode(ev *agent.Event, view *disk.View) {
	if ev.Transcript == "" || ev.Call == "" || ev.Outcome.Ending != shell.Unreported {
		return
	}
	lines, _ := agent.LinesBackwards(view, ev.Transcript)
	for line := range lines {
		if gjson.Get(line, "payload.type").Str == "task_started" {
			return
		}
		if !strings.Contains(line, ev.Call) {
			continue
		}
		if item := gjson.Get(line, "payload.item"); item.Get("id").Str == ev.Call && item.Get("exit_code").Type == gjson.Number {
			ev.Ended(shell.Exited, int(item.Get("exit_code").Int()), ev.Outcome.Output)
			ev.PowerShell = isPowerShell(item.Get("command.0").Str)
			return
		}
	}
}

func isPowerShell(program string) bool {
	program = strings.ToLower(program)
	return substr.ContainsAny(program, "powershell", "pwsh")
}
