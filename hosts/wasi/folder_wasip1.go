package wasi

import (
	"encoding/binary"
	"io/fs"
	"path"
	"syscall"
)

// Offsets in a record of fd_readdir, which starts with the cookie of the next one.
const (
	nameLengthAt = 16
	kindAt       = 20
	nameAt       = 24
)

func (p preopened) ReadDir(name string) (entries []fs.DirEntry, err error) {
	dir, err := p.open(name, syscall.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	buffer := make([]byte, 8<<10)
	for cookie, more := uint64(0), true; more; {
		n, err := syscall.ReadDir(dir.descriptor, buffer, cookie)
		if err != nil {
			return entries, failed("readdir", name, err)
		}
		more = false
		for rest := buffer[:n]; len(rest) > nameAt; more = true {
			end := nameAt + int(binary.LittleEndian.Uint32(rest[nameLengthAt:]))
			if end > len(rest) {
				break // the next call gives it whole
			}
			if base := string(rest[nameAt:end]); base != "." && base != ".." {
				entries = append(entries, &entry{p, name, base, rest[kindAt]})
			}
			cookie, rest = binary.LittleEndian.Uint64(rest), rest[end:]
		}
	}
	return entries, nil
}

type entry struct {
	files     preopened
	dir, name string
	kind      syscall.Filetype
}

func (e *entry) Name() string               { return e.name }
func (e *entry) IsDir() bool                { return e.Type().IsDir() }
func (e *entry) Info() (fs.FileInfo, error) { return e.files.Lstat(path.Join(e.dir, e.name)) }

func (e *entry) Type() fs.FileMode {
	switch e.kind {
	case syscall.FILETYPE_REGULAR_FILE:
		return 0
	case syscall.FILETYPE_DIRECTORY:
		return fs.ModeDir
	}
	if info, err := e.Info(); err == nil { // some filesystems list no kinds
		return info.Mode().Type()
	}
	return fs.ModeIrregular
}
