// Command pack makes a module start quickly: pack LINKED.wasm OUT.wasm.
//
// It runs the initialisation of Go's runtime and packages, and writes a module that begins in the
// resulting state. That also replaces the linker's data segments, up to 100,000, with a few.
package main

import (
	"context"
	"errors"
	"log"
	"os"
	"strconv"
	"testing/fstest"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/portao-gate/portao/hosts/wasi"
)

const initializer = "_initialize"

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: pack LINKED.wasm OUT.wasm")
	}
	module, err := os.ReadFile(os.Args[1])
	if err == nil {
		module, err = pack(module)
	}
	if err == nil {
		// A hook may be starting right now, and must not see half a module.
		err = errors.Join(os.WriteFile(os.Args[2]+".new", module, 0o644), os.Rename(os.Args[2]+".new", os.Args[2]))
	}
	if err != nil {
		log.Fatal("pack: ", err)
	}
}

func pack(linked []byte) ([]byte, error) {
	m, err := decode(linked)
	if err == nil {
		err = m.neverPollForZero()
	}
	if err != nil {
		return nil, err
	}
	// Go's registers are globals, which only an export can show.
	exports := m.exports
	for i := range m.globals {
		m.exports = append(m.exports, export{strconv.Itoa(i), globalKind, uint64(i)})
	}
	// The runtime's clock and randomness are fixed by default, so the result is reproducible.
	ctx := context.Background()
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(ctx)
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	slots := wazero.NewFSConfig()
	for i := range wasi.MaxPreopens {
		slots = slots.WithFSMount(fstest.MapFS{}, wasi.Slot(wasi.FirstPreopen+i))
	}
	config := wazero.NewModuleConfig().WithFSConfig(slots).WithStderr(os.Stderr).WithStartFunctions(initializer)
	guest, err := runtime.InstantiateWithConfig(ctx, m.encode(), config)
	if err != nil {
		return nil, err
	}
	for i := range m.globals {
		m.globals[i].value = guest.ExportedGlobal(strconv.Itoa(i)).Get()
	}
	m.exports = nil
	for _, e := range exports {
		if e.name != initializer {
			m.exports = append(m.exports, e)
		}
	}
	m.memory, _ = guest.Memory().Read(0, guest.Memory().Size())
	return m.encode(), nil
}
