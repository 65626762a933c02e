package hosts

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/portao-gate/portao/core"
)

// Store keeps a project's sessions. It writes only in the project's state folder and in the user's private one.
type Store struct {
	Dir  string // the project's state folder
	host Host
	gate *core.Gate

	project, private folder
}

// Store returns the store of a gate's project. Neither of its folders need exist.
func (h Host) Store(gate *core.Gate) *Store {
	dir := path.Join(gate.Root, core.StateDir)
	return &Store{
		Dir: dir, host: h, gate: gate,
		project: folder{dir, h, gate.Disk.Windows}, private: folder{findPrivateDir(gate), h, gate.Disk.Windows},
	}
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

// place is where a session's state was found.
type place int

const (
	nowhere place = iota
	inPrivate
	inProject
)

// stored is a state file as it was read.
type stored struct {
	*core.State
	text   string
	place  place
	damage error
}

// read takes the project's file or, before the first edit and after a "git clean", the private one.
func (s *Store) read(name string) (stored, error) {
	if err := s.Check(); err != nil {
		return stored{}, err
	}
	text, found, err := s.project.readRegular(s.project.file(name), maxState)
	if found {
		return stored{text: text, place: inProject}, nil
	}
	if err != nil || s.private.dir == "" {
		return stored{}, err
	}
	// A private folder that cannot be read must not keep an edit out of the project's. Writing it reports the fault.
	text, _, _ = s.private.readRegular(s.private.file(s.privateSession(name)), maxState)
	if text != "" { // an empty one is a copy that is being written
		return stored{text: text, place: inPrivate}, nil
	}
	return stored{}, nil
}

// decode fills in the state.
func (s *Store) decode(st *stored) {
	if st.place == nowhere {
		st.State = core.NewState(s.gate.Disk.Style)
	} else {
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

// create makes the project's state folder, which keeps itself out of git.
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
		if err := s.project.mkdir(dir); err != nil {
			return err
		}
	}
	return s.project.write(ignore, os.O_TRUNC, "*\n")
}

// Session is a state file.
type Session struct {
	Name    string // the session's id, if that is a safe file name
	Changed time.Time
}

// Sessions lists the project's state files, newest first.
func (s *Store) Sessions() ([]Session, error) {
	if err := s.Check(); err != nil || s.gate.Disk.Gone(s.Dir) {
		return nil, err
	}
	infos, err := s.project.list()
	var sessions []Session
	for _, info := range infos {
		if name, ok := strings.CutSuffix(info.Name(), ".json"); ok {
			sessions = append(sessions, Session{name, info.ModTime()})
		}
	}
	slices.SortFunc(sessions, func(a, b Session) int { return cmp.Or(b.Changed.Compare(a.Changed), cmp.Compare(a.Name, b.Name)) })
	return sessions, err
}

// Expire removes the project's files of other sessions that are over a week old.
func (s *Store) Expire(current string) {
	if s.Check() == nil && !s.gate.Disk.Gone(s.Dir) {
		s.project.expire(s.project.file(core.StateName(current)))
	}
}
