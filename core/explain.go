package core

import (
	"cmp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Explanation is what the gate makes of a command that has not run. Its files are named as in messages.
type Explanation struct {
	Steps           []ExplainedStep `json:"steps"`
	NeedsPrediction bool            `json:"needs_prediction"`
	// Problem is a syntax error, or a limit that the command is past.
	Problem string `json:"problem,omitempty"`
}

// ExplainedStep is one simple command.
type ExplainedStep struct {
	Args     []string          `json:"args"`
	Dir      string            `json:"dir"`
	Depth    int               `json:"depth"`  // how many wrappers, scripts and tasks enclose it
	Starts   string            `json:"starts"` // "yes", "no" or "maybe"
	Executes bool              `json:"executes"`
	Effects  []ExplainedEffect `json:"effects"`
}

// ExplainedEffect is one thing that a step does to one file.
type ExplainedEffect struct {
	Kind string `json:"kind"`
	File string `json:"file"`
	// Extensions is set if File is a folder: the effect is on every such file below it.
	Extensions []string `json:"extensions,omitempty"`
	To         string   `json:"to,omitempty"`
	Reason     string   `json:"reason,omitempty"`
	Via        string   `json:"via,omitempty"` // completes Reason
	// Functions are those of File that have changed, and Calls is the chain that leads to one of them.
	Functions []string `json:"functions,omitempty"`
	Calls     []string `json:"calls,omitempty"`
	// Report is the coverage report in which the session's last run entered none of Functions.
	Report string `json:"report,omitempty"`
}

// Clears reports whether the effect counts as a run of the file.
func (e ExplainedEffect) Clears() bool { return e.Kind == string(evidence.Ran) }

// Explain analyses a command as if it had started in dir and ended with a status, and every file were dirty.
// Only a session's state can say which functions have changed; in any other file, loading is enough.
func (g *Gate) Explain(command, dir string, status int, powerShell bool, s *State) Explanation {
	ev := &agent.Event{Command: command, PowerShell: powerShell}
	analysis := g.analyse(ev, g.Disk.Abs(g.Root, dir), shell.Outcome{Ending: shell.Exited, Code: status, Whole: true})
	e := Explanation{Steps: []ExplainedStep{}, NeedsPrediction: analysis.Executes() && g.Config().Prediction}
	for _, step := range analysis.Report(dirtyFiles(s)) {
		e.Steps = append(e.Steps, g.explainStep(step, s))
	}
	if problem := cmp.Or(analysis.Limit(), analysis.Trace.Err); problem != nil {
		e.Problem = problem.Error()
	}
	return e
}

func (g *Gate) explainStep(s tool.StepReport, state *State) ExplainedStep {
	name := func(file string) string {
		if file == "" {
			return ""
		}
		return g.Name(markUnknown(file))
	}
	step := ExplainedStep{Args: []string{}, Dir: name(s.Dir), Depth: s.Depth, Starts: "maybe", Executes: s.Executes, Effects: []ExplainedEffect{}}
	switch s.Starts {
	case shell.Yes:
		step.Starts = "yes"
	case shell.No:
		step.Starts = "no"
	}
	for _, arg := range s.Args {
		step.Args = append(step.Args, markUnknown(arg))
	}
	for _, e := range s.Effects {
		// That a step does not clear a file goes without saying if it also writes or builds it.
		obvious := e.Kind == evidence.Missed && slices.ContainsFunc(s.Effects, func(other evidence.Effect) bool {
			return other.File == e.File && (other.Kind == evidence.Authored || other.Kind == evidence.Built)
		})
		if obvious {
			continue
		}
		effect := ExplainedEffect{
			Kind: string(e.Kind), File: name(e.File), Extensions: e.Extensions, To: name(e.To),
			Reason: e.Reason.In("en"), Via: name(e.Via), Calls: e.Calls,
		}
		if m := state.mark(e.File); m != nil && (e.Kind == evidence.Ran || e.Kind == evidence.Missed) {
			effect.Functions, effect.Report = g.ChangedFunctions(m), name(m.Report)
		}
		step.Effects = append(step.Effects, effect)
	}
	return step
}

// markUnknown shows the parts of a word that only the real shell would know.
func markUnknown(word string) string { return strings.ReplaceAll(word, shell.Unknown, "…") }
