package core

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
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
func announce(key string, call *pendingCall, moves func(dirty []string) [][2]string) Decision {
	return Decision{Apply: func(s *State) agent.Verdict {
		if moves != nil {
			call.Moves = moves(s.files())
		}
		s.Calls[key], s.LastCall = call, ""
		if len(s.Calls) > maxPending {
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
		if call := s.Calls[key]; call != nil && call.Task == "" {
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

// settleCalls marks what the disk shows of the pending calls, but for one. It comes before anything that may clear a file.
func (g *Gate) settleCalls(s *State, except string) {
	g.restoreUndone(s)
	for _, key := range s.callsByAge() {
		if key != except {
			g.settle(s, key, nil)
		}
	}
}

// settle applies the moves and edits that a pending call planned and that the disk now shows.
// Once the call has ended, known leaves out the files that are accounted for in another way; until then it is nil.
func (g *Gate) settle(s *State, key string, known func(file string) bool) {
	call := s.Calls[key]
	if call == nil {
		return
	}
	started, ended := time.UnixMicro(call.Started), known != nil
	d := deed{call: key, author: call.Author, started: started, ended: started, before: call.Code}
	d.effects = g.takeMoves(call, known)
	for _, move := range d.effects {
		g.noteWritten(call, []string{move.To})
	}
	for _, file := range slices.Sorted(maps.Keys(call.Before)) {
		changed := g.Disk.ModTime(file)
		// Reading every file of a call that is still running, at every event, would cost too much.
		untouched := !ended && call.Before[file] != noFile && g.Disk.Exists(file) && changed.Before(started.Add(-clockSlack))
		if untouched || ended && known(file) || !g.changedBy(call, file, started.Add(-clockSlack)) {
			continue
		}
		if file == g.configFile() {
			s.ConfigEdited = true
			delete(call.Before, file)
		} else if g.Disk.Exists(file) {
			d.effects = append(d.effects, evidence.Effect{Kind: evidence.Authored, File: file})
			if !ended && changed.After(d.ended) {
				d.ended = changed
			}
		}
	}
	g.apply(s, d)
	g.noteWritten(call, authored(d.effects))
}

// takeMoves removes from a call, and returns, the moves that have happened.
func (g *Gate) takeMoves(call *pendingCall, known func(file string) bool) (effects []evidence.Effect) {
	movedAgain := map[string]bool{}
	for _, move := range call.Moves {
		movedAgain[move[0]] = true
	}
	var left [][2]string
	for _, move := range call.Moves {
		from, to := move[0], move[1]
		happened := g.Disk.Gone(from) && (g.Disk.Exists(to) || movedAgain[to])
		if happened && (known == nil || !known(from)) {
			effects = append(effects, evidence.Effect{Kind: evidence.Moved, File: from, To: to})
		} else {
			left = append(left, move)
		}
	}
	call.Moves = left
	return effects
}

// noteWritten records that a pending call's edits of some files have been applied.
func (g *Gate) noteWritten(call *pendingCall, files []string) {
	for _, file := range files {
		if call.Wrote == nil {
			call.Wrote = map[string]bool{}
		}
		call.Wrote[file] = true
		delete(call.Before, file)
		if call.Code[file] != "" {
			call.Code[file] = g.codeOnDisk(file)
		}
	}
}

// pendingWrote reports whether a call that is still pending has been seen to put a file in its place.
func (s *State) pendingWrote(file string) bool {
	for _, call := range s.Calls {
		if call.Wrote[file] {
			return true
		}
	}
	return false
}

// disown records that a file's latest edit is that of one call, and of no other.
func (s *State) disown(file, by string) {
	for key, call := range s.Calls {
		if key != by {
			delete(call.Wrote, file)
		}
	}
}

// preview returns a copy of a state in which the pending calls, but for one, are settled.
// Analysis needs that before the lock is taken, and may not change the state that was loaded.
func (g *Gate) preview(s *State, except string) *State {
	c := NewState(s.style)
	c.Web = s.Web
	c.Undone = maps.Clone(s.Undone)
	for _, m := range s.marks {
		c.put(new(*m))
	}
	for key, call := range s.Calls {
		copied := *call
		copied.Before, copied.Code, copied.Wrote = maps.Clone(call.Before), maps.Clone(call.Code), maps.Clone(call.Wrote)
		c.Calls[key] = &copied
	}
	g.settleCalls(c, except)
	return c
}
