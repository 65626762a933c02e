package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts/native/internal/setup"
)

type initOptions struct {
	*scope
	lang, host   *choice
	noPrediction *bool // nil if the flag is absent
}

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Register the hook with the coding agents in use",
		Long: `Registers the hook for each agent that the project shows signs of, or else for
Claude Code. It replaces the kit's ` + setup.KitScript + ` and keeps every other
byte of the settings. The command that it writes is harmless to a teammate who
does not have portao. Run again, it changes only what a flag asks for.`,
		Example: `  portao init --dry-run              # show the change
  portao init                        # make it
  portao init --agent codex,gemini --lang en
  portao init --user --no-prediction # all your projects, the run gate only`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	var hosts []string
	for _, h := range setup.Hosts() {
		hosts = append(hosts, h.Name)
	}
	o := initOptions{
		scope: scopeFlags(cmd),
		lang:  choiceFlag(cmd, "lang", "language of messages to the agent (default: from the locale)", "pt", "en"),
		host:  choiceFlag(cmd, "host", "what runs the gate (default: native)", hosts...),
	}
	noPrediction := cmd.Flags().Bool("no-prediction", false, "switch the prediction gate off; =false switches it back on")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("no-prediction") {
			o.noPrediction = noPrediction
		}
		return o.run(newPrinter(cmd.OutOrStdout()), newPrinter(cmd.ErrOrStderr()))
	}
	return cmd
}

func (o initOptions) run(out, warnings printer) error {
	gate := projectGate()
	targets, err := o.targets(gate)
	if err != nil {
		return err
	}
	var others []setup.Target
	if len(o.agents.chosen) == 0 {
		targets, others = detect(targets)
	}
	// Every file is checked before any is written.
	var changes []*setup.Change
	var commands []setup.Command
	for _, target := range targets {
		settings, err := setup.Read(target)
		if err != nil {
			return refusal(err)
		}
		if err := settings.Unloadable(); err != nil {
			defer warnings.line("%s %s.", red("WARNING:"), err)
		}
		command := o.command(settings)
		change, err := settings.Install(command)
		if err != nil {
			return refusal(err)
		}
		changes, commands = append(changes, change), append(commands, command)
	}
	for i, change := range changes {
		if change.Empty() {
			out.line("%s: already registered in %s", bold(change.Agent.Title), settingsName(gate, change.Target))
			continue
		}
		if err := o.apply(out, gate, change, "registered in", "would register in"); err != nil {
			return err
		}
		config := gateFor(commands[i]).Config()
		out.line("  Messages in %s; prediction gate %s.", config.Lang, onOff(config.Prediction))
		if change.Kit {
			out.line("  This replaces the kit's %s entry; `portao uninstall` puts it back.", setup.KitScript)
		}
		out.line("  %s", change.Agent.Trust)
	}
	for _, t := range others {
		out.line("%s seems to be in use too; add it with `portao init --agent %s%s`.", t.Agent.Title, t.Agent.Name, userFlag(t))
	}
	if !o.dryRun {
		out.line("Check it with `portao doctor`.")
	}
	for _, c := range slices.Compact(commands) {
		if !c.Reachable() {
			warnings.line("%s %s is not on PATH, so the gate will NOT run.", red("WARNING:"), c.Program)
			warnings.line("  %s", reachFix(c))
		}
	}
	return nil
}

// detect chooses the agents that have the hook already, else those in use, else the default one.
// It also returns those in use that it did not choose.
func detect(all []setup.Target) (chosen, others []setup.Target) {
	for _, t := range all {
		var own []setup.Hook
		if settings, err := setup.Read(t); err == nil {
			own, _ = settings.Hooks()
		} else if t.InUse() {
			return []setup.Target{t}, nil // to be refused
		}
		if len(own) > 0 {
			chosen = append(chosen, t)
		} else if t.InUse() {
			others = append(others, t)
		}
	}
	switch {
	case len(chosen) > 0:
		return chosen, others
	case len(others) > 0:
		return others, nil
	}
	return all[:1], nil
}

// command returns what to register: the flags, then what is registered already, then the defaults.
func (o initOptions) command(settings *setup.Settings) setup.Command {
	c := setup.Command{Program: setup.Hosts()[0].Program}
	if own, _ := settings.Hooks(); len(own) > 0 {
		c = own[0].Command
	}
	if !settings.User || !filepath.IsAbs(c.Program) || !c.Reachable() {
		c.Program = c.Name()
	}
	for _, h := range setup.Hosts() {
		if h.Name == o.host.String() {
			c.Program = h.Program
		}
	}
	if settings.User && !c.Reachable() {
		c.Program = cmp.Or(c.Beside(), c.Program) // nobody else reads this file
	}
	c.Lang = cmp.Or(o.lang.String(), c.Lang, localeLanguage())
	if o.noPrediction != nil {
		c.NoPrediction = *o.noPrediction
	}
	return c
}

// localeLanguage is Portuguese, as in the kit, unless the locale names another language.
func localeLanguage() string {
	locale, _, _ := strings.Cut(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"), "C"), ".")
	if locale == "C" || locale == "POSIX" || core.Language(locale) == "pt" {
		return "pt"
	}
	return "en"
}

// reachFix says how to make a program that cannot be started available.
func reachFix(c setup.Command) string {
	if beside := c.Beside(); beside != "" && c.OnPath() {
		return "Add " + filepath.Dir(beside) + " to PATH in your shell's profile, then restart the agent."
	} else if beside != "" {
		return "Run `portao init` again, with --user if you did before."
	}
	return "Run `make install` in portao's source folder and put ~/.local/bin on PATH, then restart the agent."
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
