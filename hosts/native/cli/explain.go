package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/core/shell"
	"github.com/portao-gate/portao/core/toolchain"
)

// maxCommand is well past the longest command that the gate follows.
const maxCommand = 16 << 20

type explanation struct {
	Steps           []explainedStep `json:"steps"`
	NeedsPrediction bool            `json:"needs_prediction"`
	Problem         string          `json:"problem,omitempty"`
}

type explainedStep struct {
	Args     []string          `json:"args"`
	Dir      string            `json:"dir"`
	Depth    int               `json:"depth"`
	Starts   string            `json:"starts"`
	Executes bool              `json:"executes"`
	Effects  []explainedEffect `json:"effects"`
}

type explainedEffect struct {
	Kind       toolchain.Kind   `json:"kind"`
	File       string           `json:"file"`
	Extensions []string         `json:"extensions,omitempty"`
	To         string           `json:"to,omitempty"`
	Reason     toolchain.Reason `json:"reason,omitempty"`
	Via        string           `json:"via,omitempty"`
}

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain 'COMMAND'",
		Short: "Show what the gate makes of a shell command, without running it",
		Long: `Shows each step of a command, whether it starts, which files it clears or authors
and why, and whether it needs a prediction. It assumes that the command starts
in the current folder and that every file is dirty. "-" reads it from standard input.`,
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
		report := describe(gate, gate.Explain(command, gate.Env.Dir, int(*status), *powerShell))
		warnOfConfig(cmd, gate)
		return show(cmd, *asJSON, report, func(p printer) { report.print(p, gate) })
	}
	return cmd
}

func describe(gate *core.Gate, e core.Explanation) explanation {
	name := func(file string) string {
		if file == "" {
			return ""
		}
		return gate.Name(shown(file))
	}
	report := explanation{Steps: []explainedStep{}, NeedsPrediction: e.NeedsPrediction}
	if e.Problem != nil {
		report.Problem = e.Problem.Error()
	}
	for _, s := range e.Steps {
		step := explainedStep{Args: []string{}, Dir: name(s.Dir), Depth: s.Depth, Starts: "maybe", Executes: s.Executes, Effects: []explainedEffect{}}
		switch s.Starts {
		case shell.Yes:
			step.Starts = "yes"
		case shell.No:
			step.Starts = "no"
		}
		for _, arg := range s.Args {
			step.Args = append(step.Args, shown(arg))
		}
		for _, e := range s.Effects {
			// That a step does not clear a file goes without saying if it also writes or builds it.
			if e.Kind == toolchain.Missed && slices.ContainsFunc(s.Effects, func(other toolchain.Effect) bool {
				return other.File == e.File && (other.Kind == toolchain.Authored || other.Kind == toolchain.Built)
			}) {
				continue
			}
			step.Effects = append(step.Effects, explainedEffect{e.Kind, name(e.File), e.Extensions, name(e.To), e.Reason, name(e.Via)})
		}
		report.Steps = append(report.Steps, step)
	}
	return report
}

// shown marks the parts of a word that only the real shell would know.
func shown(word string) string { return strings.ReplaceAll(word, shell.Unknown, "…") }

func (e explanation) print(p printer, gate *core.Gate) {
	dir, clears := gate.Name(gate.Disk.Real(gate.Disk.Abs("/", gate.Env.Dir))), false
	for _, step := range e.Steps {
		indent := strings.Repeat("  ", step.Depth)
		notes := map[string]string{"yes": "starts", "no": "does not start", "maybe": "may not start"}[step.Starts]
		if step.Dir != dir && step.Dir != "" {
			notes += ", in " + step.Dir
		}
		if step.Executes {
			notes += ", executes code"
		}
		p.line("%s%s  [%s]", indent, bold(step.words()), notes)
		for _, effect := range step.Effects {
			kind := yellow(string(effect.Kind))
			if effect.Kind == toolchain.Ran {
				kind, clears = green(kind.text), true
			}
			p.line("%s    %s %s", indent, kind, effect.object())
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

// words returns the step as one short line.
func (s explainedStep) words() string {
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

// object returns what the effect is on, and why.
func (e explainedEffect) object() string {
	text := e.File
	if len(e.Extensions) > 0 {
		text = "every " + strings.Join(e.Extensions, " ") + " file under " + strings.TrimSuffix(e.File, "/") + "/"
	}
	if e.To != "" {
		text += " -> " + e.To
	}
	if e.Reason != "" {
		text += ": " + strings.TrimSpace(string(e.Reason)+" "+e.Via)
	}
	return text
}
