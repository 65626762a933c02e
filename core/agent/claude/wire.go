package claude

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/shell"
)

func recognise(p agent.Payload) bool { return p.Has("hook_event_name") }

func isShell(tool string) bool { return slices.Contains(shells, tool) }

func isEditor(tool string) bool {
	return tool == "Write" || tool == "Edit" || tool == "MultiEdit"
}

func decode(p agent.Payload, ev *agent.Event, getenv agent.Getenv) {
	client := getenv("AI_AGENT")
	ev.Turn = p["prompt_id"].Str
	ev.FromClient = ev.Transcript != "" && strings.HasPrefix(client, "claude-code_")
	ev.Quiet = ev.FromClient && continuesQuietly(client)
	switch name := p["hook_event_name"].Str; name {
	case "SessionStart", "SubagentStart":
		ev.Kind = agent.Start
	case "UserPromptSubmit":
		ev.Reports = readNotifications(p["prompt"].Str)
		if len(ev.Reports) > 0 {
			ev.Kind = agent.TaskReport
		}
	case "Stop":
		decodeStop(p, ev, agent.Stop)
	case "SubagentStop":
		if compaction := p.Has("agent_type") && p["agent_type"].Str == ""; !compaction {
			decodeStop(p, ev, agent.SubagentStop)
		}
	case "PreToolUse":
		decodeCall(p, ev)
	case "PostToolUse", "PostToolUseFailure":
		decodeResult(p, ev, name == "PostToolUseFailure")
	}
}

func decodeStop(p agent.Payload, ev *agent.Event, kind agent.Kind) {
	ev.Kind, ev.Running = kind, map[string]string{}
	for _, task := range p["background_tasks"].Array() {
		ev.Running[task.Get("id").Str] = task.Get("command").Str
		if kind == agent.Stop {
			ev.Background = append(ev.Background, task.Get("id").Str)
		}
	}
}

// decodeCall reads what the events before and after a call have in common.
func decodeCall(p agent.Payload, ev *agent.Event) {
	switch tool, input := p["tool_name"].Str, p["tool_input"]; {
	case tool == "Monitor" && !input.Get("command").Exists(): // it can also watch a socket
	case isShell(tool):
		ev.ShellCall(agent.BeforeCommand, input)
		ev.PowerShell = tool == "PowerShell"
	case isEditor(tool):
		ev.Kind, ev.File = agent.BeforeEdit, input.Get("file_path").Str
	case tool == "NotebookEdit":
		ev.Kind, ev.File = agent.BeforeEdit, input.Get("notebook_path").Str
	case agent.IsMCP(tool):
		ev.ToolCall(agent.BeforeTool, tool, input)
	}
}

func decodeResult(p agent.Payload, ev *agent.Event, failed bool) {
	decodeCall(p, ev)
	input, response := p["tool_input"], p["tool_response"]
	switch tool := p["tool_name"].Str; {
	case (tool == "TaskStop" || tool == "KillShell") && !failed: // no notice follows
		task := cmp.Or(input.Get("task_id").Str, input.Get("shell_id").Str)
		ev.Kind, ev.Reports = agent.TaskReport, []agent.Report{{Task: task, Outcome: shell.Outcome{Ending: shell.Killed}}}
	case ev.Kind == agent.BeforeCommand && failed:
		ev.Kind = agent.AfterCommand
		readFailure(ev, p["error"].Str, p["is_interrupt"].Bool())
	case ev.Kind == agent.BeforeCommand:
		ev.Kind, ev.DirMayBeEnd = agent.AfterCommand, true
		readSuccess(ev, tool, input, response)
	case ev.Kind == agent.BeforeEdit && (failed || response.Get("error").Str != ""):
		ev.Kind = agent.Ignored
	case ev.Kind == agent.BeforeEdit:
		ev.Kind, ev.Before = agent.Edited, textBefore(input, response)
	case ev.Kind == agent.BeforeTool && failed:
		ev.Kind, ev.Tool.Failed, ev.Tool.Response = agent.AfterTool, true, p["error"].Str
	case ev.Kind == agent.BeforeTool:
		ev.Kind = agent.AfterTool
		ev.ToolResult(response)
	}
}

// textBefore returns what a file held before an edit, or nil if the response does not say.
func textBefore(input, response gjson.Result) *string {
	original := response.Get("originalFile")
	wasEmpty := original.Type == gjson.String && input.Get("old_string").Str == ""
	isNew := original.Exists() && response.Get("type").Str == "create"
	if original.Str == "" && !wasEmpty && !isNew {
		return nil
	}
	return &original.Str
}

// continuesQuietly reports whether AI_AGENT names a client that accepts additionalContext on Stop.
// An older one rejects the whole answer, and lets the turn end.
func continuesQuietly(client string) bool {
	version := make([]int, 3)
	_, err := fmt.Sscanf(client, "claude-code_%d-%d-%d_harness", &version[0], &version[1], &version[2])
	return err == nil && slices.Compare(version, []int{2, 1, 163}) >= 0
}

func readSuccess(ev *agent.Event, tool string, input, response gjson.Result) {
	output := response.Get("stdout").Str
	if stderr := response.Get("stderr").Str; stderr != "" {
		output += "\n" + stderr
	}
	ev.OutputFile = cmp.Or(response.Get("backgroundOutputPath").Str, response.Get("persistedOutputPath").Str)
	ev.Task = cmp.Or(response.Get("backgroundTaskId").Str, response.Get("taskId").Str)
	switch {
	case tool == "Monitor" || ev.Task != "" || input.Get("run_in_background").Bool():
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
