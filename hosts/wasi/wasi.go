// Package wasi is the host inside the WebAssembly module: it gives the gate a WASI runtime's files, clock and streams.
// docs/embedding.md describes what the module expects of that runtime.
//
// The module's packages may have been initialised at build time, so os.Args, os.Getenv and
// math/rand would answer for the build. This package asks the runtime itself.
package wasi

// MaxPreopens is how many folders a runtime may mount.
const MaxPreopens = 64
