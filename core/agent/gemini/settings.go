package gemini

import "github.com/portao-gate/portao/core/agent"

var settings = agent.Settings{
	Title: "Gemini CLI",
	Trust: "Trust the folder when Gemini CLI asks. It reads a project's hooks only when started in the project's top folder.",
	Signs: []string{".gemini", "GEMINI.md"},

	ProjectFile: ".gemini/settings.json", UserFile: "settings.json",
	Folder: ".gemini", FolderVar: "GEMINI_CLI_HOME", VarNamesParent: true,
	AllowsComments: true,

	Events: []agent.Subscription{
		{Name: "BeforeTool", Tools: []string{"run_shell_command"}},
		{Name: "AfterTool", Tools: []string{"run_shell_command", "write_file", "replace"}},
		{Name: "AfterAgent"},
	},
	Fields: []agent.Field{
		{Name: "name", Value: "portao"},
		{Name: "command", Value: agent.ForEitherShell},
		{Name: "timeout", Value: 1000 * agent.TimeoutSeconds},
	},
}
