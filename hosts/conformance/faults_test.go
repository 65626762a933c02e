//go:build unix

package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/portao-gate/portao/hosts/internal/wasmtest"
)

// dirty returns a project whose next stop blocks.
func dirty(t *testing.T, h host) *project {
	p := newProject(t, native, t.TempDir())
	p.send(edit("calc.py"))
	p.host = h
	return p
}

// failsOpen demands silence, one line that names the fix, and an unchanged state.
func failsOpen(p *project, fix string) {
	p.t.Helper()
	before := p.state()
	r := p.host.send(p.t, p.call(strings.NewReader(stop)))
	if r.Stdout != "{}" || strings.Count(r.Stderr, "\n") != 1 || !strings.Contains(r.Stderr, fix) || p.state() != before {
		p.t.Errorf("with %q: %+v, state %s", p.flags, r, p.state())
	}
}

func TestBadModule(t *testing.T) {
	t.Parallel()
	each(t, commands, func(t *testing.T, h host) {
		p := dirty(t, h)
		p.env["PORTAO_CACHE"] = t.TempDir()
		write(p.home+"/trapping.wasm", wasmtest.Trapping)
		write(p.home+"/cut.wasm", wasmtest.Trapping[:30])
		for _, name := range []string{"missing", "trapping", "cut"} {
			p.flags = []string{"--module", p.home + "/" + name + ".wasm"}
			failsOpen(p, "make build")
		}
	})
}

// These commands read the module piece by piece, which no small stand-in would show.
func TestDamagedModule(t *testing.T) {
	t.Parallel()
	each(t, []host{runner, nodeScript}, func(t *testing.T, h host) {
		p, module := dirty(t, h), string(must(os.ReadFile(built("portao.wasm"))))
		p.flags = []string{"--module", p.home + "/damaged.wasm"}
		for _, kept := range []int{0, 100, len(module) / 2, len(module) - 100} { // of the imports, the code and the data
			write(p.flags[1], module[:kept])
			failsOpen(p, "make build")
		}
	})
}

// A module from plain `go build` is a command, which any runtime can start.
func TestUnpackedModule(t *testing.T) {
	t.Parallel()
	module := filepath.Join(t.TempDir(), "plain.wasm")
	build := exec.Command("go", "build", "-trimpath", "-o", module, root+"/wasm")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=wasip1", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	each(t, []host{nodeScript}, func(t *testing.T, h host) {
		p := newProject(t, h, t.TempDir())
		p.flags = []string{"--module", module}
		p.expect(edit("calc.py"), "")
		p.expect(stop, "calc.py")
	})
}

func TestStateOutsideTheProjectIsPrivate(t *testing.T) {
	t.Parallel()
	each(t, slices.Concat(libraries, commands), func(t *testing.T, h host) {
		p := newProject(t, h, t.TempDir())
		p.expect(event("PreToolUse", object{"tool_name": "Bash", "tool_use_id": "call", "tool_input": object{"command": "echo x=1 > a.py"}}), "")
		info, err := os.Stat(p.home + "/.local/state/portao/sessions")
		if err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("%v, %v", info, err)
		}
	})
}

func TestMissingRuntime(t *testing.T) {
	t.Parallel()
	alone := host{name: "python", needs: []string{"python3"}, command: kitScript,
		path: func() string { return folderOf(map[string]string{"portao.wasm": built("portao.wasm")}) }}
	each(t, []host{alone}, func(t *testing.T, h host) { failsOpen(dirty(t, h), "wasmer on PATH") })
}

func TestPipes(t *testing.T) {
	t.Parallel()
	// openPipe returns a standard input that stays open after text.
	openPipe := func(t *testing.T, text string) *os.File {
		reader, writer, err := os.Pipe()
		must(0, err)
		must(writer.WriteString(text))
		t.Cleanup(func() { reader.Close(); writer.Close() })
		return reader
	}
	var silent sync.WaitGroup // these mostly wait, so they overlap
	defer silent.Wait()
	outer := t
	each(t, commands, func(t *testing.T, h host) {
		p := dirty(t, h)
		if got := p.sendFrom(openPipe(t, stop)); !strings.Contains(got, "calc.py") {
			t.Errorf("with stdin left open: %s", got)
		}

		cmd := h.process(p.call(strings.NewReader(stop)))
		reader, writer, err := os.Pipe()
		must(0, err)
		reader.Close()
		defer writer.Close()
		if cmd.Stdout = writer; cmd.Run() != nil {
			t.Errorf("with stdout closed: %v", cmd.ProcessState)
		}

		quiet := dirty(outer, h)
		silent.Go(func() {
			if quiet.sendFrom(openPipe(outer, stop[:10])); !strings.Contains(quiet.state(), "reading the event") {
				outer.Errorf("%s logged no fault for half an event: %s", h.name, quiet.state())
			}
		})
	})
}

func TestLibrariesReportFaultsAndRecover(t *testing.T) {
	t.Parallel()
	wrapper := func(file string) string { return filepath.Join(root, "wasm", file) }
	scripts := []host{
		{name: "node", needs: []string{"node"}, command: func() []string {
			return []string{node(), "-e", `
				const { handle, hookCallback } = require(process.argv[1]);
				const stop = { hook_event_name: "Stop", session_id: "s" };
				require("assert").throws(() => handle(stop, { module: "trapping.wasm" }), /trapped/);
				hookCallback({ module: "trapping.wasm" })(stop).then(async (failed) =>
					console.log(JSON.stringify({ ...failed, ...(await hookCallback()(stop)) })));`, wrapper("node/portao.cjs")}
		}},
		{name: "python", needs: []string{"python3"}, path: func() string { return built("") }, command: func() []string {
			return []string{python(), "-B", "-c", `
import json, sys
sys.path.insert(0, sys.argv[1])
import portao
stop = {"hook_event_name": "Stop", "session_id": "s"}
try:
    portao.handle(stop, module="trapping.wasm", env={"PORTAO_CACHE": "cache"})
except portao.PortaoError as error:
    print(error, file=sys.stderr)
print(json.dumps(portao.handle(stop)))`, wrapper("python")}
		}},
	}
	each(t, scripts, func(t *testing.T, h host) {
		p := dirty(t, h)
		write(p.dir+"/trapping.wasm", wasmtest.Trapping)
		if r := h.send(t, p.call(nil)); !strings.Contains(r.Stdout, "calc.py") || !strings.Contains(r.Stderr, "trapped") {
			t.Errorf("%+v", r)
		}
	})
}
