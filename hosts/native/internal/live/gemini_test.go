//go:build live

package live

import "fmt"

func geminiClients() []client {
	return []client{{
		name: "gemini", npm: "@google/gemini-cli", version: "0.72.0", agents: []string{"gemini"},
		api:  api{path: ":streamGenerateContent", history: "contents", byModel: hasRole("model"), stream: streamContent},
		call: geminiCall, converse: converseGemini,
	}}
}

const geminiSettings = `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "telemetry": {"enabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "mcpServers": %s
}`

func converseGemini(s *session, turns []turn) {
	s.write(s.home+"/.gemini/settings.json", fmt.Sprintf(geminiSettings, s.mcpServers()))
	s.env = append(s.env, "GEMINI_API_KEY=made-up", "GOOGLE_GEMINI_BASE_URL="+s.url, "GEMINI_CLI_TRUST_WORKSPACE=true")
	args := []string{"-m", "gemini-2.5-pro", "--approval-mode", "yolo"}
	s.processPerTurn(turns, "gemini", args, []string{"--resume", "latest"}, []string{"-p", prompt})
}

func geminiCall(s *session, r reply, sub bool) *toolCall {
	switch r.action {
	case writeFile:
		return &toolCall{name: "write_file", input: object{"file_path": r.file, "content": r.code + "\n"}}
	case editFile:
		return &toolCall{name: "replace", input: object{"file_path": r.file, "old_string": r.old, "new_string": r.code, "instruction": "edit"}}
	case readFile:
		return &toolCall{name: "read_file", input: object{"file_path": r.file}}
	case runCommand:
		input := object{"command": r.command}
		if r.dir != "" {
			input["dir_path"] = r.dir
		}
		return &toolCall{name: "run_shell_command", input: input}
	case writeByMCP:
		return &toolCall{name: "mcp_fs_write_file", input: s.mcpInput(r)}
	case launch:
		return &toolCall{name: "run_shell_command", input: object{"command": r.command, "is_background": true}}
	case poll:
		return &toolCall{name: "run_shell_command", input: object{"command": outwait}}
	case delegate:
		return &toolCall{name: "invoke_agent", input: object{"agent_name": "generalist", "prompt": subtask}}
	}
	if sub { // a subagent stops with a call
		return &toolCall{name: "complete_task", input: object{"result": object{"response": r.text}}}
	}
	return nil
}

// streamContent speaks Google's generateContent API.
func streamContent(_, text string, call *toolCall) []object {
	var parts []object
	if text != "" {
		parts = append(parts, object{"text": text})
	}
	if call != nil {
		parts = append(parts, object{"functionCall": object{"name": call.name, "args": call.input}})
	}
	return []object{{"candidates": []object{{"content": object{"role": "model", "parts": parts}, "finishReason": "STOP"}}}}
}
