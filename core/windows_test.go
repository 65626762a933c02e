package core_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/core/agent/agents"
	"github.com/portao-gate/portao/hosts/hosttest"
)

// foldedFs finds names in any letter case.
type foldedFs struct{ afero.Fs }

func (f foldedFs) Stat(name string) (fs.FileInfo, error) { return f.Fs.Stat(f.find(name)) }
func (f foldedFs) Open(name string) (afero.File, error)  { return f.Fs.Open(f.find(name)) }

func (f foldedFs) find(name string) string {
	afero.Walk(f.Fs, "/", func(real string, _ fs.FileInfo, _ error) error {
		if strings.EqualFold(real, name) {
			name = real
		}
		return nil
	})
	return name
}

func windows(t *testing.T) *hosttest.Project {
	p := hosttest.New(t, map[string]string{"/c/Proj/app/calc.py": ""})
	p.Use(foldedFs{p.Fs})
	p.Root, p.Host.Env.OS, p.Host.Env.Dir = "/c/Proj", "windows", `C:\Proj`
	p.Env = map[string]string{"CLAUDE_PROJECT_DIR": `C:\Proj`, "USERPROFILE": `C:\Users\u`}
	p.Common["cwd"] = `C:\Proj`
	p.Edited(`C:\Proj\app\calc.py`)
	return p
}

func TestWindowsSpellings(t *testing.T) {
	p := windows(t)
	for _, name := range []string{`c:/proj/APP/Calc.py`, `\\?\C:\Proj\app\calc.py`, `/c/proj/app/calc.py`, `C:\Proj\Docs\x.py`, `app\calc.py`} {
		p.Edited(name)
	}
	p.Holds("app/calc.py")
	contains(t, p.Read(stateFile), `"C:\\Proj\\app\\calc.py"`)
	for _, command := range []string{
		"python /c/proj/app/calc.py", `python 'C:\Proj\app\CALC.py'`, "cd C:/Proj/app && py -3 calc.py", ".venv/Scripts/python.exe app/calc.py", "PYTEST.EXE",
	} {
		p := windows(t)
		if p.Ran(command); p.Held() != "" {
			t.Errorf("%s did not clear the file", command)
		}
	}
}

func TestPowerShell(t *testing.T) {
	for want, commands := range map[string][]string{
		"": {
			`Set-Location app; py .\calc.py`, `cd app && python calc.py 2>&1 | Select-Object -Last 5`, `& .\app\calc.py`,
			`& "C:\Program Files\Python312\python.exe" app\calc.py`, `$env:X = '1'; python app/calc.py > $null`,
			"Push-Location -Path 'app'\r\npython calc.py # note\r\nPop-Location", `$out = python app\calc.py`,
			`$out=python app\calc.py`, "$env:PYTHONPATH='app'; @'\nimport calc\n'@ | python -",
		},
		"app/calc.py": {
			`Get-Content app\calc.py`, `Write-Host "python app\calc.py"`, `if ($false) { python app\calc.py }`, `python $file`,
			`function f { python app\calc.py }`, `# python app\calc.py`, `Get-Content app\calc.py | python`, `exit; python app\calc.py`,
			`python app\calc.py; Set-Content -Path app\calc.py -Value 'x'`, `Set-Location $dir; python app\calc.py`,
			`$file = "app\calc.py"; Get-Content $file`, `$file='.\app\calc.py'`, `"app\calc.py" | Out-Host`,
			`('app\calc.py')`, `Write-Host (Join-Path app calc.py)`, `if ($false -and (python app\calc.py)) { }`,
		},
	} {
		for _, command := range commands {
			p := windows(t)
			if p.Run(run{Command: command, Fields: fields{"tool_name": "PowerShell"}}); p.Held() != want {
				t.Errorf("%s: holds %q, want %q", command, p.Held(), want)
			}
		}
	}
	p := windows(t)
	p.Run(run{Command: `py app\calc.py`, Exit: 1, Fields: fields{"tool_name": "PowerShell"},
		Output: "py: The term 'py' is not recognized as a name of a cmdlet, function, script file, or executable program."})
	p.Holds("app/calc.py")
}

func TestPowerShellEditsAndMoves(t *testing.T) {
	for command, made := range map[string]string{
		`New-Item -ItemType File -Path app\new.py -Value 'f()'`:   "app/new.py",
		`[System.IO.File]::WriteAllText("app\new.py", $text)`:     "app/new.py",
		`Rename-Item app\calc.py sum.py`:                          "app/sum.py",
		`mv -Destination app\sum.py -Path app\calc.py`:            "app/sum.py",
		`New-Item -Path app -Name new.py -Value 'f()'`:            "app/new.py",
		`Set-Content -Path:app\new.py -Value:'f()'`:               "app/new.py",
		`Set-Content -Path a.txt, app\new.py -Value 'f()'`:        "app/new.py",
		`Set-Content -Value 'f()', 'g()' app\new.py`:              "app/new.py",
		`Set-Content -Value @('f()', 'g()') -Path app\new.py`:     "app/new.py",
		`Set-Content -Path (Join-Path app new.py) -Value 'f()'`:   "app/new.py",
		`Set-Content "$((Get-Location).Path)\app\new.py" 'f()'`:   "app/new.py",
		`Set-Content 'Acme, Inc\new.py' 'f()'`:                    "Acme, Inc/new.py",
		`[IO.File]::WriteAllText('Acme, Inc\new.py','f()')`:       "Acme, Inc/new.py",
		`Set-Content @arguments`:                                  "app/new.py",
		`'f()' | Out-File -Width 200 app\new.py`:                  "app/new.py",
		`gci app | % { Add-Content $_.FullName 'f()' }`:           "app/new.py",
		`[IO.File]::WriteAllLines((Resolve-Path app\new.py), $a)`: "app/new.py",
	} {
		p := windows(t)
		p.Run(run{Command: command, Fields: fields{"tool_name": "PowerShell"}, During: func() {
			p.Write(made, "f()")
			p.Remove("app/calc.py")
		}})
		if !strings.Contains(p.Held(), made) {
			t.Errorf("%s: holds %q, and not %s", command, p.Held(), made)
		}
	}
}

func TestPowerShellPathsOnAnySystem(t *testing.T) {
	for command, want := range map[string]string{
		`Add-Content app\calc.py 'f()'`:         "app/calc.py",
		`Add-Content 'app/*.py' 'f()'`:          "app/calc.py",
		`'f()' >> .\app\calc.py`:                "app/calc.py",
		`Add-Content app/calc.py 'f()' -WhatIf`: "",
	} {
		p := hosttest.New(t, map[string]string{"app/calc.py": "g()\n"})
		p.Run(run{Command: command, Fields: fields{"tool_name": "PowerShell"}, During: func() {
			if want != "" {
				p.Write(want, "g()\nf()\n")
			}
		}})
		if p.Held() != want {
			t.Errorf("%s: holds %q, want %q", command, p.Held(), want)
		}
	}
}

// Its start is the one event of Codex's that has no turn.
func TestCodexIsKnownByItsTranscriptsName(t *testing.T) {
	ev, err := agents.Decode(`{"hook_event_name": "SessionStart", "transcript_path": "C:\\Users\\u\\rollout-1.jsonl"}`, func(string) string { return "" })
	if err != nil || ev.Agent.Name != "codex" {
		t.Errorf("got %+v, %v", ev, err)
	}
}
