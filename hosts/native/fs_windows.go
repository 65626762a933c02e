package native

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/afero"
	"golang.org/x/sys/windows"

	"github.com/portao-gate/portao/core/disk"
)

// Fs returns the system's files, by the core's spelling of paths.
func Fs() afero.Fs { return drives{} }

// drives takes /c/P/a.py for C:\P\a.py.
type drives struct{ afero.OsFs }

func native(name string) string { return disk.Style{Windows: true}.Native(name) }

// Windows keeps a file that one process has open from being removed or replaced by another, and the reverse.
// Parallel hooks hold theirs only for a moment, so a call that meets one is tried again.
const (
	busyTimeout = 2 * time.Second
	busyPause   = 2 * time.Millisecond
)

func whileBusy(call func() error) error {
	deadline := time.Now().Add(busyTimeout)
	for {
		err := call()
		if !errors.Is(err, windows.ERROR_SHARING_VIOLATION) || time.Now().After(deadline) {
			return err
		}
		time.Sleep(busyPause)
	}
}

func (d drives) OpenFile(name string, flag int, perm fs.FileMode) (file afero.File, err error) {
	if flag == os.O_WRONLY|os.O_CREATE|os.O_EXCL {
		return createRemovable(native(name))
	}
	err = whileBusy(func() error {
		file, err = d.OsFs.OpenFile(native(name), flag, perm)
		return err
	})
	return file, err
}

// createRemovable makes a new file that others may remove while it is open, as the state's lock requires.
func createRemovable(name string) (afero.File, error) {
	const shared = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	wide, err := windows.UTF16PtrFromString(name)
	var handle windows.Handle
	if err == nil {
		handle, err = windows.CreateFile(wide, windows.GENERIC_WRITE, shared, nil, windows.CREATE_NEW, windows.FILE_ATTRIBUTE_NORMAL, 0)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return os.NewFile(uintptr(handle), name), nil
}

func (drives) Remove(name string) error {
	return whileBusy(func() error { return os.Remove(native(name)) })
}

func (drives) Rename(from, to string) error {
	return whileBusy(func() error { return os.Rename(native(from), native(to)) })
}

func (d drives) Create(name string) (afero.File, error)     { return d.OsFs.Create(native(name)) }
func (d drives) Open(name string) (afero.File, error)       { return d.OpenFile(name, os.O_RDONLY, 0) }
func (drives) Mkdir(name string, perm fs.FileMode) error    { return os.Mkdir(native(name), perm) }
func (drives) MkdirAll(name string, perm fs.FileMode) error { return os.MkdirAll(native(name), perm) }
func (drives) RemoveAll(name string) error                  { return os.RemoveAll(native(name)) }
func (drives) Stat(name string) (fs.FileInfo, error)        { return os.Stat(native(name)) }
func (drives) Chmod(name string, mode fs.FileMode) error    { return os.Chmod(native(name), mode) }
func (drives) Chtimes(name string, a, m time.Time) error    { return os.Chtimes(native(name), a, m) }
func (drives) ReadlinkIfPossible(name string) (string, error) {
	return os.Readlink(native(name))
}

// LstatIfPossible looks through junctions, which are neither folders nor links to Go.
func (drives) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	info, err := os.Lstat(native(name))
	if err == nil && info.Mode()&fs.ModeIrregular != 0 {
		info, err = os.Stat(native(name))
	}
	return info, true, err
}
