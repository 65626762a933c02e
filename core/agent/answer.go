package agent

import "github.com/tidwall/gjson"

// object is a JSON object that keeps its members in order. A value is a string or an object.
type object []member

type member struct {
	key   string
	value any
}

func (o object) appendTo(out []byte) []byte {
	out = append(out, '{')
	for i, m := range o {
		if i > 0 {
			out = append(out, ", "...)
		}
		out = append(gjson.AppendJSONString(out, m.key), ": "...)
		switch value := m.value.(type) {
		case string:
			out = gjson.AppendJSONString(out, value)
		case object:
			out = value.appendTo(out)
		}
	}
	return append(out, '}')
}

// Encode returns a verdict as the event's agent expects it: one line, or nothing.
// It never says "allow", which would skip the person's own approval.
func (ev *Event) Encode(v Verdict) []byte {
	answer := ev.Agent.encode(ev, v)
	if v.Notice != "" && ev.Agent.Notices {
		answer = append(answer, member{"systemMessage", v.Notice})
	}
	if len(answer) == 0 {
		return nil
	}
	return append(answer.appendTo(nil), '\n')
}

// standardAnswer is Claude Code's form, which other agents have adopted.
func standardAnswer(_ *Event, v Verdict) object {
	switch {
	case v.Block != "":
		return object{{"decision", "block"}, {"reason", v.Block}}
	case v.Deny != "":
		return object{{"hookSpecificOutput", append(object{{"hookEventName", "PreToolUse"}}, denial(v)...)}}
	}
	return nil
}

func denial(v Verdict) object {
	return object{{"permissionDecision", "deny"}, {"permissionDecisionReason", v.Deny}}
}

// The gate's blocks open with one of these. Some agents feed a block back as if a person had typed it.
const (
	BlockOpeningPT = "Você escreveu código e não rodou: "
	BlockOpeningEN = "You wrote code and did not run it: "
)
