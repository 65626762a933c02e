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
}

func (a *auditor) newSession(main *Transcript) *session {
	s := &session{auditor: a, main: main, host: a.host, state: core.NewState(a.here.Disk.Style)}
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
	if gate := s.newGate(ev.Agent); ev.Kind == agent.Stop {
		s.stop(gate, ev, at)
		s.edited = false
	} else {
		s.apply(gate, ev, at)
	}
}

func (s *session) apply(gate *core.Gate, ev *agent.Event, at time.Time) {
	decision := gate.Decide(ev, core.Moment{Now: at}, func() *core.State { return s.state })
	if s.edited = s.edited || decision.Edits; decision.Apply != nil {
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
	}
	for _, m := range unrun {
		file := s.files[m.File]
		if file == nil {
			file = &File{Path: gate.Disk.Native(m.File), Gone: gate.Disk.Gone(m.File)}
			s.files[m.File] = file
		}
		if file.Turns++; !at.Before(file.Last) {
			file.Last, file.LastSession, file.Why = at, ev.Session, m.Why.In("en")
		}
	}
}
