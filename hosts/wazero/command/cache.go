package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/portao-gate/portao/hosts/wazero"
	"github.com/portao-gate/portao/hosts/wazero/internal/preload"
)

const (
	entryPrefix = "module-"
	keptEntries = 3
)

// load compiles a module, through the cache if it can. A fault of the cache costs time, never the event.
//
// Even with a cache, wazero first decodes and validates every function. So it is given
// a stand-in without the bodies, and when it asks for that one's machine code, gets the module's.
func load(module []byte, warn func(error)) (*wazero.Runner, error) {
	standIn, data := hollow(module)
	ctx, c := preload.With(context.Background(), data), &cache{module: module}
	c.root, c.unusable = cacheRoot()
	runner, err := start(ctx, standIn, c)
	if err != nil && c.opened != nil {
		c.damaged = c.opened
		runner, err = start(ctx, standIn, c)
	}
	switch {
	case err != nil:
		return nil, err
	case !c.asked: // on this system wazero only interprets
		runner.Close()
		return wazero.New(context.Background(), module, wazero.Config{})
	case c.unusable != nil:
		warn(fmt.Errorf("every event is slow without a cache (%w); set PORTAO_CACHE to a writable folder", c.unusable))
	case c.damaged != nil:
		warn(fmt.Errorf("the cache was damaged and has been rebuilt; if that recurs, delete %s", c.root))
	}
	return runner, nil
}

// cache is the store that never misses: what is not on disk, it compiles.
type cache struct {
	readOnlyStore
	module []byte

	root            string
	asked           bool
	opened, damaged fs.FileInfo
	unusable        error
}

// Get takes a key that covers the stand-in and the processor.
func (c *cache) Get(key [32]byte) (io.ReadCloser, bool, error) {
	c.asked = true
	name := filepath.Join(c.root, fmt.Sprintf("%s%x", entryPrefix, key[:8]))
	if c.unusable == nil {
		if file := c.open(name); file != nil {
			return hit(readEntry(file, c.opened.Size()))
		}
		// Hooks run in parallel: one compiles, and the others wait for its result.
		var unlock func()
		unlock, c.unusable = lock(c.root)
		if c.unusable == nil {
			defer unlock()
			if file := c.open(name); file != nil {
				return hit(readEntry(file, c.opened.Size()))
			}
		}
	}
	compiled, err := compile(c.module)
	if err == nil && c.unusable == nil {
		prune(name)
		c.unusable = writeEntry(name, compiled)
	}
	return hit(io.NopCloser(bytes.NewReader(compiled)), err)
}

func hit(content io.ReadCloser, err error) (io.ReadCloser, bool, error) {
	return content, err == nil, err
}

// open returns an entry's file, unless it is absent or is the one known to be damaged.
func (c *cache) open(name string) *os.File {
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	c.opened, err = file.Stat()
	if err != nil || os.SameFile(c.opened, c.damaged) {
		file.Close()
		return nil
	}
	return file
}

func cacheRoot() (string, error) {
	if root := os.Getenv("PORTAO_CACHE"); root != "" {
		return filepath.Abs(root)
	}
	root, err := os.UserCacheDir()
	return filepath.Join(root, "portao"), err
}

func lock(root string) (unlock func(), err error) {
	if err := os.MkdirAll(root, 0o700); err != nil {
		return nil, err
	}
	return lockedfile.MutexAt(filepath.Join(root, "lock")).Lock()
}

// prune makes room for an entry by removing all but the newest others, each of which takes tens of megabytes.
func prune(entry string) {
	root, own := filepath.Split(entry)
	listing, _ := os.ReadDir(root) // a failure only postpones this
	var others []fs.FileInfo
	for _, item := range listing {
		info, err := item.Info()
		if name := item.Name(); err == nil && strings.HasPrefix(name, entryPrefix) && len(name) == len(own) && name != own {
			others = append(others, info)
		}
	}
	slices.SortFunc(others, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range others[min(keptEntries-1, len(others)):] {
		os.RemoveAll(filepath.Join(root, old.Name()))
	}
}

// readOnlyStore fails a start on which wazero would discard the machine code and compile the stand-in itself.
type readOnlyStore struct{}

var errRejected = errors.New("wazero rejected the cached machine code")

func (readOnlyStore) Add([32]byte, io.Reader) error { return errRejected }
func (readOnlyStore) Delete([32]byte) error         { return errRejected }
