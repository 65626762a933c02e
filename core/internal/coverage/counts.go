package coverage

// Counts is what a report says of one file.
type Counts struct {
	lines   map[int]bool // each line that holds code, and whether it ran
	entries map[int]bool // each line on which a function starts, and whether one that starts there was entered
}

// Span is the lines of a function.
type Span struct {
	First int
	Body  int // the first line that holds nothing of the header; 0 if there is none
	Last  int
	// Shared is set if another function starts on the line First, so that a hit there may be either's.
	Shared bool
}

// Counting says which lines of a function a language's tools count when its file is merely loaded.
type Counting int

// The ways of counting.
const (
	// Enclosed is for JavaScript, Ruby and their like: the header runs at load, and V8 counts the closing line too.
	Enclosed Counting = iota
	// Indented is for Python: the header runs at load, and the last line belongs to the body.
	Indented
	// Compiled is for languages in which no line of a function runs until it is called.
	Compiled
)

// Answer is what a report shows.
type Answer int

// The answers.
const (
	Unknown Answer = iota
	Missed
	Hit
)

// Entered says whether a function was entered. It is [Unknown] if the report leaves the function out,
// or cannot tell a call from a load, as for "def f(): return 1".
func (c *Counts) Entered(f Span, counting Counting) Answer {
	body, last := f.Body, f.Last
	if body == 0 {
		body = f.Last + 1
	}
	if counting != Indented {
		last--
	}

	// Counts of calls are the best evidence. coverage.py has none: it makes them up from lines.
	header := among(c.entries, f.First, body-1)
	if counting == Indented || f.Shared && header == Hit {
		header = Unknown
	}
	if header != Unknown {
		return header
	}
	inside := among(c.lines, body, last)
	if inside != Unknown {
		return inside
	}

	// Only lines that the function shares with the code around it are left.
	edges := among(c.lines, f.First, f.Last)
	if edges == Hit && (counting != Compiled || f.Shared) {
		return Unknown
	}
	return edges
}

// Loaded reports whether anything in the file ran.
func (c *Counts) Loaded() bool {
	for _, hit := range c.lines {
		if hit {
			return true
		}
	}
	return false
}

// among returns Hit if a line from first to last was hit, else Missed if one is counted at all.
func among(counts map[int]bool, first, last int) Answer {
	answer := Unknown
	for line := first; line <= last; line++ {
		hit, counted := counts[line]
		if hit {
			return Hit
		}
		if counted {
			answer = Missed
		}
	}
	return answer
}

// isFunction tells a function from what V8 and its converters list as one:
// "<static_initializer>", or the "(empty-report)" of a file that was never loaded.
func isFunction(name string) bool {
	switch name {
	case "(empty-report)", "<static_initializer>", "<instance_members_initializer>":
		return false
	}
	return true
}
