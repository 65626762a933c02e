package cli

import (
	"io"
	"slices"

	"github.com/portao-gate/portao/core/agent/claude"
	"github.com/portao-gate/portao/hosts/native"
	"github.com/portao-gate/portao/hosts/native/internal/setup"
)

// PluginHook is the hook as the Claude Code plugin calls it, with the event's name. The client runs a plugin's
// hook beside those of its settings, so this one leaves the event to a registered hook that will handle it.
func PluginHook(event string) {
	if registeredFor(event) {
		io.Copy(io.Discard, native.Stdin()) // the client complains of an event that nobody read
		return
	}
	native.Hook([]string{"--lang", localeLanguage()})
}

// registeredFor reports whether Claude Code's settings have a hook of portao's for an event, and its program is there.
func registeredFor(event string) bool {
	client := &setup.Agent{Name: claude.Agent.Name, Settings: claude.Agent.Settings}
	gate := native.Host().Gate(claude.Agent)
	targets := client.InProject(gate.Disk.Native(gate.Root)).WithLocal()
	if user, err := client.ForUser(); err == nil {
		targets = append(targets, user)
	}
	return slices.ContainsFunc(targets, func(target setup.Target) bool {
		settings, err := setup.Read(target)
		if err != nil {
			return false // nor will the client load it
		}
		own, _ := settings.Hooks()
		return slices.ContainsFunc(own, func(h setup.Hook) bool {
			return h.Event == event && h.Hindrance == "" && target.Find(h.Command) != ""
		})
	})
}
