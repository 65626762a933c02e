//go:build live

package live

import (
	"strings"
	"testing"
)

// Doctor must say that hooks are switched off exactly where the client stops running them.
func TestDoctorKnowsTheSwitches(t *testing.T) {
	const disabled = `{"disableAllHooks": true}`
	claude, codex, copilot := claudeClients()[0], codexClients()[0], copilotClients()[0]
	for _, c := range []struct {
		client     client
		file, text string
		forUser    bool
	}{
		{claude, ".claude/settings.local.json", disabled, false},
		{claude, ".claude/settings.local.json", `{"env": {"PORTAO": "off"}}`, false},
		{codex, ".codex/config.toml", "features.hooks = false", false},
		{codex, ".codex/config.toml", "features.codex_hooks = false", false},
		{copilot, ".github/copilot/settings.json", disabled, false},
		{copilot, ".github/copilot/settings.local.json", disabled, false},
		{copilot, ".claude/settings.json", disabled, false},
		{copilot, ".claude/settings.local.json", disabled, false},
		{copilot, "../home/.copilot/settings.json", disabled, true},
		{copilot, ".github/copilot/settings.json", disabled, true},
	} {
		t.Run(c.client.name, func(t *testing.T) {
			s := play(t, c.client, scenario{forUser: c.forUser, files: map[string]string{c.file: c.text}, turns: oneTurn(writeCalc)})
			report := s.portao("doctor")
			if off := len(s.model.told) == 0; off != strings.Contains(report, "switched off by") {
				t.Errorf("with %s in %s, the model was told %q, and doctor says:\n%s", c.text, c.file, s.model.told, report)
			}
		})
	}
}
