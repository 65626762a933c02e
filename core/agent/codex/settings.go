package codex

import "github.com/portao-gate/portao/core/agent"

const mcpTools = "mcp__.*"

// Codex starts a hook wherever the session started, and names no project.
const gitRoot = "$(git rev-parse --show-toplevel)"

var settings = agent.Settings{
	Title: "Codex",
	Trust: "Trust the project in Codex, then approve each hook in /hooks. Until then Codex skips them without a word.",
	Signs: []string{".codex"},

	ProjectFile: ".codex/hooks.json", UserFile: "hooks.json",
	Folder: ".codex", FolderVar: "CODEX_HOME", Transcripts: []string{"sessions", "archived_sessions"},

	Events: []agent.Subscription{
		{Name: "PreToolUse", Tools: []string{"Bash"}, OptionalTools: []string{"apply_patch", mcpTools}},
		{Name: "PostToolUse", Tools: []string{"Bash", "apply_patch"}, OptionalTools: []string{mcpTools}},
		{Name: "Stop"},
		{Name: "SubagentStop"},
		{Name: "SessionStart", Optional: true},
	},
	Fields: []agent.Field{
		{Name: "command", Value: agent.ForPOSIX},
		// Codex goes on after a failed hook, so Windows needs no guard, and so no particular shell.
		{Name: "commandWindows", Value: agent.Unguarded},
		{Name: "timeout", Value: agent.TimeoutSeconds},
	},
	Root:     agent.Spelling{POSIX: gitRoot, PowerShell: gitRoot},
	Reminder: agent.Reminder{Event: "SessionStart", Matcher: "startup", Answer: `{"systemMessage":"%s"}`},

	Switches:    []agent.Switch{{Setting: "features.hooks", Off: "false"}, {Setting: "features.codex_hooks", Off: "false"}},
	UserOptions: []string{"config.toml"}, ProjectOptions: []string{".codex/config.toml"},
}
