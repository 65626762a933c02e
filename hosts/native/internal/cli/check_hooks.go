package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts/native/internal/setup"
)

// registration is what all of one agent's settings files say about the gate.
type registration struct {
	project  setup.Target
	own, kit []setup.Hook // those of the nearest file first
	refused  []error
	options  setup.Options
}

func readRegistrations(gate *core.Gate) (all []registration) {
	root := gate.Disk.Native(gate.Root)
	for _, a := range setup.Agents() {
		r := registration{project: a.InProject(root), options: a.ReadOptions(root)}
		targets := r.project.WithLocal()
		if user, err := a.ForUser(); err == nil && user.Path != r.project.Path {
			targets = slices.Insert(targets, 0, user)
		}
		for _, target := range targets {
			settings, err := setup.Read(target)
			if err != nil {
				r.refused = append(r.refused, err)
				continue
			}
			if err := settings.Unloadable(); err != nil {
				r.refused = append(r.refused, err)
			}
			own, kit := settings.Hooks()
			r.own, r.kit = append(own, r.own...), append(kit, r.kit...)
		}
		all = append(all, r)
	}
	return all
}

// registeredGate returns the project's gate with the flags of its registered hook, if it has one.
func registeredGate() *core.Gate {
	gate := projectGate()
	for _, r := range readRegistrations(gate) {
		if len(r.own) > 0 {
			return gateFor(r.own[0].Command)
		}
	}
	return gate
}

// checkRegistration also returns one hook for each distinct command that can be tried.
func checkRegistration(gate *core.Gate) (checks []check, trials []setup.Hook) {
	var hooks []setup.Hook
	registered := false
	for _, r := range readRegistrations(gate) {
		checks, hooks = append(checks, r.check(gate)...), append(hooks, r.own...)
		registered = registered || r.hasGate()
	}
	if !registered {
		checks = append(checks, check{failed, "hook", "not registered with any agent", "Run `portao init`."})
	}
	seen := map[setup.Command]bool{}
	for _, h := range hooks {
		if seen[h.Command] {
			continue
		}
		seen[h.Command] = true
		problem, found := checkProgram(h.Target, h.Command)
		if found {
			checks = append(checks, problem)
		}
		switch {
		case problem.Level == failed:
		case h.Invocation() == nil:
			message := fmt.Sprintf("not tried: %s runs %s, which doctor cannot tell is portao", settingsName(gate, h.Target.Path), h.Command.Program)
			fix := "If you trust it, run that program's own `doctor`. `portao init --host native` registers this one."
			checks = append(checks, check{failed, "hook", message, fix})
		default:
			trials = append(trials, h)
		}
	}
	return checks, trials
}

// checkProgram reports what may keep an agent from starting a command's program.
func checkProgram(t setup.Target, c setup.Command) (problem check, found bool) {
	if dir := t.PackageFolder(c); dir != "" {
		message := fmt.Sprintf("%s is in %s, which the agent's PATH may not have", c.Program, dir)
		return check{warning, "hook", message, "Install portao for all projects, or as a package of this one, and run `portao init` again."}, true
	}
	if t.Find(c) != "" {
		return check{}, false
	}
	fix := installFix(c)
	switch beside := c.Beside(); {
	case c.InProject():
		fix = "Install the project's packages, or run `portao init --host native` to register the one on PATH."
	case beside != "" && c.OnPath():
		fix = "Add " + filepath.Dir(beside) + " to PATH in your shell's profile, then restart the agent."
	case beside != "":
		fix = "Run " + initFor(t) + " again."
	}
	where := "cannot be found"
	if c.OnPath() {
		where = "is not on PATH"
	}
	return check{failed, "hook", fmt.Sprintf("missing binary: %s %s, so the gate will NOT run", c.Program, where), fix}, true
}

func installFix(c setup.Command) string {
	return "Install " + c.Name() + " in a folder on PATH (`make install` does, from the source), then restart the agent."
}

func (r registration) hasGate() bool {
	_, plugin := r.options.Plugin()
	return plugin || len(r.own) > 0
}

func (r registration) check(gate *core.Gate) (checks []check) {
	a := r.project.Agent
	add := func(l level, fix, format string, args ...any) {
		checks = append(checks, check{l, a.Name, fmt.Sprintf(format, args...), fix})
	}
	for _, err := range r.refused {
		if len(r.own) > 0 || r.project.InUse() {
			add(failed, "The agent may load no hook from that file until it is fixed.", "%s", err)
		} else {
			add(warning, "", "%s", err)
		}
	}
	if len(r.kit) > 0 {
		add(warning, "Run "+initFor(r.kit[0].Target)+" to replace it, or delete the entry.",
			"the kit's %s is registered in %s", setup.KitScript, settingsName(gate, r.kit[0].Target.Path))
	}
	if !r.hasGate() {
		if r.project.InUse() && len(checks) == 0 {
			add(warning, "Run "+initFor(r.project)+".", "%s seems to be in use, and has no gate", a.Title)
		}
		return checks
	}
	if plugin, enabled := r.options.Plugin(); enabled {
		add(passed, "", "the plugin is enabled in %s", settingsName(gate, plugin.Path))
	} else {
		checks = append(checks, r.checkEvents(gate)...)
	}
	for _, off := range r.options.SwitchedOff(r.own) {
		add(failed, "Remove that setting.", "switched off by %s in %s", off.Setting, settingsName(gate, off.Path))
	}
	if a.Name != setup.Agents()[0].Name {
		add(noted, a.Trust, "doctor cannot see whether %s trusts the hook", a.Title)
	}
	return checks
}

// checkEvents compares the registered hooks with those that init would write.
func (r registration) checkEvents(gate *core.Gate) (checks []check) {
	a, rerun := r.project.Agent, "Run "+initFor(r.own[0].Target)
	var files, optional []string
	for _, h := range r.own {
		files = append(files, settingsName(gate, h.Target.Path))
		if h.Hindrance != "" {
			checks = append(checks, check{warning, a.Name, fmt.Sprintf("the %s hook has %q, so it cannot be relied on", h.Event, h.Hindrance), "Remove it."})
		}
	}
	gaps := a.Missing(r.own)
	for _, gap := range gaps {
		if gap.Optional {
			optional = append(optional, gap.String())
		} else {
			checks = append(checks, check{failed, a.Name, "missing event: " + gap.String(), rerun + "."})
		}
	}
	if len(gaps) == 0 {
		checks = append(checks, check{passed, a.Name, "every event is registered in " + strings.Join(slices.Compact(files), " and "), ""})
	}
	if len(optional) > 0 {
		checks = append(checks, check{warning, a.Name, "`portao init` would add events: " + strings.Join(optional, "; "),
			rerun + ". Until then the gate sees less, such as no edit by an MCP tool."})
	}
	return checks
}
