// Package hosts is what every host of the gate shares: it reads an event,
// asks the core, updates the session's state and answers.
package hosts

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/agent/agents"
)

// Limits on one event's time.
const (
	// StdinTimeout is how long a host lets its standard input wait for an event.
	StdinTimeout = 4 * time.Second
	readTimeout  = 5 * time.Second // for following files
	pollInterval = 10 * time.Millisecond
)

// Host is the gate's surroundings.
type Host struct {
	Files Files
	Env   core.Env
	Now   func() time.Time
	Sleep func(time.Duration)
	// Heavy, if set, is called when an event turns out to need more than the usual work.
	// A host that can interrupt the gate then starts to watch its time, and calls abandon before it does.
	Heavy func(abandon func(why error))
	// Random gives numbers that differ between processes. If nil, the runtime's own are used.
	Random func() uint64

	heavy func() // calls Heavy once
}

// Gate returns a fresh gate for the project that an agent works in. The agent may be nil.
func (h Host) Gate(from *agent.Agent) *core.Gate {
	return core.New(h.Env, &readOnly{FS: h.Files, heavy: h.heavy, now: h.Now, deadline: h.Now().Add(readTimeout)}, from)
}

// Hook handles one event; args are the hook's flags. It never fails: whatever
// goes wrong is logged, and stdout gets either nothing or one valid answer.
func (h Host) Hook(args []string, stdin io.Reader, stdout, stderr io.Writer) {
	var faults []error
	var ev *agent.Event
	defer func() {
		if p := recover(); p != nil {
			faults = append(faults, fmt.Errorf("internal error: %v", p))
		}
		if err := errors.Join(faults...); err != nil {
			h.report(ev, err, stderr)
		}
	}()
	flagErr := h.readFlags(args)
	data, clipped, err := readEvent(stdin)
	if h.Env.Off() {
		return
	}
	if err == nil {
		ev, err = agents.Decode(data, h.Env.Getenv)
	}
	faults = append(faults, flagErr, err)
	if err != nil {
		return
	}
	if clipped && ev.Kind == agent.AfterCommand {
		faults = append(faults, errors.New("a command's event was too large to judge, and cleared nothing"))
	}
	ev.Clipped = clipped
	if h.Heavy != nil {
		plain := h
		h.heavy = sync.OnceFunc(func() { h.Heavy(func(why error) { plain.report(ev, why, stderr) }) })
		if len(ev.Command) > heavyText {
			h.heavy()
		}
	}
	verdict, err := h.handle(ev)
	faults = append(faults, err)
	if answer := ev.Encode(verdict); answer != nil {
		stdout.Write(answer) // a reader that has gone needs no answer
	}
	if verdict.Notice != "" && !ev.Agent.Notices {
		fmt.Fprintln(stderr, verdict.Notice)
	}
}

func (h *Host) readFlags(args []string) (err error) {
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		switch name {
		case "--no-prediction":
			h.Env.NoPrediction = true
		case "--lang":
			if !joined && i+1 < len(args) {
				i++
				value = args[i]
			}
			h.Env.Lang = value
			if core.Language(value) == "" {
				err = fmt.Errorf("--lang takes pt or en, not %q", value)
			}
		default:
			err = fmt.Errorf("the hook has no flag %q", args[i])
		}
	}
	return err
}

func (h Host) handle(ev *agent.Event) (agent.Verdict, error) {
	if ev.Kind == agent.Ignored {
		return agent.Verdict{}, nil
	}
	name := core.StateName(ev.Session)
	var store *Store
	var decision core.Decision
	var loadErr error
	load := sync.OnceValue(func() (st stored) {
		st, loadErr = store.load(name)
		return st
	})
	for waited := time.Duration(0); ; {
		asked := h.Now()
		store = h.sessionStore(ev)
		decision = store.gate.Decide(ev, core.Moment{Now: asked, Waited: waited}, func() *core.State { return load().State })
		if !decision.AskAgain {
			break
		}
		h.Sleep(pollInterval)
		waited += max(h.Now().Sub(asked), pollInterval) // a clock that stands still must not trap the hook
	}
	if decision.Apply == nil {
		return decision.Verdict, errors.Join(decision.Fault, loadErr)
	}
	verdict, saved, err := store.update(ev, load(), decision.Apply)
	saved = saved && loadErr == nil
	if ev.Kind == agent.Stop || ev.Kind == agent.SubagentStop {
		store.Expire(ev.Session)
		if !saved && ev.Agent.Forgetful {
			verdict.Block = "" // with no record of it, this block would come back for ever
		}
		if !saved && ev.FromClient && ev.Kind == agent.Stop {
			verdict.Notice = store.gate.StateNotice()
		}
	}
	return verdict, errors.Join(decision.Fault, cmp.Or(err, loadErr))
}

// sessionStore returns the store of the project that an event's session works in. The event may be nil.
func (h Host) sessionStore(ev *agent.Event) *Store {
	if ev == nil {
		return h.Store(h.Gate(nil))
	}
	gate := h.Gate(ev.Agent)
	gate.KeepRoot(ev.Session)
	return h.Store(gate)
}

// report logs a fault, or prints it if even that fails.
func (h Host) report(ev *agent.Event, fault error, stderr io.Writer) {
	defer func() { _ = recover() }() // the hook must exit 0 whatever happens
	message := core.Printable(strings.ReplaceAll(fault.Error(), "\n", "; "))
	if h.sessionStore(ev).logFault(message) != nil {
		fmt.Fprintln(stderr, "portao: "+message+"; run `portao doctor`")
	}
}
