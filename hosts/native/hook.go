// Package native runs the gate on the operating system.
package native

import (
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts"
	"github.com/portao-gate/portao/hosts/aferofs"
)

// Host returns the gate's surroundings in this process.
func Host() hosts.Host {
	dir, _ := os.Getwd() // with none, paths in events are still absolute
	return hosts.Host{
		Files: aferofs.Files{Fs: Fs()},
		Env:   core.Env{Getenv: os.Getenv, Dir: dir, OS: runtime.GOOS, Arch: runtime.GOARCH},
		Now:   time.Now, Sleep: time.Sleep,
	}
}

// Hook handles the event on standard input.
func Hook(args []string) {
	host := Host()
	host.Heavy = func(abandon func(error)) {
		debug.SetGCPercent(600) // most of what it reads stays in use, and the process soon ends
		go watch(abandon)
	}
	host.Hook(args, Stdin(), Unbreakable(os.Stdout), Unbreakable(os.Stderr))
}

// The last resort, should some input get past the core's own limits.
const (
	maxTime   = 15 * time.Second
	maxMemory = 1 << 30
)

func watch(abandon func(error)) {
	for start := time.Now(); time.Since(start) < maxTime; {
		time.Sleep(100 * time.Millisecond)
		if heapInUse() >= maxMemory {
			break
		}
	}
	abandon(errors.New("an event took too much time or memory, and was abandoned"))
	os.Exit(0)
}

// heapInUse stands apart so that its large frame is not made for the events that end before the first look.
//
//go:noinline
func heapInUse() uint64 {
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return memory.HeapInuse
}

// Stdin returns standard input, which fails once hosts.StdinTimeout has passed.
func Stdin() io.Reader { return impatient{time.Now().Add(hosts.StdinTimeout)} }

type impatient struct{ deadline time.Time }

func (i impatient) Read(p []byte) (int, error) { return readBefore(i.deadline, p) }

// Unbreakable returns a standard stream whose reader may go away without killing the process.
func Unbreakable(stream *os.File) io.Writer { return unbreakable{stream} }

type unbreakable struct{ stream *os.File }

func (u unbreakable) Write(p []byte) (int, error) {
	signal.Ignore(syscall.SIGPIPE)
	return u.stream.Write(p)
}

// HookFlags reports whether a command line calls the hook, and returns its flags.
// The hook bypasses the command parser: that is quicker, and no mistake in it can fail.
func HookFlags(args []string, stdin *os.File) ([]string, bool) {
	if len(args) > 0 && args[0] == "hook" {
		return args[1:], !slices.Contains(args, "--help") && !slices.Contains(args, "-h")
	}
	if len(args) > 0 && !strings.HasPrefix(args[0], "--lang") && args[0] != "--no-prediction" {
		return nil, false
	}
	info, err := stdin.Stat()
	return args, err == nil && info.Mode()&os.ModeCharDevice == 0
}
