package core

import (
	"time"

	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
)

// Git holds other versions of a dirty file, and can take an edit away or bring it back.

func (s *State) applyGit(m *Mark, kind evidence.Kind, now time.Time) {
	switch kind {
	case evidence.Staged:
		m.Staged = true
	case evidence.Unstaged:
		m.Staged = m.Committed
	case evidence.Committed:
		m.Committed = m.Committed || m.Staged
	case evidence.RestoredFromIndex:
		if !m.Staged && m.Stashed == 0 {
			s.remove(m.File)
		}
	case evidence.RestoredFromCommit:
		if !m.Committed && m.Stashed == 0 {
			s.remove(m.File)
		}
	case evidence.Stashed:
		if !m.Committed {
			m.Stashed = now.UnixMicro()
		}
	case evidence.Unstashed:
		m.Stashed = 0
	}
}

// inStash reports whether git stashed an edit, and nothing has touched the file since.
func (g *Gate) inStash(m *Mark) bool {
	return m.Stashed != 0 && (g.Env.Replay || g.Disk.ModTime(m.File).UnixMicro() <= m.Stashed)
}

// putAside reports whether a file has its earlier code again, as after a change of branch or the person's own stash.
func (g *Gate) putAside(m *Mark) bool {
	touched := m.Before != "" && !g.Env.Replay && g.Disk.ModTime(m.File).UnixMicro() > m.Edited
	return touched && m.Before.SameCode(g.codeOnDisk(m.File))
}

// undoneEdit is an unrun edit that the agent has undone on disk, and that git's index or a commit still holds.
type undoneEdit struct {
	Before    change.Fingerprint `json:"before"`
	Code      change.Fingerprint `json:"code"`
	Undone    int64              `json:"undone"`
	Committed bool               `json:"committed,omitempty"`
}

// noteUndone remembers the code of a mark that is being taken back, if git has it.
func (s *State) noteUndone(m *Mark, code change.Fingerprint, at time.Time) {
	if !m.Staged || code == "" {
		return
	}
	if s.Undone == nil {
		s.Undone = map[string]undoneEdit{}
	}
	s.Undone[m.File] = undoneEdit{Before: m.Before, Code: code, Undone: at.Add(-clockSlack).UnixMicro(), Committed: m.Committed}
}

// restoreUndone marks again the undone edits that are back on disk.
func (g *Gate) restoreUndone(s *State) {
	for file, edit := range s.Undone {
		touched := !g.Env.Replay && g.Disk.ModTime(file).UnixMicro() > edit.Undone
		if !touched || !edit.Code.SameCode(g.codeOnDisk(file)) {
			continue
		}
		delete(s.Undone, file)
		if s.mark(file) == nil {
			s.put(&Mark{File: file, Before: edit.Before, Staged: true, Committed: edit.Committed, NotNamed: len(s.Blocked) > 0})
		}
	}
}
