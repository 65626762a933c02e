package core

import (
	"maps"
	"slices"
	"time"

	"github.com/portao-gate/portao/core/internal/evidence"
)

// Settling asks the disk what a pending call has done so far.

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
		accountedFor := ended && known(file) && file != g.configFile()
		if untouched || accountedFor || !g.changedBy(call, file, started.Add(-clockSlack)) {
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
