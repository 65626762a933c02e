package gemini

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
)

func recognise(p agent.Payload) bool {
	name := p["hook_event_name"].Str
	if name == "SessionStart" { // which other agents have too
		return p.Has("timestamp") && p.Has("transcript_path")
	}
	return slices.Contains([]string{"BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent"}, name)
}

func decode(p agent.Payload, ev *agent.Event, getenv agent.Getenv) {
	ev.FromClient, ev.PowerShell = true, getenv("OS") == "Windows_NT"
	switch p["hook_event_name"].Str {
	case "SessionStart":
		ev.Kind = agent.Start
	case "AfterAgent":
		ev.Kind = agent.Stop
		if !agent.IsBlock(p["prompt"].Str) {
			ev.Turn = p["prompt"].Str // it stays the same through blocks
		}
	case "BeforeTool":
		decodeCall(p, ev)
	case "AfterTool":
		decodeResult(p, ev)
		if ev.Task != "" {
			home := cmp.Or(getenv("GEMINI_CLI_HOME"), "~")
			ev.OutputFile = home + "/.gemini/tmp/background-processes/background-" + ev.Task + ".log"
		}
	}
}

func decodeCall(p agent.Payload, ev *agent.Event) {
	switch tool, input := p["tool_name"].Str, p["tool_input"]; {
	case tool == "run_shell_command":
		ev.ShellCall(agent.BeforeCommand, input)
		ev.WorkDir = input.Get("dir_path").Str
	case tool == "write_file" || tool == "replace":
		ev.Kind, ev.File = agent.BeforeEdit, input.Get("file_path").Str
	case strings.HasPrefix(tool, "mcp_"):
		ev.ToolCall(agent.BeforeTool, cmp.Or(p["mcp_context"].Get("tool_name").Str, tool), input)
	}
}

func decodeResult(p agent.Payload, ev *agent.Event) {
	decodeCall(p, ev)
	response := p["tool_response"]
	failed, content := response.Get("error").IsObject(), response.Get("llmContent")
	switch {
	case ev.Kind == agent.BeforeTool:
		ev.ToolResult(content)
		ev.Kind, ev.Tool.Failed = agent.AfterTool, failed
	case failed:
		ev.Kind = agent.Ignored
	case ev.Kind == agent.BeforeCommand:
		ev.Kind = agent.AfterCommand
		readResult(ev, strings.Join(agent.Texts(content), "\n"))
	case ev.Kind == agent.BeforeEdit:
		display := response.Get("returnDisplay")
		ev.Kind, ev.File = agent.Edited, cmp.Or(display.Get("filePath").Str, ev.File)
		if original := display.Get("originalContent"); original.Type == gjson.String || display.Get("isNewFile").Bool() {
			ev.Before = &original.Str
		}
	}
}

// cutShort is how a result opens if the command started and did not end in the call.
var cutShort = []string{"Command was automatically cancelled", "Command was cancelled by user before it could complete"}

// readResult reads "Output: …", which is followed by "Exit Code: N" if that is not zero.
func readResult(ev *agent.Event, text string) {
	text = strings.TrimSuffix(strings.TrimPrefix(text, "<untrusted_context>\n"), "\n</untrusted_context>")
	output, finished := strings.CutPrefix(text, "Output: ")
	if i := strings.LastIndex(output, "\nProcess Group PGID: "); i >= 0 {
		output = output[:i]
	}
	code := 0
	if i := strings.LastIndex(output, "\nExit Code: "); i >= 0 {
		status, _, _ := strings.Cut(output[i+len("\nExit Code: "):], "\n")
		code, _ = strconv.Atoi(status)
		output = output[:i]
	}
	switch {
	case finished && strings.Contains(output, "\nSignal: "):
		ev.Ended(shell.Killed, 0, output)
	case finished:
		ev.Ended(shell.Exited, code, output)
	case substr.HasAnyPrefix(text, "Command moved to background", "Command is running in background"):
		_, pid, _ := strings.Cut(text, "PID: ")
		ev.Task = strings.TrimSuffix(pid, strings.TrimLeft(pid, "0123456789"))
		_, initial, _ := strings.Cut(text, "Initial output:\n")
		ev.Ended(shell.Background, 0, initial)
	case substr.HasAnyPrefix(text, cutShort...):
		ev.Ended(shell.Killed, 0, output)
	default: // a refusal carries no error, so only the output can show that anything started
		ev.Ended(shell.Unsure, 1, output)
	}
}

func encode(ev *agent.Event, v agent.Verdict) agent.Answer {
	if v.Deny != "" {
		return agent.Answer{Decision: "deny", Reason: v.Deny}
	}
	return agent.StandardAnswer(ev, v)
}
