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

// entry returns the hook that runs a script, as the agent's settings spell it.
func (a *Agent) entry(s script) object {
	hook := object{{"type", "command"}}
	for _, field := range a.Fields {
		value := field.Value
		if form, isCommand := value.(agent.CommandForm); isCommand {
			value = s.line(form)
		}
		hook = append(hook, member{field.Name, value})
	}
	return hook
}

// Scope is whom a settings file is for.
type Scope int

// The scopes.
const (
	Shared Scope = iota // everyone who works on the project
	Local               // one person, in one project
	User                // one person, in all projects
)

// Target is one settings file of one agent.
type Target struct {
	Agent *Agent
	Path  string
	Scope Scope

	base string // the project, or what holds the user's folder; no folder from here up is ever removed
}

// InProject returns the agent's shared settings file in a project.
func (a *Agent) InProject(root string) Target {
	return Target{Agent: a, Path: filepath.Join(root, a.ProjectFile), base: filepath.Clean(root)}
}

// Home returns the folder of the user's own files for the agent.
func (a *Agent) Home() (string, error) {
	moved := os.Getenv(a.FolderVar)
	switch {
	case moved == "":
		home, err := os.UserHomeDir()
		return filepath.Join(home, a.Folder), err
	case a.VarNamesParent:
		return filepath.Abs(filepath.Join(moved, a.Folder))
	}
	return filepath.Abs(moved)
}

// ForUser returns the agent's settings file for all of the user's projects.
func (a *Agent) ForUser() (Target, error) {
	dir, err := a.Home()
	return Target{Agent: a, Path: filepath.Join(dir, a.UserFile), Scope: User, base: filepath.Dir(dir)}, err
}

// Local returns the personal file beside a shared one, if the agent reads one.
func (t Target) Local() (Target, bool) {
	if t.Scope != Shared || t.Agent.LocalFile == "" {
		return Target{}, false
	}
	t.Path, t.Scope = filepath.Join(filepath.Dir(t.Path), t.Agent.LocalFile), Local
	return t, true
}

// WithLocal returns the target and, if there is one, the personal file beside it.
func (t Target) WithLocal() []Target {
	if local, ok := t.Local(); ok {
		return []Target{t, local}
	}
	return []Target{t}
}

// InUse reports whether the project, or the user, shows signs of using the agent.
func (t Target) InUse() bool {
	if t.Scope == User {
		dir, err := t.Agent.Home()
		return err == nil && exists(dir)
	}
	return slices.ContainsFunc(t.Agent.Signs, func(sign string) bool {
		name := filepath.Join(t.base, sign)
		return exists(name) && name != t.placeholder()
	})
}

// placeholder returns the empty file, if any, that stands where a folder of the settings belongs.
// Codex's sandbox leaves such files behind.
func (t Target) placeholder() string {
	for dir := filepath.Dir(t.Path); dir != t.base; dir = filepath.Dir(dir) {
		info, err := os.Lstat(dir)
		if err == nil && info.Mode().IsRegular() && info.Size() == 0 {
			return dir
		}
	}
	return ""
}
