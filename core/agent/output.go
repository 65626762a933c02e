package agent

import (
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
)

// No client cuts an output shorter than neverCut. Below cutUnsaid, one that does says "truncated".
const neverCut, cutUnsaid = 9000, 27_000

// savedEnds is how much is read from each end of output that a client saved in a file.
const savedEnds = 2 << 20

// Ended records a command's result.
func (ev *Event) Ended(ending shell.Ending, code int, output string) {
	short := len(output) < neverCut
	uncut := len(output) < cutUnsaid && !strings.Contains(output, "truncated")
	ev.Outcome = shell.Outcome{Ending: ending, Code: code, Output: output, Whole: ranToItsEnd(ending) && (short || uncut)}
}

func ranToItsEnd(ending shell.Ending) bool {
	return ending != shell.Background && ending != shell.Killed
}

// Complete adds to an AfterCommand event what only the transcript knows.
func (ev *Event) Complete(view *disk.View) {
	if ev.Agent.FindOutcome != nil {
		ev.Agent.FindOutcome(ev, view)
	}
}

// ReadOutput gives an outcome the output that a client saved in a file. It reports false if that cannot be read.
func ReadOutput(view *disk.View, name string, outcome *shell.Outcome) bool {
	if name == "" {
		return false
	}
	text, whole, err := view.Ends(view.Abs("/", name), savedEnds)
	if err != nil {
		return false
	}
	outcome.Output, outcome.Whole = text, whole && ranToItsEnd(outcome.Ending)
	return true
}
