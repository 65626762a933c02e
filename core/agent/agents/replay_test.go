package agents_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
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
				told = append(told, strings.Join(append([]string{"stop"}, ev.Background...), " "))
			case agent.TaskReport:
				told = append(told, fmt.Sprintf("%s ended with %d", ev.Running[ev.Reports[0].Task], ev.Reports[0].Outcome.Code))
			case agent.AfterTool:
				told = append(told, "tool "+ev.Tool.Name)
			case agent.Edited:
				if ev.Before != nil && ev.After != nil {
					ev.File += fmt.Sprintf(" from %q to %q", *ev.Before, *ev.After)
				}
				told = append(told, "edit "+ev.File+strings.ReplaceAll(strings.ReplaceAll(ev.Patch, "*** ", ""), "\n", "|"))
			default:
				ending := map[shell.Ending]string{shell.Exited: fmt.Sprint(ev.Outcome.Code), shell.Background: "background", shell.Unreported: "unknown"}[ev.Outcome.Ending]
				told = append(told, fmt.Sprintf("%s in %s for %v: %s %s", ev.Command, ev.Dir+ev.WorkDir, ev.Duration, ending, ev.Outcome.Output))
			}
		}
	}
	for _, line := range lines {
		events, ok := r.Line(line)
		tell(events)
		if !ok {
			told = append(told, "skip")
		}
	}
	tell(r.End())
	if r.Missed > 0 {
		told = append(told, "missed")
	}
	if r.Unread() {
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
	launched := result("r", 2, `"toolUseResult":{"backgroundTaskId":"b"},`, `"content":""`)
	const notification = `"<task-notification><task-id>b</task-id><status>failed</status><summary>failed with exit code 2</summary>"`
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"a prompt ends the turn before it": {[]string{prompt, reply, prompt, reply}, "stop; stop"},
		"feedback does not":                {[]string{prompt, reply, line("user", 9, `"isMeta":true,`, `"Stop hook feedback:"`), reply}, "stop"},
		"a notification after a stop does": {
			[]string{prompt, run, launched, reply, line("user", 9, "", notification), reply},
			"x in /p for 1s: background ; stop b; x ended with 2; stop"},
		"one within a turn does not": {
			[]string{prompt, run, launched, `{"type":"attachment","attachment":{"prompt":` + notification + `}}`, reply},
			"x in /p for 1s: background ; x ended with 2; stop"},
		"a stop does not answer for a subagent at work": {
			[]string{prompt, call("a", "Agent", "{}"), result("a", 2, `"toolUseResult":{"isAsync":true,"agentId":"sub"},`, `"content":""`)}, "stop sub"},
		"an edit shows both texts": {
			[]string{prompt, call("e", "Edit", `{"file_path":"a.py","old_string":"1","new_string":"2"}`), result("e", 2, `"toolUseResult":{"originalFile":"f(1, 1)"},`, `"content":""`)},
			`edit a.py from "f(1, 1)" to "f(2, 1)"; stop`},
		"an MCP tool is told of":          {[]string{prompt, call("m", "mcp__web__browser_navigate", "{}"), result("m", 2, "", `"content":""`)}, "tool browser_navigate; stop"},
		"an interrupted turn has no stop": {[]string{prompt, reply, line("user", 9, "", `"[Request interrupted by user]"`), prompt}, ""},
		"nor has a subagent":              {[]string{line("user", 0, `"agentId":"a",`, `"Go."`), write, result("w", 2, "", `"content":""`)}, "edit a.py"},
		"a failed edit is none":           {[]string{prompt, write, result("w", 2, "", `"is_error":true`)}, "stop"},
		"a denied command is none":        {[]string{prompt, run, result("r", 2, "", `"is_error":true,"content":"Permission denied."`)}, "stop"},
		"a failed command is one":         {[]string{prompt, run, result("r", 2, "", `"is_error":true,"content":"Exit code 3\nboom"`)}, "x in /p for 1s: 3 boom; stop"},
		"a command starts when the call before it ends": {
			[]string{prompt, write, run, result("w", 5, "", `"content":""`), result("r", 7, "", `"content":"5"`)}, "edit a.py; x in /p for 2s: 0 5; stop"},
		"and where the one before it ended": {
			[]string{prompt, run, result("r", 2, `"cwd":"/p/q","toolUseResult":{"stdout":"5"},`, `"content":""`), run, result("r", 3, `"toolUseResult":{"backgroundTaskId":"b"},`, `"content":""`)},
			"x in /p for 1s: 0 5; x in /p/q for 1s: background ; stop b"},
		"marks and line ends do not matter": {[]string{"\ufeff" + prompt + "\r\n", "\r\n", reply + "\r\n"}, "stop"},
		"bad lines are skipped":             {[]string{prompt[:30], "[]", `{"a":` + strings.Repeat("[", 1<<20)}, "skip; skip; skip; unread"},
		"Codex's changes are a patch": {[]string{item(`"type":"FileChange","status":"failed"`),
			item(`"type":"FileChange","status":"completed","changes":{"a":{"type":"delete"},"b":{"type":"update","move_path":"c"}}`)},
			"edit Begin Patch|Delete File: a|Update File: b|Move to: c|End Patch|"},
		"Codex's folder is a URL": {[]string{item(`"type":"CommandExecution","command":["sh","-c","x"],"cwd":"file:///C:/a%20%C3%A9","exit_code":2`)}, "x in C:/a é for 0s: 2 "},
	} {
		if got := replayed(c.lines); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

// Up to 0.144, Codex records only the model's calls and the text that came back.
func TestReplayOfCodexCalls(t *testing.T) {
	pair := func(tool, input, output string) []string {
		kind, member := "function_call", "arguments"
		if !strings.HasPrefix(input, "{") {
			kind, member = "custom_tool_call", "input"
		}
		return []string{
			fmt.Sprintf(`{"type":"response_item","payload":{"type":%q,"name":%q,"call_id":"c",%q:%q}}`, kind, tool, member, input),
			fmt.Sprintf(`{"type":"response_item","payload":{"type":"%s_output","call_id":"c","output":%q}}`, kind, output),
		}
	}
	event := func(body string) []string { return []string{`{"type":"event_msg","payload":{"type":` + body + `}}`} }
	const (
		command = `{"cmd":"x","workdir":"/p"}`
		patch   = "*** Begin Patch\n*** Add File: a.py\n+f()\n*** Delete File: b.py\n*** End Patch"
		patched = `edit a.py from "" to "f()\n"; edit Begin Patch|Delete File: b.py|End Patch|`
		exited  = "Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code 3\nOutput:\nboom"
		script  = "Script completed\nWall time 0.1 seconds\nOutput:\n"
	)
	started := pair("exec_command", command, "Chunk ID: 1\nProcess running with session ID 7\nOutput:\nfirst ")
	for name, c := range map[string]struct {
		lines []string
		want  string
	}{
		"a command":               {pair("exec_command", command, exited), "x in /p for 0s: 3 boom"},
		"its text is no header":   {pair("exec_command", command, "Command: echo '\nOutput:\n'\n"+exited), "x in /p for 0s: 3 boom"},
		"a refused one":           {pair("exec_command", command, "exec_command failed for `x`: Rejected"), ""},
		"one that is polled":      {slices.Concat(started, pair("write_stdin", `{"session_id":7}`, exited)), "x in /p for 0s: 3 first boom"},
		"one that is not":         {started, ""},
		"a list of words":         {pair("shell", `{"command":["sh","-c","x y"]}`, `{"output":"5","metadata":{"exit_code":0}}`), "sh -c 'x y' in  for 0s: 0 5"},
		"a line":                  {pair("shell_command", `{"command":"x"}`, "Exit code: 1\nOutput:\nno"), "x in  for 0s: 1 no"},
		"a patch":                 {pair("apply_patch", patch, `{"output":"Success.","metadata":{"exit_code":0}}`), patched},
		"a failed patch":          {pair("apply_patch", patch, "apply_patch verification failed: no such line"), ""},
		"a script's command":      {pair("exec", `const r = await tools.exec_command({cmd:"x", "workdir": "/p", n: 1}); text(r.output)`, script+"5"), "x in /p for 0s: unknown 5"},
		"with its status":         {pair("exec", `text(await tools.exec_command({cmd: "x"}))`, script+`{"exit_code":2,"output":"no"}`), "x in  for 0s: 2 no"},
		"a script's patch":        {pair("exec", fmt.Sprintf("const p = %q;\nawait tools.apply_patch(p)", patch), script), patched},
		"a command that it makes": {pair("exec", `await tools.exec_command({cmd: "x " + name})`, script), "missed"},
		"an item is not repeated": {
			slices.Insert(pair("exec_command", command, exited), 1, event(`"item_completed","item":{"type":"CommandExecution","command":["sh","-c","x"],"exit_code":3}`)...),
			"x in  for 0s: 3 "},
		"turns that are not marked": {slices.Repeat(slices.Concat(event(`"user_message"`), event(`"agent_message"`)), 2), "stop; stop"},
		"an MCP tool":               {event(`"mcp_tool_call_end","invocation":{"tool":"write_file"}`), "tool write_file"},
		"its item":                  {event(`"item_completed","item":{"type":"McpToolCall","tool":"write_file"}`), "tool write_file"},
		"an aborted turn":           {slices.Concat(event(`"task_started"`), event(`"agent_message"`), event(`"turn_aborted"`)), ""},
	} {
		if got := replayed(c.lines); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, c.want)
		}
	}
}

// FuzzReplay starts from pieces of real transcripts, and from a script of Codex's. No line may panic.
func FuzzReplay(f *testing.F) {
	names, _ := filepath.Glob("../../../testdata/transcripts/*")
	for _, name := range names {
		data, _ := os.ReadFile(name)
		for lines := range slices.Chunk(strings.Split(string(data), "\n"), 6) {
			f.Add(strings.Join(lines, "\n"))
		}
	}
	f.Add(`{"type":"response_item","payload":{"type":"custom_tool_call","name":"exec","input":"await tools.exec_command({cmd: \"x\", n: 1})"}}
{"type":"response_item","payload":{"type":"custom_tool_call_output","output":"Script completed\nOutput:\n5"}}`)
	f.Fuzz(func(_ *testing.T, transcript string) { replayed(strings.Split(transcript, "\n")) })
}
