package calls

import (
	"math/bits"
	"slices"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file weighs what tests bring: how often they come to a symbol, and what they replace with mocks.

// mocks is what the test in hand has replaced.
type mocks struct {
	mocked  map[string]bool // names of functions and classes, and paths of files
	blocked []*Symbol       // symbols from which a mock kept a link from being followed
}

// Replace says that some test code mocks functions and classes by their names, or whole files by their paths.
func (g *Graph) Replace(test *Symbol, names ...string) {
	if g.replaced == nil {
		g.replaced = map[*Symbol][]string{}
	}
	g.replaced[test] = append(g.replaced[test], names...)
}

// maxHelpers bounds the fixtures and helpers that call each other on the way from a test.
const maxHelpers = 3

// prepare puts in place the mocks of some test code, and counts its uses of the project's own.
// The code ran so many times, at some depth below a test. It reports whether the counts make some chain less doubtful.
func (g *Graph) prepare(s *Symbol, times int32, depth int) (improves bool) {
	if !s.isTestCode() || depth > maxHelpers || s.preparing {
		return false
	}
	s.preparing = true
	links := g.linksOf(s) // reading them also finds its mocks
	for _, name := range g.replaced[s] {
		if g.mocked == nil {
			g.mocked = map[string]bool{}
		}
		g.mocked[name] = true
	}
	var helpers []*Symbol
	for _, l := range links {
		uses := times * max(l.times, 1)
		switch {
		case l.to.isTestCode():
			if l.to.pending == 0 {
				helpers = append(helpers, l.to)
			}
			l.to.pending += uses
		case !g.repeating:
			l.to.uses = min(l.to.uses+uses, maxUses)
			improves = improves || !l.to.reached || g.entry(l.to)-g.credit(l.to)+l.doubt < l.to.doubt
		}
	}
	for _, helper := range helpers {
		uses := min(helper.pending, maxUses)
		helper.pending = 0
		improves = g.prepare(helper, uses, depth+1) || improves
	}
	s.preparing = false
	s.reached = s.reached && !improves // its links are then followed again
	return improves
}

// maxUses is where more uses of a symbol stop counting.
const maxUses = 1 << 10

func (s *Symbol) isTestCode() bool { return s.File != nil && s.File.IsTest }

// entry returns the doubt with which tests come to a symbol, or for nil that with which the program's own code starts.
// The more often tests do, the more inputs they try, and the more of its branches they take.
func (g *Graph) entry(s *Symbol) Doubt {
	switch {
	case g.started:
		return fromCommand
	case s == nil:
		return fromLoading
	}
	doublings := Doubt(bits.Len(uint(max(s.uses, 1))) - 1)
	return max(fromOneTest-doublings*perDoubling, 0)
}

// credit returns what is taken off the chains that start where the test in hand comes to a symbol.
func (g *Graph) credit(s *Symbol) Doubt {
	credit := perLateDoubling * Doubt(bits.Len(uint(s.uses/(2*manyUses))))
	if g.testIsChanged {
		credit += forChangedTest
	}
	return min(credit, maxCredit)
}

// isMocked reports whether a mock stands in for a symbol. A test that names the symbol itself may still have the real one.
func (g *Graph) isMocked(s, from *Symbol) bool {
	if len(g.mocked) == 0 || s.File == nil || s.File.IsTest || from == nil {
		return false
	}
	isNamed := s.Kind <= Type && !from.isTestCode() && (g.mocked[s.Name] || s.Receiver != "" && g.mocked["."+s.Name])
	if !isNamed && !g.mocked[s.File.Path] {
		return false
	}
	g.blocked = append(g.blocked, from)
	return true
}

// unmock lets a later test follow again the chains that a mock cut short.
func (g *Graph) unmock() {
	for _, s := range g.blocked {
		for ; s != nil && s.reached; s = s.from {
			s.reached = false
		}
	}
	g.mocks = mocks{}
}

// DependsOnPlatform recognises the condition of a skip that most machines pass, such as sys.platform == "win32".
func DependsOnPlatform(condition scan.Tokens) bool {
	const platformWords argv.Words = "platform sys win windows darwin cygwin nt geteuid getuid hasattr"
	return slices.ContainsFunc(condition, func(t scan.Token) bool { return argv.AnyIn(substr.Words(t.Text), platformWords) })
}
