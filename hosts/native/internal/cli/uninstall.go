package cli

import (
	"github.com/spf13/cobra"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts/native/internal/setup"
)

func uninstallCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Undo init, byte for byte",
		Long: `Takes the hook out of every agent's settings, puts back the kit's entry if init
replaced it, and deletes the files and folders that init made. Your own edits
since then stay.`,
		Example: `  portao uninstall --dry-run
  portao uninstall --user --agent codex`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	s := scopeFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return uninstall(newPrinter(cmd.OutOrStdout()), s) }
	return cmd
}

func uninstall(out printer, s *scope) error {
	gate := projectGate()
	changes, err := removals(gate, s)
	if err != nil {
		return err
	}
	for _, change := range changes {
		did, would := "removed from", "would remove from"
		if change.Deletes {
			did, would = "deleted", "would delete"
		}
		if err := s.apply(out, gate, change, did, would); err != nil {
			return err
		}
		if change.Kit {
			out.line("  This puts back the kit's %s entry.", setup.KitScript)
		}
	}
	if len(changes) == 0 {
		out.line("Nothing to remove: the hook is not registered there.")
	} else if !s.user && gate.Disk.IsDir(gate.Root+"/"+core.StateDir) {
		out.line("The sessions' state stays in %s, which is safe to delete.", core.StateDir)
	}
	if others, _ := removals(gate, &scope{agents: s.agents, user: true}); !s.user && len(others) > 0 {
		out.line("Your own settings still register it; `portao uninstall --user` removes that.")
	}
	return nil
}

// removals plans every change before any is made.
func removals(gate *core.Gate, s *scope) (changes []*setup.Change, err error) {
	targets, err := s.targets(gate)
	for _, shared := range targets {
		for _, target := range shared.WithLocal() {
			settings, err := setup.Read(target)
			if err != nil {
				return nil, refusal(err)
			}
			change, err := settings.Uninstall()
			if err != nil {
				return nil, refusal(err)
			}
			if !change.Empty() {
				changes = append(changes, change)
			}
		}
	}
	return changes, err
}
