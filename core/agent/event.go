// Package agent translates between each coding agent's wire format and the gate's one event and verdict.
//
// Each agent is one folder with one [Agent] value, and one line in package agents.
package agent

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/internal/shell"
)

// Kind is what an event means to the gate.
type Kind int

// The kinds.
const (
	Ignored Kind = iota
	BeforeCommand
	AfterCommand
	Edited
	Stop
	SubagentStop
	BeforeEdit
	BeforeTool // an MCP tool
	AfterTool
	TaskReport // news of commands in the background
	Start      // of a session or a subagent
)

// Event is one hook call, from any agent.
type Event struct {
	Agent      *Agent
	Kind       Kind
	Session    string
	Subagent   string // "" for the main agent
	Turn       string // changes with each prompt, if the agent says
	Dir        string // as the agent spelt it; may be empty
	Transcript string

	// For the events before and after any call.
	Call     string        // the call's id, if it has one
	Duration time.Duration // zero if unreported
	Clipped  bool          // part of the event or of the output is missing, for its size

	// For BeforeEdit and Edited: a file, or a patch that names files.
	File  string
	Patch string
	// Before and After are the file's text around the edit, where the event gives it. A new file was empty.
	// After stands in for the disk in a replay.
	Before, After *string

	// For BeforeCommand and AfterCommand.
	Command     string
	Description string
	PowerShell  bool
	WorkDir     string        // where the command starts, relative to Dir
	DirMayBeEnd bool          // Dir may be where the command ended
	Outcome     shell.Outcome // without its start time
	OutputFile  string        // where the client keeps the whole output
	Task        string        // the id under which the command goes on in the background

	Tool    Tool     // for BeforeTool and AfterTool
	Reports []Report // for TaskReport

	// For Stop and SubagentStop.
	Continued  bool              // the turn goes on because a hook blocked an earlier stop
	Planning   bool              // the agent is in plan mode
	Background []string          // subagents and commands that go on after the main agent's stop
	Running    map[string]string // by task, the background commands that the client lists

	// FromClient is set if the event comes from a client, and was not made by hand.
	FromClient bool
	// Quiet is set if the client can continue a turn without an error notice.
	// The person then sees nothing of a block, and is told instead if the turn ends on unrun code.
	Quiet bool
}

// Tool is a call of an MCP server's tool.
type Tool struct {
	Name     string // in lower case, and without the server's where the client sets that apart
	Input    gjson.Result
	Response string // its text, or the error's
	Failed   bool
}

// Report is what a client says of a command in the background.
type Report struct {
	Task       string
	Outcome    shell.Outcome // its Ending is Background while the command runs on
	OutputFile string
}

// Verdict is the gate's answer. The zero value lets the agent go on.
type Verdict struct {
	Block   string // why the turn may not end
	Deny    string // why the command may not run
	Context string // what the agent should know from the start
	Notice  string // for the person
}

// ShellCall fills in an event from a shell tool's input.
func (ev *Event) ShellCall(kind Kind, input gjson.Result) {
	ev.Kind, ev.Command, ev.Description = kind, input.Get("command").Str, input.Get("description").Str
}

// IsMCP reports whether a tool is named mcp__SERVER__TOOL, as Claude Code and Codex name an MCP server's.
func IsMCP(tool string) bool { return strings.HasPrefix(tool, "mcp__") }

// ToolCall fills in an event from an MCP tool's name and input.
func (ev *Event) ToolCall(kind Kind, name string, input gjson.Result) {
	if IsMCP(name) {
		name = name[strings.LastIndex(name, "__")+len("__"):]
	}
	ev.Kind, ev.Tool = kind, Tool{Name: strings.ToLower(name), Input: input}
}

// ToolResult records an MCP tool's response: text, a list of parts, or the protocol's own object.
func (ev *Event) ToolResult(response gjson.Result) {
	if response.IsObject() {
		ev.Tool.Failed = response.Get("isError").Bool()
		response = response.Get("content")
	}
	ev.Tool.Response = strings.Join(Texts(response), "\n")
}
