package hosts

import (
	"io/fs"
	"strings"
	"time"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/core/disk"
)

// readOnly shows an afero.Fs to the core, until a deadline.
type readOnly struct {
	fs       afero.Fs
	now      func() time.Time
	deadline time.Time
	heavy    func() // may be nil
	seen     int64  // the bytes of the files looked at, and something for each
}

// heavyText is an amount of text from which even careless work on it would be noticed.
const heavyText = 32 << 10

func lstat(files afero.Fs, name string) (fs.FileInfo, error) {
	if links, ok := files.(afero.Lstater); ok {
		info, _, err := links.LstatIfPossible(name)
		return info, err
	}
	return files.Stat(name)
}

func readDir(files afero.Fs, name string) ([]fs.DirEntry, error) {
	dir, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	if quick, ok := dir.(fs.ReadDirFile); ok {
		return quick.ReadDir(-1)
	}
	infos, err := dir.Readdir(-1)
	entries := make([]fs.DirEntry, len(infos))
	for i, info := range infos {
		entries[i] = fs.FileInfoToDirEntry(info)
	}
	return entries, err
}

func (r *readOnly) Lstat(name string) (fs.FileInfo, error) {
	info, err := lstat(r.fs, name)
	// A transcript is read from its end, whatever its size.
	if r.seen += 100; err == nil && !info.IsDir() && !strings.HasSuffix(name, ".jsonl") {
		r.seen += info.Size()
	}
	if r.seen > heavyText && r.heavy != nil {
		r.heavy()
	}
	return info, err
}

func (r *readOnly) Readlink(name string) (string, error) {
	if links, ok := r.fs.(afero.LinkReader); ok {
		return links.ReadlinkIfPossible(name)
	}
	return "", afero.ErrNoReadlink
}

func (r *readOnly) ReadDir(name string) ([]fs.DirEntry, error) {
	if r.now().After(r.deadline) {
		return nil, disk.ErrLimit
	}
	return readDir(r.fs, name)
}

func (r *readOnly) Open(name string) (disk.File, error) {
	if r.now().After(r.deadline) {
		return nil, disk.ErrLimit
	}
	return r.fs.Open(name)
}
