// Package core is the gate: one event in, one verdict and the next state out.
//
// It does no I/O of its own. A host gives it the environment as values and the disk as
// a read-only [disk.FS], and stores the state that it returns.
package core

import (
	"cmp"
	"strings"
	"time"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/serve"
)

// Env is the hook's surroundings.
type Env struct {
	Getenv   agent.Getenv
	Dir      string // the hook's working directory, as the system spells it
	OS, Arch string // of the agent's machine, by Go's names

	Lang         string // the hook's --lang
	NoPrediction bool   // the hook's --no-prediction
	// Replay is set for past events, which the disk can no longer confirm.
	Replay bool
}

// Off reports whether PORTAO=off switches both gates off.
func (e Env) Off() bool { return strings.EqualFold(strings.TrimSpace(e.Getenv("PORTAO")), "off") }

// Style returns how the machine spells paths.
func (e Env) Style() disk.Style {
	style := disk.Style{Windows: e.OS == "windows", FoldCase: e.OS == "windows" || e.OS == "darwin"}
	home := e.Getenv("HOME")
	if style.Windows {
		home = cmp.Or(e.Getenv("USERPROFILE"), home)
		if temp := e.Getenv("TEMP"); temp != "" {
			style.Temp = style.Abs("/", temp)
		}
	}
	if home != "" {
		style.Home = style.Abs("/", home)
	}
	return style
}

// Gate judges events in one project. It caches what it reads, so a host makes one for each event.
type Gate struct {
	Env  Env
	Disk *disk.View
	Root string // with links resolved
	// Start is the folder that the agent names, or else the hook's own. No command of a session changes it.
	Start string

	rootIsNamed bool
	config      *Config
	code        map[string]change.Fingerprint // of files on disk
	checksums   map[string]uint32             // of the same texts
	codeRead    int                           // bytes
}

// New returns the gate for the project that an agent works in. The agent may be nil.
func New(env Env, files disk.FS, from *agent.Agent) *Gate {
	g := &Gate{Env: env, Disk: disk.NewView(files, env.Style()), code: map[string]change.Fingerprint{}, checksums: map[string]uint32{}}
	g.findRoot(from)
	return g
}

// Moment is the time at which the gate is asked.
type Moment struct {
	Now    time.Time
	Waited time.Duration // since it was first asked about this event
}

// Decision is the gate's response to an event.
type Decision struct {
	// AskAgain means that the transcript lags: the host waits a little, and asks a new Gate.
	AskAgain bool
	// Verdict is the answer, unless Apply gives another.
	Verdict agent.Verdict
	// Apply, if set, changes the session's state and returns the answer.
	// The host calls it under the state's lock, with the newest state, perhaps more than once.
	Apply func(*State) agent.Verdict
	// Edits is set if the event authors code, whether or not it also runs it.
	Edits bool
	// Fault is something that kept the gate from doing its whole job.
	Fault error
}

// Decide judges an event. It calls load only if it needs the session's state.
func (g *Gate) Decide(ev *agent.Event, at Moment, load func() *State) Decision {
	switch ev.Kind {
	case agent.Start:
		return Decision{Verdict: agent.Verdict{Context: joinSentences(g.openingMessage(), g.coverageOpening())}}
	case agent.BeforeEdit:
		return g.beforeEdit(ev, at.Now)
	case agent.Edited:
		return g.edited(ev, at.Now)
	case agent.BeforeCommand:
		return g.beforeCommand(ev, at)
	case agent.AfterCommand:
		return g.afterCommand(ev, at.Now, load)
	case agent.BeforeTool:
		return g.beforeTool(ev, at.Now)
	case agent.AfterTool:
		if name := serve.BrowserTool(ev.Tool.Name); name != "" {
			return g.browsed(ev, name, at.Now, load())
		}
		return g.afterTool(ev, at.Now)
	case agent.TaskReport:
		return g.taskReported(ev, at.Now, load())
	case agent.Stop, agent.SubagentStop:
		return g.stopping(ev, at.Now, load())
	}
	return Decision{}
}

// dir returns the folder that an event's relative paths start from.
func (g *Gate) dir(ev *agent.Event) string {
	return g.Disk.Abs(g.Disk.Abs(g.Root, ev.Dir), ev.WorkDir)
}

// Name returns a file's name as messages give it: relative to the root, and safe to print.
func (g *Gate) Name(file string) string {
	name, inside := g.Disk.Rel(g.Root, file)
	if !inside {
		name = g.Disk.Native(file)
	}
	return Printable(cmp.Or(name, "."))
}
