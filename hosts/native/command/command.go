// Package command is the program portao: the hook, and the commands that people type.
package command

import (
	"os"

	"github.com/portao-gate/portao/hosts/native"
	"github.com/portao-gate/portao/hosts/native/internal/cli"
	_ "github.com/portao-gate/portao/hosts/native/internal/stack" // saves start-up time
)

// Main runs the process's command line.
func Main() {
	if flags, ok := native.HookFlags(os.Args[1:], os.Stdin); ok {
		native.Hook(flags)
		return
	}
	if len(os.Args) == 3 && os.Args[1] == "plugin-hook" {
		cli.PluginHook(os.Args[2])
		return
	}
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
