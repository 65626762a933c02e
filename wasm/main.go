//go:build wasip1

// Command wasm is the gate as a WASI module. It is linked as a library,
// and wasm/pack runs its initialisation once, to make bin/portao.wasm.
package main

import "github.com/portao-gate/portao/hosts/wasi"

func init() { wasi.Initialize() }

func main() {}

//go:wasmexport _start
func start() { wasi.Start() }

//go:wasmexport portao_handle
func handle(flags, variables uint32) { wasi.Handle(int(flags), int(variables)) }
