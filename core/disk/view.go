package disk

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"
	"unsafe"
)

// Limits on what one event may read.
const (
	MaxFileSize = 4 << 20 // a larger source or manifest counts as unreadable
	MaxFiles    = 50_000  // files and folders opened
	maxBytes    = 512 << 20
	maxLookups  = 500_000
	maxLinks    = 40
)

// maxKept is how much text a view remembers, since imports and calls are followed through the same files.
const maxKept = 8 << 20

// ErrLimit is what an FS returns once the event's time is up.
var ErrLimit = errors.New("too many files to follow in time")

// FS is all that the core may ask of a filesystem.
// The core resolves links itself, and opens only regular files and folders.
type FS interface {
	Lstat(path string) (fs.FileInfo, error)
	Readlink(path string) (string, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	Open(path string) (File, error)
}

// File is an open regular file.
type File interface {
	io.ReaderAt
	io.Closer
}

// View is the disk as one event sees it: cached, with links resolved and reading bounded.
type View struct {
	Style
	fs        FS
	entries   map[string]entry
	folders   map[string]*folder // by real path
	imagined  map[string]string
	texts     map[string]string // lately read
	kept      int               // their size
	opened    int
	read      int64
	exhausted bool
}

type entry struct {
	real string
	kind fs.FileMode // its type bits
	info fs.FileInfo // nil if a listing gave its kind, and no more has been asked
	err  error
}

// NewView returns a view with an empty cache.
func NewView(files FS, style Style) *View {
	return &View{Style: style, fs: files, entries: map[string]entry{}, folders: map[string]*folder{}, imagined: map[string]string{}, texts: map[string]string{}}
}

// Exhausted reports whether a limit cut some reading short.
func (v *View) Exhausted() bool { return v.exhausted }

// lookup takes a clean path.
func (v *View) lookup(p string, links int) entry {
	e, cached := v.entries[p]
	if cached {
		return e
	}
	e.real, e.kind = p, unknownKind
	if slash := strings.LastIndexByte(p, '/'); p != "/" {
		dir := p[:max(slash, 1)]
		parent := v.lookup(dir, links)
		if parent.real != dir {
			e.real = path.Join(parent.real, p[slash+1:])
		}
		// On Windows "/" and "/UNC/host" are not folders, yet have folders below them.
		if parent.err != nil && errors.Is(parent.err, fs.ErrNotExist) && !v.Windows {
			e.err = parent.err
		}
		if parent.err == nil {
			e.kind, e.err = v.listed(parent, p[slash+1:])
		}
	}
	if len(v.entries) > maxLookups {
		v.exhausted = true
		return entry{real: e.real, err: ErrLimit}
	}
	if e.err == nil && e.kind == unknownKind {
		v.lstat(&e)
	}
	if e.err == nil && e.kind&fs.ModeSymlink != 0 {
		if target, err := v.fs.Readlink(e.real); err != nil || links == maxLinks {
			e.err = fs.ErrInvalid
		} else {
			e = v.lookup(v.Abs(path.Dir(e.real), target), links+1)
		}
	}
	v.entries[p] = e
	return e
}

func (v *View) lstat(e *entry) {
	e.info, e.err = v.fs.Lstat(e.real)
	v.note(e.err)
	if e.err == nil {
		e.kind = e.info.Mode().Type()
	}
}

// described is entry, with the size and time too.
func (v *View) described(p string) entry {
	e := v.entry(p)
	if e.err == nil && e.info == nil {
		v.lstat(&e)
		v.entries[p] = e
	}
	return e
}

func (v *View) note(err error) {
	v.exhausted = v.exhausted || err == ErrLimit
}

// MaxPath is past any system's limit; such a name is text, not a path.
const MaxPath = 4096

func (v *View) entry(p string) entry {
	if len(p) > MaxPath || !path.IsAbs(p) {
		return entry{real: p, err: fs.ErrInvalid}
	}
	if e, cached := v.entries[p]; cached {
		return e
	}
	return v.lookup(path.Clean(p), 0)
}

// Real returns p with links resolved, as far as p exists.
func (v *View) Real(p string) string { return v.entry(p).real }

// Stat describes what is on disk at p, following links.
func (v *View) Stat(p string) (fs.FileInfo, error) {
	e := v.described(p)
	return e.info, e.err
}

// Exists reports whether anything is at p.
func (v *View) Exists(p string) bool { return v.entry(p).err == nil }

// Gone reports whether p is known to be absent, as opposed to unreadable.
func (v *View) Gone(p string) bool { return errors.Is(v.entry(p).err, fs.ErrNotExist) }

// IsDir reports whether p is a folder.
func (v *View) IsDir(p string) bool {
	e := v.entry(p)
	return e.err == nil && e.kind.IsDir()
}

// IsFile reports whether p is a regular file, real or imagined.
func (v *View) IsFile(p string) bool {
	e := v.entry(p)
	_, imagined := v.imagined[e.real]
	return imagined || e.err == nil && e.kind.IsRegular()
}

// ModTime returns when p last changed, or the zero time if it is absent.
func (v *View) ModTime(p string) time.Time {
	if e := v.described(p); e.err == nil {
		return e.info.ModTime()
	}
	return time.Time{}
}

// Imagine makes p read as text, for a file that a command wrote and may since have changed or removed.
func (v *View) Imagine(p, text string) { v.imagined[v.Real(p)] = text }

// Forget undoes Imagine.
func (v *View) Forget(p string) { delete(v.imagined, v.Real(p)) }

func (v *View) spend(size int64) bool {
	v.opened++
	v.read += size
	v.exhausted = v.exhausted || v.opened > MaxFiles || v.read > maxBytes
	return !v.exhausted
}

// Open opens a regular file of any size, and returns that size.
func (v *View) Open(p string) (File, int64, error) {
	e := v.described(p)
	if e.err != nil {
		return nil, 0, e.err
	}
	if !e.kind.IsRegular() {
		return nil, 0, fs.ErrInvalid
	}
	file, err := v.fs.Open(e.real)
	v.note(err)
	return file, e.info.Size(), err
}

// Head returns at most n bytes from the start of a file.
func (v *View) Head(p string, n int64) (string, bool) {
	if text, ok := v.imagined[v.Real(p)]; ok {
		return text, true
	}
	file, size, err := v.Open(p)
	if err != nil {
		return "", false
	}
	defer file.Close()
	size = min(size, n)
	if !v.spend(size) {
		return "", false
	}
	data := make([]byte, size)
	got, err := file.ReadAt(data, 0)
	return unsafe.String(unsafe.SliceData(data), got), err == nil || err == io.EOF // nothing else holds the bytes, so they need no copy
}

// Text returns a file's text with no byte order mark and with LF line ends.
func (v *View) Text(p string) (string, bool) {
	if e := v.described(p); e.err == nil && e.info.Size() > MaxFileSize {
		return "", false
	}
	_, imagined := v.imagined[v.Real(p)]
	text, ok := v.texts[p]
	if ok && !imagined {
		return text, true
	}
	text, ok = v.Head(p, MaxFileSize)
	text = strings.TrimPrefix(text, "\ufeff")
	if strings.Contains(text, "\r") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	if ok && !imagined {
		if v.kept > maxKept {
			clear(v.texts)
			v.kept = 0
		}
		v.texts[p], v.kept = text, v.kept+len(text)
	}
	return text, ok
}
