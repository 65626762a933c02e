package hosts_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts/hosttest"
)

// Every target relies on hosttest, which fails on a panic and on an answer that is not JSON.

func read(f *testing.F, pattern string) (texts []string) {
	names, _ := filepath.Glob("../testdata/" + pattern)
	for _, name := range names {
		data, _ := os.ReadFile(name)
		texts = append(texts, string(data))
	}
	if len(texts) == 0 {
		f.Fatal("no seeds in ", pattern)
	}
	return texts
}

func explain(p *hosttest.Project, command string) {
	gate := p.Host.Gate(nil)
	gate.Explain(command, ".", 0, false, core.NewState(gate.Disk.Style))
}

// endsItsTurn checks that whatever came before, a stop that follows a block is let through.
func endsItsTurn(t *testing.T, p *hosttest.Project) {
	p.Stop()
	if reason := p.Stop(hosttest.Fields{"stop_hook_active": true}); reason != "" {
		t.Fatalf("blocked again: %s", reason)
	}
	for range 3 {
		if !p.Send("AfterAgent").Get("decision").Exists() {
			return
		}
	}
	t.Fatal("an agent that forgets is blocked for ever")
}

func FuzzEvents(f *testing.F) {
	for _, text := range read(f, "recordings/*-basic.jsonl") {
		for events := range slices.Chunk(slices.Collect(strings.Lines(text)), 3) {
			f.Add(strings.Join(events, ""))
		}
	}
	f.Fuzz(func(t *testing.T, events string) {
		p := hosttest.New(t, nil)
		p.Host.Sleep = func(d time.Duration) { p.Wait(100 * d) }
		for event := range strings.Lines(events) {
			if answer := p.Raw(event); strings.Count(answer, "\n") > 1 || strings.Contains(answer, `"allow"`) && !strings.Contains(event, "allow") {
				t.Fatalf("answer %q", answer)
			}
		}
		endsItsTurn(t, p)
	})
}

// dirtyProject has every file of an archive dirty.
func dirtyProject(t *testing.T, archive *txtar.Archive) *hosttest.Project {
	files, dirty := map[string]string{}, []string{}
	for _, file := range archive.Files {
		files[file.Name], dirty = string(file.Data), append(dirty, `"`+file.Name+`"`)
	}
	files[stateDir+"/s.json"] = `{"sujos": [` + strings.Join(dirty, ",") + "]}"
	return hosttest.New(t, files)
}

func projects(f *testing.F, seed func(index int, archive *txtar.Archive, row []string)) (archives []*txtar.Archive) {
	for i, text := range read(f, "projects/*.txtar") {
		archives = append(archives, txtar.Parse([]byte(text)))
		for row := range strings.Lines(string(archives[i].Comment)) {
			if call, _, ok := strings.Cut(strings.ReplaceAll(row, `\n`, "\n"), " =>"); ok {
				seed(i, archives[i], append(strings.Split(call, " ## "), "", ""))
			}
		}
	}
	return archives
}

// FuzzCommand covers bash, PowerShell, every tool's options, and output.
func FuzzCommand(f *testing.F) {
	archives := projects(f, func(i int, _ *txtar.Archive, row []string) { f.Add(uint8(i), row[0], row[2], uint8(len(row[1]))) })
	f.Add(uint8(0), "git stash; sed -i s/a/b/ *.py; cp -r a b; mv a c; find . -name x | xargs rm; gcc a.c; cmake ..; ctest; rspec; tsc -b", "", uint8(0))
	f.Add(uint8(0), `$env:X = 'a'; Set-Location a; & .\x 2>&1 > $null`, "", uint8(128))
	f.Add(uint8(0), `Set-Content -Value:@('a', "$(b)") (Join-Path $c.d *.py), e; [IO.File]::WriteAllText((f), 1); ren @g`, "", uint8(128))
	f.Fuzz(func(t *testing.T, project uint8, command, output string, status uint8) {
		p := dirtyProject(t, archives[int(project)%len(archives)])
		run := hosttest.Run{Command: command + " ", Output: output, Exit: int(status % 128)}
		if status >= 128 {
			run.Fields = hosttest.Fields{"tool_name": "PowerShell"}
		}
		p.Run(run)
		explain(p, command)
	})
}

