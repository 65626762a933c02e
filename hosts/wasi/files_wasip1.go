package wasi

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/afero"
)

// mounted is the runtime's files, by their absolute paths. It has what contract.Confine lets through.
type mounted struct {
	afero.OsFs
	preopens
}

// failed describes an error, if any, with the caller's spelling of the path.
func failed(op, name string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}

func (m mounted) Open(name string) (afero.File, error) { return m.open(name, os.O_RDONLY) }

// open differs from os.OpenFile in that it does not start the runtime's poller, which is of no use for files.
func (m mounted) open(name string, flag int) (afero.File, error) {
	spelt := m.spell(name)
	descriptor, err := syscall.Open(spelt, flag, 0)
	if err != nil {
		return nil, failed("open", name, err)
	}
	return os.NewFile(uintptr(descriptor), spelt), nil
}

func (m mounted) OpenFile(name string, flag int, _ fs.FileMode) (afero.File, error) {
	file, err := m.open(name, flag)
	// wasmer remembers a file that another process has removed, and will not create it until it is unlinked.
	// Elsewhere such a refusal is a race, and does not repeat.
	for try := 1; try <= 3 && errors.Is(err, fs.ErrExist) && m.absent(name); try++ {
		if try == 3 {
			_ = syscall.Unlink(m.spell(name))
		}
		file, err = m.open(name, flag)
	}
	return file, err
}

func (m mounted) absent(name string) bool {
	_, _, err := m.LstatIfPossible(name)
	return errors.Is(err, fs.ErrNotExist)
}

func (m mounted) Stat(name string) (fs.FileInfo, error) {
	info, err := m.OsFs.Stat(m.spell(name))
	return info, failed("stat", name, err)
}

func (m mounted) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	info, isLstat, err := m.OsFs.LstatIfPossible(m.spell(name))
	return info, isLstat, failed("lstat", name, err)
}

// ReadlinkIfPossible differs from os.Readlink for Node, which refuses
// a short buffer with an error of its own, and may count a final zero byte.
func (m mounted) ReadlinkIfPossible(name string) (string, error) {
	target := make([]byte, 4<<10+1)
	n, err := syscall.Readlink(m.spell(name), target)
	return strings.TrimSuffix(string(target[:n]), "\x00"), failed("readlink", name, err)
}

func (m mounted) Mkdir(name string, perm fs.FileMode) error {
	return failed("mkdir", name, m.OsFs.Mkdir(m.spell(name), perm))
}

func (m mounted) Remove(name string) error {
	return failed("remove", name, m.OsFs.Remove(m.spell(name)))
}

// Rename differs from os.Rename in that it does not look at the target first.
func (m mounted) Rename(from, to string) error {
	return failed("rename", from, syscall.Rename(m.spell(from), m.spell(to)))
}
