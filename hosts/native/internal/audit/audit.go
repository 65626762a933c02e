// Package audit replays past transcripts through the gate, and counts the turns that it would have blocked.
// It writes nothing.
package audit

import (
	"cmp"
	"slices"
	"time"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts"
	"github.com/portao-gate/portao/hosts/native"
)

// Report is what a replay found.
type Report struct {
	Reading
	Turns        int      `json:"turns"`
	EditingTurns int      `json:"editing_turns"`
	UnrunTurns   int      `json:"unrun_turns"`
	Reasons      []Reason `json:"reasons"` // the unrun turns, each under one reason; the commonest first
	Files        []File   `json:"files"`   // the most often left unrun first
}

// Reading is how much of the transcripts was read.
type Reading struct {
	Sessions     int   `json:"sessions"`
	Bytes        int64 `json:"bytes"`
	SkippedLines int   `json:"skipped_lines"`
	SkippedCalls int   `json:"skipped_calls"` // recorded in a form that the replay cannot read
	Orphans      int   `json:"orphans"`       // subagents' transcripts that came without their session's
	// Unread lists files that could not be read, or are in no form that the replay knows.
	Unread []string `json:"unread"`
}

// Reason is why some turns ended on unrun code.
type Reason struct {
	Code  string `json:"code"`
	Why   string `json:"why"`
	Turns int    `json:"turns"`
}

// File is a file that some turns left unrun.
type File struct {
	Path        string    `json:"path"`
	Turns       int       `json:"turns"`
	Last        time.Time `json:"last,omitzero"`
	LastSession string    `json:"last_session,omitempty"`
	Why         string    `json:"why,omitempty"` // the last command that came close did not count
	Gone        bool      `json:"gone"`          // it is not on disk today
}

// auditor gathers a report over sessions.
type auditor struct {
	Report
	host    hosts.Host
	here    *core.Gate
	files   map[string]*File
	reasons map[Reason]int
	counted map[string]bool // turns, which a forked session repeats
}

// Run replays sessions, each a main transcript and then its subagents'. It tells progress the bytes read so far.
func Run(sessions [][]Transcript, progress func(done int64)) Report {
	host := native.Host()
	host.Files = &statCache{host.Files, map[string]stat{}}
	a := &auditor{host: host, here: host.Gate(nil), files: map[string]*File{}, reasons: map[Reason]int{}, counted: map[string]bool{}}
	a.Files, a.Reasons, a.Unread = []File{}, []Reason{}, []string{}
	// Reading and judging cost about the same, so they overlap.
	batches := make(chan []past, 1)
	go func() {
		r := &reader{Reading: &a.Reading, progress: progress, batches: batches}
		for _, transcripts := range sessions {
			r.merge(transcripts)
		}
		r.flush()
		close(batches)
	}()
	var s *session
	for batch := range batches {
		for _, p := range batch {
			if s == nil || s.main != p.main {
				s = a.newSession(p.main)
			}
			s.handle(p.event, p.at)
		}
	}
	for _, file := range a.files {
		a.Files = append(a.Files, *file)
	}
	slices.SortFunc(a.Files, func(x, y File) int { return cmp.Or(y.Turns-x.Turns, cmp.Compare(x.Path, y.Path)) })
	for reason, turns := range a.reasons {
		reason.Turns = turns
		a.Reasons = append(a.Reasons, reason)
	}
	slices.SortFunc(a.Reasons, func(x, y Reason) int { return cmp.Or(y.Turns-x.Turns, cmp.Compare(x.Code, y.Code)) })
	return a.Report
}
