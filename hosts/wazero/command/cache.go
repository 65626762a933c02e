package command

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/portao-gate/portao/hosts/wazero"
)

const (
	entryPrefix = "module-"
	sealName    = "seal"
	keptEntries = 3
)

// load compiles a module, through the cache if it can. A fault of the cache costs time, never the event.
func load(module []byte, warn func(error)) (*wazero.Runner, error) {
	root, err := cacheRoot()
	if err == nil {
		var runner *wazero.Runner
		if runner, err = newEntry(root, module).load(warn); err == nil {
			return runner, nil
		}
	}
	runner, moduleErr := wazero.New(context.Background(), module, wazero.Config{})
	if moduleErr == nil {
		warn(fmt.Errorf("every event is slow without a cache (%w); set PORTAO_CACHE to a writable folder", err))
	}
	return runner, moduleErr
}

func cacheRoot() (string, error) {
	if root := os.Getenv("PORTAO_CACHE"); root != "" {
		return filepath.Abs(root)
	}
	root, err := os.UserCacheDir()
	return filepath.Join(root, "portao"), err
}

// entry is the folder in which wazero caches one module. It is whole once it has a seal.
type entry struct {
	dir    string
	module []byte
}

func newEntry(root string, module []byte) entry {
	build, _ := debug.ReadBuildInfo() // another version of wazero compiles afresh
	name := fmt.Sprintf("%s%08x%08x", entryPrefix, crc32.ChecksumIEEE(module), crc32.ChecksumIEEE(fmt.Append(nil, build)))
	return entry{filepath.Join(root, name), module}
}

func (e entry) compile() (*wazero.Runner, error) {
	return wazero.New(context.Background(), e.module, wazero.Config{CacheDir: e.dir})
}

func (e entry) load(warn func(error)) (*wazero.Runner, error) {
	if runner, err := e.open(); err == nil {
		return runner, nil
	}
	// Hooks run in parallel. One compiles, and the others wait for its result.
	root := filepath.Dir(e.dir)
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, err
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(root, "lock")).Lock()
	if err != nil {
		return nil, err
	}
	defer unlock()
	runner, fault := e.open()
	if fault == nil {
		return runner, nil
	}
	if runner, err = e.rebuild(); err == nil && !errors.Is(fault, fs.ErrNotExist) {
		warn(fmt.Errorf("the cache was damaged and has been rebuilt; if that recurs, delete %s", root))
	}
	return runner, err
}

// open loads a sealed entry.
func (e entry) open() (*wazero.Runner, error) {
	seal, err := os.ReadFile(filepath.Join(e.dir, sealName))
	if err != nil {
		return nil, err
	}
	if string(seal) != e.fingerprint() {
		return nil, errors.New("the seal does not match")
	}
	return e.compile()
}

func (e entry) rebuild() (*wazero.Runner, error) {
	if err := os.RemoveAll(e.dir); err != nil {
		return nil, err
	}
	runner, err := e.compile()
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(e.dir))
	}
	e.prune()
	return runner, os.WriteFile(filepath.Join(e.dir, sealName), []byte(e.fingerprint()), 0o600)
}

// fingerprint covers both ends of each cached file. wazero has a checksum for the machine code
// between them, but trusts the tables around it, and a wrong offset would crash the process.
func (e entry) fingerprint() string {
	var text strings.Builder
	names, _ := fs.Glob(os.DirFS(e.dir), "*/*")
	for _, name := range names {
		file, err := os.Open(filepath.Join(e.dir, name))
		if err != nil {
			continue
		}
		if info, err := file.Stat(); err == nil {
			head, tail := make([]byte, 256<<10), make([]byte, 64)
			file.ReadAt(head, 0) // what cannot be read stays zero, and differs
			file.ReadAt(tail, info.Size()-int64(len(tail)))
			fmt.Fprintln(&text, name, info.Size(), crc32.ChecksumIEEE(head), crc32.ChecksumIEEE(tail))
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
