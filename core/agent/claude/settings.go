package claude

import "github.com/portao-gate/portao/core/agent"

const mcpTools = "mcp__.*"

var shells = []string{"Bash", "PowerShell", "Monitor"}

var settings = agent.Settings{
	Title: "Claude Code",
	Trust: "Start a new session; /hooks lists what it loaded.",
	Signs: []string{".claude", "CLAUDE.md"},

	ProjectFile: ".claude/settings.json", LocalFile: "settings.local.json", UserFile: "settings.json",
	Folder: ".claude", FolderVar: "CLAUDE_CONFIG_DIR", Transcripts: []string{"projects"},
	AllowsBOM: true,

	Events: []agent.Subscription{
		{Name: "PreToolUse", Tools: shells, OptionalTools: []string{mcpTools}},
		{
			Name: "PostToolUse", Tools: []string{"Bash", "PowerShell", "Monitor", "Write", "Edit", "MultiEdit", "NotebookEdit"},
			OptionalTools: []string{"TaskStop", "KillShell", mcpTools},
		},
		{Name: "PostToolUseFailure", Tools: shells, OptionalTools: []string{mcpTools}},
		{Name: "Stop"},
		{Name: "SubagentStop"},
		{Name: "SessionStart", Optional: true},
		{Name: "SubagentStart", Optional: true},
		{Name: "UserPromptSubmit", Optional: true}, // it brings a background command's result
	},
	// On Windows without Git Bash, it gives the command to PowerShell.
	Fields:   []agent.Field{{Name: "command", Value: agent.ForBothShells}, {Name: "timeout", Value: agent.TimeoutSeconds}},
	Root:     agent.Spelling{POSIX: "$CLAUDE_PROJECT_DIR", PowerShell: "$env:CLAUDE_PROJECT_DIR"},
	Reminder: agent.Reminder{Event: "SessionStart", Matcher: "startup", Answer: `{"systemMessage":"%s"}`},

	Switches: []agent.Switch{{Setting: "disableAllHooks", Off: "true"}, {Setting: "env.PORTAO", Off: "off"}},
	Plugins:  "enabledPlugins",
}
