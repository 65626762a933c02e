// Package cli is the commands that people type.
package cli

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts/native"
	"github.com/portao-gate/portao/hosts/native/internal/setup"
)

// version is set by the linker.
var version string

// Exit statuses other than 0.
const (
	exitFailure = 1
	exitUsage   = 2
)

// failure is an error met while doing the job. Any other error is a mistake in the command line.
type failure struct {
	err error // nil if the command has already said what is wrong
	fix string
}

func (f failure) Error() string { return fmt.Sprint(f.err) }

// Main runs a command line, without the program's name, and returns its exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	p := newPrinter(stderr)
	if f, ok := errors.AsType[failure](err); ok {
		if f.err != nil {
			p.line("portao: %s", f.err)
			p.line("%s", f.fix)
		}
		return exitFailure
	}
	for line := range strings.Lines("portao: " + strings.TrimSpace(err.Error())) {
		p.line("%s", strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  "))
	}
	p.line("Run `%s --help` for an example.", cmd.CommandPath())
	return exitUsage
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use: "portao",
		Long: `Portao is a hook for coding agents. It does not let a turn end on code that
the agent wrote and nobody ran, and it asks for a prediction before code runs.`,
		Example: `  portao audit    # how often did past turns end on unrun code?
  portao init     # register the hook in this project
  portao doctor   # watch it block, then pass`,
		Version:       currentVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(initCommand(), uninstallCommand(), doctorCommand(), statusCommand(),
		explainCommand(), auditCommand(), hookCommand(), versionCommand())
	return root
}

func currentVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

func versionLine() string {
	return fmt.Sprintf("portao %s %s/%s %s", currentVersion(), runtime.GOOS, runtime.GOARCH, runtime.Version())
}

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "version", Short: "Print the version", Example: "  portao version --json",
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := jsonFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		report := map[string]string{"version": currentVersion(), "os": runtime.GOOS, "arch": runtime.GOARCH, "go": runtime.Version()}
		return show(cmd, *asJSON, report, func(p printer) { p.line("%s", versionLine()) })
	}
	return cmd
}

// hookCommand is here for help and completions: a real call of the hook never reaches the command parser.
func hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "Handle one event from an agent (the command that init registers)",
		Long: `Reads one JSON event on standard input and prints the answer, if there is one.
It always exits 0; "portao doctor" shows its faults. Plain "portao" with piped
input does the same.`,
		Example: `  echo '{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"Write","tool_input":{"file_path":"calc.py"}}' | portao hook
  echo '{"hook_event_name":"Stop","session_id":"s"}' | portao hook --lang en`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	choiceFlag(cmd, "lang", "language of messages to the agent, pt by default", "pt", "en")
	cmd.Flags().Bool("no-prediction", false, "switch the prediction gate off")
	return cmd
}

// choice is a flag that takes words from a fixed list.
type choice struct {
	allowed []string
	chosen  []string
}

func choiceFlag(cmd *cobra.Command, name, usage string, allowed ...string) *choice {
	c := &choice{allowed: allowed}
	cmd.Flags().Var(c, name, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
	return c
}

func (c *choice) Type() string { return strings.Join(c.allowed, "|") }

// String returns the last word given, or "".
func (c *choice) String() string {
	if len(c.chosen) == 0 {
		return ""
	}
	return c.chosen[len(c.chosen)-1]
}

func (c *choice) Set(text string) error {
	for word := range strings.SplitSeq(strings.ToLower(text), ",") {
		word = strings.TrimSpace(word)
		if !slices.Contains(c.allowed, word) {
			return errors.New("choose from " + strings.Join(c.allowed, ", "))
		}
		c.chosen = append(c.chosen, word)
	}
	return nil
}

// projectGate returns the gate for the current folder, which finds the project as the hook does.
func projectGate() *core.Gate { return native.Host().Gate(nil) }

// currentFolder returns where the person is, as the gate spells it.
func currentFolder(gate *core.Gate) string { return gate.Disk.Real(gate.Disk.Abs("/", gate.Env.Dir)) }

// gateFor returns the project's gate as a registered command would have it.
func gateFor(c setup.Command) *core.Gate {
	host := native.Host()
	host.Env.Lang, host.Env.NoPrediction = c.Lang, c.NoPrediction
	return host.Gate(nil)
}
