package claude

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/shell"
)

func recognise(p agent.Payload) bool { return p.Has("hook_event_name") }

func isShell(tool string) bool {
	return tool == "Bash" || tool == "Monitor" || tool == "PowerShell"
}

func isEditor(tool string) bool {
	return tool == "Write" || tool == "Edit" || tool == "MultiEdit"
}

func decode(p agent.Payload, ev *agent.Event, getenv agent.Getenv) {
	ev.Turn = p["prompt_id"].Str
	ev.Real = ev.Transcript != "" && continuesQuietly(getenv("AI_AGENT"))
	ev.Quiet = ev.Real
	tool, input := p["tool_name"].Str, p["tool_input"]
	ev.PowerShell = tool == "PowerShell"
	switch name := p["hook_event_name"].Str; {
	case name == "Stop":
		ev.Kind = agent.Stop
		for _, task := range p["background_tasks"].Array() {
			ev.Background = append(ev.Background, task.Get("id").Str)
		}
	case name == "SubagentStop":
		if compaction := p.Has("agent_type") && p["agent_type"].Str == ""; !compaction {
			ev.Kind = agent.SubagentStop
		}
	case tool == "Monitor" && !input.Get("command").Exists(): // it can also watch a socket
	case name == "PreToolUse" && isShell(tool):
		ev.ShellCall(agent.BeforeCommand, input)
	case (name == "PostToolUse" || name == "PostToolUseFailure") && isShell(tool):
		ev.ShellCall(agent.AfterCommand, input)
		ev.DirMayBeEnd = name == "PostToolUse"
		ev.Duration = time.Duration(p["duration_ms"].Int()) * time.Millisecond
		if name == "PostToolUse" {
			readSuccess(ev, tool, input, p["tool_response"])
		} else {
			readFailure(ev, p["error"].Str, p["is_interrupt"].Bool())
		}
	case name == "PostToolUse" && isEditor(tool):
		ev.Kind, ev.File = agent.Edited, input.Get("file_path").Str
	case name == "PostToolUse" && tool == "NotebookEdit" && p["tool_response"].Get("error").Str == "":
		ev.Kind, ev.File = agent.Edited, input.Get("notebook_path").Str
	}
}

// continuesQuietly reports whether AI_AGENT names a client that accepts additionalContext on Stop.
// An older one rejects the whole answer, and lets the turn end.
func continuesQuietly(client string) bool {
	if !strings.HasPrefix(client, "claude-code_") {
		return false
	}
	version := make([]int, 3)
	_, err := fmt.Sscanf(client, "claude-code_%d-%d-%d_harness", &version[0], &version[1], &version[2])
	return err == nil && slices.Compare(version, []int{2, 1, 163}) >= 0
}

func readSuccess(ev *agent.Event, tool string, input, response gjson.Result) {
	output := response.Get("stdout").Str
	if stderr := response.Get("stderr").Str; stderr != "" {
		output += "\n" + stderr
	}
	switch {
	case tool == "Monitor" || response.Get("backgroundTaskId").Exists() || input.Get("run_in_background").Bool():
		ev.Ended(shell.Background, 0, output)
	case response.Get("interrupted").Bool():
		ev.Ended(shell.Killed, 0, output)
	case response.Get("returnCodeInterpretation").Str != "":
		ev.Ended(shell.Exited, 1, output) // the client takes status 1 for grep's or diff's, whoever gave it
	default:
		ev.Ended(shell.Exited, 0, output)
	}
}

func readFailure(ev *agent.Event, message string, interrupted bool) {
	first, output, _ := strings.Cut(message, "\n")
	_, status, _ := strings.Cut(strings.TrimSpace(first), " code ")
	code, err := strconv.Atoi(status)
	switch {
	case interrupted || strings.HasPrefix(output, "Command timed out") || strings.HasPrefix(first, "Command timed out"):
		ev.Ended(shell.Killed, 0, output)
	case err == nil:
		ev.Ended(shell.Exited, code, output)
	case output != "":
		ev.Ended(shell.Unsure, 1, message)
	default:
		ev.Kind = agent.Ignored // the client never started the shell
	}
}

func encode(ev *agent.Event, v agent.Verdict) agent.Answer {
	if v.Block != "" && ev.Quiet && ev.Kind == agent.Stop {
		return agent.Answer{Specific: agent.Specific{Event: "Stop", Context: v.Block}}
	}
	return agent.StandardAnswer(ev, v)
}
