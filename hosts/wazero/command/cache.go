package command

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/portao-gate/portao/hosts/wazero"
)

const (
	entryPrefix = "module-"
	sealName    = "seal"
	standInName = "stand-in.wasm"
	keptEntries = 3
)

// load compiles a module, through the cache if it can. A fault of the cache costs time, never the event.
func load(module *io.SectionReader, warn func(error)) (*wazero.Runner, error) {
	root, err := cacheRoot()
	if err == nil {
		var runner *wazero.Runner
		if runner, err = newEntry(root, module).load(warn); err == nil {
			return runner, nil
		}
	}
	data, moduleErr := readAll(module)
	if moduleErr != nil {
		return nil, moduleErr
	}
	runner, moduleErr := wazero.New(context.Background(), data, wazero.Config{})
	if moduleErr == nil {
		warn(fmt.Errorf("every event is slow without a cache (%w); set PORTAO_CACHE to a writable folder", err))
	}
	return runner, moduleErr
}

func readAll(module *io.SectionReader) ([]byte, error) {
	data := make([]byte, module.Size())
	_, err := io.ReadFull(io.NewSectionReader(module, 0, module.Size()), data)
	return data, err
}

func cacheRoot() (string, error) {
	if root := os.Getenv("PORTAO_CACHE"); root != "" {
		return filepath.Abs(root)
	}
	root, err := os.UserCacheDir()
	return filepath.Join(root, "portao"), err
}

// entry is the folder in which wazero caches one module. It is whole once it has a seal.
//
// Even with a cache, wazero first decodes and validates every function, which is half of a start.
// So an entry holds a stand-in, the module without its bodies, with the real machine code filed as its own.
type entry struct {
	dir    string
	module *io.SectionReader
}

func newEntry(root string, module *io.SectionReader) entry {
	hash := fnv.New64a()
	sum := crc32.NewIEEE()
	io.Copy(sum, io.NewSectionReader(module, 0, module.Size())) // rebuild reports a module that cannot be read
	build, _ := debug.ReadBuildInfo()                           // another version of wazero compiles afresh
	fmt.Fprint(hash, sum.Sum32(), module.Size(), build)
	return entry{filepath.Join(root, fmt.Sprintf("%s%016x", entryPrefix, hash.Sum64())), module}
}

func (e entry) compile(module []byte) (*wazero.Runner, error) {
	return wazero.New(context.Background(), module, wazero.Config{CacheDir: e.dir})
}

// compiled lists the files that wazero has written.
func (e entry) compiled() []string {
	names, _ := fs.Glob(os.DirFS(e.dir), "*/*")
	for i, name := range names {
		names[i] = filepath.Join(e.dir, name)
	}
	return names
}

// load opens the entry, and first builds or repairs it if need be.
// Hooks run in parallel: one compiles, and the others wait for its result and then open it together.
func (e entry) load(warn func(error)) (*wazero.Runner, error) {
	seen := e.sealedAt()
	if runner, err := e.open(); err == nil {
		return runner, nil
	}
	root := filepath.Dir(e.dir)
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, err
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(root, "lock")).Lock()
	if err != nil {
		return nil, err
	}
	if sealed := e.sealedAt(); !sealed.IsZero() && !sealed.Equal(seen) {
		unlock()
		return e.open()
	}
	defer unlock()
	runner, err := e.rebuild()
	if err == nil && !seen.IsZero() {
		warn(fmt.Errorf("the cache was damaged and has been rebuilt; if that recurs, delete %s", root))
	}
	return runner, err
}

// sealedAt returns when the entry was finished, or the zero time.
func (e entry) sealedAt() time.Time {
	if info, err := os.Stat(filepath.Join(e.dir, sealName)); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// open loads a sealed entry.
func (e entry) open() (*wazero.Runner, error) {
	seal, err := os.ReadFile(filepath.Join(e.dir, sealName))
	if err != nil {
		return nil, err
	}
	standIn, err := os.ReadFile(filepath.Join(e.dir, standInName))
	if err != nil || string(seal) != e.fingerprint() {
		return nil, errDamaged
	}
	runner, err := e.compile(standIn)
	// A change means that wazero missed the real code, and compiled the stand-in itself.
	if err == nil && string(seal) != e.fingerprint() {
		return nil, errors.Join(errDamaged, runner.Close())
	}
	return runner, err
}

var errDamaged = errors.New("the seal does not match")

func (e entry) rebuild() (*wazero.Runner, error) {
	module, err := readAll(e.module)
	if err = errors.Join(err, os.RemoveAll(e.dir)); err != nil {
		return nil, err
	}
	runner, err := e.compile(module)
	if err == nil {
		err = e.addStandIn(module)
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(e.dir))
	}
	e.prune()
	seal := filepath.Join(e.dir, sealName) // it appears whole, or a reader would take it for damage
	return runner, errors.Join(os.WriteFile(seal+".new", []byte(e.fingerprint()), 0o600), os.Rename(seal+".new", seal))
}

// addStandIn compiles the stand-in, only to learn its file's name, and moves the module's file there.
func (e entry) addStandIn(module []byte) error {
	// Where wazero only interprets there is no file, and the module stands for itself.
	if real := e.compiled(); len(real) == 1 {
		module = hollow(module)
		runner, err := e.compile(module)
		if err != nil {
			return err
		}
		runner.Close()
		for _, file := range e.compiled() {
			if file != real[0] {
				if err := os.Rename(real[0], file); err != nil {
					return err
				}
			}
		}
	}
	return os.WriteFile(filepath.Join(e.dir, standInName), module, 0o600)
}

// fingerprint covers both ends of each cached file. wazero has a checksum for the machine code
// between them, but trusts the tables around it, and a wrong offset would crash the process.
func (e entry) fingerprint() string {
	var text strings.Builder
	for _, name := range e.compiled() {
		file, err := os.Open(name)
		if err != nil {
			continue
		}
		if info, err := file.Stat(); err == nil {
			head, tail := make([]byte, 256<<10), make([]byte, 64)
			file.ReadAt(head, 0) // what cannot be read stays zero, and differs
			file.ReadAt(tail, info.Size()-int64(len(tail)))
			fmt.Fprintln(&text, info.Name(), info.Size(), crc32.ChecksumIEEE(head), crc32.ChecksumIEEE(tail))
		}
		file.Close()
	}
	return text.String()
}

// prune removes all but the newest entries, each of which takes tens of megabytes.
func (e entry) prune() {
	root := filepath.Dir(e.dir)
	listing, _ := os.ReadDir(root) // a failure only postpones this
	var others []fs.FileInfo
	for _, item := range listing {
		info, err := item.Info()
		if name := item.Name(); err == nil && strings.HasPrefix(name, entryPrefix) && len(name) == len(filepath.Base(e.dir)) && name != filepath.Base(e.dir) {
			others = append(others, info)
		}
	}
	slices.SortFunc(others, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range others[min(keptEntries-1, len(others)):] {
		os.RemoveAll(filepath.Join(root, old.Name()))
	}
}
