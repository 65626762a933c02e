package wasi

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"structs"
	"syscall"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/core/disk"
)

type prestat struct {
	_          structs.HostLayout
	kind       uint8
	nameLength uint32
}

//go:wasmimport wasi_snapshot_preview1 fd_prestat_get
func fdPrestatGet(descriptor int32, out *prestat) uint32

//go:wasmimport wasi_snapshot_preview1 fd_prestat_dir_name
func fdPrestatDirName(descriptor int32, name *byte, length uint32) uint32

type preopen struct{ dir, slot string }

// preopened is the files that the runtime has mounted. It has the methods that Confined lets through.
type preopened struct {
	afero.Fs
	mounts []preopen
}

func findPreopens() (found preopened) {
	for descriptor := FirstPreopen; descriptor < FirstPreopen+MaxPreopens; descriptor++ {
		var st prestat
		if fdPrestatGet(int32(descriptor), &st) != 0 {
			break
		}
		name := make([]byte, st.nameLength+1)
		if fdPrestatDirName(int32(descriptor), &name[0], st.nameLength) == 0 && name[0] == '/' {
			dir := path.Clean(strings.TrimRight(string(name), "\x00"))
			found.mounts = append(found.mounts, preopen{dir, Slot(descriptor)})
		}
	}
	return found
}

// slotted spells a path for package os, through the closest mount. Without one it is in no slot, and fails.
func (p preopened) slotted(name string) string {
	closest, slotted := -1, "/unmounted"
	for _, mount := range p.mounts {
		if rest, within := (disk.Style{}).Rel(mount.dir, name); within && len(mount.dir) > closest {
			closest, slotted = len(mount.dir), mount.slot+"/"+rest
		}
	}
	return slotted
}

// named puts the caller's spelling back into an error.
func named(name string, err error) error {
	switch err := err.(type) {
	case *fs.PathError:
		err.Path = name
	case *os.LinkError:
		return &fs.PathError{Op: err.Op, Path: name, Err: err.Err}
	}
	return err
}

func (p preopened) Open(name string) (afero.File, error) { return p.OpenFile(name, os.O_RDONLY, 0) }

func (p preopened) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	file, err := afero.OsFs{}.OpenFile(p.slotted(name), flag, perm)
	// wasmer remembers a file that another process has removed, and will not create it until it is unlinked.
	// Elsewhere such a refusal is a race, and does not repeat.
	for try := 1; try <= 3 && errors.Is(err, fs.ErrExist) && p.absent(name); try++ {
		if try == 3 {
			_ = syscall.Unlink(p.slotted(name))
		}
		file, err = afero.OsFs{}.OpenFile(p.slotted(name), flag, perm)
	}
	return file, named(name, err)
}

func (p preopened) absent(name string) bool {
	_, _, err := p.LstatIfPossible(name)
	return errors.Is(err, fs.ErrNotExist)
}

func (p preopened) Stat(name string) (fs.FileInfo, error) {
	info, err := os.Stat(p.slotted(name))
	return info, named(name, err)
}

func (p preopened) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	info, err := os.Lstat(p.slotted(name))
	return info, true, named(name, err)
}

// ReadlinkIfPossible differs from os.Readlink for Node, which refuses
// a short buffer with an error of its own, and may count a final zero byte.
func (p preopened) ReadlinkIfPossible(name string) (string, error) {
	target := make([]byte, 4<<10+1)
	n, err := syscall.Readlink(p.slotted(name), target)
	if err != nil {
		return "", &fs.PathError{Op: "readlink", Path: name, Err: err}
	}
	return strings.TrimSuffix(string(target[:n]), "\x00"), nil
}

func (p preopened) Mkdir(name string, perm fs.FileMode) error {
	return named(name, os.Mkdir(p.slotted(name), perm))
}

func (p preopened) Remove(name string) error { return named(name, os.Remove(p.slotted(name))) }

func (p preopened) Rename(from, to string) error {
	return named(from, os.Rename(p.slotted(from), p.slotted(to)))
}
