package gemini

import (
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/shell"
)

func recognise(p agent.Payload) bool {
	return slices.Contains([]string{"BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent"}, p["hook_event_name"].Str)
}

func decode(p agent.Payload, ev *agent.Event, getenv agent.Getenv) {
	ev.Real, ev.PowerShell = true, getenv("OS") == "Windows_NT"
	tool, input, response := p["tool_name"].Str, p["tool_input"], p["tool_response"]
	ev.WorkDir = input.Get("dir_path").Str
	switch name := p["hook_event_name"].Str; {
	case name == "AfterAgent":
		if ev.Kind = agent.Stop; !agent.IsBlock(p["prompt"].Str) {
			ev.Turn = p["prompt"].Str // it stays the same through blocks
		}
	case name == "BeforeTool" && tool == "run_shell_command":
		ev.ShellCall(agent.BeforeCommand, input)
	case name != "AfterTool" || response.Get("error").IsObject():
	case tool == "run_shell_command":
		ev.ShellCall(agent.AfterCommand, input)
		readResult(ev, strings.Join(agent.Texts(response.Get("llmContent")), "\n"), input.Get("is_background").Bool())
	case tool == "write_file" || tool == "replace":
		ev.Kind, ev.File = agent.Edited, input.Get("file_path").Str
		if resolved := response.Get("returnDisplay.filePath").Str; resolved != "" {
			ev.File = resolved
		}
	}
}

// readResult reads "Output: …", which is followed by "Exit Code: N" if that is not zero.
func readResult(ev *agent.Event, text string, background bool) {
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
	case background || strings.HasPrefix(text, "Command moved to background"):
		ev.Ended(shell.Background, 0, "")
	case !finished || strings.Contains(output, "\nSignal: "):
		ev.Ended(shell.Killed, 0, output)
	default:
		ev.Ended(shell.Exited, code, output)
	}
}

func encode(ev *agent.Event, v agent.Verdict) agent.Answer {
	if v.Deny != "" {
		return agent.Answer{Decision: "deny", Reason: v.Deny}
	}
	return agent.StandardAnswer(ev, v)
}
