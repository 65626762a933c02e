package calls

import (
	"cmp"
	"slices"
)

// This file follows links, least doubtful first.

// progress is what the graph knows of a symbol.
type progress struct {
	reached       bool
	read          bool    // its links are known
	told          bool    // Entered has been called
	isMain        bool    // it is the word for a file that is run as a program
	preparing     bool    // its helpers are being counted
	doubt         Doubt   // of the best chain to it
	from          *Symbol // the one before it on that chain
	uses, pending int32   // by tests: in all, and by the one that is being prepared
	linkedWith    Doubt   // for a word, the doubt of the latest link to it
	linkedBy      *Symbol // and whose link that is
	links         []link
	waiting       []waiter // links of others that need this one
	load          func()   // loads files
}

// link says that reaching one symbol leads to another, if a third is reached too.
type link struct {
	to, needs *Symbol
	doubt     Doubt
	times     int32 // that a test follows it
}

type waiter struct {
	from *Symbol
	link
}

// reach notes a chain to a symbol, if it is the least doubtful so far.
func (g *Graph) reach(s *Symbol, doubt Doubt, from *Symbol) {
	doubt = max(doubt, -maxCredit)
	isBetter := doubt <= limit+slack && (!s.reached || doubt < s.doubt)
	if !isBetter || s.Kind == Package || g.isMocked(s, from) {
		return
	}
	if s.load != nil && (doubt > limit || from != nil && from.doubt > importLimit) { // loading a file gets no slack
		return
	}
	if doubt > limit && !g.lenient && !g.isSubject(s) {
		g.doubtful = append(g.doubtful, chain{s, from, doubt})
		return
	}
	if !s.reached && s.Kind == Function && !s.isTestCode() {
		g.functions++
	}
	if !s.reached && g.testing {
		g.byTests = append(g.byTests, s)
		g.nearChange = g.nearChange || s.File != nil && s.File.isDirty && !s.File.IsTest
	}
	s.reached, s.doubt, s.from = true, doubt, from
	g.queue.push(s)
	if s.Kind == Function && !s.told {
		s.told = true
		g.Entered(s)
	}
}

// chain is the last step of a way to a symbol.
type chain struct {
	to, from *Symbol
	doubt    Doubt
}

// relent follows the chains that were a little too doubtful, if the run is small. A few functions have few ways through them.
func (g *Graph) relent() {
	if g.functions <= fewFunctions {
		g.lenient = true
		for _, c := range g.doubtful {
			g.reach(c.to, c.doubt, c.from)
		}
		g.settle()
	}
	g.lenient, g.doubtful = false, g.doubtful[:0]
}

// settle follows the links of all that has been reached.
// Code that is too doubtful to load a file is left unread for as long as no call is awaited.
func (g *Graph) settle() {
	for !g.Done() {
		s := g.queue.pop()
		if s == nil && !g.recallDistant() {
			break
		} else if s == nil {
			continue
		}
		if s.doubt > importLimit && s.File != nil && !s.read && !g.AwaitsCall() {
			g.distant = append(g.distant, s)
		} else {
			g.follow(s)
		}
	}
	g.current = nil
}

// recallDistant queues what was left unread, if a call is now awaited. It reports whether it did.
func (g *Graph) recallDistant() bool {
	if len(g.distant) == 0 || !g.AwaitsCall() {
		return false
	}
	for _, s := range g.distant {
		if s.reached {
			g.queue.push(s)
		}
	}
	g.distant = g.distant[:0]
	return true
}

func (g *Graph) follow(s *Symbol) {
	g.current = s
	for _, l := range g.linksOf(s) {
		if l.needs == nil || l.needs.reached {
			g.reach(l.to, g.doubtBefore(s, l)+l.doubt, s)
		}
	}
	for _, w := range s.waiting {
		if w.from.reached {
			g.reach(w.to, max(g.needed(w.from, s), w.from.doubt)+w.doubt, cmp.Or(s.callerOfWord(), w.from))
		}
	}
	if s.load != nil {
		s.load()
	}
}

// doubtBefore returns the doubt from which a symbol's link starts.
func (g *Graph) doubtBefore(from *Symbol, l link) Doubt {
	switch {
	case l.needs != nil:
		return max(from.doubt, g.needed(from, l.needs))
	case from.isTestCode() && !l.to.isTestCode():
		return max(from.doubt, g.entry(l.to)) - g.credit(l.to)
	case from.Kind == Module && l.to.Kind == Function && !from.isTestCode():
		return max(from.doubt, g.entry(nil))
	}
	return from.doubt
}

// needed returns the doubt that a link takes from the symbol that it needs.
// Where a test itself makes a value for an interface, it means the calls of its methods to come, however far off they are.
func (g *Graph) needed(from, needs *Symbol) Doubt {
	if g.Exact && from.Kind == Type && from.from != nil && from.from.isTestCode() {
		return min(needs.doubt, needs.doubt/2)
	}
	return needs.doubt
}

// callerOfWord returns the symbol that used a word, or nil if this is no word.
func (s *Symbol) callerOfWord() *Symbol {
	if s.Kind != word {
		return nil
	}
	return s.from
}

// linksOf returns a symbol's links, which it reads once.
func (g *Graph) linksOf(s *Symbol) []link {
	if s.read {
		return s.links
	}
	s.read = true
	if s.File != nil {
		g.readLinks(s)
	}
	for _, l := range s.links {
		if l.needs != nil {
			l.needs.waiting = append(l.needs.waiting, waiter{s, l})
		}
	}
	return s.links
}

// maxChain bounds the calls that are shown to a person.
const maxChain = 12

// Chain returns the functions and files that lead to a symbol, and whether a test started them as another program.
func (s *Symbol) Chain() (titles []string, spawned bool) {
	for steps := 0; s != nil && steps < 20*maxChain; s, steps = s.from, steps+1 {
		spawned = spawned || s.Kind == program
		if (s.Kind == Function || s.Kind == Module) && s.Title() != "" && len(titles) < maxChain {
			titles = append(titles, s.Title())
		}
	}
	slices.Reverse(titles)
	return titles, spawned
}
