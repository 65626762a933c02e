package main

import (
	"bytes"
	"context"
	"os"
	"slices"
	"strconv"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/portao-gate/portao/hosts/wasi"
)

const initializer = "_initialize"

// guest is the module, running at build time.
type guest struct {
	api.Module
	runtime wazero.Runtime
	dir     string // a temporary folder, which is mounted in every slot
	stdin   bytes.Buffer
}

// start runs a module's initialisation, if it has one. The clock and randomness are fixed by default, so the result is reproducible.
func start(m *module, listener experimental.FunctionListenerFactory) (g *guest, err error) {
	g = &guest{}
	if g.dir, err = os.MkdirTemp("", "pack"); err != nil {
		return nil, err
	}
	slots := wazero.NewFSConfig()
	for i := range wasi.MaxPreopens {
		slots = slots.WithDirMount(g.dir, wasi.Slot(wasi.FirstPreopen+i))
	}
	// Go's registers are globals, which only an export can show.
	open := *m
	open.exports = slices.Clone(m.exports)
	for i := range m.globals {
		open.exports = append(open.exports, export{strconv.Itoa(i), globalKind, uint64(i)})
	}
	ctx := context.Background()
	g.runtime = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	wasi_snapshot_preview1.MustInstantiate(ctx, g.runtime)
	config := wazero.NewModuleConfig().WithFSConfig(slots).WithStdin(&g.stdin).WithStderr(os.Stderr).
		WithEnv("CLAUDE_PROJECT_DIR", wasi.Slot(wasi.FirstPreopen)).WithStartFunctions(initializer).
		WithEnv("GODEBUG", "gcstoptheworld=1") // the snapshot keeps this, and mk/wasm.mk leaves out write barriers
	if g.Module, err = g.runtime.InstantiateWithConfig(experimental.WithFunctionListenerFactory(ctx, listener), open.encode(), config); err != nil {
		g.close()
		return nil, err
	}
	return g, nil
}

func (g *guest) global(index int) uint64 { return g.ExportedGlobal(strconv.Itoa(index)).Get() }

func (g *guest) close() {
	g.runtime.Close(context.Background())
	os.RemoveAll(g.dir)
}
