package shell

// A cond is a Boolean formula over unknowns such as "this command succeeded".
// Formulas are nodes of a reduced binary decision diagram, so equal formulas are equal values.
type cond int32

const (
	never cond = iota
	always
)

const maxFormulas = 200_000

// A decision is a node of the diagram: the formula that is left if an unknown is false, and if it is true.
type decision struct {
	unknown int32 // later unknowns sit nearer the root, so that extending a chain is cheap
	no, yes cond
}

// logic holds the formulas of one command.
type logic struct {
	nodes    []decision
	unique   map[decision]cond
	memo     map[[3]cond]cond
	unknowns int32
}

func newLogic() logic {
	return logic{nodes: make([]decision, 2, 16), unique: map[decision]cond{}, memo: map[[3]cond]cond{}}
}

// full reports that formulas have outgrown their limit, and no longer mean anything.
func (l *logic) full() bool { return len(l.memo) > maxFormulas }

// fresh returns a new unknown.
func (l *logic) fresh() cond {
	l.unknowns++
	return l.node(decision{l.unknowns, never, always})
}

func (l *logic) node(d decision) cond {
	if d.no == d.yes {
		return d.no
	}
	c, ok := l.unique[d]
	if !ok {
		c = cond(len(l.nodes))
		l.nodes = append(l.nodes, d)
		l.unique[d] = c
	}
	return c
}

// pick is "if test then yes else no".
func (l *logic) pick(test, yes, no cond) cond {
	switch {
	case test == always || yes == no:
		return yes
	case test == never:
		return no
	case yes == always && no == never, l.full():
		return test
	}
	key := [3]cond{test, yes, no}
	if c, ok := l.memo[key]; ok {
		return c
	}
	top := max(l.nodes[test].unknown, l.nodes[yes].unknown, l.nodes[no].unknown)
	t0, t1 := l.branches(test, top)
	y0, y1 := l.branches(yes, top)
	n0, n1 := l.branches(no, top)
	c := l.node(decision{top, l.pick(t0, y0, n0), l.pick(t1, y1, n1)})
	l.memo[key] = c
	return c
}

func (l *logic) branches(c cond, unknown int32) (no, yes cond) {
	if d := l.nodes[c]; d.unknown == unknown {
		return d.no, d.yes
	}
	return c, c
}

func (l *logic) not(a cond) cond        { return l.pick(a, never, always) }
func (l *logic) and(a, b cond) cond     { return l.pick(a, b, never) }
func (l *logic) or(a, b cond) cond      { return l.pick(a, always, b) }
func (l *logic) unless(a, b cond) cond  { return l.pick(b, never, a) }
func (l *logic) implies(a, b cond) bool { return l.unless(a, b) == never }

// atLeast holds where n or more of the conditions do.
func (l *logic) atLeast(n int, conds []cond) cond {
	reached := make([]cond, n+1)
	reached[0] = always
	for _, c := range conds {
		for k := n; k > 0; k-- {
			reached[k] = l.pick(c, reached[k-1], reached[k])
		}
	}
	return reached[n]
}

func truth(b bool) cond {
	if b {
		return always
	}
	return never
}
