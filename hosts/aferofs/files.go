// Package aferofs gives the gate an afero.Fs as its files.
// It stands apart from package hosts, which then needs no afero.
package aferofs

import (
	"io"
	"io/fs"
	"os"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/hosts"
)

// Files is a hosts.Files.
type Files struct{ Fs afero.Fs }

func (f Files) Lstat(name string) (fs.FileInfo, error) {
	if links, ok := f.Fs.(afero.Lstater); ok {
		info, _, err := links.LstatIfPossible(name)
		return info, err
	}
	return f.Fs.Stat(name)
}

func (f Files) Readlink(name string) (string, error) {
	if links, ok := f.Fs.(afero.LinkReader); ok {
		return links.ReadlinkIfPossible(name)
	}
	return "", afero.ErrNoReadlink
}

func (f Files) ReadDir(name string) ([]fs.DirEntry, error) {
	dir, err := f.Fs.Open(name)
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

func (f Files) Open(name string) (disk.File, error) { return f.Fs.Open(name) }

func (f Files) Create(name string, flag int) (io.WriteCloser, error) {
	return f.Fs.OpenFile(name, os.O_WRONLY|os.O_CREATE|flag, 0o666)
}

func (f Files) Mkdir(name string) error      { return f.Fs.Mkdir(name, hosts.FolderMode(name)) }
func (f Files) Remove(name string) error     { return f.Fs.Remove(name) }
func (f Files) Rename(from, to string) error { return f.Fs.Rename(from, to) }
