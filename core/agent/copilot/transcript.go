package copilot

import (
	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
)

func readEntry(line string, ev *agent.Event) (e agent.Entry) {
	if gjson.Get(line, "agentId").Str != ev.Subagent {
		return e
	}
	data := gjson.Get(line, "data")
	switch gjson.Get(line, "type").Str {
	case "user.message":
		e.Prompt = data.Get("source").Str != "system" && !agent.IsBlock(data.Get("content").Str)
	case "assistant.message":
		requests := data.Get("toolRequests").Array()
		e.Said, e.Final = agent.Texts(data.Get("content")), len(requests) == 0
		for _, request := range requests {
			if name := request.Get("name").Str; name == "bash" || name == "powershell" {
				e.Calls = append(e.Calls, agent.CallOf(request.Get("toolCallId"), request.Get("arguments")))
			}
		}
	case "tool.execution_complete":
		e.Done = data.Get("toolCallId").Str
	}
	return e
}
