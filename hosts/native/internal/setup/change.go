package setup

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

// Install plans to register a command for every event that the gate needs, in place of the kit's script.
func (s *Settings) Install(command Command) (*Change, error) {
	change := &Change{Target: s.Target, Before: s.text, After: s.text, Creates: !s.found}
	own, kit := s.Hooks()
	stale := slices.ContainsFunc(own, func(h Hook) bool {
		return h.Command != command || h.Line != command.posix() && h.Line != command.plain()+"; exit 0"
	})
	if len(kit) == 0 && !stale && len(s.Agent.Missing(own)) == 0 {
		return change, nil
	}
	original, err := s.Uninstall()
	if err != nil {
		return nil, err
	}
	// The new hooks go in before the old come out, so that each event keeps its place in the file.
	d, fresh := s.document(), map[string]bool{}
	for _, event := range s.Agent.Events {
		s.Agent.register(d, event.Name, strings.Join(event.Tools, "|"), s.Agent.entry(command))
		fresh[event.Name] = true
	}
	s.sweep(d, func(h Hook) bool {
		last := fresh[h.Event]
		delete(fresh, h.Event)
		return !last
	})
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
	own, kit := s.Hooks()
	if len(own) == 0 {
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
