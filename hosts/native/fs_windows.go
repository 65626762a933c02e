package native

import (
	"io/fs"
	"os"
	"time"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/core/disk"
)

// Fs returns the system's files, by the core's spelling of paths.
func Fs() afero.Fs { return drives{} }

// drives takes /c/P/a.py for C:\P\a.py.
type drives struct{ afero.OsFs }

func native(name string) string { return disk.Style{Windows: true}.Native(name) }

func (d drives) Create(name string) (afero.File, error) { return d.OsFs.Create(native(name)) }
func (d drives) Open(name string) (afero.File, error)   { return d.OsFs.Open(native(name)) }
func (d drives) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	return d.OsFs.OpenFile(native(name), flag, perm)
}
func (drives) Mkdir(name string, perm fs.FileMode) error    { return os.Mkdir(native(name), perm) }
func (drives) MkdirAll(name string, perm fs.FileMode) error { return os.MkdirAll(native(name), perm) }
func (drives) Remove(name string) error                     { return os.Remove(native(name)) }
func (drives) RemoveAll(name string) error                  { return os.RemoveAll(native(name)) }
func (drives) Rename(from, to string) error                 { return os.Rename(native(from), native(to)) }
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
