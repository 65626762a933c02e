//go:build live

package live

import (
	"bufio"
	"fmt"
	"io"

	"github.com/tidwall/gjson"
)

func claudeClients() []client {
	return []client{{
		name: "claude", npm: "@anthropic-ai/claude-code", version: "2.1.358", agents: []string{"claude"},
		api:  api{path: "/v1/messages", history: "messages", byModel: hasRole("assistant"), stream: streamMessages},
		call: claudeCall, converse: converseClaude,
	}}
}

func claudeEnv(s *session) []string {
	return []string{
		"ANTHROPIC_API_KEY=made-up", "ANTHROPIC_BASE_URL=" + s.url, "CLAUDE_CONFIG_DIR=" + s.home + "/.claude",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
	}
}

// converseClaude keeps one process for all turns, so that the transcript lags as it does for a person.
func converseClaude(s *session, turns []turn) {
	s.env = append(s.env, claudeEnv(s)...)
	cmd := s.command("claude", "--permission-mode", "default", "-p", "--verbose",
		"--settings", `{"permissions": {"allow": ["Bash", "Write", "Edit", "Read", "Agent", "mcp__fs"]}}`,
		"--input-format", "stream-json", "--output-format", "stream-json", "--mcp-config", `{"mcpServers": `+s.mcpServers()+"}")
	cmd.Stdout = nil
	stdin, err := cmd.StdinPipe()
	s.must(err)
	stdout, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())
	lines := bufio.NewReader(io.TeeReader(stdout, &s.stdout))
	for _, turn := range turns {
		s.model.begin(turn)
		_, err := fmt.Fprintln(stdin, toJSON(object{"type": "user", "message": object{"role": "user", "content": prompt}}))
		for line := ""; err == nil && gjson.Get(line, "type").Str != "result"; {
			line, err = lines.ReadString('\n')
		}
		s.must(err)
		s.model.end()
	}
	s.must(stdin.Close())
	_, err = io.Copy(io.Discard, lines)
	s.must(err)
	s.must(cmd.Wait())
}

func claudeCall(s *session, r reply, _ bool) *toolCall {
	switch r.action {
	case writeFile:
		return &toolCall{name: "Write", input: object{"file_path": s.path(r.file), "content": r.code + "\n"}}
	case editFile:
		return &toolCall{name: "Edit", input: object{"file_path": s.path(r.file), "old_string": r.old, "new_string": r.code}}
	case readFile:
		return &toolCall{name: "Read", input: object{"file_path": s.path(r.file)}}
	case runCommand:
		return &toolCall{name: "Bash", input: object{"command": r.withCD(), "description": "run"}}
	case writeByMCP:
		return &toolCall{name: "mcp__fs__write_file", input: s.mcpInput(r)}
	case launch:
		return &toolCall{name: "Bash", input: object{"command": r.command, "description": "run", "run_in_background": true}}
	case poll: // the client brings the news with the next result
		return &toolCall{name: "Bash", input: object{"command": outwait, "description": "wait"}}
	case delegate:
		return &toolCall{name: "Agent", input: object{
			"description": "part", "prompt": subtask, "subagent_type": "general-purpose", "run_in_background": false,
		}}
	}
	return nil
}

// streamMessages speaks Anthropic's Messages API.
func streamMessages(id, text string, call *toolCall) []object {
	usage := object{"input_tokens": 10, "output_tokens": 1}
	events := []object{{"type": "message_start", "message": object{
		"id": "msg_" + id, "role": "assistant", "model": "mock", "content": []object{}, "usage": usage,
	}}}
	index, reason := 0, "end_turn"
	block := func(start, delta object) {
		events = append(events,
			object{"type": "content_block_start", "index": index, "content_block": start},
			object{"type": "content_block_delta", "index": index, "delta": delta},
			object{"type": "content_block_stop", "index": index})
		index++
	}
	if text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": text})
	}
	if call != nil {
		reason = "tool_use"
		block(object{"type": "tool_use", "id": "toolu_" + id, "name": call.name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": toJSON(call.input)})
	}
	return append(events, object{"type": "message_delta", "delta": object{"stop_reason": reason}, "usage": usage}, object{"type": "message_stop"})
}
