package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
)

// level is how much a check's finding matters.
type level string

const (
	passed  level = "ok"
	noted   level = "note"
	warning level = "warn"
	failed  level = "fail" // the gate does not work, or not as configured
)

// check is one finding.
type check struct {
	Level   level  `json:"level"`
	Topic   string `json:"topic"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

func (c check) print(p printer) {
	paint := map[level]func(string) painted{passed: green, noted: bold, warning: yellow, failed: red}[c.Level]
	p.line("%s  %-8s %s", paint(fmt.Sprintf("%-4s", c.Level)), c.Topic, c.Message)
	if c.Fix != "" {
		p.line("%15s%s", "", c.Fix)
	}
}

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor [FILE...]",
		Short: "Check that the gate works, and say why if it does not",
		Long: `Checks the project's root, the hook's registration, the config, the state folder
and recent faults. It then sends events to the registered command, in a scratch
project, and shows the block and the pass. For each FILE, it says whether edits
are tracked. It exits 1 if a check fails.`,
		Example: `  portao doctor
  portao doctor docs/calc.py   # why did this file not block?`,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		gate := registeredGate()
		registration, hooks := checkRegistration(gate)
		unguarded := findUnguarded(gate)
		checks := slices.Concat(checkRoot(gate), registration, checkConfig(gate), unguarded.check(gate), checkCoverage(gate),
			checkIgnored(gate), checkFiles(gate, files), checkState(gate), checkFaults(gate))
		if gate.Env.Off() {
			checks = append(checks, check{failed, "switch", "PORTAO=off in the environment switches both gates off", "Unset PORTAO, then restart the agent."})
		} else {
			for _, hook := range hooks {
				checks = append(checks, provoke(hook)...)
			}
		}
		failures := len(slices.DeleteFunc(slices.Clone(checks), func(c check) bool { return c.Level != failed }))
		report := struct {
			OK      bool            `json:"ok"`
			Version string          `json:"version"`
			Root    string          `json:"root"`
			Config  effectiveConfig `json:"config"`
			Checks  []check         `json:"checks"`
		}{failures == 0, currentVersion(), gate.Disk.Native(gate.Root), effective(gate), checks}
		err := show(cmd, *asJSON, report, func(p printer) {
			p.line("%s", versionLine())
			for _, c := range checks {
				c.print(p)
			}
			switch {
			case !report.OK:
				p.line("\n%s", red(count(failures, "check")+" failed."))
			case len(hooks) == 0:
				p.line("\n%s", green("No check failed. The plugin's own hook was not tried."))
			case len(unguarded.files) > 0:
				p.line("\n%s", yellow("The gate works, but not for "+brief(unguarded.languages())+"."))
			default:
				p.line("\n%s", green("The gate works."))
			}
		})
		if err == nil && !report.OK {
			return failure{}
		}
		return err
	}
	return cmd
}
