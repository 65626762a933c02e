package tool

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
)

// What any program prints when it could not start, or found no test.
var (
	anyRefusal = []string{"command not found", ": not found", "can't open file", "Cannot find module", "Missing script", "No module named", "bad interpreter"}
	anyNoTests = []string{"no tests ran", "Ran 0 tests", "No tests found", "No test files found", "# tests 0\n", "no tests to run", "[build failed]"}
)

// Confirm judges a command whose text is no longer known. The files are those that it was
// foreseen to run; they count unless its output speaks against that, or it failed with no sign of a start.
func (p *Project) Confirm(files []string, outcome shell.Outcome) []evidence.Effect {
	a := &Analysis{Project: p, Outcome: readable(outcome)}
	var veto evidence.Reason
	switch {
	case a.Said(anyRefusal...):
		veto = evidence.NotStarted
	case a.Said(anyNoTests...):
		veto = evidence.NoTests
	case slices.ContainsFunc(files, a.Failures().Broke):
		veto = evidence.FailedToLoad
	case outcome.Code != 0 && !a.Said(signsOfAnyTest...) && !slices.ContainsFunc(files, a.Failures().Crashed):
		veto = evidence.MaybeNotStarted
	}
	var observations []evidence.Observation
	for _, file := range files {
		observations = append(observations, evidence.Observation{File: file, Ran: veto == "", Strength: evidence.Inferred, Reason: veto})
	}
	return evidence.Decide(observations)
}

// signsOfAnyTest are in the output of a runner, whichever it is, in which a test failed.
var signsOfAnyTest = []string{" failed in ", " failed, ", " failed |", " failed (", " passed", "FAILED (", "--- FAIL", "not ok ", " failing\n", " failure", "AssertionError"}
