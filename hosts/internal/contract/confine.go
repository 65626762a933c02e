package contract

import (
	"io/fs"
	"os"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/hosts"
)

// Confine returns files that are read anywhere, and changed only where the store keeps its state.
// It judges names, not links: the store refuses a state folder that is a link.
func Confine(files afero.Fs) afero.Fs {
	return confined{afero.NewReadOnlyFs(files).(*afero.ReadOnlyFs), files}
}

// confined refuses every change that it has no method for.
type confined struct {
	*afero.ReadOnlyFs
	writable afero.Fs
}

func allow(op string, names ...string) error {
	for _, name := range names {
		if !hosts.MayWrite(name) {
			return &fs.PathError{Op: op, Path: name, Err: fs.ErrPermission}
		}
	}
	return nil
}

func (c confined) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	if flag == os.O_RDONLY {
		return c.Open(name)
	}
	if err := allow("open", name); err != nil {
		return nil, err
	}
	return c.writable.OpenFile(name, flag, perm)
}

func (c confined) Mkdir(name string, perm fs.FileMode) error {
	if err := allow("mkdir", name); err != nil {
		return err
	}
	return c.writable.Mkdir(name, perm)
}

func (c confined) Remove(name string) error {
	if err := allow("remove", name); err != nil {
		return err
	}
	return c.writable.Remove(name)
}

func (c confined) Rename(from, to string) error {
	if err := allow("rename", from, to); err != nil {
		return err
	}
	return c.writable.Rename(from, to)
}
