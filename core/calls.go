package core

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/change"
)

// pendingCall is a tool call that has been announced and has not ended.
// Its end may never be reported, so it holds enough for the disk alone to tell what it did.
type pendingCall struct {
	Dir     string `json:"dir,omitempty"`
	Started int64  `json:"started,omitempty"`
	Author  string `json:"author,omitempty"`

	// Before has a hash of each file that it may write and has not been seen to. With "", the file's time must tell.
	Before map[string]string             `json:"before,omitempty"`
	Code   map[string]change.Fingerprint `json:"code,omitempty"`  // of those files
	Moves  [][2]string                   `json:"moves,omitempty"` // of dirty files, not yet seen
	Wrote  map[string]bool               `json:"wrote,omitempty"` // files whose latest edit was seen to be its own
	// RunsFirst is set if it may execute code before it changes files.
	RunsFirst bool `json:"runs_first,omitempty"`
	// WritesLater is set if it leaves an editor running, so that it stays pending until the turn ends.
	WritesLater bool `json:"writes_later,omitempty"`

	background
}

// Limits on what is remembered of calls.
const (
	maxPending = 32   // denied ones are never reported
	maxHashed  = 1000 // files read before a call; the others are judged by their times
)

// Allowances for clocks.
const (
	// clockSlack covers a filesystem's clock, which runs coarser than the hook's.
	clockSlack = 10 * time.Millisecond
	// reportSlack covers the time between a call's end and the hook's start, which its duration leaves out.
	reportSlack = time.Second
	// unknownDuration is how long a call is taken to have run when nothing says.
	unknownDuration = 10 * time.Second
)

// callKey pairs the events before and after a call, given what it is about. It is "" for an event made by hand.
func callKey(ev *agent.Event, subject ...string) string {
	if ev.Call == "" && !ev.FromClient {
		return ""
	}
	return hash(append([]string{ev.Subagent, ev.Call}, subject...)...)
}

// newCall notes how the files that a call may write stand before it.
func (g *Gate) newCall(ev *agent.Event, now time.Time, files []string) *pendingCall {
	call := &pendingCall{
		Dir: g.dir(ev), Started: now.UnixMicro(), Author: ev.Subagent,
		Before: map[string]string{}, Code: map[string]change.Fingerprint{},
	}
	for i, file := range files {
		call.Before[file] = ""
		if i < maxHashed || g.Disk.Gone(file) {
			call.Before[file] = g.hashFile(file)
		}
		if i < maxHashed && file != g.configFile() {
			call.Code[file] = g.codeBefore(file)
		}
	}
	return call
}

// announce returns the decision that remembers a call. The function, if not nil, finds its moves among the dirty files.
func (g *Gate) announce(key string, call *pendingCall, moves func(dirty []string) [][2]string) Decision {
	return Decision{Apply: func(s *State) agent.Verdict {
		if moves != nil {
			call.Moves = moves(s.files())
		}
		s.Calls[key], s.LastCall = call, ""
		if len(s.Calls) > maxPending {
			g.settleCalls(s, key) // the one that is forgotten may have written files
			keys := s.callsByAge()
			stale := slices.IndexFunc(keys[:maxPending], func(key string) bool { return s.Calls[key].Task == "" })
			delete(s.Calls, keys[max(stale, 0)])
		}
		return agent.Verdict{}
	}}
}

// conclude returns the decision that ends a call: work runs once, even if the event arrives twice.
func (g *Gate) conclude(key string, work func(*State)) func(*State) agent.Verdict {
	return func(s *State) agent.Verdict {
		if key != "" && s.LastCall == key {
			return agent.Verdict{}
		}
		g.settleCalls(s, key)
		work(s)
		if call := s.Calls[key]; call != nil && call.Task == "" && !call.WritesLater {
			delete(s.Calls, key)
		}
		s.LastCall = key
		return agent.Verdict{}
	}
}

func (s *State) callsByAge() []string {
	return slices.SortedFunc(maps.Keys(s.Calls), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.Calls[a].Started, s.Calls[b].Started), cmp.Compare(a, b))
	})
}

// callTimes returns when a call that has ended started, and the time after which a file's change is its doing.
// The call is nil if it was not announced.
func callTimes(ev *agent.Event, call *pendingCall, now time.Time) (started, changesFrom time.Time) {
	started = now.Add(-ev.Duration)
	switch {
	case call != nil:
		announced := time.UnixMicro(call.Started)
		if ev.Duration == 0 || started.Sub(announced) < reportSlack {
			started = announced // otherwise the call waited for the person's approval
		}
		return started, announced.Add(-clockSlack)
	case ev.Duration > 0:
		return started, started.Add(-reportSlack)
	}
	return started, now.Add(-unknownDuration)
}

// changedBy reports whether a file changed during a call, which is nil if it was not announced.
func (g *Gate) changedBy(call *pendingCall, file string, since time.Time) bool {
	switch {
	case call != nil && call.Wrote[file]:
		return true
	case call != nil && call.Before[file] != "":
		return call.Before[file] != g.hashFile(file)
	}
	return g.Disk.ModTime(file).After(since)
}
