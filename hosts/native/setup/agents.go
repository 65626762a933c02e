// Package setup registers the hook in each agent's settings, and takes it out again.
package setup

import (
	"os"
	"path/filepath"
	"slices"
)

// Agent is how one coding agent is told about hooks.
type Agent struct {
	Name, Title string
	Events      []Event
	// Trust is what the person must do before the agent runs a new hook.
	Trust string
	// Transcripts is the folders in Home whose transcripts can be replayed.
	Transcripts []string

	project  string   // the settings file, relative to the project
	local    string   // a file beside it that the agent also reads
	home     string   // the user's folder, relative to the home folder
	homeVar  string   // the variable that moves that folder
	varHolds bool     // homeVar names the folder that holds it
	user     string   // the settings file, relative to the user's folder
	signs    []string // what shows that a project uses the agent
	comments bool     // its settings may have comments
	bom      bool     // they may start with a byte order mark
	flat     bool     // an event lists hooks, not groups of hooks
	// fields returns a hook's members after its type.
	fields func(Command) object
}

// Event is an event that the gate needs, and for which tools.
type Event struct {
	Name  string
	Tools []string // none for a stop
}

const timeoutSeconds = 20

// Agents returns the supported agents, the default one first.
func Agents() []*Agent {
	shells := []string{"Bash", "PowerShell", "Monitor"}
	return []*Agent{{
		Name: "claude", Title: "Claude Code", Transcripts: []string{"projects"},
		Events: []Event{
			{"PreToolUse", shells},
			{"PostToolUse", slices.Concat(shells, []string{"Write", "Edit", "MultiEdit", "NotebookEdit"})},
			{"PostToolUseFailure", shells},
			{"Stop", nil},
			{"SubagentStop", nil},
		},
		Trust:   "Start a new session; /hooks lists what it loaded.",
		project: ".claude/settings.json", local: "settings.local.json", bom: true, signs: []string{".claude", "CLAUDE.md"},
		home: ".claude", homeVar: "CLAUDE_CONFIG_DIR", user: "settings.json",
		fields: func(c Command) object { return object{{"command", c.posix()}, {"timeout", timeoutSeconds}} },
	}, {
		Name: "codex", Title: "Codex", Transcripts: []string{"sessions", "archived_sessions"},
		Events: []Event{
			{"PreToolUse", []string{"Bash"}},
			{"PostToolUse", []string{"Bash", "apply_patch"}},
			{"Stop", nil},
			{"SubagentStop", nil},
		},
		Trust:   "Trust the project in Codex, then approve each hook in /hooks. Until then Codex skips them without a word.",
		project: ".codex/hooks.json", signs: []string{".codex"},
		home: ".codex", homeVar: "CODEX_HOME", user: "hooks.json",
		fields: func(c Command) object {
			// Codex goes on after a failed hook, so Windows needs no guard, and so no particular shell.
			return object{{"command", c.posix()}, {"commandWindows", c.plain()}, {"timeout", timeoutSeconds}}
		},
	}, {
		Name: "gemini", Title: "Gemini CLI",
		Events: []Event{
			{"BeforeTool", []string{"run_shell_command"}},
			{"AfterTool", []string{"run_shell_command", "write_file", "replace"}},
			{"AfterAgent", nil},
		},
		Trust:   "Trust the folder when Gemini CLI asks. It reads a project's hooks only when started in the project's top folder.",
		project: ".gemini/settings.json", signs: []string{".gemini", "GEMINI.md"}, comments: true,
		home: ".gemini", homeVar: "GEMINI_CLI_HOME", varHolds: true, user: "settings.json",
		fields: func(c Command) object {
			return object{{"name", "portao"}, {"command", c.eitherShell()}, {"timeout", 1000 * timeoutSeconds}}
		},
	}, {
		Name: "copilot", Title: "Copilot CLI",
		Events: []Event{
			{"preToolUse", []string{"bash", "powershell"}},
			{"postToolUse", []string{"bash", "powershell", "create", "edit", "apply_patch"}},
			{"agentStop", nil},
			{"subagentStop", nil},
		},
		Trust:   "Trust the folder when Copilot CLI asks. With -p in an untrusted folder, set GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true.",
		project: ".github/hooks/portao.json", flat: true,
		signs: []string{".github/hooks", ".github/copilot", ".github/copilot-instructions.md"},
		home:  ".copilot", homeVar: "COPILOT_HOME", user: "hooks/portao.json",
		fields: func(c Command) object {
			return object{{"bash", c.posix()}, {"powershell", c.powerShell()}, {"timeoutSec", timeoutSeconds}}
		},
	}}
}

// Target is one settings file of one agent.
type Target struct {
	Agent *Agent
	Path  string
	User  bool

	base string // no folder from here up is ever removed
}

// InProject returns the agent's shared settings file in a project.
func (a *Agent) InProject(root string) Target {
	return Target{Agent: a, Path: filepath.Join(root, a.project), base: filepath.Clean(root)}
}

// Home returns the folder of the user's own files for the agent.
func (a *Agent) Home() (string, error) {
	if moved := os.Getenv(a.homeVar); moved != "" && a.varHolds {
		return filepath.Abs(filepath.Join(moved, a.home))
	} else if moved != "" {
		return filepath.Abs(moved)
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, a.home), err
}

// ForUser returns the agent's settings file for all of the user's projects.
func (a *Agent) ForUser() (Target, error) {
	dir, err := a.Home()
	return Target{Agent: a, Path: filepath.Join(dir, a.user), User: true, base: filepath.Dir(dir)}, err
}

// WithLocal returns the target and, if the agent reads one, the personal file beside it.
func (t Target) WithLocal() []Target {
	if t.User || t.Agent.local == "" {
		return []Target{t}
	}
	local := t
	local.Path = filepath.Join(filepath.Dir(t.Path), t.Agent.local)
	return []Target{t, local}
}

// InUse reports whether the project, or the user, shows signs of using the agent.
func (t Target) InUse() bool {
	if t.User {
		dir, err := t.Agent.Home()
		return err == nil && exists(dir)
	}
	return slices.ContainsFunc(t.Agent.signs, func(sign string) bool { return exists(filepath.Join(t.base, sign)) })
}
