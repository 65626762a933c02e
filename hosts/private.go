package hosts

import (
	"errors"
	"hash/fnv"
	"io"
	"io/fs"
	"path"
	"strconv"

	"github.com/portao-gate/portao/core"
)

// The private folder is the user's own, outside any project. It holds what may not litter a project
// before its first edit, and afterwards a copy of the state that "git clean -fdx" cannot reach.

var errNoHome = errors.New("cannot keep state before the first edit: HOME is not set")

// findPrivateDir returns the private folder, or "" if the user has no home.
func findPrivateDir(gate *core.Gate) string {
	if base := gate.Env.Getenv("XDG_STATE_HOME"); gate.Disk.IsAbs(base) {
		return path.Join(gate.Disk.Abs("/", base), privateDir)
	}
	if gate.Disk.Home == "" {
		return ""
	}
	return path.Join(gate.Disk.Home, defaultStateHome, privateDir)
}

// privateName tells apart what belongs to different projects, whose sessions may share an id.
func (s *Store) privateName(project, name string) string {
	sum := fnv.New64a()
	io.WriteString(sum, s.gate.Disk.Key(project))
	return strconv.FormatUint(sum.Sum64(), 36) + "." + name
}

// privateSession names a session by where it started, since its root may change before its first edit.
func (s *Store) privateSession(name string) string {
	return s.privateName(s.gate.Disk.Real(s.gate.Start), name)
}

// createPrivate makes the private folder. It does not make a missing home.
func (s *Store) createPrivate() error {
	if s.private.dir == "" {
		return errNoHome
	}
	if _, err := s.host.Files.Lstat(s.private.dir); err == nil {
		return nil
	}
	return s.mkdirAll(s.private.dir)
}

func (s *Store) mkdirAll(dir string) error {
	err := s.private.mkdir(dir)
	parent := path.Dir(dir)
	if !errors.Is(err, fs.ErrNotExist) || parent == s.gate.Disk.Home || parent == dir {
		return err
	}
	if err := s.mkdirAll(parent); err != nil {
		return err
	}
	return s.private.mkdir(dir)
}

// keepCopy saves a copy of a session's state, or removes the copy if text is "".
func (s *Store) keepCopy(name, text string) error {
	if s.private.dir == "" {
		return nil
	}
	file := s.private.file(s.privateSession(name))
	if text == "" {
		return s.private.remove(file)
	}
	err := s.private.overwrite(file, text)
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := s.createPrivate(); err != nil {
		return err
	}
	return s.private.overwrite(file, text)
}
