package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts/native/internal/setup"
)

// registration is what all of one agent's settings files say about the gate.
type registration struct {
	project  setup.Target
	own, kit []setup.Hook
	refused  []error
	off      string // the setting that switches hooks off, and its file
}

func readRegistrations(gate *core.Gate) (all []registration) {
	for _, a := range setup.Agents() {
		r := registration{project: a.InProject(gate.Disk.Native(gate.Root))}
		targets := r.project.WithLocal() // each overrides those before it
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
			if setting, off := settings.Switch(); off {
				r.off = setting + " in " + settingsName(gate, target)
			} else if setting != "" && strings.HasPrefix(r.off, setting) {
				r.off = ""
			}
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
	for _, r := range readRegistrations(gate) {
		checks, hooks = append(checks, r.check(gate)...), append(hooks, r.own...)
	}
	if len(hooks) == 0 {
		checks = append(checks, check{failed, "hook", "not registered with any agent", "Run `portao init`."})
	}
	tried := map[setup.Command]bool{}
	for _, h := range hooks {
		switch {
		case tried[h.Command]:
		case h.Invocation() == nil:
			checks = append(checks, check{failed, "hook", fmt.Sprintf("not tried: %s runs %s, which doctor cannot tell is portao",
				settingsName(gate, h.Target), h.Command.Program), "Run `portao init` to register the one on PATH."})
		case !h.Command.Reachable():
			checks = append(checks, check{failed, "hook", "missing binary: " + h.Command.Program + " cannot be found, so the agent goes on with no gate", reachFix(h.Command)})
		default:
			trials = append(trials, h)
		}
		tried[h.Command] = true
	}
	return checks, trials
}

func (r registration) check(gate *core.Gate) (checks []check) {
	a := r.project.Agent
	add := func(l level, fix, format string, args ...any) {
		checks = append(checks, check{l, a.Name, fmt.Sprintf(format, args...), fix})
	}
	init := "Run `portao init --agent " + a.Name
	for _, err := range r.refused {
		if len(r.own) > 0 || r.project.InUse() {
			add(failed, "The agent may load no hook from that file until it is fixed.", "%s", err)
		} else {
			add(warning, "", "%s", err)
		}
	}
	if len(r.kit) > 0 {
		add(warning, init+userFlag(r.kit[0].Target)+"` to replace it, or delete the entry.",
			"the kit's %s is registered in %s", setup.KitScript, settingsName(gate, r.kit[0].Target))
	}
	if len(r.own) == 0 {
		if r.project.InUse() && len(checks) == 0 {
			add(warning, init+"`.", "%s seems to be in use, and has no gate", a.Title)
		}
		return checks
	}
	var files []string
	for _, h := range r.own {
		files = append(files, settingsName(gate, h.Target))
		if h.Hindrance != "" {
			add(warning, "Remove it.", "the %s hook has %q, so it cannot be relied on", h.Event, h.Hindrance)
		}
	}
	missing := a.Missing(r.own)
	for _, event := range missing {
		what := event.Name
		if len(event.Tools) > 0 {
			what += " for " + strings.Join(event.Tools, ", ")
		}
		add(failed, init+userFlag(r.own[0].Target)+"`.", "missing event: %s", what)
	}
	if len(missing) == 0 {
		add(passed, "", "every event is registered in %s", strings.Join(slices.Compact(files), " and "))
	}
	if r.off != "" {
		add(failed, "Remove that setting.", "switched off by %s", r.off)
	}
	if a.Name != setup.Agents()[0].Name {
		add(noted, a.Trust, "doctor cannot see whether %s trusts the hook", a.Title)
	}
	return checks
}
