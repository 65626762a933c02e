package tool

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Signs is how a runner shows how far it got. Each runner has one, and passes it to [Call.MustShow].
// The marks are in order of weight: the first kind that the output holds decides.
type Signs struct {
	Runner string

	Summary Marks // a test ran; printed once by each call
	Counted Marks // a test ran; printed any number of times
	Stopped Marks // it could not build or load the code
	Empty   Marks // it had no test to run
	Hints   Marks // a test started, unless the marks above deny it; other runners may print these too
	Banner  Marks // it accepted its options and config; enough only if the rest is cut off

	Failing argv.Words // documented statuses of a run in which tests failed, and of nothing else
	Idle    argv.Words // documented statuses of a run of no test

	// Quiet is set if it was asked to succeed without a word. The call must then also say how it [shell.Call.Complains].
	Quiet bool
	// Open is set if it starts a program, whose output and status may be anything but one of the statuses in Own.
	Open bool
	Own  argv.Words

	unknown bool // nothing is known of what it prints
}

// MustShow says that the call counts only if it succeeded, or if something shows that it got as far as
// a test or the program. So an error that no table lists is never a run.
func (c *Call) MustShow(s *Signs) {
	summaries := c.Count(s.Summary)
	switch {
	case summaries > 0:
		c.Showed(s.Runner, summaries)
	case c.Shows(s.Counted):
		c.Showed(s.Runner, 1)
	case c.Shows(s.Stopped):
		c.Failed(s.Runner + " stopped")
	case c.Shows(s.Banner):
		c.Showed(s.Runner, 1)
	}
	if !s.Open {
		c.Tests()
	}
	c.runnerCalls[s.Runner]++
	c.act.proof = func() evidence.Reason { return s.judge(c) }
}

// ShareProof says that the commands which the call has started count only if it does itself.
func (c *Call) ShareProof() {
	for _, step := range c.Since() {
		if act := c.actions[step]; act != nil && act.proof == nil {
			act.proof, act.veto = c.act.proof, cmp.Or(act.veto, c.act.veto)
		}
	}
}

// judge returns why a call does not count, or "". It needs the whole command to have been followed.
func (s *Signs) judge(c *Call) evidence.Reason {
	succeeded := c.Trace.ProvenSuccess(c.Step)
	status := c.failingStatus(c.Step)
	summaries := c.Count(s.Summary)
	// With fewer summaries than calls, the one that is missing may be this call's.
	mayLackSummary := summaries > 0 && summaries < c.runnerCalls[s.Runner] && succeeded != shell.Yes
	ran := summaries > 0 || c.Shows(s.Counted) || c.countedPasses()
	switch {
	case s.Idle.Has(status):
		return evidence.NoTests
	case ran && !mayLackSummary:
		return ""
	case c.Shows(s.Stopped) && succeeded != shell.Yes:
		return evidence.FailedToLoad
	case c.Shows(s.Empty):
		return evidence.NoTests
	case ran, succeeded == shell.Yes, c.Shows(s.Hints), s.needsNoSign(c, status):
		return ""
	}
	return evidence.NoSignOfStart
}

// countedPasses reports whether the call is piped into something like "grep -c PASSED", which printed a number above 0.
func (c *Call) countedPasses() bool {
	if !c.OutputHidden() || !c.Shows(Marks{"^%d$"}) {
		return false
	}
	at := slices.Index(c.Trace.Steps, c.Step) + 1
	return at < len(c.Trace.Steps) && slices.EqualFunc(c.Trace.Steps[at].Args, []string{"grep", "-c", "passed"}, strings.EqualFold)
}

// failingStatus returns the status of a step that is known to have failed, or "".
func (a *Analysis) failingStatus(step *shell.Step) string {
	if a.Outcome.Ending != shell.Exited || a.Trace.ProvenSuccess(step) != shell.No {
		return ""
	}
	return strconv.Itoa(a.Outcome.Code)
}

// cutStatuses are those of a program that timeout or a signal ended.
const cutStatuses argv.Words = "124 130 137 143"

// errorWords are in nearly every report of an error, in any tool. Most lack their first letter, to match it in either case.
var errorWords = []string{"rror", "ERROR", "atal", "FATAL", "ailed", "FAIL", "xception", "Usage: ", "usage: ", "annot ", "ould not ", "not found"}

// needsNoSign reports whether a call counts though it printed no sign of a test and is not known to have succeeded.
// The status is its own, or "" if that is hidden.
func (s *Signs) needsNoSign(c *Call, status string) bool {
	outcome := c.Outcome
	cutShort := outcome.Ending == shell.Killed || outcome.Ending == shell.Background || cutStatuses.Has(strconv.Itoa(outcome.Code))
	switch {
	case status != "" && !cutShort:
		// No real runner fails without a word, so with none where it would be heard, only the status was reported.
		statusAlone := outcome.Output == "" && c.AllHeard() && status == "1"
		unheard := outcome.Output == "" || c.OutputHidden() && c.ErrorsHidden()
		testsFailed := s.Failing.Has(status) && unheard
		programFailed := s.Open && !s.Own.Has(status)
		return statusAlone || testsFailed || programFailed
	case s.Open, s.Quiet && c.Trace.Succeeded(c.Step) == shell.Yes:
		return true
	case c.Said(errorWords...):
		return false
	case s.unknown, cutShort, c.OutputHidden() && !c.ErrorsHidden(), !c.EndHeard() && c.Shows(s.Banner):
		return true
	}
	// A real runner would have said more, so the event was made by hand.
	return outcome.Code == 0 && (outcome.Output == "" || !c.OutputHidden() && isTrivial(outcome.Output))
}

// isTrivial reports whether an output is a word or two, such as "ok".
func isTrivial(output string) bool {
	words := len(strings.Fields(output))
	return 0 < words && words <= 2 && !strings.ContainsAny(output, ":/{}")
}

// anyRunner is for tests whose runner is not known, by what most runners print.
var anyRunner = Signs{
	Runner:  "tests",
	unknown: true,
	Counted: Marks{
		"%d passed", "%d failed", "%d passing", "%d failing", "%d pass$", "%d fail$", "%d tests", "%d test,", "%d test ", "%d example",
		"%d runs, ", "%d specs", "Tests run: %d", "Passed: %d", "^# pass %d", "^# fail %d", "^not ok ", "^--- PASS", "^--- FAIL",
	},
	Stopped: Marks{"[build failed]", "[setup failed]", "Tests:%s 0 total"},
	Empty: Marks{
		"no tests ran", "No tests found", "No test files found", "Ran 0 tests", "^0 tests",
		"^0 examples", "^0 passing", "^# tests 0", "no tests to run",
	},
	Hints: Marks{"^PASS", "^FAIL", "PASSED", "^ok ", "✓", "✔", "AssertionError"},
}

// mustShowAnyTests is [Call.MustShow] for a runner that is not known. With a hidden status, only a complaint holds it.
func (c *Call) mustShowAnyTests() {
	if c.act.proof == nil {
		c.act.proof = func() evidence.Reason { return anyRunner.judge(c) }
	}
}
