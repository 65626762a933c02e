package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/portao-gate/portao/core"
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
		report := diagnose(registeredGate(), files)
		err := show(cmd, *asJSON, report, report.print)
		if err == nil && !report.OK {
			return failure{}
		}
		return err
	}
	return cmd
}

// diagnosis is what doctor found.
type diagnosis struct {
	OK      bool            `json:"ok"`
	Version string          `json:"version"`
	Root    string          `json:"root"`
	Config  effectiveConfig `json:"config"`
	Checks  []check         `json:"checks"`

	failures  int
	tried     bool     // a registered hook was there to try
	unguarded []string // languages
}

// diagnose makes every check, and asks whether some files are tracked.
func diagnose(gate *core.Gate, files []string) diagnosis {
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
	return diagnosis{
		OK: failures == 0, Version: currentVersion(), Root: gate.Disk.Native(gate.Root), Config: effective(gate), Checks: checks,
		failures: failures, tried: len(hooks) > 0, unguarded: unguarded.languages(),
	}
}

func (d diagnosis) print(p printer) {
	p.line("%s", versionLine())
	for _, c := range d.Checks {
		c.print(p)
	}
	switch {
	case !d.OK:
		p.line("\n%s", red(count(d.failures, "check")+" failed."))
	case !d.tried:
		p.line("\n%s", green("No check failed. The plugin's own hook was not tried."))
	case len(d.unguarded) > 0:
		p.line("\n%s", yellow("The gate works, but not for "+brief(d.unguarded)+"."))
	default:
		p.line("\n%s", green("The gate works."))
	}
}
