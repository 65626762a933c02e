package evidence

// Kind is what a step does to a file.
type Kind string

// The kinds of effect.
const (
	Authored Kind = "authors"
	Ran      Kind = "clears"
	Missed   Kind = "does not clear" // it came close; Reason says why it does not count
	Built    Kind = "builds"         // into To
	Moved    Kind = "moves"          // to To, which is "" if that is not code
	Copied   Kind = "copies"         // to To, outside the project
	Removed  Kind = "removes"

	Staged             Kind = "stages"
	Unstaged           Kind = "unstages"
	Committed          Kind = "commits"
	RestoredFromIndex  Kind = "restores from the index"
	RestoredFromCommit Kind = "restores from a commit"
	Stashed            Kind = "stashes"
	Unstashed          Kind = "unstashes"
)

// Effect is one thing that a step does to one file.
type Effect struct {
	Kind   Kind
	File   string
	Reason Reason
	To     string
	// Via is the file that imports File, the program built from it, or the report that shows it. It completes Reason.
	Via string
	// Calls is the chain of calls that leads to a changed function, ending in that function.
	Calls []string
	// Absent is set if a file that was authored or moved is not on disk, and nothing removed it.
	Absent bool
	// Extensions is set, in an explanation, if File is a folder: the effect is on every such file below it.
	Extensions []string
}

// Report returns the coverage report that decided the effect, or "".
func (e Effect) Report() string {
	if e.Reason == InReport || e.Reason == NotInReport {
		return e.Via
	}
	return ""
}

// Withhold takes back the runs and builds of a command that could not be judged whole.
func Withhold(effects []Effect) []Effect {
	for i, e := range effects {
		if e.Kind == Ran || e.Kind == Built {
			effects[i] = Effect{Kind: Missed, File: e.File, Reason: PastLimit}
		}
	}
	return effects
}
