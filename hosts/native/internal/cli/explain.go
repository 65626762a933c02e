package cli

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/portao-gate/portao/core"
)

// maxCommand is well past the longest command that the gate follows.
const maxCommand = 16 << 20

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain 'COMMAND'",
		Short: "Show what the gate makes of a shell command, without running it",
		Long: `Shows each step of a command, whether it starts, which files it clears or authors
and why, and whether it needs a prediction. It assumes that the command starts
in the current folder and that every file is dirty. Where the latest session has
changed functions, it shows the calls that lead to one. "-" reads the command
from standard input.`,
		Example: `  portao explain 'cd app && python3 main.py | tail'
  portao explain --status 1 'make lint && pytest'`,
		ValidArgsFunction: cobra.NoFileCompletions,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || strings.TrimSpace(args[0]) == "" {
				return errors.New("explain takes one command, in quotes")
			}
			return nil
		},
	}
	asJSON := jsonFlag(cmd)
	status := cmd.Flags().Uint8("status", 0, "the exit status to assume")
	powerShell := cmd.Flags().Bool("powershell", false, "read the command as PowerShell")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		command := args[0]
		if command == "-" {
			data, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), maxCommand))
			if err != nil {
				return failure{err, "Give the command as an argument."}
			}
			command = strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
		}
		gate := registeredGate()
		report := gate.Explain(command, currentFolder(gate), int(*status), *powerShell, latestState(gate))
		warnOfConfig(cmd, gate)
		return show(cmd, *asJSON, report, func(p printer) { printExplanation(p, gate, report) })
	}
	return cmd
}

// latestState returns the state of the session that changed last, or else an empty one.
func latestState(gate *core.Gate) *core.State {
	store := projectStore(gate)
	sessions, _ := store.Sessions() // doctor says why state cannot be read
	if len(sessions) == 0 {
		return core.NewState(gate.Disk.Style)
	}
	state, _ := store.LoadFile(sessions[0].Name)
	return state
}

func printExplanation(p printer, gate *core.Gate, e core.Explanation) {
	dir, clears := gate.Name(currentFolder(gate)), false
	for _, step := range e.Steps {
		indent := strings.Repeat("  ", step.Depth)
		notes := map[string]string{"yes": "starts", "no": "does not start", "maybe": "may not start"}[step.Starts]
		if step.Dir != dir && step.Dir != "" {
			notes += ", in " + step.Dir
		}
		if step.Executes {
			notes += ", executes code"
		}
		p.line("%s%s  [%s]", indent, bold(stepWords(step)), notes)
		for _, effect := range step.Effects {
			kind := yellow(effect.Kind)
			if effect.Clears() {
				kind, clears = green(kind.text), true
			}
			p.line("%s    %s %s", indent, kind, describeEffect(effect))
			if len(effect.Functions) > 0 {
				p.line("%s        changed functions: %s", indent, strings.Join(effect.Functions, ", "))
			}
			if effect.Report != "" {
				p.line("%s        the last run entered none, by its report %s; a new report also overrules inference", indent, effect.Report)
			}
		}
	}
	if len(e.Steps) > 0 {
		p.line("")
	}
	if e.Problem != "" {
		p.line("%s %s", red("Cannot follow all of it:"), e.Problem)
	}
	if !clears {
		p.line("It clears nothing.")
	}
	switch {
	case e.NeedsPrediction:
		p.line("It needs a prediction.")
	case gate.Config().Prediction:
		p.line("It needs no prediction.")
	default:
		p.line("It needs no prediction: that gate is off.")
	}
}

// stepWords returns the step as one short line.
func stepWords(s core.ExplainedStep) string {
	const maxWord = 60
	var words []string
	for _, word := range s.Args {
		if letters := []rune(word); len(letters) > maxWord {
			word = string(letters[:maxWord]) + "…"
		}
		if word == "" || strings.ContainsAny(word, " \t\n") {
			word = "'" + word + "'"
		}
		words = append(words, word)
	}
	if len(words) == 0 {
		return "(no program)"
	}
	return strings.Join(words, " ")
}

// describeEffect returns what the effect is on, and why.
func describeEffect(e core.ExplainedEffect) string {
	text := e.File
	if len(e.Extensions) > 0 {
		text = "every " + strings.Join(e.Extensions, " ") + " file under " + strings.TrimSuffix(e.File, "/") + "/"
	}
	if e.To != "" {
		text += " -> " + e.To
	}
	if e.Reason != "" {
		text += ": " + strings.TrimSpace(e.Reason+" "+e.Via)
	}
	if len(e.Calls) > 0 {
		text += " " + strings.Join(e.Calls, " -> ")
	}
	return text
}
