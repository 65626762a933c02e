package wazero

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"sync"

	"github.com/spf13/afero"
	wasys "github.com/tetratelabs/wazero/experimental/sys"
	"github.com/tetratelabs/wazero/sys"

	"github.com/portao-gate/portao/hosts/aferofs"
)

// mount shows files to the module, as its root. It has what the gate asks for, and no more.
type mount struct {
	wasys.UnimplementedFS
	files aferofs.Files
	// names is shared by a Runner's instances: MemMapFs breaks if a file is removed while it is renamed.
	names *sync.Mutex
}

func absolute(name string) string { return path.Join("/", name) }

// errno also looks into errors that only wrap a standard one, as any afero.Fs may return.
func errno(err error) wasys.Errno {
	switch {
	case err == nil:
		return 0
	case errors.Is(err, fs.ErrNotExist):
		return wasys.ENOENT
	case errors.Is(err, fs.ErrExist):
		return wasys.EEXIST
	case errors.Is(err, fs.ErrPermission):
		return wasys.EACCES
	}
	return wasys.UnwrapOSError(err)
}

func (m mount) Lstat(name string) (sys.Stat_t, wasys.Errno) {
	info, err := m.files.Lstat(absolute(name))
	if err != nil {
		return sys.Stat_t{}, errno(err)
	}
	return sys.NewStat_t(info), 0
}

func (m mount) Readlink(name string) (string, wasys.Errno) {
	target, err := m.files.Readlink(absolute(name))
	return target, errno(err)
}

func (m mount) Mkdir(name string, _ fs.FileMode) wasys.Errno {
	return errno(m.files.Mkdir(absolute(name)))
}

func (m mount) Unlink(name string) wasys.Errno {
	m.names.Lock()
	defer m.names.Unlock()
	return errno(m.files.Remove(absolute(name)))
}

func (m mount) Rmdir(name string) wasys.Errno { return m.Unlink(name) }

func (m mount) Rename(from, to string) wasys.Errno {
	m.names.Lock()
	defer m.names.Unlock()
	return errno(m.files.Rename(absolute(from), absolute(to)))
}

func (m mount) OpenFile(name string, flag wasys.Oflag, _ fs.FileMode) (wasys.File, wasys.Errno) {
	list := sync.OnceValues(func() ([]fs.DirEntry, error) { return m.files.ReadDir(absolute(name)) })
	if name == "." {
		return &folder{list: list}, 0 // without opening it: on Windows, no folder is above the drives
	}
	mode := os.O_RDONLY
	for given, meant := range openFlags {
		if flag&given != 0 {
			mode |= meant
		}
	}
	opened, err := m.files.Fs.OpenFile(absolute(name), mode, 0o666)
	return &file{folder{list: list}, opened}, errno(err)
}

var openFlags = map[wasys.Oflag]int{
	wasys.O_WRONLY: os.O_WRONLY, wasys.O_RDWR: os.O_RDWR,
	wasys.O_CREAT: os.O_CREATE, wasys.O_APPEND: os.O_APPEND, wasys.O_EXCL: os.O_EXCL, wasys.O_TRUNC: os.O_TRUNC,
}

// count is for reads and writes: WASI marks the end of a file with a count of zero.
func count(n int, err error) (int, wasys.Errno) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return n, 0
	}
	return n, errno(err)
}

// file is an open file, which may be a folder.
type file struct {
	folder
	opened afero.File
}

func (f *file) Pread(p []byte, at int64) (int, wasys.Errno) { return count(f.opened.ReadAt(p, at)) }
func (f *file) Write(p []byte) (int, wasys.Errno)           { return count(f.opened.Write(p)) }
func (f *file) Close() wasys.Errno                          { return errno(f.opened.Close()) }

func (f *file) IsDir() (bool, wasys.Errno) {
	info, err := f.opened.Stat()
	return err == nil && info.IsDir(), errno(err)
}

// folder is read whole: in memory, a listing in steps would skip entries when others are removed meanwhile.
type folder struct {
	wasys.UnimplementedFile
	list   func() ([]fs.DirEntry, error)
	listed int
}

func (*folder) IsDir() (bool, wasys.Errno) { return true, 0 }

func (f *folder) Readdir(n int) (next []wasys.Dirent, _ wasys.Errno) {
	entries, err := f.list()
	for ; f.listed < len(entries) && (n <= 0 || len(next) < n); f.listed++ {
		next = append(next, wasys.Dirent{Name: entries[f.listed].Name(), Type: entries[f.listed].Type()})
	}
	return next, errno(err)
}
