// Package wasmtest gives tests the WebAssembly module.
package wasmtest

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/portao-gate/portao/hosts/wazero"
)

// Build makes bin/ for the tests of a package in hosts/. It returns the module,
// and a cache that holds it compiled, since tests would otherwise spend most of their time on that.
func Build() (module []byte, cacheDir string, err error) {
	const caches = "../../.cache/wasm/tests"
	if err := os.MkdirAll(filepath.Dir(caches), 0o777); err != nil {
		return nil, "", err
	}
	unlock, err := lockedfile.MutexAt(caches + ".lock").Lock() // packages are tested in parallel
	if err != nil {
		return nil, "", err
	}
	defer unlock()
	if output, err := exec.Command("make", "-C", "../..", "build").CombinedOutput(); err != nil {
		return nil, "", fmt.Errorf("make: %w\n%s", err, output)
	}
	module, err = os.ReadFile("../../bin/portao.wasm")
	if err != nil {
		return nil, "", err
	}
	cacheDir = fmt.Sprintf("%s/%08x", caches, crc32.ChecksumIEEE(module))
	if _, err := os.Stat(cacheDir); err != nil {
		os.RemoveAll(caches) // of earlier modules
	}
	runner, err := wazero.New(context.Background(), module, wazero.Config{CacheDir: cacheDir})
	if err != nil {
		return nil, "", err
	}
	return module, cacheDir, runner.Close()
}

// Trapping is a module with the gate's exports, each of which traps.
const Trapping = "\x00asm\x01\x00\x00\x00" +
	"\x01\x09\x02\x60\x00\x00\x60\x02\x7f\x7f\x00" + // types: (), and (i32, i32)
	"\x03\x03\x02\x00\x01" + // a function of each
	"\x05\x03\x01\x00\x01" + // one page of memory
	"\x07\x23\x03\x06_start\x00\x00\x0dportao_handle\x00\x01\x06memory\x02\x00" +
	"\x0a\x09\x02\x03\x00\x00\x0b\x03\x00\x00\x0b" // both are `unreachable`
