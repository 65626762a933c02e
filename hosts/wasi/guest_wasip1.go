package wasi

import (
	"bufio"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/hosts"
	"github.com/portao-gate/portao/hosts/aferofs"
	"github.com/portao-gate/portao/hosts/internal/contract"
)

// surroundings returns the runtime's files. It runs on an instance's first event, which is never at build time.
var surroundings = sync.OnceValue(func() afero.Fs {
	// Go's runtime polls with no timeout during a collection, which wasmer takes to mean "for ever".
	if !honoursZeroTimeout() {
		debug.SetGCPercent(-1)
	}
	return contract.Confine(mounted{preopens: listPreopens()})
})

func host(environ []string) hosts.Host {
	getenv := func(name string) string {
		for _, variable := range environ {
			if value, ok := strings.CutPrefix(variable, name+"="); ok {
				return value
			}
		}
		return ""
	}
	return hosts.Host{
		Files: aferofs.Files{Fs: surroundings()}, Env: contract.Env(getenv), Sleep: sleep, Random: random,
		// Without its monotonic reading, all time is the host's wall clock.
		Now: func() time.Time { return time.Now().Round(0) },
	}
}

// Start is the WASI command: `portao hook`, with or without the word "hook".
func Start() {
	args := arguments()
	args = args[min(1, len(args)):]
	if len(args) > 0 && args[0] == "hook" {
		args = args[1:]
	}
	host(environment()).Hook(args, patientStdin{time.Now().Add(hosts.StdinTimeout)}, os.Stdout, os.Stderr)
}

// Handle serves one event on an instance that is kept. Standard input starts with that many flags and variables.
func Handle(flags, variables int) {
	stdin := bufio.NewReader(os.Stdin)
	fields := make([]string, flags+variables)
	for i := range fields {
		field, _ := stdin.ReadString(0) // Hook reports an input that ends early
		fields[i] = strings.TrimSuffix(field, "\x00")
	}
	host(fields[flags:]).Hook(fields[:flags], stdin, os.Stdout, os.Stderr)
	runtime.Gosched() // nothing preempts here, so this is the background sweeper's turn
}
