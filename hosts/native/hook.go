// Package native runs the gate on the operating system.
package native

import (
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts"
)

// Host returns the gate's surroundings in this process.
func Host() hosts.Host {
	dir, _ := os.Getwd() // with none, paths in events are still absolute
	return hosts.Host{
		Fs:  Fs(),
		Env: core.Env{Getenv: os.Getenv, Dir: dir, OS: runtime.GOOS, Arch: runtime.GOARCH},
		Now: time.Now, Sleep: time.Sleep,
	}
}

// Hook handles the event on standard input. If none comes in time, it ends the process with status 0.
func Hook(args []string) {
	host, stderr := Host(), Unbreakable(os.Stderr)
	watchdog := time.AfterFunc(hosts.StdinTimeout, func() {
		host.GiveUp(stderr)
		os.Exit(0)
	})
	host.Received = func() { watchdog.Stop() }
	host.Hook(args, os.Stdin, Unbreakable(os.Stdout), stderr)
}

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
