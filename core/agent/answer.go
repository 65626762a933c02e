package agent

import "github.com/portao-gate/portao/core/internal/sparse"

// Answer is what a hook prints. Each agent uses some of its members.
type Answer struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Permission
	Context  string   `json:"additionalContext,omitempty"` // text for the model
	Specific Specific `json:"hookSpecificOutput,omitzero"`
	Notice   string   `json:"systemMessage,omitempty"`
	// Type and Message make a line of progress, which is for the person and is no answer.
	Type    string `json:"type,omitempty"`
	Message string `json:"message,omitempty"`
}

// Specific is the part of an answer that depends on the event.
type Specific struct {
	Event string `json:"hookEventName"`
	Permission
	Context string `json:"additionalContext,omitempty"` // text for the model
}

// Permission is a ruling on a tool call.
type Permission struct {
	Ruling string `json:"permissionDecision,omitempty"`
	Why    string `json:"permissionDecisionReason,omitempty"`
}

// Encode returns a verdict as the event's agent expects it: one line, or nothing.
// It never says "allow", which would skip the person's own approval.
func (ev *Event) Encode(v Verdict) []byte {
	answer := ev.Agent.Encode(ev, v)
	if ev.Agent.Notices {
		answer.Notice = v.Notice
	}
	if answer == (Answer{}) {
		return nil
	}
	return sparse.Line(answer, sparse.Separators{Comma: ",", Colon: ":"})
}

// StandardAnswer is Claude Code's form, which other agents have adopted.
func StandardAnswer(ev *Event, v Verdict) Answer {
	switch {
	case v.Block != "":
		return Answer{Decision: "block", Reason: v.Block}
	case v.Deny != "":
		return Answer{Specific: Specific{Event: "PreToolUse", Permission: Denial(v)}}
	case v.Context != "" && ev.Subagent != "":
		return Answer{Specific: Specific{Event: "SubagentStart", Context: v.Context}}
	case v.Context != "":
		return Answer{Specific: Specific{Event: "SessionStart", Context: v.Context}}
	}
	return Answer{}
}

// Denial returns the ruling that stops a tool call.
func Denial(v Verdict) Permission { return Permission{Ruling: "deny", Why: v.Deny} }

// The gate's blocks open with one of these. Some agents feed a block back as if a person had typed it.
const (
	BlockOpeningPT = "Você escreveu código e não rodou: "
	BlockOpeningEN = "You wrote code and did not run it: "
)
