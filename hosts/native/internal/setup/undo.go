package setup

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tailscale/hujson"
)

// undoFolder, beside the settings file, holds its undo record and keeps itself out of git.
const undoFolder = ".portao-undo"

// undo is what taking out the gate's hooks does not restore. Most installs need none.
type undo struct {
	// If the file without the hooks has the checksum Sum, then it was Middle between its first Head and last Tail bytes.
	Sum    string `json:"sum,omitempty"`
	Head   int    `json:"head,omitempty"`
	Middle []byte `json:"middle,omitempty"`
	Tail   int    `json:"tail,omitempty"`

	Kit    []kitHook `json:"kit,omitempty"`
	Folder string    `json:"folder,omitempty"` // it was there already, and empty
}

type kitHook struct {
	Event   string `json:"event"`
	Matcher string `json:"matcher"`
	Hook    string `json:"hook"`
}

func (u undo) empty() bool { return u.Sum == "" && u.Folder == "" }

func checksum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// undoFor returns the record that leads from installed settings back to the original.
func (s *Settings) undoFor(installed string, original *Change) (undo, error) {
	u := undo{Folder: original.keep}
	d, err := s.without(installed)
	if err != nil || original.Deletes {
		return u, err
	}
	bare, want := d.String(), original.After
	if bare == want && !s.Agent.blank(want) {
		return u, nil
	}
	u.Sum, u.Head = checksum(bare), commonPrefix(bare, want)
	for u.Head+u.Tail < min(len(bare), len(want)) && bare[len(bare)-1-u.Tail] == want[len(want)-1-u.Tail] {
		u.Tail++
	}
	u.Middle = []byte(want[u.Head : len(want)-u.Tail])
	if _, err := s.Agent.parse(want); err != nil {
		return u, fmt.Errorf("%s is damaged; delete it: %w", s.undoPath(), err)
	}
	_, kit := (&Settings{Target: s.Target, text: want}).Hooks()
	for _, h := range kit {
		u.Kit = append(u.Kit, kitHook{h.Event, h.Matcher, hujson.Value{Value: h.value.Value}.String()})
	}
	return u, nil
}

func (u undo) restore(bare string) (string, bool) {
	if u.Sum != checksum(bare) || u.Head < 0 || u.Tail < 0 || u.Head > len(bare)-u.Tail {
		return "", false
	}
	return bare[:u.Head] + string(u.Middle) + bare[len(bare)-u.Tail:], true
}

func (u undo) restoreKit(a *Agent, d *document) error {
	for _, h := range u.Kit {
		hook, err := hujson.Parse([]byte(h.Hook))
		if err != nil {
			return err
		}
		a.register(d, h.Event, h.Matcher, hook)
	}
	return nil
}

func (t Target) undoPath() string {
	return filepath.Join(filepath.Dir(t.Path), undoFolder, filepath.Base(t.Path)+".undo")
}

func (t Target) readUndo() (u undo, err error) {
	text, found, err := readFile(t.undoPath())
	if found && err == nil {
		err = json.Unmarshal([]byte(text), &u)
	}
	if err != nil {
		return u, fmt.Errorf("%s is damaged; delete it: %w", t.undoPath(), err)
	}
	return u, nil
}

// checkUndo refuses links, by which a cloned repository could aim the record at another file.
func (t Target) checkUndo() (ignore string, err error) {
	dir := filepath.Dir(t.undoPath())
	ignore = filepath.Join(dir, ".gitignore")
	if isLink(dir) || isLink(ignore) || isLink(t.undoPath()) {
		err = fmt.Errorf("%s is or holds a link; delete it", dir)
	}
	return ignore, err
}

func (t Target) writeUndo(u undo) error {
	ignore, err := t.checkUndo()
	if err != nil {
		return err
	}
	data, err := json.Marshal(u)
	if err == nil {
		err = writeFile(ignore, "*\n")
	}
	if err == nil {
		err = replaceFile(t.undoPath(), string(data)+"\n", 0o600) // settings can hold secrets
	}
	return err
}

func (t Target) removeUndo() error {
	ignore, err := t.checkUndo()
	if err == nil {
		err = os.Remove(t.undoPath())
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if entries, _ := os.ReadDir(filepath.Dir(ignore)); err == nil && len(entries) == 1 {
		err = errors.Join(os.Remove(ignore), os.Remove(filepath.Dir(ignore)))
	}
	return err
}
