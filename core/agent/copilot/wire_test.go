package copilot_test

import (
	"testing"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/agent/agents"
	"github.com/portao-gate/portao/core/agent/copilot"
)

// Copilot CLI 1.0.102 fires two stops when a subagent ends, and obeys a block only on the second.
// The events were recorded from it, and have shorter ids and paths.
func TestCopilotStops(t *testing.T) {
	for _, c := range []struct {
		name, event string
		kind        agent.Kind
		subagent    string
	}{
		{"main", `{"sessionId":"main","timestamp":1798888374252,"cwd":"/project","transcriptPath":"/events.jsonl","stopReason":"end_turn","stop_hook_active":false}`, agent.Stop, ""},
		{"main, Claude's dialect", `{"hook_event_name":"Stop","session_id":"main","timestamp":"2027-01-02T11:12:54.252Z","cwd":"/project","transcript_path":"/events.jsonl","stop_reason":"end_turn","stop_hook_active":false}`, agent.Stop, ""},
		{"first", `{"sessionId":"sub","timestamp":1798888373742,"cwd":"/project","transcriptPath":"/events.jsonl","stopReason":"end_turn","stop_hook_active":false,"agentId":"sub","agentType":"general-purpose","parentAgentId":"main"}`, agent.Ignored, "sub"},
		{"first, Claude's dialect", `{"hook_event_name":"Stop","session_id":"sub","timestamp":"2027-01-02T11:12:53.742Z","cwd":"/project","agent_id":"sub","agent_type":"general-purpose","parent_agent_id":"main","transcript_path":"/events.jsonl","stop_reason":"end_turn","stop_hook_active":false}`, agent.Ignored, "sub"},
		{"second", `{"sessionId":"main","timestamp":1798881275257,"cwd":"/project","transcriptPath":"/events.jsonl","agentId":"sub","agentType":"general-purpose","agentName":"general-purpose","response":"Done.","stopReason":"end_turn","stop_hook_active":false,"parentAgentId":"main"}`, agent.SubagentStop, "sub"},
		{"second, Claude's dialect", `{"hook_event_name":"SubagentStop","session_id":"main","timestamp":"2027-01-02T11:12:54.054Z","cwd":"/project","agent_id":"sub","agent_type":"general-purpose","parent_agent_id":"main","transcript_path":"/events.jsonl","agent_name":"general-purpose","last_assistant_message":"Done.","stop_reason":"end_turn","stop_hook_active":false}`, agent.SubagentStop, "sub"},
	} {
		t.Run(c.name, func(t *testing.T) {
			ev, err := agents.Decode(c.event, func(string) string { return "" })
			if err != nil {
				t.Fatal(err)
			}
			if ev.Agent != copilot.Agent || ev.Kind != c.kind || ev.Session != "main" || ev.Subagent != c.subagent {
				t.Errorf("got %s, kind %d, session %q, subagent %q; want copilot, %d, \"main\", %q",
					ev.Agent.Name, ev.Kind, ev.Session, ev.Subagent, c.kind, c.subagent)
			}
		})
	}
}
