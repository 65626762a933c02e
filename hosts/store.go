package hosts

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/core/agent"
)

const (
	maxState = 32 << 20
	expiry   = 7 * 24 * time.Hour
)

// Store is a project's state folder. It is the only place where a host writes.
type Store struct {
	Dir  string
	host Host
	gate *core.Gate
}

// Store returns the state folder of a gate's project, which need not exist.
func (h Host) Store(gate *core.Gate) *Store {
	return &Store{Dir: path.Join(gate.Root, core.StateDir), host: h, gate: gate}
}

// Check reports a state folder that is not a real folder in the project.
// A cloned repository could otherwise point it at files that the hook would overwrite or expire.
func (s *Store) Check() error {
	view := s.gate.Disk
	for _, dir := range []string{path.Dir(s.Dir), s.Dir} {
		if view.Real(dir) != dir || !view.Gone(dir) && !view.IsDir(dir) {
			return fmt.Errorf("%s is a link, or not a readable folder; remove it", s.gate.Name(dir))
		}
	}
	return nil
}

func (s *Store) file(name string) string { return s.Dir + "/" + name + ".json" }

// readRegular reads a file that is neither a link nor a pipe. An absent one reads as "".
func (s *Store) readRegular(name string, limit int64) (text string, found bool, err error) {
	info, err := s.host.Files.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	} else if err != nil {
		return "", false, err
	}
	if !info.Mode().IsRegular() || info.Size() > limit {
		return "", true, nil
	}
	file, err := s.host.Files.Open(name)
	if err != nil {
		return "", false, err
	}
	defer file.Close()
	var data strings.Builder
	// The file may have been replaced by a larger one since the lstat.
	if _, err = io.CopyBuffer(&data, io.NewSectionReader(file, 0, limit), make([]byte, info.Size()+512)); err != nil {
		return "", false, err
	}
	return data.String(), true, nil
}

// stored is a state file as it was read.
type stored struct {
	*core.State
	text   string
	found  bool
	damage error
}

func (s *Store) read(name string) (st stored, err error) {
	if err = s.Check(); err == nil {
		st.text, st.found, err = s.readRegular(s.file(name), maxState)
	}
	return st, err
}

// decode fills in the state.
func (s *Store) decode(st *stored) {
	if st.State = core.NewState(s.gate.Disk.Style); st.found {
		st.State, st.damage = s.gate.DecodeState(st.text)
	}
}

// Load reads a session's state. Even with an error, the state is usable.
func (s *Store) Load(session string) (*core.State, error) { return s.LoadFile(core.StateName(session)) }

// LoadFile is Load by the name that Sessions gives.
func (s *Store) LoadFile(name string) (*core.State, error) {
	st, err := s.load(name)
	return st.State, errors.Join(err, st.damage)
}

func (s *Store) load(name string) (stored, error) {
	st, err := s.read(name)
	s.decode(&st)
	return st, err
}

// update changes a session's state atomically, starting from a copy that was read without the lock.
// If the result cannot be saved, the verdict is still the one for the state that could be read.
func (s *Store) update(name string, st stored, apply func(*core.State) agent.Verdict) (verdict agent.Verdict, saved bool, err error) {
	var next string // "" if there is nothing to write
	change := func() {
		verdict = apply(st.State)
		if next = st.Encode(); next == st.text || !st.found && st.Empty() {
			next = ""
		}
	}
	// Many changes are none, and need no lock.
	if change(); next != "" {
		if err = s.create(); err == nil {
			err = s.replace(name, func() (string, error) {
				newest, err := s.read(name)
				if err == nil && newest.text != st.text {
					st = newest
					s.decode(&st)
					change()
				}
				return next, err
			})
		}
	}
	return verdict, err == nil, errors.Join(err, st.damage)
}

// create makes the state folder, which keeps itself out of git.
func (s *Store) create() error {
	ignore := s.Dir + "/.gitignore"
	if err := s.Check(); err != nil {
		return err
	}
	if info, err := s.host.Files.Lstat(ignore); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		return nil
	}
	if !s.gate.Disk.IsDir(s.gate.Root) {
		return fmt.Errorf("the project folder %s does not exist", s.gate.Disk.Native(s.gate.Root))
	}
	for _, dir := range []string{path.Dir(s.Dir), s.Dir} {
		if err := s.host.Files.Mkdir(dir); err != nil {
			if info, statErr := s.host.Files.Lstat(dir); statErr != nil || !info.IsDir() {
				return err
			}
		}
	}
	return s.write(ignore, os.O_TRUNC, "*\n")
}

func (s *Store) write(name string, flag int, text string) error {
	file, err := s.host.Files.Create(name, flag)
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, text)
	return errors.Join(err, file.Close())
}

// Session is a state file.
type Session struct {
	Name    string // the session's id, if that is a safe file name
	Changed time.Time
}

// Sessions lists the state files, newest first.
func (s *Store) Sessions() ([]Session, error) {
	infos, err := s.list()
	var sessions []Session
	for _, info := range infos {
		if name, ok := strings.CutSuffix(info.Name(), ".json"); ok {
			sessions = append(sessions, Session{name, info.ModTime()})
		}
	}
	slices.SortFunc(sessions, func(a, b Session) int { return cmp.Or(b.Changed.Compare(a.Changed), cmp.Compare(a.Name, b.Name)) })
	return sessions, err
}

// list returns the folder's regular files.
func (s *Store) list() ([]fs.FileInfo, error) {
	if err := s.Check(); err != nil || s.gate.Disk.Gone(s.Dir) {
		return nil, err
	}
	entries, err := s.host.Files.ReadDir(s.Dir)
	var infos []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
			infos = append(infos, info)
		}
	}
	return infos, err
}

// Expire removes the files of other sessions that are over a week old. A failure only postpones that.
func (s *Store) Expire(current string) {
	infos, _ := s.list()
	for _, info := range infos {
		name := s.Dir + "/" + info.Name()
		if s.host.Now().Sub(info.ModTime()) <= expiry || name == s.file(core.StateName(current)) {
			continue
		}
		ours := strings.HasSuffix(name, lockSuffix) || strings.Contains(info.Name(), temporaryInfix)
		if strings.HasSuffix(name, ".json") {
			text, _, _ := s.readRegular(name, maxState)
			ours = strings.Contains(text, `"sujos"`) || info.Size() <= int64(len("{}\r\n"))
		}
		if ours {
			_ = s.host.Files.Remove(name)
		}
	}
}
