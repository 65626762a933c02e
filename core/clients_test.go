package core_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/hosts/hosttest"
)

// client plays one agent's client over whole turns, with the events that portao registers for it.
type client struct {
	*hosttest.Project
	agent   string
	calls   int
	notices string
}

// forEachAgent runs a turn in a new project for each agent.
func forEachAgent(t *testing.T, files map[string]string, turn func(*testing.T, *client)) {
	for _, agent := range []string{"claude", "codex", "gemini", "copilot"} {
		t.Run(agent, func(t *testing.T) {
			c := newClient(hosttest.New(t, files), agent)
			turn(t, c)
			expect(t, c.Faults(), "")
		})
	}
}

func newClient(p *hosttest.Project, agent string) *client {
	p.Flags = []string{"--no-prediction"}
	if agent == "claude" {
		p.Env["AI_AGENT"] = "claude-code_2-1-358_harness"
	}
	return &client{Project: p, agent: agent}
}

// send sends an event, which has Claude Code's name, in the agent's own form.
func (c *client) send(name string, more ...fields) gjson.Result {
	event := fields{"session_id": "s", "cwd": c.Root, "hook_event_name": name, "transcript_path": "/t.jsonl"}
	for _, m := range more {
		maps.Copy(event, m)
	}
	switch c.agent {
	case "codex":
		event["turn_id"] = "turn"
	case "gemini":
		names := strings.NewReplacer("PreToolUse", "BeforeTool", "PostToolUse", "AfterTool", "Stop", "AfterAgent")
		event["hook_event_name"], event["timestamp"] = names.Replace(name), "now"
		delete(event, "tool_use_id")
	case "copilot":
		own := fields{"sessionId": "s", "cwd": c.Root, "timestamp": 1}
		for from, to := range map[string]string{"tool_name": "toolName", "tool_input": "toolArgs", "tool_response": "toolResult", "source": "source", "stop_hook_active": "stop_hook_active"} {
			if value, ok := event[from]; ok {
				own[to] = value
			}
		}
		if event = own; name == "Stop" {
			event["stopReason"] = "end_turn"
		}
	}
	data, _ := json.Marshal(event)
	answer := gjson.Parse(c.Raw(string(data)))
	c.notices += answer.Get("systemMessage").Str + answer.Get("message").Str
	return answer
}

// announce sends the event before a call, and returns what the one after it shares.
func (c *client) announce(tool string, input any) fields {
	c.calls++
	call := fields{"tool_name": tool, "tool_input": input, "tool_use_id": fmt.Sprint("call", c.calls)}
	c.Wait(time.Second)
	c.send("PreToolUse", call)
	c.Wait(100 * time.Millisecond)
	return call
}

// pick returns the choice for Claude Code, Codex, Gemini CLI or Copilot CLI.
func pick[T any](c *client, claude, codex, gemini, copilot T) T {
	return map[string]T{"claude": claude, "codex": codex, "gemini": gemini, "copilot": copilot}[c.agent]
}

func copilotResult(text string) fields {
	return fields{"resultType": "success", "textResultForLlm": text}
}

// write replaces a file's text with the agent's edit tool.
func (c *client) write(name, text string) {
	file := c.Path(name)
	if c.agent == "claude" { // whose edits are not announced
		response := fields{"type": "create", "originalFile": nil}
		if _, err := c.Fs.Stat(file); err == nil {
			response = fields{"type": "update", "originalFile": c.Read(name)}
		}
		c.calls++
		c.Wait(time.Second)
		c.Write(name, text)
		c.send("PostToolUse", fields{"tool_name": "Write", "tool_input": fields{"file_path": file}, "tool_response": response, "tool_use_id": fmt.Sprint("call", c.calls)})
		return
	}
	patch := fields{"command": "*** Begin Patch\n*** Update File: " + name + "\n*** End Patch\n"}
	call := c.announce(pick(c, "", "apply_patch", "write_file", "create"), pick(c, nil, patch, fields{"file_path": name}, fields{"path": file}))
	c.Write(name, text)
	c.send("PostToolUse", call, fields{"tool_response": pick[any](c, nil, "Success.", fields{"returnDisplay": fields{"filePath": file}}, copilotResult("ok"))})
}

// start announces a command.
func (c *client) start(command string) fields {
	return c.announce(pick(c, "Bash", "Bash", "run_shell_command", "bash"), fields{"command": command})
}

// finish reports that a command succeeded.
func (c *client) finish(call fields, output string) {
	c.send("PostToolUse", call, fields{"tool_response": pick[any](c,
		fields{"stdout": output}, output, fields{"llmContent": "Output: " + output}, copilotResult(output+"\n<shellId: 0 completed with exit code 0>"))})
}

// bash runs a command that writes files, or removes those whose text is "-".
func (c *client) bash(command string, writes ...string) {
	call := c.start(command)
	c.change(writes...)
	c.finish(call, "")
}

// change takes pairs of a file and its new text.
func (c *client) change(writes ...string) {
	for i := 0; i < len(writes); i += 2 {
		if writes[i+1] == "-" {
			c.must(c.Fs.RemoveAll(c.Path(writes[i])))
		} else {
			c.Write(writes[i], writes[i+1])
		}
	}
}

func (c *client) must(err error) {
	if c.T.Helper(); err != nil {
		c.T.Fatal(err)
	}
}

// mcp calls a tool of the server "files".
func (c *client) mcp(tool string, input fields, writes ...string) {
	call := c.announce(pick(c, "mcp__files__", "mcp__files__", "mcp_files_", "files-")+tool, input)
	c.change(writes...)
	parts := []fields{{"type": "text", "text": "ok"}}
	c.send("PostToolUse", call, fields{"tool_response": pick[any](c, parts, fields{"content": parts}, fields{"llmContent": parts}, copilotResult("ok"))})
}

// stop returns what the agent is told, or "" if the turn may end.
func (c *client) stop(more ...fields) string {
	answer := c.send("Stop", more...)
	return answer.Get("reason").Str + answer.Get("hookSpecificOutput.additionalContext").Str
}

// names stops, and fails the test unless the block names exactly these files.
func (c *client) names(want string, more ...fields) string {
	block := c.stop(more...)
	_, named, _ := strings.Cut(block, "não rodou: ")
	named, _, _ = strings.Cut(named, ". Rode")
	if c.T.Helper(); named != want {
		c.T.Errorf("the block names %q, want %q", named, want)
	}
	return block
}

// warn blocks a stop, and ends the turn without a run.
func (c *client) warn(want string) {
	c.T.Helper()
	c.names(want)
	c.names("", continued)
}
