//go:build live

package live

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"

	"github.com/tidwall/gjson"
)

func codexClients() []client {
	direct := client{
		name: "codex", npm: "@openai/codex", version: "0.177.4", agents: []string{"codex"}, awaits: true,
		api: responsesAPI(), call: codexCall, converse: converseCodex("gpt-5.5"),
	}
	code, below := direct, direct
	code.name, code.variant, code.call, code.converse = "codex-code-mode", true, codeModeCall, converseCodex("gpt-6.3-astra")
	below.name, below.variant, below.subfolder = "codex-in-subfolder", true, "app"
	return []client{direct, code, below}
}

const codexConfig = `model = %q
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, multi_agent_v2 = true }
model_providers.mock = { name = "mock", base_url = "%s/v1", env_key = "MOCK_KEY", wire_api = "responses" }
projects.%q.trust_level = "trusted"
`

const codexServer = `mcp_servers.fs = { command = %q, args = [%q], required = true, default_tools_approval_mode = "approve" }`

func converseCodex(model string) func(*session, []turn) {
	return func(s *session, turns []turn) {
		config := fmt.Sprintf(codexConfig, model, s.url, s.root)
		if s.mcp {
			config += fmt.Sprintf(codexServer, installed(mcpProgram), s.root)
		}
		s.write(s.home+"/.codex/config.toml", config)
		s.env = append(s.env, "MOCK_KEY=made-up")
		// The long flag is how automation approves hooks that it wrote itself; a person does so in /hooks.
		args := []string{"exec", "-s", "workspace-write", "--dangerously-bypass-hook-trust"}
		s.processPerTurn(turns, "codex", args, []string{"resume", "--last"}, []string{prompt})
	}
}

func codexCall(s *session, r reply, _ bool) *toolCall {
	switch r.action {
	case writeFile, editFile:
		return patchCall(r)
	case readFile:
		return &toolCall{name: "exec_command", input: object{"cmd": "cat " + r.file}}
	case runCommand:
		return &toolCall{name: "exec_command", input: object{"cmd": r.command, "workdir": s.path(r.dir)}}
	case writeByMCP:
		return &toolCall{"write_file", s.mcpInput(r), "mcp__fs"}
	case launch:
		return &toolCall{name: "exec_command", input: object{"cmd": r.command, "yield_time_ms": 250}}
	case poll:
		return &toolCall{name: "write_stdin", input: object{"session_id": json.Number(s.model.handle()), "yield_time_ms": turnTimeout.Milliseconds()}}
	case delegate:
		return &toolCall{"spawn_agent", object{"task_name": "worker", "message": subtask, "fork_turns": "none"}, "collaboration"}
	case await:
		return &toolCall{"wait_agent", object{"timeout_ms": turnTimeout.Milliseconds()}, "collaboration"}
	}
	return nil
}

// codeModeCall calls the same tools from JavaScript.
func codeModeCall(s *session, r reply, sub bool) *toolCall {
	call := codexCall(s, r, sub)
	if r.action == writeByMCP {
		call.name, call.namespace = call.namespace+"__"+call.name, ""
	}
	if call == nil || call.namespace != "" {
		return call
	}
	return &toolCall{"exec", fmt.Sprintf("text(await tools.%s(%s))", call.name, toJSON(call.input)), "functions"}
}

func patchCall(r reply) *toolCall {
	change := fmt.Sprintf("*** Add File: %s\n+%s", r.file, r.code)
	if r.action == editFile {
		change = fmt.Sprintf("*** Update File: %s\n@@\n-%s\n+%s", r.file, r.old, r.code)
	}
	return &toolCall{name: "apply_patch", input: "*** Begin Patch\n" + change + "\n*** End Patch\n"}
}

// responsesAPI is OpenAI's Responses API.
func responsesAPI() api {
	return api{path: "/v1/responses", history: "input", stream: streamResponses, byModel: func(item gjson.Result) bool {
		return hasRole("assistant")(item) || strings.HasSuffix(item.Get("type").Str, "_call")
	}}
}

func streamResponses(id, text string, call *toolCall) []object {
	response := object{"id": "resp_" + id, "object": "response", "model": "mock", "status": "in_progress", "output": []object{}}
	events, output := []object{{"type": "response.created", "response": maps.Clone(response)}}, []object{}
	add := func(item object) {
		item["status"] = "completed"
		events = append(events,
			object{"type": "response.output_item.added", "output_index": len(output), "item": item},
			object{"type": "response.output_item.done", "output_index": len(output), "item": item})
		output = append(output, item)
	}
	if text != "" {
		add(object{"type": "message", "id": "msg_" + id, "role": "assistant",
			"content": []object{{"type": "output_text", "text": text, "annotations": []object{}}}})
	}
	if call != nil {
		item := object{"id": "fc_" + id, "call_id": "call_" + id, "name": call.name}
		if free, ok := call.input.(string); ok {
			item["type"], item["input"] = "custom_tool_call", free
		} else {
			item["type"], item["arguments"] = "function_call", toJSON(call.input)
		}
		if call.namespace != "" {
			item["namespace"] = call.namespace
		}
		add(item)
	}
	response["status"], response["output"] = "completed", output
	response["usage"] = object{"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}
	return append(events, object{"type": "response.completed", "response": response})
}
