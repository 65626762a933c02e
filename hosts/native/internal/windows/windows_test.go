//go:build windows

// Package windows tests the real portao.exe: under Wine with `make test-windows`, or on Windows with -portao FILE.
package windows

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

var binary = flag.String("portao", "", "the portao.exe to test")

type object = map[string]any

// project is a folder whose name needs quoting, in a scratch home with portao.exe on PATH.
type project struct {
	t            *testing.T
	dir, program string
	env          []string
}

func newProject(t *testing.T) *project {
	if *binary == "" {
		t.Skip("no -portao FILE was given")
	}
	home, err := os.MkdirTemp("", "portao")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(home) }) // which Wine 8 cannot do, and t.TempDir would report
	p := &project{t: t, dir: filepath.Join(home, "Meu Projeto é"), program: filepath.Join(home, `bin\portao.exe`)}
	p.env = []string{
		"USERPROFILE=" + home, "TEMP=" + home, "TMP=" + home, "SystemRoot=" + os.Getenv("SystemRoot"), "OS=Windows_NT",
		"PATH=" + filepath.Dir(p.program), "PATHEXT=.COM;.EXE", "CLAUDE_PROJECT_DIR=" + p.dir,
	}
	program, err := os.ReadFile(*binary)
	if err != nil {
		t.Fatal(err)
	}
	p.write(p.program, string(program))
	p.write(filepath.Join(p.dir, "CLAUDE.md"), "")
	return p
}

func (p *project) write(name, text string) {
	os.MkdirAll(filepath.Dir(name), 0o777)
	if err := os.WriteFile(name, []byte(text), 0o777); err != nil {
		p.t.Error(err)
	}
}

func (p *project) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(p.dir, name))
	return string(text)
}

// run returns the output of a command that must succeed.
func (p *project) run(input string, args ...string) string {
	cmd := exec.Command(p.program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin = p.dir, p.env, strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Errorf("portao %s: %v\n%s", args[0], err, output)
	}
	return string(output)
}

func (p *project) send(event string, fields object) string {
	fields["hook_event_name"], fields["session_id"], fields["cwd"] = event, "s", p.dir
	text, _ := json.Marshal(fields)
	return p.run(string(text), "hook", "--lang", "en")
}

func (p *project) edit(name string) {
	file := filepath.Join(p.dir, name)
	p.write(file, "print(5)\r\n")
	p.send("PostToolUse", object{"tool_name": "Write", "tool_input": object{"file_path": file}})
}

func TestBlockThenPass(t *testing.T) {
	for _, c := range []struct{ tool, command string }{
		{"PowerShell", `Set-Location app; py .\calc.py`},
		{"PowerShell", `python APP\Calc.py`},
		{"Bash", `python "{{git bash}}/app/calc.py"`},
	} {
		p := newProject(t)
		p.edit(`app\calc.py`)
		if answer := p.send("Stop", object{}); !strings.Contains(answer, "calc.py") {
			t.Errorf("the stop was answered %q", answer)
		}
		gitBash := "/" + strings.ToLower(p.dir[:1]) + filepath.ToSlash(p.dir[2:])
		command := strings.ReplaceAll(c.command, "{{git bash}}", gitBash)
		p.send("PostToolUse", object{"tool_name": c.tool, "tool_input": object{"command": command}})
		if answer := p.send("Stop", object{}); answer != "" {
			t.Errorf("after %s, the stop was answered %q", command, answer)
		}
	}
}

func TestParallelWritersLoseNothing(t *testing.T) {
	const writers = 24
	p := newProject(t)
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() { p.edit(fmt.Sprint("file", i, ".py")) })
	}
	group.Wait()
	if dirty := gjson.Get(p.read(`.mentor\estado\s.json`), "sujos.#").Int(); dirty != writers {
		t.Errorf("%d of %d files are dirty; faults: %s", dirty, writers, p.read(`.mentor\estado\faults.log`))
	}
}

func TestInitDoctorAndUninstall(t *testing.T) {
	const settings, original = `.claude\settings.json`, "\ufeff{\r\n  \"model\": \"x\"\r\n}\r\n"
	p := newProject(t)
	p.write(filepath.Join(p.dir, settings), original)
	p.run("", "init")
	if got := p.read(settings); !strings.Contains(got, `"Stop"`) || !strings.Contains(got, "portao") {
		t.Errorf("init wrote %s", got)
	}
	if report := p.run("", "doctor"); !strings.Contains(report, "block") {
		t.Errorf("doctor provoked no block:\n%s", report)
	}
	p.run("", "uninstall")
	if got := p.read(settings); got != original {
		t.Errorf("uninstall left %q", got)
	}
}
