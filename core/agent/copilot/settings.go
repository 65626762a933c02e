package copilot

import "github.com/portao-gate/portao/core/agent"

var settings = agent.Settings{
	Title: "Copilot CLI",
	Trust: "Trust the folder when Copilot CLI asks. With -p in an untrusted folder, set GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true.",
	Signs: []string{".github/hooks", ".github/copilot", ".github/copilot-instructions.md"},

	ProjectFile: ".github/hooks/portao.json", UserFile: "hooks/portao.json",
	Folder: ".copilot", FolderVar: "COPILOT_HOME",
	Flat: true,

	Events: []agent.Subscription{
		{Name: "preToolUse", Tools: []string{"bash", "powershell"}},
		{Name: "postToolUse", Tools: []string{"bash", "powershell", "create", "edit", "apply_patch"}},
		{Name: "agentStop"},
		{Name: "subagentStop"},
	},
	Fields: []agent.Field{
		{Name: "bash", Value: agent.ForPOSIX},
		{Name: "powershell", Value: agent.ForPowerShell},
		{Name: "timeoutSec", Value: agent.TimeoutSeconds},
	},
}
