package gemini

import "github.com/portao-gate/portao/core/agent"

const mcpTools = "mcp_.*"

var settings = agent.Settings{
	Title: "Gemini CLI",
	Trust: "Trust the folder when Gemini CLI asks. It reads a project's hooks only when started in the project's top folder.",
	Signs: []string{".gemini", "GEMINI.md"},

	ProjectFile: ".gemini/settings.json", UserFile: "settings.json",
	Folder: ".gemini", FolderVar: "GEMINI_CLI_HOME", VarNamesParent: true,
	AllowsComments: true,

	Events: []agent.Subscription{
		{Name: "BeforeTool", Tools: []string{"run_shell_command"}, OptionalTools: []string{"write_file", "replace", mcpTools}},
		{Name: "AfterTool", Tools: []string{"run_shell_command", "write_file", "replace"}, OptionalTools: []string{mcpTools}},
		{Name: "AfterAgent"},
		{Name: "SessionStart", Optional: true},
	},
	Fields: []agent.Field{
		{Name: "name", Value: "portao"},
		{Name: "command", Value: agent.ForThisSystem},
		{Name: "timeout", Value: 1000 * agent.TimeoutSeconds},
	},
	Root:     agent.Spelling{POSIX: ".", PowerShell: "."},
	Reminder: agent.Reminder{Event: "SessionStart", Matcher: "startup", Answer: `{"systemMessage":"%s"}`},

	Switches: []agent.Switch{{Setting: "hooksConfig.enabled", Off: "false"}, {Setting: "hooksConfig.disabled", Off: "portao"}},
}
