package core

import (
	"slices"
	"time"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// commandRun is the circumstances of a command that has run.
type commandRun struct {
	key     string       // of its call; "" for an event made by hand
	call    *pendingCall // nil if it was not announced
	started time.Time
	dir     string // where it started
	outcome shell.Outcome
	dirty   []tool.Dirty
	scene   web.Scene
}

// afterCommand works out what a command ran and wrote.
func (g *Gate) afterCommand(ev *agent.Event, now time.Time, load func() *State) Decision {
	r := commandRun{key: commandKey(ev), dir: g.dir(ev)}
	if r.key != "" {
		r.call = load().Calls[r.key]
		if r.call == nil && g.onlyReads(ev) {
			return Decision{}
		}
	}
	g.completeRun(ev, &r, now)
	analysis := g.analyse(ev, r.dir, r.outcome)
	if r.call == nil && ev.DirMayBeEnd {
		analysis, r.dir = g.findStart(ev, r, analysis)
	}
	// An announced call has a hash of the config, and settling it finds the change.
	mayEditConfig := r.call == nil && namesConfig(ev) && !g.Env.Replay
	editsConfig := mayEditConfig && g.Disk.ModTime(g.configFile()).After(r.outcome.Started)
	if r.call == nil && !analysis.Matters() && analysis.Trace.Err == nil && !editsConfig {
		return Decision{Fault: analysis.Limit()}
	}
	end := g.judgeCommand(ev, r, analysis, now, load())
	return Decision{Edits: len(authored(end.effects)) > 0, Fault: analysis.Limit(), Apply: g.conclude(r.key, func(s *State) {
		g.endCommand(s, end)
		s.ConfigEdited = s.ConfigEdited || editsConfig
	})}
}

// commandEnd is what a command did, ready to be applied under the state's lock.
type commandEnd struct {
	deed
	analysis *tool.Analysis
	dir      string
	goesOn   background // its Task is set if the command is still running
	// known reports whether the analysis accounts for a file. The disk settles the others that the call planned to change:
	// before the analysis's effects if settleFirst is set, and otherwise after them.
	known       func(file string) bool
	settleFirst bool
}

// judgeCommand weighs an analysed command against the dirty files. It leaves the state as it is.
func (g *Gate) judgeCommand(ev *agent.Event, r commandRun, analysis *tool.Analysis, now time.Time, s *State) commandEnd {
	end := commandEnd{analysis: analysis, dir: r.dir, known: accountsFor(analysis), settleFirst: r.call != nil && !r.call.RunsFirst}
	if s.AwaitsCall() {
		s = g.preview(s, r.key)
		if end.settleFirst {
			g.settle(s, r.key, end.known)
		}
		r.call = s.Calls[r.key]
	}
	r.dirty, r.scene = dirtyFiles(s), g.scene(s, r.key, ev.OutputFile)
	end.deed = deed{call: r.key, author: ev.Subagent, started: r.started, ended: now, since: r.outcome.Started, effects: g.effects(analysis, r)}
	if r.call != nil {
		end.before = r.call.Code
	}
	if ev.Clipped { // the part that is missing may show that nothing ran
		end.effects = evidence.Withhold(end.effects)
	}
	if ev.Task != "" && r.key != "" {
		end.goesOn, end.effects = g.launch(ev, r, end.effects)
	}
	return end
}

// endCommand changes the state by what a command did.
func (g *Gate) endCommand(s *State, end commandEnd) {
	if end.settleFirst {
		g.settle(s, end.call, end.known)
	}
	g.apply(s, end.deed)
	if !end.settleFirst {
		g.settle(s, end.call, end.known)
	}
	if end.analysis.Executes() {
		s.explainUnreached(end.started, !end.analysis.RunsFirst())
	}
	if end.goesOn.Task != "" {
		g.keepInBackground(s, end.deed, end.dir, end.goesOn)
	} else if call := s.Calls[end.call]; call != nil && call.WritesLater {
		g.noteWritten(call, authored(end.effects))
	}
	s.noteServers(end.analysis)
}

// accountsFor returns a test of whether a command, as it reads now that it has run, writes or moves a file.
// A glob may have matched other files before the command; for those, the disk decides.
func accountsFor(a *tool.Analysis) func(file string) bool {
	writes := a.Writes()
	return func(file string) bool {
		_, written := slices.BinarySearch(writes, file)
		return written || a.MovesPath(file)
	}
}

// onlyReads reports whether a command can have no effect wherever it started. Most are such, and need no outcome.
func (g *Gate) onlyReads(ev *agent.Event) bool {
	longAgo := time.Unix(1, 0) // so that make takes nothing for up to date that the command may have made
	a := g.analyse(ev, g.dir(ev), shell.Outcome{Started: longAgo})
	return !worthRemembering(ev, a) && !a.Matters() && !a.Lost() && a.Trace.Dir == g.dir(ev)
}

// completeRun adds what the event leaves out: where and when the command started, and the rest of its output.
func (g *Gate) completeRun(ev *agent.Event, r *commandRun, now time.Time) {
	ev.Complete(g.Disk)
	r.outcome = ev.Outcome
	if ev.OutputFile != "" && ev.Task == "" && !agent.ReadOutput(g.Disk, ev.OutputFile, &r.outcome) {
		r.outcome.Whole, ev.Clipped = false, !g.Env.Replay
	}
	if r.call != nil {
		r.dir = r.call.Dir
	}
	r.started, r.outcome.Started = callTimes(ev, r.call, now)
}

// effects returns what an analysed command did to the dirty files, and the files that it authored.
func (g *Gate) effects(a *tool.Analysis, r commandRun) []evidence.Effect {
	a.Web = r.scene
	changed := func(file string) bool { return g.changedBy(r.call, file, r.outcome.Started) }
	if r.call == nil {
		return a.Effects(r.dirty, changed)
	}
	a.CodeAtStart = func(file string) change.Fingerprint { return r.call.Code[file] }
	return slices.DeleteFunc(a.Effects(r.dirty, changed), func(e evidence.Effect) bool {
		// A glob that now matches the command's own copies names files that it never wrote.
		_, planned := r.call.Before[e.File]
		return e.Kind == evidence.Authored && e.Absent && !planned
	})
}

// explainUnreached gives a reason to the files that are still dirty after a run, and have none.
// Those edited since it started get one only if the run came after the command's own edits.
func (s *State) explainUnreached(started time.Time, ranLast bool) {
	for _, m := range s.marks {
		if m.Why == "" && (ranLast || m.Edited <= started.UnixMicro()) {
			m.Why = evidence.NotReached
		}
	}
}

// dirtyFiles returns the marks as an analysis sees them.
func dirtyFiles(s *State) (dirty []tool.Dirty) {
	for _, m := range s.Marks() {
		dirty = append(dirty, tool.Dirty{File: m.File, Builds: m.Builds, Edited: time.UnixMicro(m.Edited), Before: m.Before, Memo: m.Memo})
	}
	return dirty
}
