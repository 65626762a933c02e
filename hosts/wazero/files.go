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

	"github.com/portao-gate/portao/hosts/wasi"
)

// mount shows an afero.Fs to the module, as its root.
type mount struct {
	wasys.UnimplementedFS
	files wasi.Confined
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

func stat(info fs.FileInfo, err error) (sys.Stat_t, wasys.Errno) {
	if err != nil {
		return sys.Stat_t{}, errno(err)
	}
	return sys.NewStat_t(info), 0
}

func (m mount) Stat(name string) (sys.Stat_t, wasys.Errno) { return stat(m.files.Stat(absolute(name))) }

func (m mount) Lstat(name string) (sys.Stat_t, wasys.Errno) {
	info, _, err := m.files.LstatIfPossible(absolute(name))
	return stat(info, err)
}

func (m mount) Readlink(name string) (string, wasys.Errno) {
	target, err := m.files.ReadlinkIfPossible(absolute(name))
	return target, errno(err)
}

// Mkdir and OpenFile use the native hook's permissions, since WASI has none to pass on.
func (m mount) Mkdir(name string, _ fs.FileMode) wasys.Errno {
	return errno(m.files.Mkdir(absolute(name), 0o777))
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

var openFlags = map[wasys.Oflag]int{
	wasys.O_RDWR: os.O_RDWR, wasys.O_WRONLY: os.O_WRONLY, wasys.O_APPEND: os.O_APPEND,
	wasys.O_CREAT: os.O_CREATE, wasys.O_EXCL: os.O_EXCL, wasys.O_TRUNC: os.O_TRUNC,
}

func (m mount) OpenFile(name string, flag wasys.Oflag, _ fs.FileMode) (wasys.File, wasys.Errno) {
	var osFlag int
	for theirs, ours := range openFlags {
		if flag&theirs != 0 {
			osFlag |= ours
		}
	}
	f, err := m.files.OpenFile(absolute(name), osFlag, 0o666)
	if err != nil {
		return nil, errno(err)
	}
	return &file{file: f, appends: flag&wasys.O_APPEND != 0}, 0
}

// file has what the gate asks of an open file or folder.
type file struct {
	wasys.UnimplementedFile
	file    afero.File
	appends bool
	entries []wasys.Dirent // not yet listed
}

// count is for reads and writes: WASI marks the end of a file with a count of zero.
func count(n int, err error) (int, wasys.Errno) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return n, 0
	}
	return n, errno(err)
}

func (f *file) IsAppend() bool                              { return f.appends }
func (f *file) Stat() (sys.Stat_t, wasys.Errno)             { return stat(f.file.Stat()) }
func (f *file) Read(p []byte) (int, wasys.Errno)            { return count(f.file.Read(p)) }
func (f *file) Pread(p []byte, at int64) (int, wasys.Errno) { return count(f.file.ReadAt(p, at)) }
func (f *file) Write(p []byte) (int, wasys.Errno)           { return count(f.file.Write(p)) }
func (f *file) Close() wasys.Errno                          { return errno(f.file.Close()) }

func (f *file) IsDir() (bool, wasys.Errno) {
	st, failure := f.Stat()
	return st.Mode.IsDir(), failure
}

// Readdir lists n entries. An in-memory folder is not a snapshot: a listing in steps
// would skip entries when others are removed meanwhile, so it is read whole.
func (f *file) Readdir(n int) ([]wasys.Dirent, wasys.Errno) {
	if f.entries == nil {
		infos, err := f.file.Readdir(-1)
		if err != nil {
			return nil, errno(err)
		}
		f.entries = make([]wasys.Dirent, len(infos))
		for i, info := range infos {
			f.entries[i] = wasys.Dirent{Name: info.Name(), Type: info.Mode().Type()}
		}
	}
	if n <= 0 || n > len(f.entries) {
		n = len(f.entries)
	}
	next := f.entries[:n:n]
	f.entries = f.entries[n:]
	return next, 0
}
