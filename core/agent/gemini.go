package agent

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Gemini is Google's Gemini CLI. Its stop_hook_active turns false again after any tool call.
var Gemini = &Agent{
	Name: "gemini", RootVar: "GEMINI_PROJECT_DIR", Forgetful: true, Notices: true, Lag: 300 * time.Millisecond,
	recognise: func(p payload) bool {
		return slices.Contains([]string{"BeforeTool", "AfterTool", "BeforeAgent", "AfterAgent"}, p["hook_event_name"].Str)
	},
	decode:     decodeGemini,
	encode:     encodeGemini,
	entry:      geminiEntry,
	transcript: geminiTranscript,
}

func decodeGemini(p payload, ev *Event, getenv Getenv) {
	ev.Real, ev.PowerShell = true, getenv("OS") == "Windows_NT"
	tool, input, response := p["tool_name"].Str, p["tool_input"], p["tool_response"]
	ev.WorkDir = input.Get("dir_path").Str
	switch name := p["hook_event_name"].Str; {
	case name == "AfterAgent":
		if ev.Kind = Stop; !isBlock(p["prompt"].Str) {
			ev.Turn = p["prompt"].Str // it stays the same through blocks
		}
	case name == "BeforeTool" && tool == "run_shell_command":
		ev.shellCall(BeforeCommand, input)
	case name != "AfterTool" || response.Get("error").IsObject():
	case tool == "run_shell_command":
		ev.shellCall(AfterCommand, input)
		ev.geminiResult(strings.Join(texts(response.Get("llmContent")), "\n"), input.Get("is_background").Bool())
	case tool == "write_file" || tool == "replace":
		ev.Kind, ev.File = Edited, input.Get("file_path").Str
		if resolved := response.Get("returnDisplay.filePath").Str; resolved != "" {
			ev.File = resolved
		}
	}
}

// geminiResult reads "Output: …", which is followed by "Exit Code: N" if that is not zero.
func (ev *Event) geminiResult(text string, background bool) {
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
		ev.ended(shell.Background, 0, "")
	case !finished || strings.Contains(output, "\nSignal: "):
		ev.ended(shell.Killed, 0, output)
	default:
		ev.ended(shell.Exited, code, output)
	}
}

func encodeGemini(ev *Event, v Verdict) object {
	if v.Deny != "" {
		return object{{"decision", "deny"}, {"reason", v.Deny}}
	}
	return standardAnswer(ev, v)
}

func geminiEntry(line string, _ *Event) (e Entry) {
	said := texts(gjson.Get(line, "content"))
	switch gjson.Get(line, "type").Str {
	case "user":
		e.Prompt = len(said) > 0 && !isBlock(said[0]) && !gjson.Get(line, "content.0.functionResponse").Exists()
	case "gemini":
		e.Said = said
		for _, call := range gjson.Get(line, `toolCalls.#(name=="run_shell_command")#`).Array() {
			e.Calls = append(e.Calls, callOf(call.Get("id"), call.Get("args")))
		}
	}
	return e
}

// lastGeminiCalls returns the tool calls of the model's latest message.
func lastGeminiCalls(view *disk.View, transcript string) []gjson.Result {
	lines, _ := linesBackwards(view, transcript)
	for line := range lines {
		if kind := gjson.Get(line, "type").Str; kind == "gemini" || kind == "user" {
			return gjson.Get(line, "toolCalls").Array()
		}
	}
	return nil
}

// geminiTranscript finds a subagent's transcript. Its calls carry no mark,
// but come while the main transcript waits on invoke_agent.
func geminiTranscript(ev *Event, view *disk.View) string {
	isCall := func(call gjson.Result) bool { return call.Get("args.command").Str == ev.Command }
	calls := lastGeminiCalls(view, ev.Transcript)
	if slices.ContainsFunc(calls, isCall) || !slices.ContainsFunc(calls, func(call gjson.Result) bool {
		return call.Get("name").Str == "invoke_agent" && call.Get("status").Str != "success"
	}) {
		return ev.Transcript
	}
	children := view.Files(path.Join(path.Dir(view.Abs("/", ev.Transcript)), ev.Session))
	slices.SortStableFunc(children, func(a, b string) int { return view.ModTime(b).Compare(view.ModTime(a)) })
	for _, child := range children {
		if slices.ContainsFunc(lastGeminiCalls(view, child), isCall) {
			return child
		}
	}
	return append(children, ev.Transcript)[0]
}
