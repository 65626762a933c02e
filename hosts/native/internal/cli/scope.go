package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/spf13/cobra"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts/native/internal/setup"
)

// scope is the flags that init and uninstall share: which settings files, and whether to write them.
type scope struct {
	agents              *choice
	user, local, dryRun bool
}

func scopeFlags(cmd *cobra.Command) *scope {
	var names []string
	for _, a := range setup.Agents() {
		names = append(names, a.Name)
	}
	s := &scope{agents: choiceFlag(cmd, "agent", "only these agents, with commas between", names...)}
	cmd.Flags().BoolVar(&s.user, "user", false, "your own settings for all projects, not this project's")
	cmd.Flags().BoolVar(&s.local, "local", false, "your own settings for this project, not those that the team shares")
	cmd.MarkFlagsMutuallyExclusive("user", "local")
	cmd.Flags().BoolVarP(&s.dryRun, "dry-run", "n", false, "show the change and write nothing")
	return s
}

// targets returns the settings files of the chosen agents, or of all.
func (s *scope) targets(gate *core.Gate) (targets []setup.Target, err error) {
	for _, a := range setup.Agents() {
		if len(s.agents.chosen) > 0 && !slices.Contains(s.agents.chosen, a.Name) {
			continue
		}
		target := a.InProject(gate.Disk.Native(gate.Root))
		local, hasLocal := target.Local()
		switch {
		case s.user:
			target, err = a.ForUser()
			if err != nil {
				return nil, failure{err, "Set it to your home folder, or leave out --user."}
			}
		case s.local && hasLocal:
			target = local
		case s.local && len(s.agents.chosen) > 0:
			return nil, fmt.Errorf("portao knows no personal project settings for %s; use --user, or leave out --local", a.Title)
		case s.local:
			continue
		}
		targets = append(targets, target)
	}
	return targets, nil
}

// apply makes a change, or shows it, and says so in the words given for each case.
func (s *scope) apply(out printer, gate *core.Gate, change *setup.Change, did, would string) error {
	name := settingsName(gate, change.Path)
	if !s.dryRun {
		if err := change.Apply(); err != nil {
			return failure{err, "Check that folder and its permissions, and run the command again."}
		}
		out.line("%s: %s %s", bold(change.Agent.Title), did, name)
		return nil
	}
	out.line("%s: %s %s", bold(change.Agent.Title), would, name)
	_, hunks, _ := strings.Cut(string(diff.Diff("", []byte(change.Before), "", []byte(change.After))), "\n+++ \n")
	for line := range strings.Lines(hunks) {
		line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")
		switch {
		case strings.HasPrefix(line, "+"):
			out.line("%s", green(line))
		case strings.HasPrefix(line, "-"):
			out.line("%s", red(line))
		default:
			out.line("%s", line)
		}
	}
	return nil
}

// settingsName names a settings file: briefly if the person is in the project's top folder, and with where a link leads.
func settingsName(gate *core.Gate, path string) string {
	name, file := path, gate.Disk.Abs("/", path)
	if gate.Disk.Within(gate.Root, file) && currentFolder(gate) == gate.Root {
		name = gate.Name(file)
	}
	if real, err := filepath.EvalSymlinks(path); err == nil && real != path {
		name += " (a link to " + real + ")"
	}
	return name
}

func refusal(err error) error {
	return failure{err, "Nothing was changed. Fix that file and run the command again."}
}

// initFor returns the command line that registers the hook in a settings file.
func initFor(t setup.Target) string {
	flag := map[setup.Scope]string{setup.Local: " --local", setup.User: " --user"}[t.Scope]
	return "`portao init --agent " + t.Agent.Name + flag + "`"
}
