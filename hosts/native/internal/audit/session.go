package audit

import (
	"cmp"
	"slices"
	"time"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/agent/claude"
	"github.com/portao-gate/portao/hosts"
)

// session is the gate's state over one past session, kept in memory.
type session struct {
	*auditor
	main   *Transcript
	host   hosts.Host
	root   string
	state  *core.State
	edited bool // in this turn

	mainTurns map[string]bool     // the main agent's so far
	texts     map[string]pastText // of dirty files, where the transcript shows them
}

// pastText is what a file held after an edit.
type pastText struct {
	text   string
	edited time.Time
}

func (a *auditor) newSession(main *Transcript) *session {
	s := &session{auditor: a, main: main, host: a.host, state: core.NewState(a.here.Disk.Style)}
	s.mainTurns, s.texts = map[string]bool{}, map[string]pastText{}
	s.root = cmp.Or(main.Root, a.here.Disk.Native(a.here.Root))
	s.host.Env.Dir, s.host.Env.Replay = s.root, true
	s.host.Now = func() time.Time { return time.Time{} } // a verdict must not depend on this machine's speed
	return s
}

// newGate finds the project as the agent's hook would have: Claude Code names the folder that it started in.
func (s *session) newGate(from *agent.Agent) *core.Gate {
	host := s.host
	host.Env.Getenv = func(name string) string {
		if name != "CLAUDE_PROJECT_DIR" {
			return s.host.Env.Getenv(name)
		} else if from == claude.Agent {
			return s.root
		}
		return ""
	}
	return host.Gate(from)
}

func (s *session) handle(ev *agent.Event, at time.Time) {
	if ev.Subagent == "" {
		s.mainTurns[ev.Turn] = ev.Turn != ""
	} else if s.mainTurns[ev.Turn] {
		return // a subagent that inherits the conversation has a copy of it in its transcript
	}
	gate := s.newGate(ev.Agent)
	s.showPast(gate, ev, at)
	if ev.Kind != agent.Stop {
		s.apply(gate, ev, at)
		return
	}
	s.stop(gate, ev, at)
	gate.Shed(s.state)
	s.edited = false
}

// showPast lets the gate read each dirty file as it was then, and not as it is today: that decides which functions changed.
func (s *session) showPast(gate *core.Gate, ev *agent.Event, at time.Time) {
	if ev.Kind == agent.Edited {
		if ev.After != nil {
			file := gate.Disk.Real(gate.Disk.Abs(gate.Disk.Abs(gate.Root, ev.Dir), ev.File))
			s.texts[file] = pastText{*ev.After, at}
		}
		return
	}
	if len(s.texts) == 0 {
		return
	}
	current := map[string]pastText{}
	for _, m := range s.state.Marks() {
		if past, known := s.texts[m.File]; known && m.Edited <= past.edited.UnixMicro() {
			gate.Disk.Imagine(m.File, past.text)
			current[m.File] = past
		}
	}
	s.texts = current
}

func (s *session) apply(gate *core.Gate, ev *agent.Event, at time.Time) {
	decision := gate.Decide(ev, core.Moment{Now: at}, func() *core.State { return s.state })
	s.edited = s.edited || decision.Edits
	if decision.Apply != nil {
		decision.Apply(s.state)
	}
}

// stop ends a turn as an agent does that ignores the block, so that each edit is counted once.
func (s *session) stop(gate *core.Gate, ev *agent.Event, at time.Time) {
	unrun := slices.DeleteFunc(s.state.Marks(), func(m *core.Mark) bool { return m.Warned })
	s.apply(gate, ev, at)
	ev.Continued = true
	s.apply(gate, ev, at)
	unrun = slices.DeleteFunc(unrun, func(m *core.Mark) bool { return !m.Warned }) // the block named the rest
	if s.counted[ev.Turn] {
		return
	}
	s.counted[ev.Turn] = ev.Turn != ""
	s.Turns++
	if s.edited || len(unrun) > 0 {
		s.EditingTurns++
	}
	if len(unrun) > 0 {
		s.UnrunTurns++
		s.reasons[commonestReason(unrun)]++
	}
	for _, m := range unrun {
		file := s.files[m.File]
		if file == nil {
			file = &File{Path: gate.Disk.Native(m.File), Gone: gate.Disk.Gone(m.File)}
			s.files[m.File] = file
		}
		file.Turns++
		if !at.Before(file.Last) {
			file.Last, file.LastSession, file.Why = at, ev.Session, m.Why.In("en")
		}
	}
}

// commonestReason returns why most of a turn's files were left unrun.
func commonestReason(unrun []*core.Mark) (commonest Reason) {
	counts := map[Reason]int{}
	for _, m := range unrun {
		reason := Reason{Code: cmp.Or(string(m.Why), "nothing-ran"), Why: cmp.Or(m.Why.In("en"), "nothing ran after the edit")}
		counts[reason]++
		if counts[reason] > counts[commonest] {
			commonest = reason
		}
	}
	return commonest
}
