package agents_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/agent/agents"
	"github.com/portao-gate/portao/core/internal/shell"
)

// replayed describes, in a few words each, the events of a transcript and the lines that it skips.
func replayed(lines []string) string {
	r := agent.Replay{Agents: agents.All()}
	var told []string
	tell := func(events []*agent.Event) {
		for _, ev := range events {
			switch ev.Kind {
			case agent.Stop:
				told = append(told, "stop")
			case agent.Edited:
				told = append(told, "edit "+ev.File+strings.ReplaceAll(strings.ReplaceAll(ev.Patch, "*** ", ""), "\n", "|"))
			default:
				ending := map[shell.Ending]string{shell.Exited: fmt.Sprint(ev.Outcome.Code), shell.Background: "background"}[ev.Outcome.Ending]
				told = append(told, fmt.Sprintf("%s in %s for %v: %s %s", ev.Command, ev.Dir+ev.WorkDir, ev.Duration, ending, ev.Outcome.Output))
			}
		}
	}
	for _, line := range lines {
		events, ok := r.Line(line)
		if tell(events); !ok {
			told = append(told, "skip")
		}
	}
	if tell(r.End()); r.Unread() {
		told = append(told, "unread")
	}
	return strings.Join(told, "; ")
}

func TestReplay(t *testing.T) {
	line := func(kind string, second int, more, content string) string {
		return fmt.Sprintf(`{"type":%q,"timestamp":"2026-01-01T00:00:%02dZ",%s"message":{"content":%s}}`, kind, second, more, content)
	}
	call := func(id, tool, input string) string {
		return line("assistant", 1, "", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":%q,"input":%s}]`, id, tool, input))
	}
	result := func(id string, second int, more, block string) string {
		return line("user", second, more, fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,%s}]`, id, block))
	}
	item := func(body string) string {
		return `{"type":"event_msg","payload":{"type":"item_completed","item":{` + body + `}}}`
	}
	prompt, reply := line("user", 0, `"cwd":"/p",`, `"Go."`), line("assistant", 9, "", `[{"type":"text","text":"Done."}]`)
	write, run := call("w", "Write", `{"file_path":"a.py"}`), call("r", "Bash", `{"command":"x"}`)
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"a prompt ends the turn before it": {[]string{prompt, reply, prompt, reply}, "stop; stop"},
		"feedback and notices do not": {[]string{prompt, reply, line("user", 9, `"isMeta":true,`, `"Stop hook feedback:"`), reply,
			line("user", 9, "", `"<task-notification>"`), reply}, "stop"},
		"an interrupted turn has no stop": {[]string{prompt, reply, line("user", 9, "", `"[Request interrupted by user]"`), prompt}, ""},
		"nor has a subagent":              {[]string{line("user", 0, `"agentId":"a",`, `"Go."`), write, result("w", 2, "", `"content":""`)}, "edit a.py"},
		"a failed edit is none":           {[]string{prompt, write, result("w", 2, "", `"is_error":true`)}, "stop"},
		"a denied command is none":        {[]string{prompt, run, result("r", 2, "", `"is_error":true,"content":"Permission denied."`)}, "stop"},
		"a failed command is one":         {[]string{prompt, run, result("r", 2, "", `"is_error":true,"content":"Exit code 3\nboom"`)}, "x in /p for 1s: 3 boom; stop"},
		"a command starts when the call before it ends": {
			[]string{prompt, write, run, result("w", 5, "", `"content":""`), result("r", 7, "", `"content":"5"`)}, "edit a.py; x in /p for 2s: 0 5; stop"},
		"and where the one before it ended": {
			[]string{prompt, run, result("r", 2, `"cwd":"/p/q","toolUseResult":{"stdout":"5"},`, `"content":""`), run, result("r", 3, `"toolUseResult":{"backgroundTaskId":"b"},`, `"content":""`)},
			"x in /p for 1s: 0 5; x in /p/q for 1s: background ; stop"},
		"marks and line ends do not matter": {[]string{"\ufeff" + prompt + "\r\n", "\r\n", reply + "\r\n"}, "stop"},
		"bad lines are skipped":             {[]string{prompt[:30], "[]", `{"a":` + strings.Repeat("[", 1<<20)}, "skip; skip; skip; unread"},
		"Codex's changes are a patch": {[]string{item(`"type":"FileChange","status":"failed"`),
			item(`"type":"FileChange","status":"completed","changes":{"a":{"type":"delete"},"b":{"type":"update","move_path":"c"}}`)},
			"edit Begin Patch|Delete File: a|Update File: b|Move to: c|End Patch|"},
		"Codex's folder is a URL":                      {[]string{item(`"type":"CommandExecution","command":["sh","-c","x"],"cwd":"file:///C:/a%20%C3%A9","exit_code":2`)}, "x in C:/a é for 0s: 2 "},
		"Codex's calls without items cannot be judged": {[]string{`{"type":"response_item","payload":{"type":"function_call"}}`}, "unread"},
	} {
		if got := replayed(c.lines); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}
