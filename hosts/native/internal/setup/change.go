package setup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/portao-gate/portao/core/agent"
)

// Change is an edit of one settings file that has been worked out and not yet made.
type Change struct {
	Target
	Before, After string
	Creates       bool
	Deletes       bool
	// Kit is set if the kit's script is replaced or, when uninstalling, put back.
	Kit bool

	undo undo   // what to remember afterwards
	keep string // a folder that stays even if it is left empty
}

// Empty reports whether the file stays as it is.
func (c *Change) Empty() bool { return c.Before == c.After }

// wanted is one hook that an install registers.
type wanted struct {
	event, matcher string
	script         script
}

func (t Target) wanted(command Command) (hooks []wanted) {
	for _, event := range t.Agent.Events {
		hooks = append(hooks, wanted{event.Name, event.Matcher(), t.Agent.call(command)})
	}
	if t.Scope == Shared {
		hooks = append(hooks, wanted{t.Agent.Reminder.Event, t.Agent.Reminder.Matcher, t.Agent.reminder(command)})
	}
	return hooks
}

// registers reports whether the settings hold all that Install would put there, and not the kit's script.
func (s *Settings) registers(command Command) bool {
	own, kit := s.Hooks()
	isStale := func(h Hook) bool { return !s.Agent.accepts(h.Line, s.Agent.call(command)) }
	reminds := s.Scope != Shared || slices.ContainsFunc(s.all(), func(h Hook) bool {
		return s.Agent.accepts(h.Line, s.Agent.reminder(command))
	})
	return len(kit) == 0 && reminds && !slices.ContainsFunc(own, isStale) && len(s.Agent.Missing(own)) == 0
}

// accepts reports whether a registered line is a script as portao writes it, on this system or on Windows.
func (a *Agent) accepts(line string, s script) bool {
	return slices.ContainsFunc(a.Fields, func(field agent.Field) bool {
		form, isCommand := field.Value.(agent.CommandForm)
		return isCommand && line == s.line(form) || form == agent.ForThisSystem && line == s.forBothShells()
	})
}

// Install plans to register a command for every event that the gate listens to, in place of the kit's script.
func (s *Settings) Install(command Command) (*Change, error) {
	change := &Change{Target: s.Target, Before: s.text, After: s.text, Creates: !s.found}
	if s.registers(command) {
		return change, nil
	}
	original, err := s.Uninstall()
	if err != nil {
		return nil, err
	}
	// The new hooks go in before the old come out, so that each event keeps its place in the file.
	d, fresh := s.document(), map[string]int{}
	for _, hook := range s.wanted(command) {
		s.Agent.register(d, hook.event, hook.matcher, s.Agent.entry(hook.script))
		fresh[hook.event]++
	}
	s.sweep(d, func(h Hook) bool {
		fresh[h.Event]--
		return fresh[h.Event] < 0 // the fresh ones are last, and so come first
	})
	_, kit := s.Hooks()
	change.After, change.Kit = d.String(), len(kit) > 0
	change.undo, err = s.undoFor(change.After, original)
	return change, err
}

// without returns settings less the gate's hooks.
func (t Target) without(text string) (*document, error) {
	d, err := t.Agent.parse(text)
	if err == nil {
		t.sweep(d, func(h Hook) bool { return !h.Kit })
	}
	return d, err
}

// Uninstall plans to take the gate out, and to put back what Install displaced.
func (s *Settings) Uninstall() (*Change, error) {
	change := &Change{Target: s.Target, Before: s.text, After: s.text, Deletes: !s.found}
	_, kit := s.Hooks()
	if len(s.all()) == len(kit) {
		change.keep = s.emptyFolder()
		return change, nil
	}
	record, err := s.readUndo()
	if err != nil {
		return nil, err
	}
	d, err := s.without(s.text)
	if err != nil {
		return nil, err
	}
	change.keep, change.Kit = record.Folder, len(record.Kit) > 0 && len(kit) == 0
	if text, ok := record.restore(d.String()); ok {
		change.After = text
		return change, nil
	}
	// The file was edited since, so only the meaning can be restored.
	if change.Kit {
		if err := record.restoreKit(s.Agent, d); err != nil {
			return nil, fmt.Errorf("%s: %w", s.undoPath(), err)
		}
	}
	change.After = d.String()
	if s.Agent.blank(change.After) && record.Sum == "" && !isLink(s.Path) {
		change.After, change.Deletes = "", true
	}
	return change, nil
}

// Apply makes the change, unless the file has changed since it was read.
func (c *Change) Apply() error {
	if c.Empty() {
		return nil
	}
	if now, _, err := readFile(c.Path); err != nil || now != c.Before {
		return errors.Join(fmt.Errorf("%s changed while portao was reading it", c.Path), err)
	}
	if placeholder := c.placeholder(); placeholder != "" {
		if err := os.Remove(placeholder); err != nil {
			return err
		}
	}
	// The record is in place before it is needed, and goes only afterwards.
	if !c.undo.empty() {
		if err := c.writeUndo(c.undo); err != nil {
			return err
		}
	}
	var err error
	if c.Deletes {
		err = os.Remove(c.Path)
	} else {
		err = writeFile(c.Path, c.After)
	}
	if err == nil && c.undo.empty() {
		err = c.removeUndo()
	}
	for dir := filepath.Dir(c.Path); c.Deletes && dir != c.base && filepath.Base(dir) != c.keep; dir = filepath.Dir(dir) {
		if isLink(dir) || os.Remove(dir) != nil {
			break // it holds something else
		}
	}
	return err
}

// emptyFolder names the empty folder, if any, that a new settings file would go in or under.
func (t Target) emptyFolder() string {
	for dir := filepath.Dir(t.Path); dir != t.base; dir = filepath.Dir(dir) {
		if entries, err := os.ReadDir(dir); err == nil && len(entries) == 0 {
			return filepath.Base(dir)
		}
	}
	return ""
}
