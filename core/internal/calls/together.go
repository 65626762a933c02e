package calls

// This file follows the tests of one file together, and apart from those of other files.

// together is what the tests that are followed together have reached.
type together struct {
	testing       bool // they are being followed now
	repeating     bool // they are also followed at another time, which is when their uses count
	tests         tests
	subject       string // what their file is named after
	testIsChanged bool   // the one in hand is
	nearChange    bool   // they have reached something in a dirty file
	byTests       []*Symbol
	functions     int     // how many of the project's own
	doubtful      []chain // those just past the limit
	lenient       bool    // those are being followed too

	// Tests that came near a change: the latest file's, and those before whose uses later ones have added to.
	latest, outdated []tests
}

// tests is what was given to Run for each test of a file.
type tests [][]*Symbol

// Every selects all tests.
func Every(*Symbol) bool { return true }

// Together follows the tests of a file. What an earlier file's reached is forgotten first,
// so that an object made in one and a method named in another do not add up to a call.
func (g *Graph) Together(run func()) {
	for _, s := range g.byTests {
		s.reached = false
	}
	g.byTests, g.tests, g.functions, g.nearChange = g.byTests[:0], nil, 0, false
	g.testing = true
	run()
	if !g.repeating {
		g.enterMissedSubjects()
	}
	g.testing, g.testIsChanged = false, false
	if g.repeating {
		return
	}
	g.outdated, g.latest = append(g.outdated, g.latest...), nil
	if g.nearChange {
		g.latest = []tests{g.tests}
	}
}

// noteTest is told of what Run is given. The test itself comes after its set-up.
func (g *Graph) noteTest(roots []*Symbol) {
	if !g.testing || len(roots) == 0 {
		return
	}
	g.tests = append(g.tests, roots)
	if test := roots[len(roots)-1]; test.File != nil {
		g.subject, g.testIsChanged = test.File.subject, test.File.isDirty && (test.Kind != Function || g.IsChanged(test))
	}
}

// Skim is Together for the few tests of a file that are likeliest to reach a change, and then RunLoaded for the dirty files alone.
// That mostly finds all that is of interest, for a small part of the reading.
func (g *Graph) Skim(run func()) {
	g.repeat(run)
	g.runLoadedIf(g.IsDirty)
}

// Revisit follows again the tests that came near a change before all uses had been counted.
// Otherwise a file that is followed early would be judged as if it were the only one.
func (g *Graph) Revisit() {
	for _, file := range g.outdated {
		g.repeat(func() {
			for _, roots := range file {
				if !g.Done() {
					g.Run(roots...)
				}
			}
		})
	}
	g.outdated = nil
}

func (g *Graph) repeat(run func()) {
	g.repeating = true
	g.Together(run)
	g.repeating = false
}
