// Package shell turns a command line into its steps, and works out which of them started.
//
// It walks the program once, down every branch. Each exit status that it cannot know becomes
// an unknown, and each step gets a formula that says when it starts. The exit status, the
// output and the disk then add facts; a step started if the facts imply its formula.
//
// The package knows the shell's own grammar and builtins. Every other program is left to a [Tools].
package shell

import (
	"errors"
	"strings"
	"time"

	"github.com/portao-gate/portao/core/disk"
)

// Unknown stands, inside a word, for text that only the real shell knew.
const Unknown = "\x1a"

// Known reports whether text holds no [Unknown] part.
func Known(text string) bool { return !strings.Contains(text, Unknown) }

// Limits on one command line, the scripts and tasks that it starts included.
const (
	MaxSize  = 1 << 20
	MaxSteps = 10_000
	maxText  = 16 << 20 // all expanded words together
	maxDepth = 200      // statements within statements
	maxCalls = 24       // functions, scripts and tasks within each other
)

// ErrLimit means that a command is too large or too deeply nested to follow.
var ErrLimit = errors.New("the command is too large or too deeply nested to follow")

// Ending says how a command ended.
type Ending int

// The endings.
const (
	Unreported Ending = iota // it finished with an unknown status, or has not run yet
	Exited                   // it finished with Outcome.Code
	Background               // it is still running
	Killed                   // it was cut short
	Unsure                   // the client failed, perhaps before it started the shell
)

// Outcome is what the agent's client reported about a command.
type Outcome struct {
	Ending  Ending
	Code    int
	Output  string
	Whole   bool      // Output is all that the command printed
	Started time.Time // zero if the command has not run
	// Elapsed is how long a command in the background has been running, if that is known.
	Elapsed time.Duration
}

// Command is a command line and all that is known about its run.
type Command struct {
	Text       string
	PowerShell bool
	Dir        string
	Env        map[string]string // variables whose value is known
	Outcome    Outcome
	Disk       *disk.View
}

// Tools is the knowledge of programs other than the shell.
type Tools interface {
	// Run describes one call of a program, through the methods of [Call].
	Run(*Call)
	// Redirected reports that a step writes to a file by redirection.
	// The text is what the file then holds, and may be [Unknown]. So may part of the file, which is then named as it was written.
	Redirected(step *Step, file, text string)
}

// Certainty is yes, no or maybe.
type Certainty int

// The certainties.
const (
	Maybe Certainty = iota
	Yes
	No
)

// Step is one simple command.
type Step struct {
	Args    []string // empty for a bare redirection
	Dir     string
	Depth   int  // how many wrappers, scripts and tasks enclose it
	Typed   bool // it is in the command line's own text, not in a file
	Builtin bool
	Refused bool // the shell could not start it

	when, ok cond
}

// Trace is the steps of a command, in order.
type Trace struct {
	Steps []*Step
	Dir   string // where the shell ended
	// Strayed counts the folders that a cd named and that are not on disk.
	Strayed int
	// Err is ErrLimit or a syntax error. With ErrLimit, no step is known to have started.
	Err error

	logic
	known  cond            // all the facts
	proven cond            // those that rest on no presumption
	called map[string]cond // when each of the shell's functions is
}

// Follow analyses a command.
func Follow(cmd Command, tools Tools) *Trace {
	r := &run{Trace: &Trace{logic: newLogic(), known: always}, cmd: cmd, tools: tools}
	text := cmd.Text
	if len(text) > MaxSize {
		// The first line still names the file that an oversized heredoc writes.
		text, _, _ = strings.Cut(text[:4096], "\n")
		text = strings.ReplaceAll(text, "<<", "<")
	}
	if cmd.PowerShell {
		text = fromPowerShell(text)
	}
	sh := r.newShell()
	top := frame{when: always, typed: true, in: &input{text: Unknown}, cut: cmd.Outcome.Ending}
	if top.cut == Unsure {
		top.when = r.fresh()
	}
	ok, err := sh.source(text, top)
	r.conclude(sh.finish(ok))
	r.Dir = sh.dir(r.known)
	if r.Err == nil {
		r.Err = err
	}
	if len(cmd.Text) > MaxSize || r.full() {
		r.Err = ErrLimit
	}
	return r.Trace
}

// Started reports whether at least one of the steps started.
func (t *Trace) Started(steps ...*Step) Certainty {
	some := never
	for _, s := range steps {
		some = t.or(some, s.when)
	}
	return t.certainty(always, some)
}

// Succeeded reports whether a step, if it started, ended with status 0.
func (t *Trace) Succeeded(s *Step) Certainty { return t.certainty(s.when, s.ok) }

// ProvenSuccess is Succeeded, without taking a lack of complaints for success.
func (t *Trace) ProvenSuccess(s *Step) Certainty { return t.certaintyFrom(t.proven, s.when, s.ok) }

func (t *Trace) certainty(given, c cond) Certainty { return t.certaintyFrom(t.known, given, c) }

func (t *Trace) certaintyFrom(facts, given, c cond) Certainty {
	given = t.and(facts, given)
	yes, no := t.implies(given, c), t.and(given, c) == never
	switch {
	case errors.Is(t.Err, ErrLimit) || t.full() || yes == no:
		return Maybe
	case yes:
		return Yes
	}
	return No
}

// run is the state that all the shells of one command share.
type run struct {
	*Trace
	evidence
	cmd   Command
	tools Tools
	work  int // statements visited
	text  int // bytes expanded
}

// spend counts work, and reports whether the analysis may go on.
func (r *run) spend(steps, bytes int) bool {
	r.work += steps
	r.text += bytes
	if r.work > MaxSteps || r.text > maxText || r.full() {
		r.Err = ErrLimit
	}
	return r.Err == nil
}
