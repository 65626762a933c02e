package codex

import "github.com/portao-gate/portao/core/agent"

var settings = agent.Settings{
	Title: "Codex",
	Trust: "Trust the project in Codex, then approve each hook in /hooks. Until then Codex skips them without a word.",
	Signs: []string{".codex"},

	ProjectFile: ".codex/hooks.json", UserFile: "hooks.json",
	Folder: ".codex", FolderVar: "CODEX_HOME", Transcripts: []string{"sessions", "archived_sessions"},

	Events: []agent.Subscription{
		{Name: "PreToolUse", Tools: []string{"Bash"}},
		{Name: "PostToolUse", Tools: []string{"Bash", "apply_patch"}},
		{Name: "Stop"},
		{Name: "SubagentStop"},
	},
	Fields: []agent.Field{
		{Name: "command", Value: agent.ForPOSIX},
		// Codex goes on after a failed hook, so Windows needs no guard, and so no particular shell.
		{Name: "commandWindows", Value: agent.Unguarded},
		{Name: "timeout", Value: agent.TimeoutSeconds},
	},
}
