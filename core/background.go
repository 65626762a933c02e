package core

import (
	"slices"
	"time"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// A command in the background is judged by its status and output once they are known, and by its output so far at a stop.
// The state may not hold its text, so that is fetched again from the client.

// background is the part of a pending call that is set once it goes on in the background.
type background struct {
	Task       string `json:"task,omitempty"`
	OutputFile string `json:"output,omitempty"`
	PowerShell bool   `json:"powershell,omitempty"`
	// The dirty files that it runs by starting, if it fails quietly, and if it ends well. They stand in for a text that cannot be fetched.
	IfStarted []string `json:"if_started,omitempty"`
	IfFailed  []string `json:"if_failed,omitempty"`
	IfPassed  []string `json:"if_passed,omitempty"`
}

// launch returns what to remember of a command that has gone to the background, and the effects that need not wait.
func (g *Gate) launch(ev *agent.Event, r commandRun, effects []evidence.Effect) (background, []evidence.Effect) {
	b := background{Task: ev.Task, OutputFile: ev.OutputFile, PowerShell: ev.PowerShell, IfStarted: cleared(effects)}
	if len(r.dirty) > 0 || len(effects) > 0 {
		foresee := func(code int) []string {
			r.outcome = shell.Outcome{Ending: shell.Exited, Code: code, Started: r.outcome.Started}
			return cleared(g.effects(g.analyse(ev, r.dir, r.outcome), r))
		}
		b.IfFailed, b.IfPassed = foresee(1), foresee(0)
	}
	if ev.OutputFile == "" && ev.Outcome.Output != "" {
		return b, effects // this output will not be given again
	}
	effects = slices.DeleteFunc(effects, func(e evidence.Effect) bool {
		// A server has read the edits as they are now, however it goes on.
		return e.Kind == evidence.Built && e.Reason != evidence.Served || e.Kind == evidence.Ran
	})
	for _, file := range slices.Concat(b.IfStarted, b.IfPassed) {
		effects = append(effects, evidence.Effect{Kind: evidence.Missed, File: file, Reason: evidence.InBackground})
	}
	return b, effects
}

// keepInBackground keeps a call pending, announced or not, once the deed of its start has been applied.
func (g *Gate) keepInBackground(s *State, d deed, dir string, b background) {
	for key, other := range s.Calls {
		if other.Task == b.Task && key != d.call { // an id is given again only once its task has ended
			g.taskEnded(s, key)
		}
	}
	call := s.Calls[d.call]
	if call == nil {
		call = &pendingCall{Dir: dir, Author: d.author}
		s.Calls[d.call] = call
	}
	call.Started, call.background = d.started.UnixMicro(), b
	// An edit that left no mark may be still to come.
	marked := slices.DeleteFunc(authored(d.effects), func(file string) bool { return s.mark(file) == nil || !g.changedBy(call, file, d.started) })
	g.noteWritten(call, marked)
}

func cleared(effects []evidence.Effect) (files []string) {
	for _, e := range effects {
		if e.Kind == evidence.Ran {
			files = append(files, e.File)
		}
	}
	return files
}

// reportsAtStop returns what is known, at a stop, of the commands in the background.
func (g *Gate) reportsAtStop(ev *agent.Event, s *State) (reports []agent.Report) {
	for _, key := range s.callsByAge() {
		call := s.Calls[key]
		// Of a command that the client neither lists nor keeps the output of, nothing is known.
		listed := ev.Running != nil || g.Env.Replay
		known := listed || call.OutputFile != "" && g.Disk.IsFile(g.Disk.Abs("/", call.OutputFile))
		if call.Task == "" || !known {
			continue
		}
		report := agent.Report{Task: call.Task, Outcome: shell.Outcome{Ending: shell.Background}}
		if _, running := ev.Running[call.Task]; !running && ev.Agent.FindReport != nil {
			if found, ok := ev.Agent.FindReport(inThread(ev, call), g.Disk, call.Task); ok {
				report = found
			}
		}
		reports = append(reports, report)
	}
	return reports
}

// inThread returns an event as the agent that made a call would have sent it.
func inThread(ev *agent.Event, call *pendingCall) *agent.Event {
	other := *ev
	other.Subagent = call.Author
	return &other
}

// judgeReports works out what background commands have run, and returns the change of state.
func (g *Gate) judgeReports(ev *agent.Event, reports []agent.Report, now time.Time, s *State) func(*State) {
	var deeds []deed
	var ended []string
	if len(reports) > 0 {
		s = g.preview(s, "")
	}
	for _, report := range reports {
		for _, key := range s.callsByAge() {
			call := s.Calls[key]
			if call.Task != report.Task || call.Task == "" {
				continue
			}
			d := deed{call: key, author: call.Author, started: time.UnixMicro(call.Started), ended: now, marked: true}
			report.Outcome.Elapsed = now.Sub(d.started)
			d.effects = g.backgroundEffects(ev, s, key, report)
			deeds = append(deeds, d)
			if report.Outcome.Ending != shell.Background {
				ended = append(ended, key)
			}
		}
	}
	return func(s *State) {
		g.settleCalls(s, "")
		for _, d := range deeds {
			g.apply(s, d)
		}
		for _, key := range ended {
			g.taskEnded(s, key)
		}
	}
}

// taskEnded forgets a background command.
func (g *Gate) taskEnded(s *State, key string) {
	delete(s.Calls, key)
	s.Web.End(key)
}

// backgroundEffects returns what a background command has run or built, and where its own edits came among that.
func (g *Gate) backgroundEffects(ev *agent.Event, s *State, key string, report agent.Report) []evidence.Effect {
	call := s.Calls[key]
	r := commandRun{call: call, dir: call.Dir, outcome: report.Outcome, scene: g.scene(s, key, call.OutputFile)}
	r.dirty = slices.DeleteFunc(dirtyFiles(s), func(d tool.Dirty) bool { return d.Edited.UnixMicro() > call.Started && !call.Wrote[d.File] })
	if len(r.dirty) == 0 {
		return nil
	}
	r.outcome.Started = time.UnixMicro(call.Started).Add(-clockSlack)
	if !agent.ReadOutput(g.Disk, report.OutputFile, &r.outcome) {
		agent.ReadOutput(g.Disk, call.OutputFile, &r.outcome)
	}

	command := g.commandOf(ev, key, call)
	if command == "" {
		return g.foreseenEffects(call, r.outcome)
	}
	effects := g.effects(g.analyse(&agent.Event{Command: command, PowerShell: call.PowerShell}, r.dir, r.outcome), r)
	return slices.DeleteFunc(effects, func(e evidence.Effect) bool {
		isRun := e.Kind == evidence.Ran || e.Kind == evidence.Built || e.Kind == evidence.Missed
		return !isRun && (e.Kind != evidence.Authored || !call.Wrote[e.File])
	})
}

// maxSearchedEntries bounds the lines of a transcript in which a command is looked for.
const maxSearchedEntries = 20_000

// commandOf returns the text of a background command, from the client's list or its transcript, or else "".
func (g *Gate) commandOf(ev *agent.Event, key string, call *pendingCall) string {
	if command := ev.Running[call.Task]; command != "" {
		return command
	}
	entries, readable := inThread(ev, call).Recent(g.Disk)
	if !readable {
		return ""
	}
	searched := 0
	for e := range entries {
		for _, c := range e.Calls {
			// Some clients give a call's id in the transcript alone.
			if hash(call.Author, c.ID, c.Command, "") == key || hash(call.Author, "", c.Command, "") == key {
				return c.Command
			}
		}
		searched++
		if searched == maxSearchedEntries {
			break
		}
	}
	return ""
}

// foreseenEffects judges a command whose text is lost, by what was foreseen at its start.
func (g *Gate) foreseenEffects(call *pendingCall, outcome shell.Outcome) (effects []evidence.Effect) {
	files := call.IfStarted
	if outcome.Ending == shell.Exited && outcome.Code == 0 {
		files = call.IfPassed
	}
	for _, file := range files {
		if call.Wrote[file] {
			effects = append(effects, evidence.Effect{Kind: evidence.Authored, File: file})
		}
	}
	return append(effects, g.project().Confirm(files, call.IfFailed, outcome)...)
}

// taskReported applies a client's news of background commands.
func (g *Gate) taskReported(ev *agent.Event, now time.Time, s *State) Decision {
	if !s.AwaitsCall() {
		return Decision{}
	}
	apply := g.judgeReports(ev, ev.Reports, now, s)
	return Decision{Apply: func(s *State) agent.Verdict {
		apply(s)
		return agent.Verdict{}
	}}
}
