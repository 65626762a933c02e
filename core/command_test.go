package core_test

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/portao-gate/portao/hosts/hosttest"
)

type run = hosttest.Run

func TestWhereACommandStarted(t *testing.T) {
	for _, c := range []struct{ command, cwd, want string }{
		{"cd pasta && python3 x.py", "/project/pasta", "x.py"},
		{"cd pasta && python3 x.py", "/project", "x.py"},
		{"python3 y.py && cd pasta && python3 x.py", "/project/pasta", "x.py"},
		{"cd .. && python3 x.py", "/project", "pasta/x.py"},
		{"python3 x.py", "/project/pasta", "x.py"},
	} {
		p := hosttest.New(t, map[string]string{"y.py": ""})
		p.Edit("x.py")
		p.Edit("pasta/x.py")
		p.Send("PostToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": c.command}, "cwd": c.cwd})
		p.Holds(c.want)
	}
	p := hosttest.New(t, nil)
	p.Edit("a/x.py")
	p.Edit("a/a/x.py")
	p.Run(run{Command: "cd a && python3 x.py", After: fields{"cwd": "/project/a"}})
	p.Holds("a/a/x.py")
}

func TestUnfinishedCommands(t *testing.T) {
	for name, c := range map[string]struct {
		run  run
		want string
	}{
		"monitor":     {run{Command: "python3 a.py", Fields: fields{"tool_name": "Monitor"}}, "b.py"},
		"timed out":   {run{Command: "python3 a.py; python3 b.py", Exit: 143, Output: "Command timed out after 1s"}, "b.py"},
		"asleep":      {run{Command: "sleep 99; python3 a.py", Exit: 143, Output: "Command timed out after 1s"}, "a.py b.py"},
		"timeout":     {run{Command: "timeout 1 sh -c 'python3 a.py; python3 b.py'", Exit: 124}, "b.py"},
		"never began": {run{Command: "python3 a.py", Exit: 1, After: fields{"error": "The user declined"}}, "a.py b.py"},
		"read as grep's status": {run{Command: "python3 a.py && python3 b.py && grep x y",
			After: fields{"tool_response": fields{"returnCodeInterpretation": "No matches found"}}}, "b.py"},
	} {
		t.Run(name, func(t *testing.T) {
			p := hosttest.New(t, nil)
			p.Edit("a.py")
			p.Edit("b.py")
			p.Run(c.run)
			p.Holds(c.want)
		})
	}
}

func TestBuildAndRunInSeparateCommands(t *testing.T) {
	for _, c := range []struct{ file, build, run string }{
		{"main.c", "gcc main.c -o /tmp/app", "/tmp/app"},
		{"main.go", "go build -o bin/x .", "bin/x"},
		{"src/main.rs", "cargo build --release", "target/release/demo"},
		{"Main.java", "javac -d out Main.java", "java -cp out Main"},
		{"src/main.ts", "npx tsc", "node dist/main.js"},
	} {
		p := hosttest.New(t, map[string]string{
			"main.go": "package main\n", "go.mod": "module m\n", "Cargo.toml": "[package]\nname = \"demo\"\n",
			"tsconfig.json": `{"compilerOptions": {"outDir": "dist"}} // comment`,
		})
		p.Edit(c.file)
		p.Ran(c.run)
		p.Ran(c.build)
		p.Holds(c.file)
		p.Edit(c.file)
		p.Ran(c.run)
		p.Holds(c.file)
		p.Ran(c.build)
		p.Stop()
		p.Stop(continued)
		p.Ran(c.run)
		p.Holds("")
	}
}

func TestProgramBuiltUnseen(t *testing.T) {
	p := hosttest.New(t, map[string]string{"go.mod": "module m\n", "cmd/srv/main.go": "package main\n"})
	p.Edit("cmd/srv/main.go")
	p.Run(run{Command: "bin/srv; mybuild", During: func() { p.Write("bin/srv", "\x7fELF") }})
	p.Holds("cmd/srv/main.go")
	p.Ran("bin/srv")
	p.Holds("")
}

func TestGit(t *testing.T) {
	for commands, want := range map[string]string{
		"git checkout a.py":                                  "",
		"git restore .":                                      "",
		"git reset --hard":                                   "",
		"git add a.py | git checkout -- a.py":                "a.py",
		"git add -A | git checkout HEAD -- a.py":             "",
		"git add . | git reset a.py | git restore a.py":      "",
		"git commit -am x | git reset --hard":                "a.py",
		"git restore --staged a.py":                          "a.py",
		"git checkout other.py":                              "a.py",
		"git checkout -b topic":                              "a.py",
		"git stash":                                          "",
		"git stash | python3 a.py | git stash pop":           "a.py",
		"git stash | git stash pop | python3 a.py":           "",
		"git stash push other.py | python3 a.py | git stash": "",
	} {
		t.Run(commands, func(t *testing.T) {
			p := hosttest.New(t, nil)
			p.Edit("a.py")
			for command := range strings.SplitSeq(commands, " | ") {
				p.Run(run{Command: command, During: func() {
					if strings.HasPrefix(command, "git") {
						p.Write("a.py", command)
					}
				}})
			}
			p.Holds(want)
		})
	}
}

