package core

import (
	"slices"
	"time"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/evidence"
)

func (g *Gate) edited(ev *agent.Event, now time.Time) Decision {
	effects := g.project().Edited(g.dir(ev), ev.File, ev.Patch)
	if len(effects) == 0 {
		return Decision{}
	}
	return Decision{Edits: authors(effects), Apply: func(s *State) agent.Verdict {
		g.apply(s, effects, ev.Subagent, now, now)
		s.LastCall = ""
		return agent.Verdict{}
	}}
}

// apply changes the state by the effects of a command or an edit, in their order.
func (g *Gate) apply(s *State, effects []evidence.Effect, author string, started, now time.Time) {
	own := map[*Mark]bool{} // edits made by these effects
	for _, e := range effects {
		m := s.mark(e.File)
		if e.Kind == evidence.Authored {
			edit := &Mark{File: e.File, Author: author, NotOnDisk: e.Absent, Edited: now.UnixMicro(), NotNamed: len(s.Blocked) > 0}
			if m != nil {
				edit.Staged, edit.Committed = m.Staged, m.Committed
			}
			s.put(edit)
			own[edit] = true
			continue
		}
		if e.Kind == evidence.Moved {
			s.remove(e.To)
		}
		if m == nil {
			continue
		}
		switch e.Kind {
		case evidence.Ran, evidence.Built:
			switch {
			case !own[m] && m.Edited > started.UnixMicro():
				m.Why = evidence.EditedDuringRun
			case g.inStash(m):
				m.Why = evidence.InStash
			case e.Kind == evidence.Ran:
				s.remove(m.File)
			case !slices.Contains(m.Builds, e.To):
				m.Builds = append(m.Builds[max(len(m.Builds)-maxBuilds+1, 0):], e.To)
			}
		case evidence.Missed:
			m.Why = e.Reason
		case evidence.Moved:
			if s.remove(m.File); e.To != "" {
				m.File, m.NotOnDisk = e.To, e.Absent
				s.put(m)
			}
		case evidence.Removed:
			m.NotOnDisk = false
		default:
			s.applyGit(m, e.Kind, now)
		}
	}
}

// maxBuilds bounds the programs remembered for one edit.
const maxBuilds = 16

func (s *State) applyGit(m *Mark, kind evidence.Kind, now time.Time) {
	switch kind {
	case evidence.Staged:
		m.Staged = true
	case evidence.Unstaged:
		m.Staged = m.Committed
	case evidence.Committed:
		m.Committed = m.Committed || m.Staged
	case evidence.RestoredFromIndex:
		if !m.Staged {
			s.remove(m.File)
		}
	case evidence.RestoredFromCommit:
		if !m.Committed {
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

func authors(effects []evidence.Effect) bool {
	return slices.ContainsFunc(effects, func(e evidence.Effect) bool { return e.Kind == evidence.Authored })
}
