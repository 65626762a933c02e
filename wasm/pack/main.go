// Command pack makes the module start quickly: pack LINKED.wasm OUT.wasm.
//
// It runs a library's initialisation, and writes a module that begins in the resulting state.
// It changes no instruction, and relies only on the specifications of WebAssembly and WASI.
package main

import (
	"log"
	"os"
	"slices"
)

// The exports that pack gives a meaning.
const (
	initializer = "_initialize"
	linkedStart = "portao_start" // Go keeps WASI's name for itself
	wasiStart   = "_start"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: pack LINKED.wasm OUT.wasm")
	}
	if err := packFile(os.Args[1], os.Args[2]); err != nil {
		log.Fatal("pack: ", err)
	}
}

func packFile(from, to string) error {
	linked, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	packed, err := pack(linked)
	if err != nil {
		return err
	}
	// A hook may be starting right now, and must not see half a module.
	if err := os.WriteFile(to+".new", packed, 0o644); err != nil {
		return err
	}
	return os.Rename(to+".new", to)
}

func pack(linked []byte) ([]byte, error) {
	m, err := decode(linked)
	if err != nil {
		return nil, err
	}
	if err := m.snapshot(); err != nil {
		return nil, err
	}
	m.exports = slices.DeleteFunc(m.exports, func(e export) bool { return e.name == initializer })
	for i, e := range m.exports {
		if e.name == linkedStart {
			m.exports[i].name = wasiStart
		}
	}
	return m.encode(), nil
}
