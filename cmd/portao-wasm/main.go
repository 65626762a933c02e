// Command portao-wasm is portao's hook, run from its WebAssembly module.
package main

import (
	"os"

	"github.com/portao-gate/portao/hosts/native"
	"github.com/portao-gate/portao/hosts/wazero/command"
)

func main() {
	command.Main(os.Args[1:], os.Stdin, native.Unbreakable(os.Stdout), native.Unbreakable(os.Stderr))
}
