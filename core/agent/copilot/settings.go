package copilot

import "github.com/portao-gate/portao/core/agent"

// An MCP tool is named SERVER-TOOL.
const mcpTools = ".+-.+"

var settings = agent.Settings{
	Title: "Copilot CLI",
	Trust: "Trust the folder when Copilot CLI asks. With -p in an untrusted folder, set GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true.",
	Signs: []string{".github/hooks", ".github/copilot", ".github/copilot-instructions.md"},

	ProjectFile: ".github/hooks/portao.json", UserFile: "hooks/portao.json",
	Folder: ".copilot", FolderVar: "COPILOT_HOME",
	Flat: true,

	Events: []agent.Subscription{
		{Name: "preToolUse", Tools: []string{"bash", "powershell"}, OptionalTools: []string{"create", "edit", "apply_patch", mcpTools}},
		{
			Name: "postToolUse", Tools: []string{"bash", "powershell", "create", "edit", "apply_patch"},
			OptionalTools: []string{"read_bash", "read_powershell", mcpTools},
		},
		{Name: "agentStop"},
		{Name: "subagentStop"},
		{Name: "sessionStart", Optional: true},
	},
	Fields: []agent.Field{
		{Name: "bash", Value: agent.ForPOSIX},
		{Name: "powershell", Value: agent.ForPowerShell},
		{Name: "timeoutSec", Value: agent.TimeoutSeconds},
	},
	Root:     agent.Spelling{POSIX: ".", PowerShell: "."},
	Reminder: agent.Reminder{Event: "sessionStart", Answer: `{"type":"progress","message":"%s"}`},

	Switches: []agent.Switch{{Setting: "disableAllHooks", Off: "true"}},
	// The same setting in the user's own files has no effect.
	ProjectOptions: []string{
		".claude/settings.json", ".claude/settings.local.json", ".github/copilot/settings.json", ".github/copilot/settings.local.json",
	},
}
