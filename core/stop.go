package core

import (
	"slices"
	"time"

	"github.com/portao-gate/portao/core/agent"
)

// maxBlocks bounds the blocks in one turn of an agent that does not say when it was blocked before.
const maxBlocks = 2

// stopping settles the calls that have not reported, and then judges the stop.
func (g *Gate) stopping(ev *agent.Event, now time.Time, s *State) Decision {
	settle := g.judgeReports(ev, g.reportsAtStop(ev, s), now, s)
	return Decision{Apply: func(s *State) agent.Verdict {
		settle(s)
		return g.stop(ev, s)
	}}
}

// Runnable reports whether a dirty file's edit is there to be run: not deleted, stashed away or undone unseen.
// The mark of one that is not stays, since the edit may come back.
func (g *Gate) Runnable(m *Mark) bool {
	switch {
	case g.Disk.Gone(m.File):
		return m.NotOnDisk
	case g.inStash(m) && g.Disk.ModTime(m.File).UnixMicro() > m.Edited:
		return false
	}
	return m.Warned || !g.putAside(m)
}

// concerned returns the dirty files that a stop answers for.
func (g *Gate) concerned(ev *agent.Event, s *State) (marks []*Mark) {
	for _, m := range s.Marks() {
		m.NotOnDisk = m.NotOnDisk && !g.Disk.Exists(m.File)
		byAnotherAgent := ev.Kind == agent.SubagentStop && ev.Subagent != "" && m.Author != ev.Subagent
		stillWorking := m.Author != "" && slices.Contains(ev.Background, m.Author)
		if !byAnotherAgent && !stillWorking && g.Runnable(m) {
			marks = append(marks, m)
		}
	}
	return marks
}

// stop blocks an agent that leaves dirty files behind, or else lets it go.
func (g *Gate) stop(ev *agent.Event, s *State) (v agent.Verdict) {
	if ev.Agent.Forgetful && ev.Turn != "" && s.BlocksTurn != hash(ev.Turn) {
		s.BlocksTurn, s.Blocks = hash(ev.Turn), 0 // the last turn may have been interrupted
	}
	configEdited := s.ConfigEdited
	if ev.Kind == agent.Stop {
		v.Notice = g.configNotices(ev, s)
	}
	var concerned []*Mark
	if !ev.Planning { // in plan mode the agent may not run anything
		concerned = g.concerned(ev, s)
	}
	unwarned := slices.DeleteFunc(slices.Clone(concerned), func(m *Mark) bool { return m.Warned })
	if len(unwarned) > 0 && !ev.Continued && s.Blocks < maxBlocks {
		v.Block = g.blockMessage(unwarned, ev.FromClient)
		s.block(ev, unwarned)
		if !ev.Agent.Notices { // it cannot show a notice beside a block, so that waits for the next stop
			s.ConfigEdited = configEdited
		}
		return v
	}

	// In a client, the turn may have gone on because of another hook's block.
	afterOurBlock := ev.Continued && (len(s.Blocked) > 0 || !ev.FromClient)
	for _, m := range unwarned {
		m.TellPerson = ev.Quiet && !m.PersonTold
		m.Warned = afterOurBlock && !m.NotNamed
	}
	if ev.Kind == agent.SubagentStop {
		s.Blocked = slices.DeleteFunc(s.Blocked, func(id string) bool { return id == ev.Subagent })
		return v
	}
	v.Notice = joinSentences(v.Notice, g.tellPerson(concerned))
	g.endTurn(ev, s)
	return v
}

// configNotices tells the person, once in a turn, that the config is broken or that the agent changed it.
func (g *Gate) configNotices(ev *agent.Event, s *State) (notice string) {
	if s.ConfigEdited {
		notice, s.ConfigEdited = g.configEditedNotice(), false
	}
	firstStop := !ev.Continued && s.Blocks == 0
	lostInBlock := !ev.Agent.Notices && slices.Contains(s.Blocked, "")
	if problems := g.Config().Problems; (firstStop || lostInBlock) && len(problems) > 0 {
		notice = joinSentences(notice, g.brokenConfigNotice(problems))
	}
	return notice
}

// tellPerson names the files that have been left unrun since the person was last told.
func (g *Gate) tellPerson(marks []*Mark) string {
	marks = slices.DeleteFunc(marks, func(m *Mark) bool { return !m.TellPerson })
	if len(marks) == 0 {
		return ""
	}
	for _, m := range marks {
		m.TellPerson, m.PersonTold = false, !m.Warned // a warned file does not come up again
	}
	return g.unrunNotice(marks)
}

// block records a block, and which files it named.
func (s *State) block(ev *agent.Event, named []*Mark) {
	if len(s.Blocked) == 0 {
		for _, m := range s.marks {
			m.NotNamed = !m.Warned
		}
	}
	if !slices.Contains(s.Blocked, ev.Subagent) {
		s.Blocked = append(s.Blocked, ev.Subagent)
	}
	for _, m := range named {
		m.NotNamed, m.Warned = false, ev.Agent.Forgetful
	}
	if ev.Agent.Forgetful {
		s.Blocks++
	}
}

// endTurn drops what only mattered within the turn, unless something works on in the background.
func (g *Gate) endTurn(ev *agent.Event, s *State) {
	background, listsTasks := ev.Background, ev.Running != nil || g.Env.Replay
	s.Blocked = slices.DeleteFunc(s.Blocked, func(id string) bool { return id == "" || !slices.Contains(background, id) })
	s.Blocks, s.BlocksTurn, s.LastCall = 0, "", ""
	for key, call := range s.Calls {
		switch {
		case call.Task != "" && listsTasks && !slices.Contains(background, call.Task):
			g.taskEnded(s, key)
		case call.Task == "" && (call.Author == "" || len(background) == 0):
			delete(s.Calls, key)
		}
	}
	if len(background) > 0 || s.AwaitsCall() {
		return
	}
	for _, m := range s.marks {
		m.Edited, m.NotNamed, m.NotOnDisk = 0, false, m.NotOnDisk && !m.Warned
	}
}
