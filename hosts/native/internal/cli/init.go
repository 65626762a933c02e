package cli

import (
	"cmp"
	"os"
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
byte of the settings. A teammate who does not have portao is told so once a
session, and works as before. Run again, it adds what is missing, and changes
only what a flag asks for.`,
		Example: `  portao init --dry-run              # show the change
  portao init                        # make it
  portao init --agent codex,gemini --lang en
  portao init --local                # only for you, in this project
  portao init --user --no-prediction # all your projects, the run gate only`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	var hosts []string
	for _, h := range setup.Hosts() {
		hosts = append(hosts, h.Name)
	}
	o := initOptions{
		scope: scopeFlags(cmd),
		lang:  choiceFlag(cmd, "lang", "language of messages to the agent (default: en; pt for a Portuguese locale or the kit)", "pt", "en"),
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
	plans, err := o.plan(targets, warnings)
	if err != nil {
		return refusal(err)
	}
	for _, p := range plans {
		if err := o.carryOut(out, gate, p); err != nil {
			return err
		}
	}
	for _, t := range others {
		out.line("%s seems to be in use too; add it with %s.", t.Agent.Title, initFor(t))
	}
	if !o.user {
		for _, c := range findUnguarded(gate).check(gate) {
			out.line("%s %s.", yellow("Note:"), c.Message)
			out.line("  %s", c.Fix)
		}
	}
	if !o.dryRun {
		out.line("Check it with `portao doctor`.")
	}
	for _, p := range slices.CompactFunc(plans, func(a, b plan) bool { return a.command == b.command }) {
		if problem, found := checkProgram(p.Target, p.command); found {
			warnings.line("%s %s.", red("WARNING:"), problem.Message)
			warnings.line("  %s", problem.Fix)
		}
	}
	return nil
}

// plan is the change that registers a command in one file.
type plan struct {
	*setup.Change
	command setup.Command
}

// plan checks every file before any is written.
func (o initOptions) plan(targets []setup.Target, warnings printer) (plans []plan, err error) {
	var files []*setup.Settings
	lang := localeLanguage()
	for _, target := range targets {
		settings, err := setup.Read(target)
		if err != nil {
			return nil, err
		}
		if err := settings.Unloadable(); err != nil {
			warnings.line("%s %s.", red("WARNING:"), err)
		}
		if _, kit := settings.Hooks(); len(kit) > 0 {
			lang = "pt" // the kit's lesson quotes the messages
		}
		files = append(files, settings)
	}
	for _, settings := range files {
		command := o.command(settings, lang)
		change, err := settings.Install(command)
		if err != nil {
			return nil, err
		}
		plans = append(plans, plan{change, command})
	}
	return plans, nil
}

func (o initOptions) carryOut(out printer, gate *core.Gate, p plan) error {
	if p.Empty() {
		out.line("%s: already registered in %s", bold(p.Agent.Title), settingsName(gate, p.Path))
		return nil
	}
	if err := o.apply(out, gate, p.Change, "registered in", "would register in"); err != nil {
		return err
	}
	config := gateFor(p.command).Config()
	language := map[string]string{"en": "English", "pt": "Portuguese"}[config.Lang]
	out.line("  Messages in %s; prediction gate %s.", language, onOff(config.Prediction))
	if p.command.InProject() {
		out.line("  It runs the project's own %s.", p.command.Program)
	}
	if p.Kit {
		out.line("  This replaces the kit's %s entry; `portao uninstall` puts it back.", setup.KitScript)
	}
	if p.Scope == setup.Local && p.Creates {
		out.line("  That file is yours alone: keep it out of git.")
	}
	out.line("  %s", p.Agent.Trust)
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
func (o initOptions) command(settings *setup.Settings, defaultLang string) setup.Command {
	c := setup.Command{Program: setup.Hosts()[0].Program}
	if own, _ := settings.Hooks(); len(own) > 0 {
		c = own[0].Command
	}
	for _, h := range setup.Hosts() {
		if h.Name == o.host.String() {
			c.Program = h.Program
		}
	}
	c = settings.Place(c)
	c.Lang = cmp.Or(o.lang.String(), c.Lang, defaultLang)
	if o.noPrediction != nil {
		c.NoPrediction = *o.noPrediction
	}
	return c
}

// localeLanguage is English, unless the person's locale is Portuguese.
func localeLanguage() string {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"), systemLocale())
	name, _, _ := strings.Cut(locale, ".")
	return cmp.Or(core.Language(name), "en")
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}
