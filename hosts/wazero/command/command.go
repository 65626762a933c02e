// Package command is the portao-wasm program.
package command

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts/native"
	"github.com/portao-gate/portao/hosts/wazero"
)

const usage = `Usage: portao-wasm hook [--module FILE] [--lang pt|en] [--no-prediction]

Handles the agent's event on standard input as "portao hook" does, by running
portao.wasm: the one beside this program, or FILE. The exit status is always 0.

The compiled module is kept in $PORTAO_CACHE, or else in the user's cache folder.

Example:
  echo '{"hook_event_name":"Stop","session_id":"demo"}' | portao-wasm hook
`

const moduleFix = "put portao.wasm from `make build` beside portao-wasm, or pass --module FILE"

// Main runs the hook. It has no status to return: any but 0 could trap the agent.
func Main(args []string, stdin *os.File, stdout, stderr io.Writer) {
	module, args := cutModule(args)
	flags, isHook := native.HookFlags(args, stdin)
	if !isHook {
		io.WriteString(stdout, usage)
		return
	}
	warn := func(err error) {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		fmt.Fprintln(stderr, "portao: "+core.Printable(cause))
	}
	defer func() {
		if p := recover(); p != nil {
			warn(fmt.Errorf("internal error: %v; %s", p, moduleFix))
		}
	}()
	// Loading from the cache frees next to nothing, so a collection then would only slow it down.
	debug.SetGCPercent(800)
	debug.SetPanicOnFault(true) // the module is mapped, and somebody may cut its file short
	dir, _ := os.Getwd()        // with none, paths in events are still absolute
	event := newPatientReader(stdin)
	request := wazero.Request{Event: event, Flags: flags, Dir: dir, Getenv: os.Getenv}
	response, err := run(module, request, warn)
	if err != nil {
		warn(fmt.Errorf("%w; %s", err, moduleFix))
	} else if event.fault != nil {
		warn(event.fault)
	}
	if len(response.Answer) > 0 {
		stdout.Write(response.Answer) // a reader that has gone needs no answer
	}
	if len(response.Stderr) > 0 {
		stderr.Write(response.Stderr)
	}
}

// cutModule takes --module out of the arguments.
func cutModule(args []string) (module string, rest []string) {
	for i, arg := range args {
		if arg == "--module" && i+1 < len(args) {
			return args[i+1], slices.Concat(args[:i], args[i+2:])
		} else if module, ok := strings.CutPrefix(arg, "--module="); ok {
			return module, slices.Concat(args[:i], args[i+1:])
		}
	}
	return "", args
}

func readModule(file string) ([]byte, error) {
	if file == "" {
		self, err := os.Executable()
		if err == nil {
			self, err = filepath.EvalSymlinks(self)
		}
		if err != nil {
			return nil, err
		}
		file = filepath.Join(filepath.Dir(self), "portao.wasm")
	}
	return mapFile(file)
}

func run(file string, request wazero.Request, warn func(error)) (wazero.Response, error) {
	module, err := readModule(file)
	if err != nil {
		return wazero.Response{}, fmt.Errorf("cannot read the module: %w", err)
	}
	runner, err := load(module, warn)
	if err != nil {
		return wazero.Response{}, err
	}
	return runner.Handle(request) // the process ends next, which frees the runner
}
