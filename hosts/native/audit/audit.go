// Package audit replays past transcripts through the gate, and counts the turns that it would have blocked.
// It writes nothing.
package audit

import (
	"cmp"
	"slices"
	"time"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts"
)

// Report is what a replay found.
type Report struct {
	Sessions     int    `json:"sessions"`
	Bytes        int64  `json:"bytes"`
	Turns        int    `json:"turns"`
	EditingTurns int    `json:"editing_turns"`
	UnrunTurns   int    `json:"unrun_turns"`
	Files        []File `json:"files"` // the most often left unrun first
	SkippedLines int    `json:"skipped_lines"`
	// Unread lists files that could not be read, or are in no form that the replay knows.
	Unread []string `json:"unread"`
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
	host     hosts.Host
	here     *core.Gate
	files    map[string]*File
	counted  map[string]bool // turns, which a forked session repeats
	progress func(done int64)
}

// Run replays sessions, each a main transcript and then its subagents'. It tells progress the bytes read so far.
func Run(host hosts.Host, sessions [][]Transcript, progress func(done int64)) Report {
	a := &auditor{host: host, here: host.Gate(nil), files: map[string]*File{}, counted: map[string]bool{}, progress: progress}
	a.Files, a.Unread = []File{}, []string{}
	for _, transcripts := range sessions {
		a.replay(transcripts)
	}
	for _, file := range a.files {
		a.Files = append(a.Files, *file)
	}
	slices.SortFunc(a.Files, func(x, y File) int { return cmp.Or(y.Turns-x.Turns, cmp.Compare(x.Path, y.Path)) })
	return a.Report
}

// replay merges a session's threads by time. A subagent's file is open only while it has events to give.
func (a *auditor) replay(waiting []Transcript) {
	s := a.newSession(waiting[0])
	var open []*thread
	for len(open)+len(waiting) > 0 {
		var next *thread
		for _, t := range open {
			if next == nil || t.Now.Before(next.Now) {
				next = t
			}
		}
		if len(waiting) > 0 && (next == nil || waiting[0].Started.Before(next.Now)) {
			name := waiting[0].Path
			waiting = waiting[1:]
			var err error
			if next, err = openThread(name, a.read); err != nil {
				a.Unread = append(a.Unread, name)
				continue
			}
			open = append(open, next)
		} else {
			s.handle(next.queue[0], next.Now)
			next.queue = next.queue[1:]
		}
		if err := next.fill(); len(next.queue) == 0 || err != nil {
			a.close(next, err)
			open = slices.DeleteFunc(open, func(t *thread) bool { return t == next })
		}
	}
}

func (a *auditor) read(bytes int) {
	a.Bytes += int64(bytes)
	a.progress(a.Bytes)
}

func (a *auditor) close(t *thread, err error) {
	t.file.Close()
	a.SkippedLines += t.skipped
	if err != nil || t.Unread() {
		a.Unread = append(a.Unread, t.file.Name())
	} else if t.Subagent == "" {
		a.Sessions++
	}
}
