// Package evidence is the one place that clears a file.
//
// Sources such as import walks, coverage reports and requests say what they observed of a step.
// [Decide] weighs their observations, and returns the effects that the gate applies to its state.
package evidence

// Strength says how an observation is known. A stronger one overrules a weaker one.
type Strength int

// The strengths, weakest first.
const (
	Assumed  Strength = iota // by the rule that a whole suite runs its project
	Inferred                 // from the command, its output, imports and calls
	Seen                     // in a report that the run wrote
)

// Observation says that a step ran a file's change, or that it came close and did not.
type Observation struct {
	File     string
	Ran      bool
	Strength Strength
	Reason   Reason
	// Via, Calls and Extensions are as in an [Effect].
	Via        string
	Calls      []string
	Extensions []string
}

// Decide returns one effect for each file in one step's observations, in the order of first mention.
func Decide(observations []Observation) []Effect {
	var winners []Observation
	places := map[string]int{}
	for _, o := range observations {
		i, known := places[o.File]
		switch {
		case !known || len(o.Extensions) > 0:
			places[o.File] = len(winners)
			winners = append(winners, o)
		case o.overrules(winners[i]):
			winners[i] = o
		}
	}
	effects := make([]Effect, len(winners))
	for i, o := range winners {
		effects[i] = Effect{Kind: Missed, File: o.File, Reason: o.Reason, Via: o.Via, Calls: o.Calls, Extensions: o.Extensions}
		if o.Ran {
			effects[i].Kind = Ran
		}
	}
	return effects
}

// overrules compares an observation with an earlier one of the same file.
// Short of a report, a miss only says that one way did not lead to the file, so it never undoes a run.
func (o Observation) overrules(earlier Observation) bool {
	switch {
	case (o.Strength == Seen) != (earlier.Strength == Seen):
		return o.Strength == Seen
	case earlier.Ran:
		return o.Ran && o.Strength > earlier.Strength
	}
	return earlier.Reason != NotCalled || o.Reason != NoTests // a package with no tests may be linked into another's
}
