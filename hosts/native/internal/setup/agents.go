// Package setup registers the hook in each agent's settings, and takes it out again.
package setup

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/agent/agents"
)

// Agent is a coding agent, as far as its settings go.
type Agent struct {
	Name string
	*agent.Settings
}

// Agents returns the supported agents, the default one first.
func Agents() (all []*Agent) {
	for _, a := range agents.All() {
		all = append(all, &Agent{a.Name, a.Settings})
	}
	return all
}

// entry returns the hook that runs a command, as the agent's settings spell it.
func (a *Agent) entry(command Command) object {
	hook := object{{"type", "command"}}
	for _, field := range a.Fields {
		value := field.Value
		if form, isCommand := value.(agent.CommandForm); isCommand {
			value = command.line(form)
		}
		hook = append(hook, member{field.Name, value})
	}
	return hook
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
	return Target{Agent: a, Path: filepath.Join(root, a.ProjectFile), base: filepath.Clean(root)}
}

// Home returns the folder of the user's own files for the agent.
func (a *Agent) Home() (string, error) {
	if moved := os.Getenv(a.FolderVar); moved != "" && a.VarNamesParent {
		return filepath.Abs(filepath.Join(moved, a.Folder))
	} else if moved != "" {
		return filepath.Abs(moved)
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, a.Folder), err
}

// ForUser returns the agent's settings file for all of the user's projects.
func (a *Agent) ForUser() (Target, error) {
	dir, err := a.Home()
	return Target{Agent: a, Path: filepath.Join(dir, a.UserFile), User: true, base: filepath.Dir(dir)}, err
}

// WithLocal returns the target and, if the agent reads one, the personal file beside it.
func (t Target) WithLocal() []Target {
	if t.User || t.Agent.LocalFile == "" {
		return []Target{t}
	}
	local := t
	local.Path = filepath.Join(filepath.Dir(t.Path), t.Agent.LocalFile)
	return []Target{t, local}
}

// InUse reports whether the project, or the user, shows signs of using the agent.
func (t Target) InUse() bool {
	if t.User {
		dir, err := t.Agent.Home()
		return err == nil && exists(dir)
	}
	return slices.ContainsFunc(t.Agent.Signs, func(sign string) bool { return exists(filepath.Join(t.base, sign)) })
}
