package hosts_test

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/hosts/aferofs"
	"github.com/portao-gate/portao/hosts/hosttest"
)

// faultyFs fails the nth call, and with lasting set, every later one that writes.
type faultyFs struct {
	afero.Fs
	n, calls int
	lasting  bool
}

func (f *faultyFs) fails(writes bool) error {
	if f.calls++; f.calls == f.n || f.lasting && writes && f.calls > f.n {
		return syscall.ENOSPC
	}
	return nil
}

func (f *faultyFs) try(writes bool, do func() error) error {
	if err := f.fails(writes); err != nil {
		return err
	}
	return do()
}

func (f *faultyFs) Remove(name string) error {
	return f.try(true, func() error { return f.Fs.Remove(name) })
}
func (f *faultyFs) Rename(a, b string) error {
	return f.try(true, func() error { return f.Fs.Rename(a, b) })
}
func (f *faultyFs) Mkdir(name string, mode fs.FileMode) error {
	return f.try(true, func() error { return f.Fs.Mkdir(name, mode) })
}
func (f *faultyFs) Open(name string) (afero.File, error) { return f.OpenFile(name, os.O_RDONLY, 0) }

func (f *faultyFs) Stat(name string) (fs.FileInfo, error) {
	if err := f.fails(false); err != nil {
		return nil, err
	}
	return f.Fs.Stat(name)
}

func (f *faultyFs) OpenFile(name string, flag int, mode fs.FileMode) (afero.File, error) {
	if err := f.fails(flag != os.O_RDONLY); err != nil {
		return nil, err
	}
	file, err := f.Fs.OpenFile(name, flag, mode)
	return faultyFile{file, f}, err
}

type faultyFile struct {
	afero.File
	fs *faultyFs
}

func (f faultyFile) Close() error { return f.fs.try(false, f.File.Close) }

func (f faultyFile) ReadAt(p []byte, at int64) (int, error) {
	if err := f.fs.fails(false); err != nil {
		return 0, err
	}
	return f.File.ReadAt(p, at)
}

func (f faultyFile) WriteString(text string) (int, error) {
	if err := f.fs.fails(true); err != nil {
		n, _ := f.File.WriteString(text[:len(text)/2])
		return n, err
	}
	return f.File.WriteString(text)
}

func TestAFaultAtAnyCallKeepsEarlierMarksAndIsReported(t *testing.T) {
	for event, want := range map[string]string{
		editEvent("s", "new.py"): "new.py old.py other.py",
		`{"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": "Bash", "tool_input": {"command": "python3 other.py"}}`: "old.py",
		`{"hook_event_name": "Stop", "session_id": "s"}`: "old.py other.py",
	} {
		for _, lasting := range []bool{false, true} {
			for n := 1; ; n++ {
				p := hosttest.New(t, map[string]string{"new.py": ""})
				p.Edit("old.py")
				p.Edit("other.py")
				host, faulty := p.Host, &faultyFs{Fs: p.Fs, n: n, lasting: lasting}
				host.Files = aferofs.Files{Fs: faulty}
				var stdout, stderr bytes.Buffer
				host.Hook(nil, strings.NewReader(event), &stdout, &stderr)
				if faulty.calls < n {
					break
				}
				reported := p.Faults() + stderr.String()
				if held := p.Held(); held != want && (held != "old.py other.py" || reported == "") || strings.Contains(reported, "internal") {
					t.Errorf("%s\nwith a fault at call %d (lasting: %v), holds %q and reports %q", event, n, lasting, held, reported)
				}
				p.Edit("later.py")
				if !strings.Contains(p.Stop(), "later.py") {
					t.Errorf("%s\nafter a fault at call %d, the gate is off", event, n)
				}
			}
		}
	}
}

func TestForgetfulAgentIsNotTrappedByAReadOnlyFolder(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edit("calc.py")
	p.Use(afero.NewReadOnlyFs(p.Fs))
	if answer := p.Send("AfterAgent"); answer.Get("decision").Exists() || !strings.Contains(answer.Get("systemMessage").Str, "portao doctor") {
		t.Errorf("answer %s", answer.Raw)
	}
}

