package hosts

import (
	"io/fs"
	"time"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/core/disk"
)

// readOnly shows an afero.Fs to the core, until a deadline.
type readOnly struct {
	fs       afero.Fs
	now      func() time.Time
	deadline time.Time
}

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

func (r *readOnly) Lstat(name string) (fs.FileInfo, error) { return lstat(r.fs, name) }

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
