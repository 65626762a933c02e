// Command portao is a hook that keeps a coding agent from ending its turn on code that nobody ran.
package main

import (
	"os"

	"github.com/portao-gate/portao/hosts/native"
	"github.com/portao-gate/portao/hosts/native/cli"
)

func main() {
	if flags, ok := native.HookFlags(os.Args[1:], os.Stdin); ok {
		native.Hook(flags)
		return
	}
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
