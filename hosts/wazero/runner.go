// Package wazero runs the gate's WebAssembly module inside a Go program.
package wazero

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"time"

	"github.com/spf13/afero"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts/internal/contract"
	"github.com/portao-gate/portao/hosts/native"
	"github.com/portao-gate/portao/hosts/wazero/internal/preload"
)

// Config is a Runner's surroundings. The zero value is the operating system, with no cache.
type Config struct {
	// Fs is read anywhere, and written only in the gate's state folders. The state's lock needs
	// exclusive creation, renaming over a file, and reads that see the latest write.
	// Its paths are absolute and slash-separated: C:\P is /c/P.
	Fs    afero.Fs
	Now   func() time.Time
	Sleep func(time.Duration)
	// CacheDir, if set, keeps the compiled module for other processes.
	CacheDir string
	// Cache, if set, is used instead. The Runner closes it.
	Cache wazero.CompilationCache
}

// Request is one call of the hook.
type Request struct {
	// Event is the agent's JSON. It is read to the end of the object, with no time limit.
	Event io.Reader
	// Flags are those of `portao hook`.
	Flags []string
	// Dir is the hook's working directory, from which it finds the project.
	Dir string
	// Getenv is the hook's environment, such as os.Getenv. If nil, it is empty.
	Getenv func(name string) string
}

// Response is what `portao hook` would print.
type Response struct {
	Answer []byte // JSON for the agent; empty if the gate has no objection
	Stderr []byte // lines for the person
}

// Runner holds the compiled module. It is safe for concurrent use.
type Runner struct {
	names   sync.Mutex // see mount
	config  Config
	runtime wazero.Runtime
	module  wazero.CompiledModule
	data    []preload.Segment // what the module leaves out, if anything
	idle    chan *instance
}

// ErrNotModule is the error for bytes that are not portao.wasm.
var ErrNotModule = errors.New("not portao's module")

// New compiles the module, which takes seconds unless it is in the cache.
func New(ctx context.Context, module []byte, config Config) (*Runner, error) {
	if _, cached := config.Fs.(*afero.CacheOnReadFs); cached {
		return nil, errors.New("a CacheOnReadFs cannot create a file exclusively, so no state would be kept; pass its base")
	}
	r := &Runner{config: config.withDefaults(), data: preload.From(ctx), idle: make(chan *instance, 2*runtime.GOMAXPROCS(0))}
	engine := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false)
	if config.Cache == nil && config.CacheDir != "" {
		var err error
		r.config.Cache, err = wazero.NewCompilationCacheWithDir(config.CacheDir)
		if err != nil {
			return nil, err
		}
	}
	r.runtime = wazero.NewRuntimeWithConfig(ctx, engine.WithCompilationCache(r.config.Cache))
	if err := r.compile(ctx, module); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

func (c Config) withDefaults() Config {
	c.Fs = cmp.Or(c.Fs, native.Fs())
	if c.Now == nil {
		c.Now = time.Now
	}
	if c.Sleep == nil {
		c.Sleep = time.Sleep
	}
	return c
}

func (r *Runner) compile(ctx context.Context, module []byte) (err error) {
	if _, err := wasi_snapshot_preview1.Instantiate(ctx, r.runtime); err != nil {
		return err
	}
	r.module, err = r.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), module)
	if err != nil {
		return fmt.Errorf("compiling the module: %w", err)
	}
	if r.module.ExportedFunctions()[contract.Export] == nil {
		return ErrNotModule
	}
	return nil
}

// Handle judges one event. Bad input is not an error: as in the hook, it is logged in the state folder.
// An error means that the module itself failed; the state is intact, and the Runner is still usable.
func (r *Runner) Handle(req Request) (Response, error) {
	env := core.Env{Getenv: req.Getenv, Dir: req.Dir, OS: runtime.GOOS, Arch: runtime.GOARCH}
	if env.Getenv == nil {
		env.Getenv = func(string) string { return "" }
	}
	guest, err := r.take()
	if err != nil {
		return Response{}, err
	}
	response, err := guest.handle(req.Flags, contract.Environ(env), cmp.Or[io.Reader](req.Event, new(bytes.Reader)))
	r.release(guest, err == nil)
	return response, err
}

func (r *Runner) take() (*instance, error) {
	select {
	case guest := <-r.idle:
		return guest, nil
	default:
		return r.instantiate()
	}
}

// maxIdleMemory is the size past which an instance is dropped: its memory never shrinks.
const maxIdleMemory = 96 << 20

func (r *Runner) release(guest *instance, sound bool) {
	if sound && guest.module.Memory().Size() <= maxIdleMemory {
		select {
		case r.idle <- guest:
			return
		default:
		}
	}
	guest.close()
}

// Close frees the compiled module. No call of Handle may be in progress.
func (r *Runner) Close() error {
	ctx := context.Background()
	err := r.runtime.Close(ctx)
	if r.config.Cache != nil {
		err = errors.Join(err, r.config.Cache.Close(ctx))
	}
	return err
}
