// Package contract is what the WebAssembly module and the Go programs that run it agree on.
// docs/embedding.md describes it.
package contract

import (
	"cmp"
	"errors"
	"slices"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/core/agent/agents"
)

// Export handles one event. Its parameters count the flags and the NAME=VALUE variables
// that come first on standard input, each ended by a zero byte. The event follows them.
const Export = "portao_handle"

// ErrSilent ends the wait for an event, on either side.
var ErrSilent = errors.New("no whole event arrived on standard input in time")

// What a guest cannot find out for itself.
const (
	dirVariable  = "PWD"
	osVariable   = "PORTAO_OS"
	archVariable = "PORTAO_ARCH"
)

// Variables returns the names of those that the gate reads.
func Variables() []string {
	names := append(agents.Variables(), "HOME", "PORTAO", "TEMP", "TMPDIR", "USERPROFILE", "XDG_STATE_HOME")
	slices.Sort(names)
	return names
}

// Environ returns the variables that describe env to the module.
func Environ(env core.Env) []string {
	environ := []string{dirVariable + "=" + env.Dir, osVariable + "=" + env.OS, archVariable + "=" + env.Arch}
	for _, name := range Variables() {
		if value := env.Getenv(name); value != "" {
			environ = append(environ, name+"="+value)
		}
	}
	return environ
}

// Env is the module's reading of Environ.
func Env(getenv func(string) string) core.Env {
	return core.Env{
		Getenv: getenv, Dir: getenv(dirVariable),
		OS: cmp.Or(getenv(osVariable), "linux"), Arch: cmp.Or(getenv(archVariable), "amd64"),
	}
}
