package claude

import "github.com/portao-gate/portao/core/agent"

var settings = agent.Settings{
	Title: "Claude Code",
	Trust: "Start a new session; /hooks lists what it loaded.",
	Signs: []string{".claude", "CLAUDE.md"},

	ProjectFile: ".claude/settings.json", LocalFile: "settings.local.json", UserFile: "settings.json",
	Folder: ".claude", FolderVar: "CLAUDE_CONFIG_DIR", Transcripts: []string{"projects"},
	AllowsBOM: true,

	Events: []agent.Subscription{
		{Name: "PreToolUse", Tools: []string{"Bash", "PowerShell", "Monitor"}},
		{Name: "PostToolUse", Tools: []string{"Bash", "PowerShell", "Monitor", "Write", "Edit", "MultiEdit", "NotebookEdit"}},
		{Name: "PostToolUseFailure", Tools: []string{"Bash", "PowerShell", "Monitor"}},
		{Name: "Stop"},
		{Name: "SubagentStop"},
	},
	Fields: []agent.Field{{Name: "command", Value: agent.ForPOSIX}, {Name: "timeout", Value: agent.TimeoutSeconds}},
}
