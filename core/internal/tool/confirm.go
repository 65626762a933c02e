package tool

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
)

// anyRefusal is what any program prints when it could not start.
var anyRefusal = []string{
	"command not found", ": not found", "can't open file", "Cannot find module",
	"Missing script", "No module named", "bad interpreter",
}

// shellsOwnStatus is the first status with which a shell says that it could not start a program.
const shellsOwnStatus = 126

// Confirm judges a command whose text is no longer known. The files are those that it was foreseen to run, and
// count unless its output speaks against that. If it failed with no sign of a start, only those of ifFailed do.
func (p *Project) Confirm(files, ifFailed []string, outcome shell.Outcome) []evidence.Effect {
	a := &Analysis{Project: p, Outcome: readable(outcome), counts: map[string]int{}}
	testsRan := a.Shows(anyRunner.Counted)
	var veto evidence.Reason
	switch {
	case a.Said(anyRefusal...):
		veto = evidence.NotStarted
	case a.Shows(anyRunner.Stopped), a.Shows(anyRunner.Empty) && !testsRan:
		veto = evidence.NoTests
	case slices.ContainsFunc(files, a.Failures().Broke):
		veto = evidence.FailedToLoad
	case outcome.Code != 0 && !testsRan && !a.Shows(anyRunner.Hints) && !slices.ContainsFunc(files, a.Failures().Crashed):
		veto = evidence.MaybeNotStarted
	}
	var observations []evidence.Observation
	for _, file := range files {
		needsNoSign := veto == evidence.MaybeNotStarted && outcome.Code < shellsOwnStatus && slices.Contains(ifFailed, file)
		observations = append(observations, evidence.Observation{File: file, Ran: veto == "" || needsNoSign, Strength: evidence.Inferred, Reason: veto})
	}
	return evidence.Decide(observations)
}
