//go:build wasip1

// Command wasm is the gate as a WASI module.
//
// As `go build` leaves it, it is a command. `make build` links it as a library and
// has wasm/pack initialise it once, so that it starts sooner and an instance can be kept.
package main

import "github.com/portao-gate/portao/hosts/wasi"

func main() { wasi.Start() }

// start takes the place of main in a library. wasm/pack exports it as _start.
//
//go:wasmexport portao_start
func start() { wasi.Start() }

//go:wasmexport portao_handle
func handle(flags, variables uint32) { wasi.Handle(int(flags), int(variables)) }
