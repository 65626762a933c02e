//go:build live

package live

import "os"

func copilotClients() []client {
	own := client{
		name: "copilot", npm: "@github/copilot", version: "1.0.102", agents: []string{"copilot"},
		api:  api{path: "/v1/chat/completions", history: "messages", byModel: hasRole("assistant"), stream: streamChat},
		call: copilotCall, converse: converseCopilot("COPILOT_MODEL=mock-model"),
	}
	twice, patches := own, own
	twice.name, twice.variant, twice.agents = "copilot-with-claude-hooks", true, []string{"copilot", "claude"}
	patches.name, patches.variant, patches.api, patches.call = "copilot-with-patches", true, responsesAPI(), copilotPatchCall
	patches.converse = converseCopilot("COPILOT_MODEL=gpt-5.5", "COPILOT_PROVIDER_WIRE_API=responses")
	return []client{own, twice, patches}
}

func converseCopilot(model ...string) func(*session, []turn) {
	return func(s *session, turns []turn) {
		s.env = append(append(s.env, model...), "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_ALLOW_ALL=true",
			"COPILOT_PROVIDER_BASE_URL="+s.url+"/v1", "COPILOT_PROVIDER_API_KEY=made-up")
		// It unpacks itself into its cache folder, which takes longer than most scenarios.
		s.env = append(s.env, "XDG_CACHE_HOME="+os.Getenv(clientsVar)+"/cache")
		s.write(s.home+"/.copilot/mcp-config.json", `{"mcpServers": `+s.mcpServers()+"}")
		s.processPerTurn(turns, "copilot", []string{"--allow-all-tools"}, []string{"--continue"}, []string{"-p", prompt})
	}
}

func copilotCall(s *session, r reply, _ bool) *toolCall {
	switch r.action {
	case writeFile:
		return &toolCall{name: "create", input: object{"path": s.path(r.file), "file_text": r.code + "\n"}}
	case editFile:
		return &toolCall{name: "edit", input: object{"path": s.path(r.file), "old_str": r.old, "new_str": r.code}}
	case readFile:
		return &toolCall{name: "view", input: object{"path": s.path(r.file)}}
	case runCommand:
		return &toolCall{name: "bash", input: object{"command": r.withCD(), "description": "run"}}
	case writeByMCP:
		return &toolCall{name: "fs-write_file", input: s.mcpInput(r)}
	case launch:
		return &toolCall{name: "bash", input: object{"command": r.command, "description": "run", "mode": "async"}}
	case poll:
		return &toolCall{name: "read_bash", input: object{"shellId": s.model.handle(), "delay": 10}}
	case delegate:
		return &toolCall{name: "task", input: object{
			"description": "part", "prompt": subtask, "agent_type": "general-purpose", "name": "worker", "mode": "sync",
		}}
	}
	return nil
}

// copilotPatchCall uses the tools that a GPT model gets.
func copilotPatchCall(s *session, r reply, sub bool) *toolCall {
	if r.action == writeFile || r.action == editFile {
		return patchCall(r)
	}
	return copilotCall(s, r, sub)
}

// streamChat speaks OpenAI's Chat Completions API.
func streamChat(id, text string, call *toolCall) []object {
	delta, reason := object{"role": "assistant", "content": text}, "stop"
	if call != nil {
		reason = "tool_calls"
		delta["tool_calls"] = []object{{
			"index": 0, "id": "call_" + id, "type": "function", "function": object{"name": call.name, "arguments": toJSON(call.input)},
		}}
	}
	return []object{{
		"id": "chat_" + id, "object": "chat.completion.chunk", "model": "mock",
		"choices": []object{{"index": 0, "delta": delta, "finish_reason": reason}},
	}}
}
