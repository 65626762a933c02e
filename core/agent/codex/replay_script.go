package codex

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
)

// In code mode the model calls its tools from JavaScript. Where a rollout has no items, the script is all that shows
// what ran. Nearly every one makes a single call with literal arguments, and those are read here.

// scriptEvents returns the events of the calls in a script that has ended.
func (r *reader) scriptEvents(script *pastCall, res result) (events []*agent.Event) {
	source := script.input.Str
	for _, rest := range strings.Split(source, "await tools.")[1:] {
		call := *script
		call.tool, rest, _ = strings.Cut(rest, "(")
		own := res
		switch call.tool {
		case "apply_patch":
			call.input = patchLiteral(rest, source)
		case "exec_command", "write_stdin":
			call.input = objectLiteral(rest)
			if printed, whole := readResultObject(gjson.Parse(res.output)); whole {
				own = printed
			}
		default:
			continue
		}
		if !call.input.Exists() {
			r.Missed++
			continue
		}
		events = append(events, r.callEvents(&call, own)...)
	}
	// The rest are called in some other way, such as from a loop over Promise.all.
	for _, tool := range []string{"tools.exec_command(", "tools.apply_patch("} {
		r.Missed += strings.Count(source, tool) - strings.Count(source, "await "+tool)
	}
	return events
}

// patchLiteral returns the patch that is a call's argument, or else the script's first, which a variable holds.
func patchLiteral(argument, source string) gjson.Result {
	const opening = `"*** Begin Patch`
	if strings.HasPrefix(argument, opening) {
		return gjson.Parse(argument)
	}
	if start := strings.Index(source, opening); start >= 0 {
		return gjson.Parse(source[start:])
	}
	return gjson.Result{}
}

// objectLiteral reads the object at the start of some JavaScript. It must be JSON, but for names without quotes.
func objectLiteral(source string) gjson.Result {
	rest, isObject := strings.CutPrefix(strings.TrimSpace(source), "{")
	if !isObject {
		return gjson.Result{}
	}
	members := map[string]json.RawMessage{}
	for !strings.HasPrefix(rest, "}") {
		name, value, _ := strings.Cut(rest, ":")
		decoder := json.NewDecoder(strings.NewReader(value))
		var raw json.RawMessage
		if decoder.Decode(&raw) != nil {
			return gjson.Result{}
		}
		members[strings.Trim(name, "\" \t\r\n")] = raw
		rest = strings.TrimSpace(value[decoder.InputOffset():])
		if !strings.HasPrefix(rest, ",") && !strings.HasPrefix(rest, "}") {
			return gjson.Result{} // an expression
		}
		rest = strings.TrimSpace(strings.TrimPrefix(rest, ","))
	}
	object, _ := json.Marshal(members) // each has just been decoded
	return gjson.ParseBytes(object)
}
