//go:build unix

package conformance

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/portao-gate/portao/core"
)

// project is a scratch project and home, which stand for /project and /home/user in events.
type project struct {
	t         *testing.T
	host      host
	dir, home string
	env       map[string]string
	flags     []string
	// history has each answer, and the state after it.
	history []string
}

// newProject starts afresh in a folder. Hosts that are compared take turns in one, since the state holds paths.
func newProject(t *testing.T, h host, folder string) *project {
	folder = filepath.Join(must(filepath.EvalSymlinks(folder)), "scratch")
	p := &project{t: t, host: h, dir: folder + "/project", home: folder + "/home"}
	p.env = map[string]string{"CLAUDE_PROJECT_DIR": p.dir, "HOME": p.home}
	must(0, os.RemoveAll(folder))
	must(0, os.MkdirAll(p.dir, 0o777))
	must(0, os.MkdirAll(p.home, 0o777))
	return p
}

// write makes a file that is an hour old, so that no verdict depends on a host's speed.
func write(name, text string) {
	must(0, os.MkdirAll(filepath.Dir(name), 0o777))
	must(0, os.WriteFile(name, []byte(text), 0o666))
	must(0, os.Chtimes(name, time.Time{}, time.Now().Add(-time.Hour)))
}

func (p *project) call(event io.Reader) call { return call{p.dir, p.env, p.flags, event} }

func (p *project) send(event string) string { return p.sendFrom(strings.NewReader(event)) }

func (p *project) sendFrom(event io.Reader) string {
	r := p.host.send(p.t, p.call(event))
	p.history = append(p.history, r.Stdout+"\n"+r.Stderr+p.state())
	return r.Stdout
}

// expect sends an event whose answer must contain want, or be empty if want is.
func (p *project) expect(event, want string) {
	p.t.Helper()
	if got := p.send(event); !strings.Contains(got, want) || want == "" && got != "{}" {
		p.t.Errorf("%s answered %s, want %q, to %.300s", p.host.name, got, want, event)
	}
}

var times = regexp.MustCompile(`\b\d{16}\b|\d{4}-\d\d-\d\dT[\d:]{8}Z`)

// state returns every file of the state folder, without times.
func (p *project) state() string {
	var text strings.Builder
	for _, name := range must(filepath.Glob(p.stateFile("*"))) {
		text.WriteString(filepath.Base(name) + ": " + string(must(os.ReadFile(name))))
	}
	return times.ReplaceAllString(text.String(), "TIME")
}

func (p *project) stateFile(name string) string { return filepath.Join(p.dir, core.StateDir, name) }

type object = map[string]any

func event(name string, fields object) string {
	fields["hook_event_name"], fields["session_id"] = name, "s"
	return marshal(fields)
}

func edit(file string) string {
	return event("PostToolUse", object{"tool_name": "Write", "tool_input": object{"file_path": file}})
}

func ran(command string) string {
	return event("PostToolUse", object{"tool_name": "Bash", "tool_input": object{"command": command}})
}

var stop = event("Stop", object{})
