package hosts

import (
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/portao-gate/portao/core/disk"
)

// Files is all that the gate asks of a filesystem. Paths are in the core's spelling (see package disk).
type Files interface {
	disk.FS
	// Create opens a file for writing, and makes it if need be. The flag is os.O_EXCL, O_TRUNC or O_APPEND.
	Create(name string, flag int) (io.WriteCloser, error)
	Mkdir(name string) error
	Remove(name string) error
	Rename(from, to string) error
}

// readOnly shows files to the core, until a deadline.
type readOnly struct {
	disk.FS
	now      func() time.Time
	deadline time.Time
	heavy    func() // may be nil
	seen     int64  // the bytes of the files looked at, and something for each
}

// heavyText is an amount of text from which even careless work on it would be noticed.
const heavyText = 32 << 10

func (r *readOnly) Lstat(name string) (fs.FileInfo, error) {
	info, err := r.FS.Lstat(name)
	const bytesPerEntry = 100 // what looking at a name is counted as
	r.seen += bytesPerEntry
	// A transcript is read from its end, whatever its size.
	if err == nil && !info.IsDir() && !strings.HasSuffix(name, ".jsonl") {
		r.seen += info.Size()
	}
	if r.seen > heavyText && r.heavy != nil {
		r.heavy()
	}
	return info, err
}

func (r *readOnly) ReadDir(name string) ([]fs.DirEntry, error) {
	if r.now().After(r.deadline) {
		return nil, disk.ErrLimit
	}
	return r.FS.ReadDir(name)
}

func (r *readOnly) Open(name string) (disk.File, error) {
	if r.now().After(r.deadline) {
		return nil, disk.ErrLimit
	}
	return r.FS.Open(name)
}