// TestAFaultAtAnyCallOfAClientsTurn covers the private folder, the move into the project, the copy and saved output.
func TestAFaultAtAnyCallOfAClientsTurn(t *testing.T) {
	const sed = `"tool_name": "Bash", "tool_use_id": "1", "tool_input": {"command": "sed -i s/1/2/ a.py"}`
	const run = `"tool_name": "Bash", "tool_use_id": "2", "tool_input": {"command": "python3 a.py"}`
	steps := []struct {
		event  string
		before func(*hosttest.Project)
	}{
		{`"PreToolUse", ` + sed, func(*hosttest.Project) {}},
		{`"PostToolUse", ` + sed, func(p *hosttest.Project) { p.Write("a.py", "print(2\n") }},
		{`"PreToolUse", ` + run, func(p *hosttest.Project) { p.Write("/out", "bash: python3: command not found\n") }},
		{`"PostToolUse", ` + run + `, "tool_response": {"persistedOutputPath": "/out"}`, func(*hosttest.Project) {}},
		{`"SubagentStop", "agent_id": "A"`, func(p *hosttest.Project) { p.Fs.RemoveAll("/project/.mentor") }},
	}
	for faulty := range steps {
		for _, lasting := range []bool{false, true} {
			for n, reached := 1, true; reached; n++ {
				p := hosttest.New(t, map[string]string{"a.py": "print(1)\n"})
				p.Env["AI_AGENT"] = "claude-code_2-1-358_harness"
				var stderr bytes.Buffer
				for i, step := range steps {
					p.Wait(time.Second)
					step.before(p)
					host, files := p.Host, &faultyFs{Fs: p.Fs, n: n, lasting: lasting}
					if i == faulty {
						host.Files = aferofs.Files{Fs: files}
					}
					event := `{"session_id": "s", "transcript_path": "/t", "hook_event_name": ` + step.event + "}"
					host.Hook([]string{"--no-prediction"}, strings.NewReader(event), io.Discard, &stderr)
					stderr.WriteString(p.Faults())
					reached = i == faulty && files.calls >= n || i != faulty && reached
				}
				if held := p.Stop(); !strings.Contains(held, "a.py") && stderr.Len() == 0 || strings.Contains(stderr.String(), "internal") {
					t.Errorf("%s\nwith a fault at call %d (lasting: %v), holds %q and reports %q", steps[faulty].event, n, lasting, held, stderr.String())
				}
			}
		}
	}
}

// TestAFaultAtAnyCallOfARequestLosesNoMark covers a server's log, its routes, a page's console and a container's files.
func TestAFaultAtAnyCallOfARequestLosesNoMark(t *testing.T) {
	files := map[string]string{
		"main.py":      "app = FastAPI()\n\n\n@app.get('/a')\ndef a():\n    return 1\n",
		"unused.py":    "print(1)\n",
		"Dockerfile":   "FROM python\nWORKDIR /app\nCOPY . .\n",
		"compose.yaml": "services:\n  app: {build: ., volumes: ['.:/app']}\n",
		"/log":         "Uvicorn running on http://127.0.0.1:8000\n",
		"/console":     "a warning\n",
	}
	for _, call := range []string{
		`"Bash", "tool_input": {"command": "curl localhost:8000/a"}, "tool_response": {"stdout": "1"}`,
		`"Bash", "tool_input": {"command": "docker compose run --build app python main.py"}`,
		`"mcp__p__browser_navigate", "tool_input": {"url": "localhost:8000/a"}, "tool_response": "\n- New console entries: /console#L1"`,
	} {
		for n, reached := 1, true; reached; n++ {
			p := hosttest.New(t, files)
			p.Run(hosttest.Run{
				Command: "uvicorn main:app --reload",
				After:   hosttest.Fields{"tool_response": hosttest.Fields{"backgroundTaskId": "1", "backgroundOutputPath": "/log"}},
			})
			p.Edit("main.py")
			p.Edit("unused.py")
			p.Wait(time.Second)
			host, faulty := p.Host, &faultyFs{Fs: p.Fs, n: n}
			host.Files = aferofs.Files{Fs: faulty}
			var stderr bytes.Buffer
			host.Hook(nil, strings.NewReader(`{"session_id": "s", "cwd": "/project", "hook_event_name": "PostToolUse", "tool_name": `+call+"}"), io.Discard, &stderr)
			reached = faulty.calls >= n
			held := p.Held()
			if held != "unused.py" && (!reached || held != "main.py unused.py") || strings.Contains(p.Faults()+stderr.String(), "internal") {
				t.Errorf("%s\nwith a fault at call %d, holds %q and reports %q", call, n, held, p.Faults()+stderr.String())
			}
		}
	}
}
