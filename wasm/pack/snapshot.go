package main

import (
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"testing/fstest"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/portao-gate/portao/hosts/wasi"
)

// snapshot runs the module's initialiser, and keeps the memory and globals that it leaves.
// wazero's clock and randomness are fixed by default, so the result is reproducible.
func (m *module) snapshot() error {
	if !slices.ContainsFunc(m.exports, func(e export) bool { return e.name == initializer }) {
		return errors.New("the module is not a library; link it with -buildmode=c-shared")
	}
	ctx := context.Background()
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(ctx)
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	config := wazero.NewModuleConfig().WithFSConfig(placeholders()).WithStderr(os.Stderr).WithStartFunctions(initializer)
	guest, err := runtime.InstantiateWithConfig(ctx, m.showingGlobals().encode(), config)
	if err != nil {
		return err
	}
	for i := range m.globals {
		m.globals[i].start(guest.ExportedGlobal(strconv.Itoa(i)).Get())
	}
	memory, _ := guest.Memory().Read(0, guest.Memory().Size())
	m.memory = slices.Clone(memory)
	return nil
}

// placeholders mounts an empty folder on each descriptor that a runtime may use, since Go lists them only at its start.
func placeholders() wazero.FSConfig {
	mounts := wazero.NewFSConfig()
	for i := range wasi.MaxPreopens {
		mounts = mounts.WithFSMount(fstest.MapFS{}, "/"+strconv.Itoa(i))
	}
	return mounts
}

// showingGlobals returns a copy that exports each global under its index: a runtime shows no others.
func (m module) showingGlobals() *module {
	m.exports = slices.Clone(m.exports)
	for i := range m.globals {
		m.exports = append(m.exports, export{strconv.Itoa(i), globalKind, uint64(i)})
	}
	return &m
}
