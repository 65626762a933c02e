// Package hosttest drives the gate in memory, as an agent's client would.
package hosttest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/spf13/afero"
	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts"
	"github.com/portao-gate/portao/hosts/aferofs"
)

// Fields is a JSON object.
type Fields = map[string]any

// Project is a project at /project, with a clock that moves only when it is read or slept on.
type Project struct {
	T      testing.TB
	Host   hosts.Host
	Fs     afero.Fs // set by Use
	Root   string
	Env    map[string]string
	Flags  []string
	Common Fields // added to every event
	// OnSleep, if set, is called whenever the hook waits.
	OnSleep func()

	elapsed atomic.Int64
	calls   int
}

// New returns a project with the given files, each an hour old.
func New(t testing.TB, files map[string]string) *Project {
	p := &Project{T: t, Root: "/project", Env: map[string]string{"CLAUDE_PROJECT_DIR": "/project", "HOME": "/home/user"}}
	p.Common = Fields{"session_id": "s", "cwd": p.Root}
	p.Host = hosts.Host{
		Env: core.Env{Getenv: func(name string) string { return p.Env[name] }, Dir: p.Root, OS: "linux", Arch: "amd64"},
		Now: func() time.Time { return time.Unix(1_700_000_000, p.elapsed.Add(int64(time.Microsecond))) },
		Sleep: func(d time.Duration) {
			p.Wait(d)
			if p.OnSleep != nil {
				p.OnSleep()
			}
		},
	}
	p.Use(afero.NewMemMapFs())
	p.must(p.Fs.MkdirAll(p.Root, 0o777))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		p.writeAt(name, files[name], p.Host.Now().Add(-time.Hour).Truncate(time.Hour))
	}
	return p
}

// OnDisk returns an empty project in a temporary folder of real files, with the real clock.
func OnDisk(t testing.TB, files afero.Fs) *Project {
	p := New(t, nil)
	p.Use(files)
	p.Root, _ = filepath.EvalSymlinks(t.TempDir())
	p.Host.Now, p.Host.Sleep = time.Now, time.Sleep
	p.Env["CLAUDE_PROJECT_DIR"], p.Common["cwd"], p.Env["HOME"] = p.Root, p.Root, t.TempDir()
	return p
}

// Use moves the project and its host to other files.
func (p *Project) Use(files afero.Fs) { p.Fs, p.Host.Files = files, aferofs.Files{Fs: files} }

func (p *Project) must(err error) {
	p.T.Helper()
	if err != nil {
		p.T.Fatal(err)
	}
}

// Wait moves the clock.
func (p *Project) Wait(d time.Duration) { p.elapsed.Add(int64(d)) }

// Path makes a name absolute.
func (p *Project) Path(name string) string {
	if path.IsAbs(name) {
		return name
	}
	return path.Join(p.Root, name)
}

func (p *Project) writeAt(name, text string, at time.Time) {
	p.must(p.Fs.MkdirAll(path.Dir(p.Path(name)), 0o777))
	p.must(afero.WriteFile(p.Fs, p.Path(name), []byte(text), 0o666))
	p.must(p.Fs.Chtimes(p.Path(name), at, at))
}

// Write changes a file, without telling the gate.
func (p *Project) Write(name, text string) { p.writeAt(name, text, p.Host.Now()) }

// Remove deletes a file, without telling the gate.
func (p *Project) Remove(name string) { p.must(p.Fs.Remove(p.Path(name))) }

// Read returns a file's text, or "".
func (p *Project) Read(name string) string {
	data, _ := afero.ReadFile(p.Fs, p.Path(name))
	return string(data)
}

// Raw gives the hook its input, and returns its output.
func (p *Project) Raw(input string) string {
	var stdout, stderr bytes.Buffer
	p.Host.Hook(p.Flags, strings.NewReader(input), &stdout, &stderr)
	p.T.Helper()
	if stdout.Len() > 0 && !json.Valid(stdout.Bytes()) {
		p.T.Fatalf("the answer is not JSON: %s", stdout.String())
	}
	if log := p.Faults() + stderr.String(); strings.Contains(log, "internal error") {
		p.T.Fatal(log)
	}
	return stdout.String()
}

// Faults returns the fault logs.
func (p *Project) Faults() (text string) {
	for _, log := range p.Host.Store(p.Host.Gate(nil)).FaultLogs() {
		text += p.Read(log)
	}
	return text
}

// Send sends an event in Claude Code's form.
func (p *Project) Send(name string, fields ...Fields) gjson.Result {
	event := Fields{"hook_event_name": name}
	for _, more := range append([]Fields{p.Common}, fields...) {
		maps.Copy(event, more)
	}
	data, err := json.Marshal(event)
	p.must(err)
	return gjson.Parse(p.Raw(string(data)))
}

// Edited reports an edit, without touching the disk.
func (p *Project) Edited(name string, fields ...Fields) {
	p.Send("PostToolUse", append(fields, Fields{"tool_name": "Write", "tool_input": Fields{"file_path": name}})...)
}

// Edit saves a file anew, and reports it.
func (p *Project) Edit(name string, fields ...Fields) {
	p.Write(name, p.Read(name)+"\n")
	p.Edited(name, fields...)
}

// Run is a shell call.
type Run struct {
	Command, Output string
	Exit            int
	During          func() // what happens while it runs
	Fields          Fields // added to both events
	After           Fields // added to the second
}

// Run sends the events before and after a shell call.
func (p *Project) Run(r Run) {
	p.calls++
	input := Fields{"command": r.Command, "description": "Prediction: none"}
	call := Fields{"tool_name": "Bash", "tool_input": input, "tool_use_id": fmt.Sprint("call", p.calls)}
	p.Wait(time.Second)
	p.Send("PreToolUse", call, r.Fields)
	p.Wait(100 * time.Millisecond)
	if r.During != nil {
		r.During()
	}
	if r.Exit == 0 {
		p.Send("PostToolUse", call, Fields{"tool_response": Fields{"stdout": r.Output}}, r.Fields, r.After)
	} else {
		p.Send("PostToolUseFailure", call, Fields{"error": fmt.Sprintf("Exit code %d\n%s", r.Exit, r.Output)}, r.Fields, r.After)
	}
}

// Ran is Run for a command that succeeds quietly.
func (p *Project) Ran(command string) { p.Run(Run{Command: command}) }

// Stop sends a stop, and returns the reason for a block, or "".
func (p *Project) Stop(fields ...Fields) string {
	answer := p.Send("Stop", fields...)
	return answer.Get("reason").Str + answer.Get("hookSpecificOutput.additionalContext").Str
}

// Held returns the files that a stop could name, in order, separated by spaces.
func (p *Project) Held() string {
	gate := p.Host.Gate(nil)
	gate.KeepRoot(p.Common["session_id"].(string))
	state, err := p.Host.Store(gate).Load(p.Common["session_id"].(string))
	p.must(err)
	var names []string
	for _, m := range state.Marks() {
		if gate.Runnable(m) {
			names = append(names, gate.Name(m.File))
		}
	}
	return strings.Join(names, " ")
}

// Holds fails the test unless Held gives exactly this.
func (p *Project) Holds(want string) {
	p.T.Helper()
	if p.Held() != want {
		p.T.Errorf("the gate holds %q, want %q", p.Held(), want)
	}
}
