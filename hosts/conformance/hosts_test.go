//go:build unix

// Package conformance tests that every host gives the same answers and state.
package conformance

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/portao-gate/portao/hosts/internal/wasmtest"
	"github.com/portao-gate/portao/hosts/wazero"
)

var all = flag.Bool("all", false, "replay every recording through every host, which takes minutes")

var (
	root    = must(filepath.Abs("../.."))
	scratch string // for what the tests share
	inCI    = os.Getenv("CI") == "true"

	goRunner *wazero.Runner
)

func TestMain(m *testing.M) {
	module, cacheDir, err := wasmtest.Build()
	must(0, err)
	goRunner = must(wazero.New(context.Background(), module, wazero.Config{CacheDir: cacheDir}))
	scratch = must(os.MkdirTemp("", "conformance"))
	defer os.RemoveAll(scratch)
	// wasmer has no lock on its cache, so parallel tests would each compile the module.
	if pythonOnWasmer.missing() == "" {
		must(0, pythonOnWasmer.process(call{dir: scratch, env: map[string]string{"PORTAO": "off"}}).Run())
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

// call is one call of the hook.
type call struct {
	dir   string
	env   map[string]string
	flags []string
	event io.Reader
}

type reply struct{ Stdout, Stderr string }

// host is one way to run the gate: a command, or a library.
type host struct {
	name    string
	needs   []string // programs
	command func() []string
	path    func() string // the command's PATH, if it has one
	library func(call) reply
}

func built(name string) string { return filepath.Join(root, "bin", name) }

// tool returns the path of a program, or "".
func tool(name string) string {
	if file, err := exec.LookPath(filepath.Join(root, ".cache/conda/bin", name)); err == nil && name == "wasmer" {
		return file
	}
	file, _ := exec.LookPath(name)
	return file
}

// The interpreters themselves: a version manager's shim needs an environment that the hooks will not have.
var (
	node   = sync.OnceValue(func() string { return output(tool("node"), "-p", "process.execPath") })
	python = sync.OnceValue(func() string { return output(tool("python3"), "-c", "import sys; print(sys.executable)") })
)

func output(name string, args ...string) string {
	return strings.TrimSpace(string(must(exec.Command(name, args...).Output())))
}

// folderOf returns a new folder of links.
func folderOf(links map[string]string) string {
	dir := must(os.MkdirTemp(scratch, "links"))
	for name, target := range links {
		must(0, os.Symlink(target, filepath.Join(dir, name)))
	}
	return dir
}

// kitScript is the Python wrapper alone, as it stands in for the kit's script.
var kitScript = sync.OnceValue(func() []string {
	script := filepath.Join(scratch, "kit/.claude/hooks/portao-execucao.py")
	write(script, string(must(os.ReadFile(filepath.Join(root, "wasm/python/portao.py")))))
	return []string{python(), script}
})

// kitOn runs the kit's script with nothing on PATH but the module and one runtime.
func kitOn(runtime string, program func() string) host {
	return host{name: "python-on-" + runtime, needs: []string{"python3", runtime}, command: kitScript,
		path: sync.OnceValue(func() string {
			return folderOf(map[string]string{"portao.wasm": built("portao.wasm"), runtime: program()})
		})}
}

var (
	native     = host{name: "native", command: func() []string { return []string{built("portao"), "hook"} }}
	runner     = host{name: "portao-wasm", command: func() []string { return []string{built("portao-wasm"), "hook"} }}
	nodeScript = host{name: "node", needs: []string{"node"},
		command: func() []string { return []string{node(), filepath.Join(root, "wasm/node/portao.cjs"), "hook"} }}
	pythonScript = host{name: "python", needs: []string{"python3"},
		command: func() []string { return []string{python(), filepath.Join(root, "wasm/python/portao.py"), "hook"} }}
	pythonOnNode   = kitOn("node", node)
	pythonOnWasmer = kitOn("wasmer", func() string { return tool("wasmer") })

	libraries = []host{{name: "go-library", library: callGo}, {name: "node-library", needs: []string{"node"}, library: callNode}}
	wrappers  = []host{runner, nodeScript, pythonScript}
	commands  = []host{runner, nodeScript, pythonScript, pythonOnNode, pythonOnWasmer}
)

func (h host) missing() string {
	for _, name := range h.needs {
		if tool(name) == "" {
			return name
		}
	}
	return ""
}

// each runs a subtest for each host. Outside CI, it skips those whose runtime is missing.
func each(t *testing.T, hosts []host, test func(*testing.T, host)) {
	for _, h := range hosts {
		t.Run(h.name, func(t *testing.T) {
			if name := h.missing(); name != "" && inCI {
				t.Fatalf("%s is not installed: run .ci/tools", name)
			} else if name != "" {
				t.Skipf("%s is not installed", name)
			}
			test(t, h)
		})
	}
}

func (h host) process(c call) *exec.Cmd {
	words := h.command()
	ctx, hung := context.WithCancel(context.Background())
	time.AfterFunc(3*time.Minute, hung)
	cmd := exec.CommandContext(ctx, words[0], slices.Concat(words[1:], c.flags)...)
	cmd.WaitDelay = 10 * time.Second
	cmd.Dir, cmd.Stdin = c.dir, c.event
	cmd.Env = []string{"PORTAO_CACHE=" + root + "/.cache/wasm/command", "WASMER_DIR=" + scratch + "/wasmer", "PATH="}
	if h.path != nil {
		cmd.Env = append(cmd.Env, "PATH="+h.path())
	}
	for name, value := range c.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// send calls the hook, and returns its answer in a standard form.
func (h host) send(t *testing.T, c call) (r reply) {
	t.Helper()
	if h.library != nil {
		r = h.library(c)
	} else {
		var stdout, stderr bytes.Buffer
		cmd := h.process(c)
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		if err := cmd.Run(); err != nil {
			t.Errorf("%s: %v\n%s", h.name, err, &stderr)
		}
		r = reply{stdout.String(), stderr.String()}
	}
	var answer map[string]any
	if err := json.Unmarshal([]byte(cmp.Or(r.Stdout, "{}")), &answer); err != nil {
		t.Errorf("%s printed %q", h.name, r.Stdout)
	}
	return reply{marshal(answer), r.Stderr}
}

func marshal(value any) string { return string(must(json.Marshal(value))) }

func callGo(c call) reply {
	r := must(goRunner.Handle(wazero.Request{Event: c.event, Flags: c.flags, Dir: c.dir, Getenv: func(name string) string { return c.env[name] }}))
	return reply{string(r.Answer), string(r.Stderr)}
}

// nodeServer ends when this process does, with its input.
var nodeServer = sync.OnceValue(func() func(request any) reply {
	cmd := exec.Command(node(), "serve.cjs")
	cmd.Stderr = os.Stderr
	requests, replies := json.NewEncoder(must(cmd.StdinPipe())), json.NewDecoder(must(cmd.StdoutPipe()))
	must(0, cmd.Start())
	var turn sync.Mutex
	return func(request any) (r reply) {
		turn.Lock()
		defer turn.Unlock()
		must(0, requests.Encode(request))
		must(0, replies.Decode(&r))
		return r
	}
})

func callNode(c call) reply {
	return nodeServer()(map[string]any{"event": string(must(io.ReadAll(c.event))), "dir": c.dir, "env": c.env, "flags": append([]string{}, c.flags...)})
}
