//go:build unix

package native

import (
	"io/fs"
	"os"

	"github.com/spf13/afero"
	"golang.org/x/sys/unix"
)

// Fs returns the system's files, by the core's spelling of paths.
func Fs() afero.Fs { return plainFs{} }

// plainFs opens files without offering them to the runtime's poller, which takes five more system calls each.
type plainFs struct{ afero.OsFs }

func (p plainFs) Open(name string) (afero.File, error) { return p.OpenFile(name, os.O_RDONLY, 0) }

func (plainFs) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	for {
		fd, err := unix.Open(name, flag|unix.O_CLOEXEC, uint32(perm.Perm()))
		if err == nil {
			return os.NewFile(uintptr(fd), name), nil
		} else if err != unix.EINTR {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
}
