package wasi

import (
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts"
)

// Confined reads anywhere in Files, and writes only in a state folder.
// It judges names, not links: the store refuses a state folder that is a link.
type Confined struct{ hosts.Files }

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

func (c Confined) Create(name string, flag int) (io.WriteCloser, error) {
	if err := inStateDir("open", name); err != nil {
		return nil, err
	}
	return c.Files.Create(name, flag)
}

// Mkdir makes only a state folder or its parent.
func (c Confined) Mkdir(name string) error {
	name = path.Clean(name)
	if !strings.HasSuffix(name, "/"+core.StateDir) && path.Base(name) != path.Dir(core.StateDir) {
		return refusal("mkdir", name)
	}
	return c.Files.Mkdir(name)
}

func (c Confined) Remove(name string) error {
	if err := inStateDir("remove", name); err != nil {
		return err
	}
	return c.Files.Remove(name)
}

func (c Confined) Rename(from, to string) error {
	if err := inStateDir("rename", from, to); err != nil {
		return err
	}
	return c.Files.Rename(from, to)
}