// FuzzProjectFile covers imports, manifests and task files, by changing one file of a project.
func FuzzProjectFile(f *testing.F) {
	var commands [256][]string
	archives := projects(f, func(i int, _ *txtar.Archive, row []string) { commands[i] = append(commands[i], row[0]) })
	for i, archive := range archives {
		for n, file := range archive.Files {
			if len(file.Data) > 40 {
				f.Add(uint8(i), uint8(n), string(file.Data))
			}
		}
	}
	f.Fuzz(func(t *testing.T, project, file uint8, text string) {
		i := int(project) % len(archives)
		p := dirtyProject(t, archives[i])
		p.Write(archives[i].Files[int(file)%len(archives[i].Files)].Name, text)
		for _, command := range commands[i] {
			explain(p, command)
		}
	})
}

func FuzzPatch(f *testing.F) {
	f.Add("*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n*** Delete File: c.py\n*** End Patch\n")
	f.Add("--- a/a.py\n+++ b/a.py\t2020\n@@ -1 +1 @@\n-a\n+b\n")
	f.Fuzz(func(t *testing.T, patch string) {
		p := hosttest.New(t, map[string]string{"fix.patch": patch, "a.py": ""})
		p.Send("PostToolUse", hosttest.Fields{"turn_id": "t", "tool_name": "apply_patch", "tool_input": hosttest.Fields{"command": patch}})
		p.Ran("git apply fix.patch; patch -p1 < fix.patch; apply_patch < fix.patch")
		endsItsTurn(t, p)
	})
}

func FuzzTranscript(f *testing.F) {
	for _, text := range read(f, "transcripts/*") {
		f.Add(text[max(len(text)-3000, 0):])
	}
	f.Fuzz(func(t *testing.T, transcript string) {
		p := hosttest.New(t, map[string]string{"/t.jsonl": transcript})
		p.Host.Sleep = func(d time.Duration) { p.Wait(100 * d) }
		call := hosttest.Fields{"transcript_path": "/t.jsonl", "tool_name": "Bash", "tool_input": hosttest.Fields{"command": "python3 calc.py"}}
		p.Send("PreToolUse", call, hosttest.Fields{"tool_use_id": "x", "prompt_id": "p"})
		p.Send("PreToolUse", call, hosttest.Fields{"timestamp": "0"})
		p.Send("PreToolUse", call, hosttest.Fields{"turn_id": "t"})
		p.Send("PostToolUse", call, hosttest.Fields{"turn_id": "t", "tool_use_id": "call_5_0"})
		p.Send("BeforeTool", call, hosttest.Fields{"tool_name": "run_shell_command"})
	})
}

func FuzzConfig(f *testing.F) {
	f.Add(`{"portao": {"extensoes_codigo": ["py"], "pastas_ignoradas": ["/a/**"], "idioma": "en", "rigoroso": true, "executores_teste": {".py": ["a 'b'"]}}}`)
	f.Fuzz(func(t *testing.T, config string) {
		p := hosttest.New(t, map[string]string{"mentor.config.json": config})
		p.Edit("calc.py")
		p.Ran("a b")
		endsItsTurn(t, p)
	})
}

func FuzzState(f *testing.F) {
	f.Add(`{"sujos": ["/a.py"], "avisados": ["/a.py"], "portao": {"files": {"/a.py": {"is": ["ghost"], "builds": ["/x"]}}, "blocks": 1, "calls": {"k": {"dir": "/"}}}}`)
	f.Add(`{"sujos": ["a.py"], "portao": {"blocks": -9}}`)
	f.Fuzz(func(t *testing.T, state string) {
		p := hosttest.New(t, map[string]string{stateDir + "/s.json": state})
		p.Ran("python3 a.py; /x")
		endsItsTurn(t, p)
		p.Edit("calc.py")
		if !strings.Contains(p.Held(), "calc.py") {
			t.Fatal("the next edit was lost")
		}
	})
}
