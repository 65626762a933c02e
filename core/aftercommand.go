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
	call    *pendingCall // nil if it was not announced
	dir     string       // where it started
	outcome shell.Outcome
	dirty   []tool.Dirty
	scene   web.Scene
}

// afterCommand works out what a command ran and wrote.
func (g *Gate) afterCommand(ev *agent.Event, now time.Time, load func() *State) Decision {
	key := commandKey(ev)
	r := commandRun{dir: g.dir(ev)}
	if key != "" {
		r.call = load().Calls[key]
		if r.call == nil && g.onlyReads(ev) {
			return Decision{}
		}
	}
	started := g.completeRun(ev, &r, now)
	analysis := g.analyse(ev, r.dir, r.outcome)
	if r.call == nil && ev.DirMayBeEnd {
		analysis, r.dir = g.findStart(ev, r, analysis)
	}
	mayEditConfig := r.call == nil && namesConfig(ev) && !g.Env.Replay
	editsConfig := mayEditConfig && g.Disk.ModTime(g.configFile()).After(r.outcome.Started)
	if r.call == nil && !analysis.Matters() && analysis.Trace.Err == nil && !editsConfig {
		return Decision{Fault: analysis.Limit()}
	}

	known := accountsFor(analysis)
	settleFirst := r.call != nil && !r.call.RunsFirst
	s := load()
	if s.AwaitsCall() {
		s = g.preview(s, key)
		if settleFirst {
			g.settle(s, key, known)
		}
		r.call = s.Calls[key]
	}
	r.dirty, r.scene = watched(s), g.scene(s, key, ev.OutputFile)

	d := deed{call: key, author: ev.Subagent, started: started, ended: now, since: r.outcome.Started, effects: g.effects(analysis, r)}
	if r.call != nil {
		d.before = r.call.Code
	}
	if ev.Clipped { // the part that is missing may show that nothing ran
		d.effects = evidence.Withhold(d.effects)
	}
	var goesOn background
	if ev.Task != "" && key != "" {
		goesOn, d.effects = g.launch(ev, r, d.effects)
	}
	ran, ranLast := analysis.Executes(), !analysis.RunsFirst()
	work := func(s *State) {
		if settleFirst {
			g.settle(s, key, known)
		}
		g.apply(s, d)
		if !settleFirst {
			g.settle(s, key, known)
		}
		if ran {
			s.explainUnreached(started, ranLast)
		}
		if goesOn.Task != "" {
			g.keepInBackground(s, d, r.dir, goesOn)
		} else if call := s.Calls[key]; call != nil && call.WritesLater {
			g.noteWritten(call, authored(d.effects))
		}
		s.noteServers(analysis)
		s.ConfigEdited = s.ConfigEdited || editsConfig
	}
	return Decision{Edits: len(authored(d.effects)) > 0, Fault: analysis.Limit(), Apply: g.conclude(key, work)}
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
func (g *Gate) completeRun(ev *agent.Event, r *commandRun, now time.Time) (started time.Time) {
	ev.Complete(g.Disk)
	r.outcome = ev.Outcome
	if ev.OutputFile != "" && ev.Task == "" && !agent.ReadOutput(g.Disk, ev.OutputFile, &r.outcome) {
		r.outcome.Whole, ev.Clipped = false, !g.Env.Replay
	}
	if r.call != nil {
		r.dir = r.call.Dir
	}
	started, r.outcome.Started = callTimes(ev, r.call, now)
	return started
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

// watched returns the dirty files as an analysis sees them.
func watched(s *State) (dirty []tool.Dirty) {
	for _, m := range s.Marks() {
		dirty = append(dirty, tool.Dirty{File: m.File, Builds: m.Builds, Edited: time.UnixMicro(m.Edited), Before: m.Before, Memo: m.Memo})
	}
	return dirty
}
