package agent

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Claude is Claude Code. Events made by hand, as in the kit's lesson, have its form.
var Claude = &Agent{
	Name: "claude", Notices: true, Lag: 3 * time.Second,
	recognise:  func(p payload) bool { return p.has("hook_event_name") },
	decode:     decodeClaude,
	encode:     encodeClaude,
	entry:      claudeEntry,
	transcript: claudeTranscript,
}

func isClaudeShell(tool string) bool {
	return tool == "Bash" || tool == "Monitor" || tool == "PowerShell"
}

func isClaudeEditor(tool string) bool {
	return tool == "Write" || tool == "Edit" || tool == "MultiEdit"
}

func decodeClaude(p payload, ev *Event, getenv Getenv) {
	ev.Turn = p["prompt_id"].Str
	ev.Real = ev.Transcript != "" && continuesQuietly(getenv("AI_AGENT"))
	ev.Quiet = ev.Real
	tool, input := p["tool_name"].Str, p["tool_input"]
	ev.PowerShell = tool == "PowerShell"
	switch name := p["hook_event_name"].Str; {
	case name == "Stop":
		ev.Kind = Stop
		for _, task := range p["background_tasks"].Array() {
			ev.Background = append(ev.Background, task.Get("id").Str)
		}
	case name == "SubagentStop":
		if compaction := p.has("agent_type") && p["agent_type"].Str == ""; !compaction {
			ev.Kind = SubagentStop
		}
	case tool == "Monitor" && !input.Get("command").Exists(): // it can also watch a socket
	case name == "PreToolUse" && isClaudeShell(tool):
		ev.shellCall(BeforeCommand, input)
	case (name == "PostToolUse" || name == "PostToolUseFailure") && isClaudeShell(tool):
		ev.shellCall(AfterCommand, input)
		ev.DirMayBeEnd = name == "PostToolUse"
		ev.Duration = time.Duration(p["duration_ms"].Int()) * time.Millisecond
		if name == "PostToolUse" {
			ev.claudeSuccess(tool, input, p["tool_response"])
		} else {
			ev.claudeFailure(p["error"].Str, p["is_interrupt"].Bool())
		}
	case name == "PostToolUse" && isClaudeEditor(tool):
		ev.Kind, ev.File = Edited, input.Get("file_path").Str
	case name == "PostToolUse" && tool == "NotebookEdit" && p["tool_response"].Get("error").Str == "":
		ev.Kind, ev.File = Edited, input.Get("notebook_path").Str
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

func (ev *Event) claudeSuccess(tool string, input, response gjson.Result) {
	output := response.Get("stdout").Str
	if stderr := response.Get("stderr").Str; stderr != "" {
		output += "\n" + stderr
	}
	switch {
	case tool == "Monitor" || response.Get("backgroundTaskId").Exists() || input.Get("run_in_background").Bool():
		ev.ended(shell.Background, 0, output)
	case response.Get("interrupted").Bool():
		ev.ended(shell.Killed, 0, output)
	case response.Get("returnCodeInterpretation").Str != "":
		ev.ended(shell.Exited, 1, output) // the client takes status 1 for grep's or diff's, whoever gave it
	default:
		ev.ended(shell.Exited, 0, output)
	}
}

func (ev *Event) claudeFailure(message string, interrupted bool) {
	first, output, _ := strings.Cut(message, "\n")
	_, status, _ := strings.Cut(strings.TrimSpace(first), " code ")
	code, err := strconv.Atoi(status)
	switch {
	case interrupted || strings.HasPrefix(output, "Command timed out") || strings.HasPrefix(first, "Command timed out"):
		ev.ended(shell.Killed, 0, output)
	case err == nil:
		ev.ended(shell.Exited, code, output)
	case output != "":
		ev.ended(shell.Unsure, 1, message)
	default:
		ev.Kind = Ignored // the client never started the shell
	}
}

func encodeClaude(ev *Event, v Verdict) object {
	if v.Block != "" && ev.Quiet && ev.Kind == Stop {
		return object{{"hookSpecificOutput", object{{"hookEventName", "Stop"}, {"additionalContext", v.Block}}}}
	}
	return standardAnswer(ev, v)
}

func claudeTranscript(ev *Event, _ *disk.View) string {
	if ev.Subagent == "" {
		return ev.Transcript
	}
	return strings.TrimSuffix(ev.Transcript, ".jsonl") + "/subagents/agent-" + ev.Subagent + ".jsonl"
}

func claudeEntry(line string, ev *Event) (e Entry) {
	kind := gjson.Get(line, "type").Str
	if kind != "user" && kind != "assistant" || ev.Subagent == "" && gjson.Get(line, "isSidechain").Bool() {
		return e
	}
	if kind == "user" {
		return Entry{Turn: gjson.Get(line, "promptId").Str, Prompt: isClaudePrompt(line)}
	}
	content := gjson.Get(line, "message.content")
	e.Said = texts(content)
	for _, block := range content.Array() {
		switch block.Get("type").Str {
		case "thinking":
			if gjson.Get(line, "thinkingDisplay").Str == "updates" {
				e.Said = append(e.Said, block.Get("thinking").Str)
			}
		case "tool_use":
			if isClaudeShell(block.Get("name").Str) {
				e.Calls = append(e.Calls, callOf(block.Get("id"), block.Get("input")))
			}
		}
	}
	return e
}

// isClaudePrompt reports whether a "user" line was written by a person.
func isClaudePrompt(line string) bool {
	content := gjson.Get(line, "message.content")
	if content.Get(`#(type=="tool_result")`).Exists() || gjson.Get(line, "isMeta").Bool() ||
		gjson.Get(line, "isCompactSummary").Bool() || gjson.Get(line, "origin.kind").Str == "task-notification" {
		return false
	}
	text := strings.TrimSpace(strings.Join(texts(content), ""))
	if strings.HasPrefix(text, "<command-name>") {
		return gjson.Get(line, "turnPromptId").Exists() // a skill starts a turn; /compact does not
	}
	return !slices.ContainsFunc([]string{"<task-notification>", "<local-command-", "[Request interrupted", "Stop hook feedback:"},
		func(opening string) bool { return strings.HasPrefix(text, opening) })
}
