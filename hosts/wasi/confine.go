package wasi

import (
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/core"
)

// Confined reads anywhere in Fs, and writes only in a state folder.
// It judges names, not links: the store refuses a state folder that is a link.
type Confined struct{ afero.Fs }

// inStateDir allows a change to names that lie directly in a state folder.
func inStateDir(op string, names ...string) error {
	for _, name := range names {
		if !strings.HasSuffix(path.Dir(path.Clean(name)), "/"+core.StateDir) {
			return refusal(op, name)
		}
	}
	return nil
}

func refusal(op, name string) error { return &fs.PathError{Op: op, Path: name, Err: fs.ErrPermission} }

func (c Confined) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	if flag&(os.O_WRONLY|os.O_RDWR|os.O_CREATE|os.O_TRUNC|os.O_APPEND) != 0 {
		if err := inStateDir("open", name); err != nil {
			return nil, err
		}
	}
	return c.Fs.OpenFile(name, flag, perm)
}

func (c Confined) Create(name string) (afero.File, error) {
	return c.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_TRUNC, 0o666)
}

// Mkdir makes only a state folder or its parent.
func (c Confined) Mkdir(name string, perm fs.FileMode) error {
	name = path.Clean(name)
	if !strings.HasSuffix(name, "/"+core.StateDir) && path.Base(name) != path.Dir(core.StateDir) {
		return refusal("mkdir", name)
	}
	return c.Fs.Mkdir(name, perm)
}

func (c Confined) MkdirAll(name string, perm fs.FileMode) error {
	name = path.Clean(name)
	if !strings.HasSuffix(name, "/"+core.StateDir) {
		return refusal("mkdir", name)
	}
	for _, dir := range []string{path.Dir(name), name} {
		if err := c.Mkdir(dir, perm); err != nil {
			if made, _ := afero.IsDir(c.Fs, dir); !made {
				return err
			}
		}
	}
	return nil
}

func (c Confined) Remove(name string) error {
	if err := inStateDir("remove", name); err != nil {
		return err
	}
	return c.Fs.Remove(name)
}

func (c Confined) Rename(from, to string) error {
	if err := inStateDir("rename", from, to); err != nil {
		return err
	}
	return c.Fs.Rename(from, to)
}

func (Confined) RemoveAll(name string) error               { return refusal("remove", name) }
func (Confined) Chmod(name string, _ fs.FileMode) error    { return refusal("chmod", name) }
func (Confined) Chown(name string, _, _ int) error         { return refusal("chown", name) }
func (Confined) Chtimes(name string, _, _ time.Time) error { return refusal("chtimes", name) }

func (c Confined) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	return afero.NewReadOnlyFs(c.Fs).(afero.Lstater).LstatIfPossible(name)
}

func (c Confined) ReadlinkIfPossible(name string) (string, error) {
	return afero.NewReadOnlyFs(c.Fs).(afero.LinkReader).ReadlinkIfPossible(name)
}
