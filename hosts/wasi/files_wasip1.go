package wasi

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"structs"
	"syscall"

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

// preopened is the files that the runtime has mounted.
// It opens them without os.File, whose poller and finalizers would be a tenth of the code that an event runs.
type preopened struct{ mounts []preopen }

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

// slotted spells a path for package syscall, through the closest mount. Without one it is in no slot, and fails.
func (p preopened) slotted(name string) string {
	closest, slotted := -1, "/unmounted"
	for _, mount := range p.mounts {
		if rest, within := (disk.Style{}).Rel(mount.dir, name); within && len(mount.dir) > closest {
			closest, slotted = len(mount.dir), mount.slot+"/"+rest
		}
	}
	return slotted
}

// failed describes an error, if any, with the caller's spelling of the path.
func failed(op, name string, err error) error {
	switch err := err.(type) {
	case nil:
		return nil
	case *fs.PathError:
		return failed(op, name, err.Err)
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}

func (p preopened) open(name string, flag int) (file, error) {
	descriptor, err := syscall.Open(p.slotted(name), flag, 0)
	return file{descriptor, name}, failed("open", name, err)
}

func (p preopened) Open(name string) (disk.File, error) { return p.open(name, os.O_RDONLY) }

func (p preopened) Create(name string, flag int) (io.WriteCloser, error) {
	flag |= os.O_WRONLY | os.O_CREATE
	created, err := p.open(name, flag)
	// wasmer remembers a file that another process has removed, and will not create it until it is unlinked.
	// Elsewhere such a refusal is a race, and does not repeat.
	for try := 1; try <= 3 && errors.Is(err, fs.ErrExist) && p.absent(name); try++ {
		if try == 3 {
			_ = syscall.Unlink(p.slotted(name))
		}
		created, err = p.open(name, flag)
	}
	return created, err
}

func (p preopened) absent(name string) bool {
	_, err := p.Lstat(name)
	return errors.Is(err, fs.ErrNotExist)
}

func (p preopened) Lstat(name string) (fs.FileInfo, error) {
	info, err := os.Lstat(p.slotted(name))
	return info, failed("lstat", name, err)
}

// Readlink differs from os.Readlink for Node, which refuses
// a short buffer with an error of its own, and may count a final zero byte.
func (p preopened) Readlink(name string) (string, error) {
	target := make([]byte, 4<<10+1)
	n, err := syscall.Readlink(p.slotted(name), target)
	return strings.TrimSuffix(string(target[:n]), "\x00"), failed("readlink", name, err)
}

func (p preopened) Mkdir(name string) error {
	return failed("mkdir", name, syscall.Mkdir(p.slotted(name), 0))
}

func (p preopened) Remove(name string) error {
	return failed("remove", name, os.Remove(p.slotted(name)))
}

func (p preopened) Rename(from, to string) error {
	return failed("rename", from, syscall.Rename(p.slotted(from), p.slotted(to)))
}

// file is an open file.
type file struct {
	descriptor int
	name       string
}

func (f file) ReadAt(p []byte, at int64) (int, error) {
	return f.transfer("read", len(p), io.EOF, func(done int) (int, error) { return syscall.Pread(f.descriptor, p[done:], at+int64(done)) })
}

func (f file) Write(p []byte) (int, error) {
	return f.transfer("write", len(p), io.ErrShortWrite, func(done int) (int, error) { return syscall.Write(f.descriptor, p[done:]) })
}

// transfer repeats a call until it has moved size bytes. If it moves none, the error is short.
func (f file) transfer(op string, size int, short error, call func(done int) (int, error)) (done int, _ error) {
	for done < size {
		n, err := call(done)
		if err != nil {
			return done, failed(op, f.name, err)
		} else if n == 0 {
			return done, short
		}
		done += n
	}
	return done, nil
}

func (f file) Close() error { return failed("close", f.name, syscall.Close(f.descriptor)) }
