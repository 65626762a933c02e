package evidence

import "testing"

func TestDecide(t *testing.T) {
	var (
		assumed   = Observation{Ran: true, Strength: Assumed}
		called    = Observation{Ran: true, Strength: Inferred, Reason: Called}
		notCalled = Observation{Strength: Inferred, Reason: NotCalled}
		noTests   = Observation{Strength: Inferred, Reason: NoTests}
		covered   = Observation{Ran: true, Strength: Seen}
		uncovered = Observation{Strength: Seen, Reason: NotInReport}
	)
	for name, c := range map[string]struct{ first, second, want Observation }{
		"a miss does not undo a run":         {called, notCalled, called},
		"a run overrules a miss":             {notCalled, called, called},
		"inference explains an assumed run":  {assumed, called, called},
		"a report overrules a call":          {called, uncovered, uncovered},
		"a call does not overrule a report":  {uncovered, called, uncovered},
		"a report overrules a miss":          {covered, notCalled, covered},
		"a linked package is told of a call": {notCalled, noTests, notCalled},
	} {
		effects := Decide([]Observation{c.first, c.second})
		if len(effects) != 1 || (effects[0].Kind == Ran) != c.want.Ran || effects[0].Reason != c.want.Reason {
			t.Errorf("%s: got %+v", name, effects)
		}
	}
}
