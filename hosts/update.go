package hosts

import (
	"errors"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/core/agent"
)

// update is one event's change of a session's state.
type update struct {
	*Store
	ev    *agent.Event
	name  string
	apply func(*core.State) agent.Verdict

	state   stored
	awaited bool // a call was pending before the change
	verdict agent.Verdict
	next    string // the file to write, or "" if there is none
	copyErr error
}

// update changes a session's state atomically, starting from a copy that was read without the lock.
// If the result cannot be saved, the verdict is still the one for the state that could be read.
func (s *Store) update(ev *agent.Event, st stored, apply func(*core.State) agent.Verdict) (verdict agent.Verdict, saved bool, err error) {
	u := &update{Store: s, ev: ev, name: core.StateName(ev.Session), apply: apply, state: st}
	u.change()
	// Many changes are none, and need no lock. Saving in private may show that the first edit has just come.
	if u.next != "" && !u.belongsInProject() {
		err = u.saveInPrivate()
	}
	if u.next != "" && u.belongsInProject() {
		err = u.saveInProject()
	}
	if ev.Kind == agent.Stop && u.state.place == inPrivate && u.state.Empty() {
		u.copyErr = u.keepCopy(u.name, "")
	}
	return u.verdict, err == nil, errors.Join(err, u.state.damage, u.copyErr)
}

func (u *update) belongsInProject() bool { return u.state.place == inProject || u.state.HasMarks() }

// change applies the event to the state in hand.
func (u *update) change() {
	u.awaited = u.state.AwaitsCall()
	u.verdict, u.next = u.apply(u.state.State), ""
	if u.state.place == nowhere && u.state.Empty() {
		return
	}
	misplaced := u.state.place == inPrivate && u.state.HasMarks()
	if text := u.state.Encode(); text != u.state.text || misplaced {
		u.next = text
	}
}

// refresh applies the event again if another writer came first. It is called under the lock.
func (u *update) refresh() error {
	newest, err := u.read(u.name)
	if err != nil {
		return err
	}
	// A file that has vanished since it was read was swept away with the project's untracked files.
	if newest.place != nowhere && (newest.text != u.state.text || newest.place != u.state.place) {
		u.state = newest
		u.decode(&u.state)
		u.change()
	}
	return nil
}

func (u *update) saveInPrivate() error {
	if err := u.createPrivate(); err != nil {
		return err
	}
	if u.state.place == nowhere {
		u.private.expire("")
	}
	return u.private.replace(u.privateSession(u.name), func() (string, error) {
		if err := u.refresh(); err != nil || u.belongsInProject() {
			return "", err
		}
		return u.next, nil
	})
}

func (u *update) saveInProject() error {
	if err := u.create(); err != nil {
		return err
	}
	// A client's state always has a copy. Other events have one while a call is pending, which may be "git clean".
	wantsCopy := func() bool { return !u.state.Empty() && (u.ev.FromClient || u.state.AwaitsCall()) }
	err := u.project.replace(u.name, func() (string, error) {
		err := u.refresh()
		if err == nil && u.next != "" && wantsCopy() {
			u.copyErr = u.keepCopy(u.name, u.next)
		}
		return u.next, err
	})
	mayHaveCopy := u.ev.FromClient || u.awaited || u.state.place == inPrivate
	if err == nil && mayHaveCopy && !wantsCopy() {
		u.copyErr = u.keepCopy(u.name, "")
	}
	return err
}
