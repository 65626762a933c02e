package core

import (
	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/shell"
	"github.com/portao-gate/portao/core/toolchain"
)

// Explanation is what the gate makes of a command that has not run.
type Explanation struct {
	Steps           []toolchain.StepReport
	NeedsPrediction bool
	// Problem is a syntax error, or a limit that the command is past.
	Problem error
}

// Explain analyses a command as if it had started in dir and ended with a status, and every file were dirty.
func (g *Gate) Explain(command, dir string, status int, powerShell bool) Explanation {
	ev := &agent.Event{Command: command, PowerShell: powerShell}
	analysis := g.analyse(ev, g.Disk.Abs(g.Root, dir), shell.Outcome{Ending: shell.Exited, Code: status, Whole: true})
	e := Explanation{Steps: analysis.Report(), NeedsPrediction: analysis.Executes() && g.Config().Prediction}
	if e.Problem = analysis.Limit(); e.Problem == nil {
		e.Problem = analysis.Trace.Err
	}
	return e
}
