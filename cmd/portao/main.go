// Command portao is a hook that keeps a coding agent from ending its turn on code that nobody ran.
//
// The hook is over in a millisecond, so the runtime need not watch for changes in its share of the processors.
//
//go:debug updatemaxprocs=0
//go:debug containermaxprocs=0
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
