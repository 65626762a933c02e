package claude

import (
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/substr"
)

func findTranscript(ev *agent.Event, view *disk.View) string {
	if ev.Subagent == "" {
		return ev.Transcript
	}
	folder, name := strings.TrimSuffix(ev.Transcript, ".jsonl")+"/subagents", "agent-"+ev.Subagent+".jsonl"
	own := path.Join(view.Abs("/", folder), name)
	if view.Exists(own) {
		return own
	}
	// The Workflow tool has a folder for each of its runs.
	workflows := path.Join(path.Dir(own), "workflows")
	runs, _ := view.ReadDir(workflows)
	for _, run := range runs {
		if file := path.Join(workflows, run.Name(), name); view.Exists(file) {
			return file
		}
	}
	return own
}

func readEntry(line string, ev *agent.Event) (e agent.Entry) {
	kind := gjson.Get(line, "type").Str
	if !isMessage(kind) || ev.Subagent == "" && gjson.Get(line, "isSidechain").Bool() {
		return e
	}
	if kind == "user" {
		return agent.Entry{Turn: gjson.Get(line, "promptId").Str, Prompt: isPrompt(line)}
	}
	content := gjson.Get(line, "message.content")
	e.Said = agent.Texts(content)
	for _, block := range content.Array() {
		switch block.Get("type").Str {
		case "thinking":
			if gjson.Get(line, "thinkingDisplay").Str == "updates" {
				e.Said = append(e.Said, block.Get("thinking").Str)
			}
		case "tool_use":
			if isShell(block.Get("name").Str) {
				e.Calls = append(e.Calls, agent.CallOf(block.Get("id"), block.Get("input")))
			}
		}
	}
	return e
}

// isPrompt reports whether a "user" line was written by a person.
func isPrompt(line string) bool {
	content := gjson.Get(line, "message.content")
	if content.Get(`#(type=="tool_result")`).Exists() || gjson.Get(line, "isMeta").Bool() ||
		gjson.Get(line, "isCompactSummary").Bool() || gjson.Get(line, "origin.kind").Str == "task-notification" {
		return false
	}
	text := strings.TrimSpace(strings.Join(agent.Texts(content), ""))
	if strings.HasPrefix(text, "<command-name>") {
		return gjson.Get(line, "turnPromptId").Exists() // a skill starts a turn; /compact does not
	}
	return !substr.HasAnyPrefix(text, notificationTag, "<local-command-", "[Request interrupted", "Stop hook feedback:")
}
