package core

import (
	"errors"
	"path"
	"time"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/lang"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// clockSlack covers a filesystem's clock, which runs coarser than the hook's.
const clockSlack = 10 * time.Millisecond

// reportSlack covers the time between a command's end and the hook's start, which its duration leaves out.
const reportSlack = time.Second

// unknownDuration is how long a command is taken to have run when nothing says.
const unknownDuration = 10 * time.Second

func (g *Gate) project() *tool.Project {
	config := g.Config()
	return &tool.Project{
		Catalog: lang.Catalog, Disk: g.Disk, Root: g.Root, OS: g.Env.OS, Arch: g.Env.Arch, IsCode: g.isCode,
		Strict: config.Strict, Runners: config.Runners, Replay: g.Env.Replay,
	}
}

func (g *Gate) analyse(ev *agent.Event, dir string, outcome shell.Outcome) *tool.Analysis {
	env := map[string]string{}
	if g.Disk.Home != "" {
		env["HOME"] = g.Disk.Home
	}
	if temp := g.Env.Getenv("TMPDIR"); temp != "" {
		env["TMPDIR"] = temp
	}
	return tool.Analyse(g.project(), shell.Command{
		Text: ev.Command, PowerShell: ev.PowerShell, Dir: dir, Env: env, Outcome: outcome, Disk: g.Disk,
	})
}

// maxFingerprints bounds the files read before a command; the others are judged by their times.
const maxFingerprints = 1000

func (g *Gate) beforeCommand(ev *agent.Event, at Moment) Decision {
	dir := g.dir(ev)
	analysis := g.analyse(ev, dir, shell.Outcome{})
	if analysis.Executes() && g.Config().Prediction {
		switch g.predicted(ev, at.Waited) {
		case askAgain:
			return Decision{AskAgain: true}
		case deny:
			return Decision{Verdict: agent.Verdict{Deny: g.denialMessage()}}
		}
	}
	key := callKey(ev)
	if key == "" || !analysis.Executes() && !analysis.Changes() {
		return Decision{}
	}
	call := &pendingCall{Dir: dir, Started: at.Now.UnixMicro(), Before: map[string]string{}}
	rewrites := analysis.Rewrites()
	for _, file := range rewrites[:min(len(rewrites), maxFingerprints)] {
		call.Before[file] = g.hashFile(file)
	}
	return Decision{Apply: func(s *State) agent.Verdict {
		s.rememberCall(key, call)
		return agent.Verdict{}
	}}
}

func (g *Gate) afterCommand(ev *agent.Event, now time.Time, load func() *State) Decision {
	ev.Complete(g.Disk)
	key, dir, outcome := callKey(ev), g.dir(ev), ev.Outcome
	var call *pendingCall
	if key != "" {
		call = load().Calls[key]
	}
	// An edit after started is not in the run; a file time after outcome.Started is the command's doing.
	started := now.Add(-ev.Duration)
	switch {
	case call != nil:
		dir = call.Dir
		announced := time.UnixMicro(call.Started)
		if ev.Duration == 0 || started.Sub(announced) < reportSlack {
			started = announced // otherwise the call waited for the person's approval
		}
		outcome.Started = announced.Add(-clockSlack)
	case ev.Duration > 0:
		outcome.Started = started.Add(-reportSlack)
	default:
		outcome.Started = now.Add(-unknownDuration)
	}
	analysis := g.analyse(ev, dir, outcome)
	if call == nil && ev.DirMayBeEnd {
		analysis = g.findStart(ev, dir, outcome, analysis)
	}
	var effects []evidence.Effect
	if analysis.Matters() {
		effects = analysis.Effects(g.watched(load()), func(file string) bool {
			if call != nil && call.Before[file] != "" {
				g.Disk.Forget(file)
				return call.Before[file] != g.hashFile(file)
			}
			return g.Disk.ModTime(file).After(outcome.Started)
		})
	}
	if ev.Clipped { // the part that was dropped may show that nothing ran
		effects = evidence.Withhold(effects)
	}
	decision := Decision{Edits: authors(effects), Fault: analysis.Limit()}
	if len(effects) > 0 || call != nil {
		decision.Apply = func(s *State) agent.Verdict {
			if repeated := key != "" && s.LastCall == key; !repeated {
				g.apply(s, effects, ev.Subagent, started, now)
			}
			delete(s.Calls, key)
			s.LastCall = key
			return agent.Verdict{}
		}
	}
	return decision
}

// findStart works out where a command started, when the event may name where it ended.
// It takes the folder from which every cd finds its target and the last one ends at end.
func (g *Gate) findStart(ev *agent.Event, end string, outcome shell.Outcome, first *tool.Analysis) *tool.Analysis {
	if first.Trace.Dir == end || !first.Lost() || errors.Is(first.Trace.Err, shell.ErrLimit) {
		return first
	}
	var starts []string
	for dir := range disk.Up(path.Dir(end)) {
		starts = append(starts, dir)
	}
	entries, _ := g.Disk.ReadDir(end)
	for _, e := range entries[:min(len(entries), 64)] {
		if e.IsDir() && !disk.Foreign(e.Name()) {
			starts = append(starts, path.Join(end, e.Name()))
		}
	}
	for _, dir := range append(starts, g.Root) {
		if !g.Disk.Within(g.Root, g.Disk.Real(dir)) {
			continue
		}
		if analysis := g.analyse(ev, dir, outcome); analysis.Trace.Dir == end && !analysis.Lost() {
			return analysis
		}
	}
	return first
}

func (g *Gate) watched(s *State) []tool.Dirty {
	var dirty []tool.Dirty
	for _, m := range s.Marks() {
		dirty = append(dirty, tool.Dirty{File: m.File, Builds: m.Builds, Edited: time.UnixMicro(m.Edited)})
	}
	return dirty
}
