package wasi

import (
	"bufio"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/portao-gate/portao/hosts"
)

// Initialize runs at build time.
func Initialize() {
	// Most commands then end before the first collection, whose code a lazy compiler never has to see.
	debug.SetGCPercent(200)
	growStack(0) // nor that which moves a stack
}

//go:noinline
func growStack(at uint16) byte {
	var frame [48 << 10]byte
	frame[at]++
	return frame[0]
}

var files = sync.OnceValue(findPreopens)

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
		Files: Confined{files()}, Env: Env(getenv), Sleep: sleep, Random: random,
		// Without its monotonic reading, all time is the host's wall clock.
		Now: func() time.Time { return time.Now().Round(0) },
	}
}

// Start is the WASI command: `portao hook`, with or without the word "hook".
func Start() {
	args := arguments()
	if args = args[min(1, len(args)):]; len(args) > 0 && args[0] == "hook" {
		args = args[1:]
	}
	host(environment()).Hook(args, patientStdin{time.Now().Add(hosts.StdinTimeout)}, os.Stdout, os.Stderr)
}

// Handle is the body of Export.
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
