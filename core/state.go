package core

import (
	"maps"
	"slices"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/evidence"
)

// State is what the gate remembers about one session.
type State struct {
	style disk.Style
	marks map[string]*Mark // by the style's key

	// The rest lasts until the turn ends.
	blocked []string // agents whose stop the gate has blocked; "" is the main one
	blocks  int      // main stops blocked, for an agent that forgets
	turn    string   // a fingerprint of the turn in which they were
	calls   []pendingCall
	last    string // the key of the last command applied, which may arrive again
}

// Mark is a dirty file. Beyond File and Warned, the zero values describe
// a file that the main agent edited on disk some time ago.
type Mark struct {
	File   string
	Warned bool
	Author string          // a subagent's id
	Why    evidence.Reason // why the last command that came close did not count
	// Ghost is set if the file was not on disk when the edit was reported.
	Ghost bool

	edited  int64    // when, in Unix microseconds
	late    bool     // edited after a block, which therefore did not name it
	owed    bool     // a subagent was let go without running it, and the person has not been told
	told    bool     // the person has been told
	builds  []string // programs and objects built from this edit
	staged  bool     // git's index holds an edit by the agent
	saved   bool     // so does a commit
	stashed int64    // when git stashed it
}

// pendingCall is a command that has been announced and has not been reported.
type pendingCall struct {
	key     string
	dir     string
	started int64
	before  map[string]string // fingerprints of the files that it may rewrite
}

// maxPending bounds the calls remembered; denied ones are never reported.
const maxPending = 32

// NewState returns a session's first state.
func NewState(style disk.Style) *State { return &State{style: style, marks: map[string]*Mark{}} }

// Marks returns the dirty files in order.
func (s *State) Marks() []*Mark {
	marks := make([]*Mark, 0, len(s.marks))
	for _, key := range slices.Sorted(maps.Keys(s.marks)) {
		marks = append(marks, s.marks[key])
	}
	return marks
}

// Empty reports whether there is nothing to store.
func (s *State) Empty() bool { return len(s.marks) == 0 && len(s.calls) == 0 && len(s.blocked) == 0 }

func (s *State) mark(file string) *Mark { return s.marks[s.style.Key(file)] }
func (s *State) put(m *Mark)            { s.marks[s.style.Key(m.File)] = m }
func (s *State) remove(file string)     { delete(s.marks, s.style.Key(file)) }

func (s *State) pending(key string) *pendingCall {
	if i := slices.IndexFunc(s.calls, func(c pendingCall) bool { return c.key == key }); i >= 0 {
		return &s.calls[i]
	}
	return nil
}

func (s *State) forgetCall(key string) {
	s.calls = slices.DeleteFunc(s.calls, func(c pendingCall) bool { return c.key == key })
}

func (s *State) rememberCall(call pendingCall) {
	s.forgetCall(call.key)
	s.calls, s.last = append(s.calls[max(len(s.calls)-maxPending+1, 0):], call), ""
}
