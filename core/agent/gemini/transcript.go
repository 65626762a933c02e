package gemini

import (
	"cmp"
	"path"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
)

func readEntry(line string, _ *agent.Event) (e agent.Entry) {
	said := agent.Texts(gjson.Get(line, "content"))
	switch gjson.Get(line, "type").Str {
	case "user":
		e.Prompt = len(said) > 0 && !agent.IsBlock(said[0]) && !gjson.Get(line, "content.0.functionResponse").Exists()
	case "gemini":
		e.Said = said
		for _, call := range gjson.Get(line, `toolCalls.#(name=="run_shell_command")#`).Array() {
			e.Calls = append(e.Calls, agent.CallOf(call.Get("id"), call.Get("args")))
		}
	}
	return e
}

// lastCalls returns the tool calls of the model's latest message.
func lastCalls(view *disk.View, transcript string) []gjson.Result {
	lines, _ := agent.LinesBackwards(view, transcript)
	for line := range lines {
		if kind := gjson.Get(line, "type").Str; kind == "gemini" || kind == "user" {
			return gjson.Get(line, "toolCalls").Array()
		}
	}
	return nil
}

// findTranscript finds a subagent's transcript. Its calls carry no mark,
// but come while the main transcript waits on invoke_agent.
func findTranscript(ev *agent.Event, view *disk.View) string {
	isCall := func(call gjson.Result) bool { return call.Get("args.command").Str == ev.Command }
	calls := lastCalls(view, ev.Transcript)
	awaitsSubagent := func(call gjson.Result) bool {
		return call.Get("name").Str == "invoke_agent" && call.Get("status").Str != "success"
	}
	if slices.ContainsFunc(calls, isCall) || !slices.ContainsFunc(calls, awaitsSubagent) {
		return ev.Transcript
	}
	children := view.Files(path.Join(path.Dir(view.Abs("/", ev.Transcript)), ev.Session))
	slices.SortStableFunc(children, func(a, b string) int { return view.ModTime(b).Compare(view.ModTime(a)) })
	for _, child := range children {
		if slices.ContainsFunc(lastCalls(view, child), isCall) {
			return child
		}
	}
	return cmp.Or(argv.At(children, 0), ev.Transcript) // the newest, to which the call has yet to be written
}
