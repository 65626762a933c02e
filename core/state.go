package core

import (
	"maps"
	"slices"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/web"
)

// State is what the gate remembers about one session.
// It holds paths, times and hashes, and never a file's content, a command's text or its output.
type State struct {
	style disk.Style
	marks map[string]*Mark // by the style's key
	bookkeeping
}

// bookkeeping is all that the state holds beside the dirty files. Times are in Unix microseconds.
type bookkeeping struct {
	Calls  map[string]*pendingCall `json:"calls,omitempty"`  // by callKey
	Undone map[string]undoneEdit   `json:"undone,omitempty"` // by file
	Web    web.Memory              `json:"web,omitzero"`

	// The rest lasts until the turn ends.
	LastCall     string   `json:"last,omitempty"`    // the key of the last call applied, which may arrive again
	Blocked      []string `json:"blocked,omitempty"` // agents whose stop the gate has blocked; "" is the main one
	Blocks       int      `json:"blocks,omitempty"`  // main stops blocked, for an agent that forgets
	BlocksTurn   string   `json:"turn,omitempty"`    // a hash of the turn in which they were
	ConfigEdited bool     `json:"config_edited,omitempty"`
}

// Mark is a dirty file. Beyond File and Warned, the zero values describe
// a file that the main agent edited on disk some time ago. Times are in Unix microseconds.
type Mark struct {
	File   string `json:"-"`
	Warned bool   `json:"-"`

	Author string          `json:"author,omitempty"` // a subagent's id
	Edited int64           `json:"edited,omitempty"`
	Why    evidence.Reason `json:"why,omitempty"`    // why the last command that came close did not count
	Report string          `json:"report,omitempty"` // the coverage report that showed so, if one did
	Builds []string        `json:"builds,omitempty"` // programs and objects built from this edit
	// Before is the file's code before its first unrun edit, if that is known.
	Before change.Fingerprint `json:"before,omitempty"`
	// Memo says which functions differ from that, for as long as the file stays as the edit left it.
	Memo *change.Memo `json:"memo,omitempty"`
	// NotOnDisk is set if the file was absent when the edit was reported, as after an event made by hand.
	NotOnDisk bool `json:"not_on_disk,omitempty"`

	// NotNamed is set if the gate has blocked in this turn without naming this edit.
	NotNamed bool `json:"not_named,omitempty"`
	// TellPerson is set from when an agent is let go without running it until the person hears of that.
	TellPerson bool `json:"tell_person,omitempty"`
	PersonTold bool `json:"person_told,omitempty"`

	Staged    bool  `json:"staged,omitempty"`    // git's index holds an edit by the agent
	Committed bool  `json:"committed,omitempty"` // so does a commit
	Stashed   int64 `json:"stashed,omitempty"`   // when git stashed it

	// OldFlags is how the first release stored the booleans above. It is empty once the state is decoded.
	OldFlags []string `json:"is,omitempty"`
}

// hold says why a command did not count, and which report showed so, if one did.
func (m *Mark) hold(why evidence.Reason, report string) { m.Why, m.Report = why, report }

// NewState returns a session's first state.
func NewState(style disk.Style) *State {
	return &State{style: style, marks: map[string]*Mark{}, bookkeeping: bookkeeping{Calls: map[string]*pendingCall{}}}
}

// Marks returns the dirty files in order.
func (s *State) Marks() []*Mark {
	marks := make([]*Mark, 0, len(s.marks))
	for _, key := range slices.Sorted(maps.Keys(s.marks)) {
		marks = append(marks, s.marks[key])
	}
	return marks
}

// files returns the paths of the dirty files in order.
func (s *State) files() (files []string) {
	for _, m := range s.Marks() {
		files = append(files, m.File)
	}
	return files
}

// HasMarks reports whether any file is dirty.
func (s *State) HasMarks() bool { return len(s.marks) > 0 }

// AwaitsCall reports whether a call has been announced and has not ended.
func (s *State) AwaitsCall() bool { return len(s.Calls) > 0 }

// Empty reports whether there is nothing to store.
func (s *State) Empty() bool {
	entries := len(s.marks) + len(s.Calls) + len(s.Undone) + len(s.Blocked)
	return entries == 0 && !s.ConfigEdited && s.Web.IsZero()
}

func (s *State) mark(file string) *Mark { return s.marks[s.style.Key(file)] }
func (s *State) put(m *Mark)            { s.marks[s.style.Key(m.File)] = m }
func (s *State) remove(file string)     { delete(s.marks, s.style.Key(file)) }