// gitIndex returns an index of version 2 that lists some files.
func gitIndex(names ...string) string {
	index := binary.BigEndian.AppendUint32([]byte("DIRC\x00\x00\x00\x02"), uint32(len(names)))
	for _, name := range names {
		entry := append(binary.BigEndian.AppendUint16(make([]byte, 60), uint16(len(name))), name...)
		index = append(append(index, entry...), make([]byte, 8-len(entry)%8)...)
	}
	return string(index)
}

func TestGitLeavesUntrackedFiles(t *testing.T) {
	p := hosttest.New(t, map[string]string{".git/index": gitIndex("old.py")})
	p.Edit("new.py")
	p.Edit("old.py")
	p.Ran("git checkout .")
	p.Holds("new.py old.py")
	p.Ran("git stash && pytest; git stash pop")
	p.Holds("old.py")
}

// Whatever an index holds, a file that git leaves alone keeps its mark.
func FuzzGitIndex(f *testing.F) {
	f.Add(gitIndex("a.py", "lib/b.py"))
	f.Fuzz(func(t *testing.T, index string) {
		p := hosttest.New(t, map[string]string{".git/index": index})
		p.Edit("a.py")
		p.Ran("git stash; git stash pop")
		p.Holds("a.py")
	})
}

func TestShellEditsNeedTheDisk(t *testing.T) {
	for _, command := range []string{
		"grep -rl old . | xargs sed -i s/old/new/", "sed -i '' s/old/new/ $(git grep -l old)", "find . -name '*.py' -exec sed -i s/old/new/ {} +",
		"python3 -c \"import glob\nfor f in glob.glob('src/**/*.py'): open(f, 'w').write('')\"",
		"python3 -c \"from pathlib import Path\n(Path('src') / 'a.py').write_text('')\"", "python3 /tmp/fix.py",
		"dd if=/tmp/x of=src/a.py", "rsync -at /tmp/a.py src/",
	} {
		p := hosttest.New(t, map[string]string{"src/a.py": "old", "src/b.py": "other", "/tmp/fix.py": "open('src/a.py', 'w').write(s.replace('a', 'b'))"})
		p.Run(run{Command: command, During: func() {
			p.Write("src/a.py", "new")
			p.Write("src/b.py", "other") // sed rewrites even what it does not change
		}})
		p.Holds("src/a.py")
	}
}

func TestWhatAuthorsNothing(t *testing.T) {
	for _, command := range []string{"make gen", "black a.py", "python3 gen.py", "git show HEAD:a.py > a.py", "git pull", "sh gen.sh", "false && echo > a.py"} {
		p := hosttest.New(t, map[string]string{"Makefile": "gen:\n\techo 1 > a.py\n", "gen.py": "open('a.py', 'w').write('')", "gen.sh": "echo 1 > a.py"})
		p.Run(run{Command: command + "; true", During: func() { p.Write("a.py", "1") }})
		p.Holds("")
	}
}

func TestMoveKeepsStandingEvenIfReportedTwice(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edit("a.py")
	p.Stop()
	p.Stop(continued)
	p.Remove("a.py")
	p.Write("b.py", "")
	for range 2 {
		p.Send("PostToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": "git mv a.py b.py"}, "tool_use_id": "x"})
	}
	p.Holds("b.py")
	expect(t, p.Stop(), "")
}

func TestScratchScriptClearsWhatItImported(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edit("calc.py")
	p.Ran("cat > t.py <<'E'\nimport calc\nE\npython3 t.py; rm t.py")
	p.Holds("")
}

func TestPastALimitNothingClearsAndEditsStillMark(t *testing.T) {
	for _, monster := range []string{
		strings.Repeat("$(", 5000) + strings.Repeat(")", 5000), strings.Repeat("true && ", 20000) + "true",
		"x=ab; " + strings.Repeat("x=$x$x; ", 60), "echo $((" + strings.Repeat("1+", 50000) + "1))", "f() { f; f; }; f",
	} {
		p := hosttest.New(t, nil)
		p.Edit("a.py")
		p.Ran("python3 a.py; " + monster)
		p.Holds("a.py")
		contains(t, p.Faults(), "too large")
	}
	p := hosttest.New(t, nil)
	p.Run(run{Command: "cat <<E > big.py\n" + strings.Repeat("x = 1\n", 300_000) + "E\npython3 big.py", During: func() { p.Write("big.py", "x") }})
	p.Holds("big.py")
}

func TestStateHoldsNoCommandOrOutput(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edit("a.py")
	p.Run(run{Command: "TOKEN=secret secret-tool a.py; sed -i s/secret/x/ a.py", Output: "secret", During: func() {
		expect(t, strings.Contains(p.Read(stateFile), "secret"), false)
	}})
	expect(t, strings.Contains(p.Read(stateFile), "secret"), false)
}

func TestFailureInAnUnknownFormNeedsEvidence(t *testing.T) {
	for message, want := range map[string]string{
		"Command exited with non-zero status code 1":                               "",
		"Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>": "",
		"Sandbox failed to start":                                                  "a.py",
	} {
		p := hosttest.New(t, nil)
		p.Edit("a.py")
		p.Run(run{Command: "python3 a.py", Exit: 1, After: fields{"error": message}})
		p.Holds(want)
	}
}
