package core

import (
	"slices"
	"time"

	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
)

// deed is what one call did to files.
type deed struct {
	effects []evidence.Effect
	call    string    // its key
	author  string    // the subagent that made it
	started time.Time // its runs clear only edits made before this
	ended   time.Time // its own edits date from this
	since   time.Time // a file with an earlier time has not been touched by it

	// before is the code of the files that it authored, as the call found it. An absent one is unknown.
	before map[string]change.Fingerprint
	// after stands in for the disk in a replay.
	after map[string]change.Fingerprint
	// marked is set if its edits have their marks already, and its effects only say which of them its runs followed.
	marked bool
}

// application is a deed on its way into the state.
type application struct {
	*Gate
	*deed
	state   *State
	own     map[*Mark]*origin  // the marks of the deed's edits
	origins map[string]*origin // by the style's key
}

// origin is how a file stood when a call first wrote or restored it.
type origin struct {
	mark *Mark // nil if it was clean
	code change.Fingerprint
}

// apply changes the state by a deed's effects, in their order.
func (g *Gate) apply(s *State, d deed) {
	a := application{Gate: g, deed: &d, state: s, own: map[*Mark]*origin{}, origins: map[string]*origin{}}
	for _, e := range d.effects {
		a.applyEffect(e)
	}
	if len(a.origins) > 0 {
		g.noteLogs(s)
	}
	for m, o := range a.own {
		if o != nil && s.mark(m.File) == m {
			a.compareCode(m, o)
		}
	}
}

func (a *application) applyEffect(e evidence.Effect) {
	s, m := a.state, a.state.mark(e.File)
	switch {
	case e.Kind == evidence.Authored && a.marked:
		if m != nil {
			a.own[m] = nil
		}
		return
	case e.Kind == evidence.Authored:
		a.markEdit(e, m)
		return
	case e.Kind == evidence.Moved && m == nil && s.pendingWrote(e.To):
		// The disk showed this move earlier, and the mark has been carried.
	case e.Kind == evidence.Moved || e.Kind == evidence.Copied:
		s.remove(e.To)
	}
	if m == nil {
		return
	}
	switch e.Kind {
	case evidence.Ran, evidence.Built:
		a.applyRun(e, m)
	case evidence.Missed:
		m.hold(e.Reason, e.Report())
	case evidence.Moved:
		s.remove(m.File)
		if e.To != "" {
			m.File, m.NotOnDisk = e.To, e.Absent
			s.put(m)
		}
	case evidence.Copied:
		copied := &Mark{File: e.To, Warned: m.Warned, Author: m.Author, Edited: m.Edited, Before: m.Before, NotNamed: len(s.Blocked) > 0}
		s.put(copied)
		if _, own := a.own[m]; own {
			a.own[copied] = nil
		}
	case evidence.Removed:
		m.NotOnDisk = false
	default:
		if e.Kind == evidence.RestoredFromIndex || e.Kind == evidence.RestoredFromCommit {
			a.noteOrigin(e.File, m) // the call may yet put the edit back
		}
		s.applyGit(m, e.Kind, a.ended)
	}
}

// noteOrigin records how a file stands, unless the call has touched it before. It reports whether it did.
func (a *application) noteOrigin(file string, m *Mark) bool {
	key := a.Disk.Key(file)
	if a.origins[key] != nil {
		return false
	}
	a.origins[key] = &origin{mark: m, code: a.before[file]}
	return true
}

// markEdit gives a file a new mark, which earns a new block. It keeps what the earlier mark knew of the file's past.
func (a *application) markEdit(e evidence.Effect, earlier *Mark) {
	s, key := a.state, a.Disk.Key(e.File)
	m := &Mark{File: e.File, Author: a.author, NotOnDisk: e.Absent, Edited: a.ended.UnixMicro(), NotNamed: len(s.Blocked) > 0}
	isFirst := a.noteOrigin(e.File, earlier)
	// After the first write, a run may have come in between, and the code that it ran is not known.
	if isFirst {
		m.Before = a.before[e.File]
	}
	if earlier != nil {
		m.Before, m.Staged, m.Committed = earlier.Before, earlier.Staged, earlier.Committed
	}
	s.put(m)
	a.own[m] = a.origins[key]
	s.disown(e.File, a.call)
}

// compareCode takes back a new mark if the call left the file's code as it was before.
func (a *application) compareCode(m *Mark, o *origin) {
	lastRun, wasStaged := o.code, false
	if o.mark != nil {
		lastRun, wasStaged = o.mark.Before, o.mark.Staged
	}
	inGit := m.Stashed != 0 || m.Staged && !wasStaged // the disk may not show the edit, and git can bring it back
	if inGit || lastRun == "" && o.code == "" {
		return
	}
	now := a.after[m.File]
	if !a.Env.Replay {
		now = a.codeOnDisk(m.File)
	}
	untouched := !a.Env.Replay && now.SameCode(o.code) && a.Disk.ModTime(m.File).Before(a.since)
	switch {
	case untouched: // an event made by hand, which the disk knows nothing of
	case now.SameCode(lastRun):
		if !now.SameCode(o.code) {
			a.state.noteUndone(m, o.code, a.ended)
		}
		a.state.remove(m.File)
	case now.SameCode(o.code):
		o.mark.File = m.File
		if m.Why != "" {
			o.mark.hold(m.Why, m.Report)
			o.mark.Builds = append(m.Builds, o.mark.Builds...)
		}
		a.state.put(o.mark)
	}
	if kept := a.state.mark(m.File); kept != nil && kept.Before != "" && now != "" && !a.Env.Replay {
		kept.Memo = change.Compare(a.checksums[m.File], now, kept.Before)
	}
}

// maxBuilds bounds the programs remembered for one edit.
const maxBuilds = 16

// applyRun clears a mark, or notes a build of it, if the edit was there when the call started.
func (a *application) applyRun(e evidence.Effect, m *Mark) {
	_, own := a.own[m]
	switch {
	case !own && m.Edited > a.started.UnixMicro():
		m.hold(evidence.EditedDuringRun, "")
	case a.inStash(m):
		m.hold(evidence.InStash, "")
	case !own && a.putAside(m):
		m.hold(evidence.NotReached, "")
	case e.Kind == evidence.Ran:
		a.state.remove(m.File)
	case !slices.Contains(m.Builds, e.To):
		m.Builds = append(slices.Clip(m.Builds[max(len(m.Builds)-maxBuilds+1, 0):]), e.To)
	}
}

// authored returns the files that effects author.
func authored(effects []evidence.Effect) (files []string) {
	for _, e := range effects {
		if e.Kind == evidence.Authored {
			files = append(files, e.File)
		}
	}
	return files
}
