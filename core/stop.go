package core

import (
	"slices"

	"github.com/portao-gate/portao/core/agent"
)

// maxBlocks bounds the blocks in one turn of an agent that does not say when it was blocked before.
const maxBlocks = 2

// Runnable reports whether a dirty file's edit is there to be run: not deleted, and not stashed away.
func (g *Gate) Runnable(m *Mark) bool {
	if g.Disk.Gone(m.File) {
		return m.Ghost
	}
	return !g.inStash(m) || g.Disk.ModTime(m.File).UnixMicro() <= m.edited
}

// concerned returns the dirty files that a stop answers for.
func (g *Gate) concerned(ev *agent.Event, s *State) []*Mark {
	return slices.DeleteFunc(s.Marks(), func(m *Mark) bool {
		m.Ghost = m.Ghost && !g.Disk.Exists(m.File)
		others := ev.Kind == agent.SubagentStop && ev.Subagent != "" && m.Author != ev.Subagent
		working := m.Author != "" && slices.Contains(ev.Background, m.Author)
		return others || working || !g.Runnable(m)
	})
}

func (g *Gate) stop(ev *agent.Event, s *State) (v agent.Verdict) {
	if ev.Agent.Forgetful && ev.Turn != "" && s.turn != fingerprint(ev.Turn) {
		s.turn, s.blocks = fingerprint(ev.Turn), 0 // the last turn may have been interrupted
	}
	concerned := g.concerned(ev, s)
	unwarned := slices.DeleteFunc(slices.Clone(concerned), func(m *Mark) bool { return m.Warned })
	main, first := ev.Kind == agent.Stop, !ev.Continued && s.blocks == 0
	if problems := g.Config().Problems; main && first && len(problems) > 0 {
		v.Notice = g.configNotice(problems)
	}
	if len(unwarned) > 0 && !ev.Continued && s.blocks < maxBlocks {
		v.Block = g.blockMessage(unwarned, ev.Real)
		s.block(ev, unwarned)
		return v
	}
	for _, m := range unwarned {
		m.owed = ev.Quiet && !m.told
		m.Warned = ev.Continued && !m.late
	}
	if !main {
		s.blocked = slices.DeleteFunc(s.blocked, func(id string) bool { return id == ev.Subagent })
		return v
	}
	if owed := slices.DeleteFunc(concerned, func(m *Mark) bool { return !m.owed }); len(owed) > 0 {
		v.Notice = joinSentences(v.Notice, g.unrunNotice(owed))
		for _, m := range owed {
			m.owed, m.told = false, !m.Warned
		}
	}
	s.endTurn(ev.Background)
	return v
}

func (s *State) block(ev *agent.Event, named []*Mark) {
	if !slices.Contains(s.blocked, ev.Subagent) {
		s.blocked = append(s.blocked, ev.Subagent)
	}
	for _, m := range named {
		m.late = false
	}
	if ev.Agent.Forgetful {
		s.blocks++
		for _, m := range named {
			m.Warned = true
		}
	}
}

// endTurn drops what only mattered within the turn, unless subagents work on.
func (s *State) endTurn(background []string) {
	s.blocked = slices.DeleteFunc(s.blocked, func(id string) bool { return id == "" || !slices.Contains(background, id) })
	s.blocks, s.turn, s.last = 0, "", ""
	if len(background) > 0 {
		return
	}
	s.calls = nil
	for _, m := range s.marks {
		m.edited, m.late, m.Ghost = 0, false, m.Ghost && !m.Warned
	}
}
