package lang_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/portao-gate/portao/hosts/hosttest"
)

// Each stub leaves a mark when it runs. Those with an odd number fail.
var stubs = []string{"s0.sh", "s1.sh", "s2.sh", "s3.sh", "s4.sh", "sub/s0.sh", "sub/s1.sh"}

// program draws a random shell program.
func program(t *rapid.T, depth int) string {
	forms := []string{
		"./s#.sh", "./s#.sh", "./s#.sh", "bash s#.sh", "sh ./$v", ". ./s#.sh", "true", "false", "cd sub", "cd nowhere", "cd ..", "v=s#.sh",
		"exit", "exit 0", "exit 1", "set -e", "set +e", "set -o pipefail", "[ -f data ]", "[ -f made ]", "touch made", "rm -f data",
		"[ $v = s1.sh ]", "grep -q x data", "grep -q y data", "echo word#", "break", "continue", "return 1", "f", "missing-tool",
		"./s#.sh < nowhere", "echo ./s#.sh", "timeout 5 ./s#.sh", "exec ./s#.sh", "[ $? -eq 0 ]",
	}
	if depth > 0 {
		forms = []string{
			"@", "@; @", "@; @", "@\n@", "{ @; } && { @; }", "{ @; } && { @; }", "{ @; } || { @; }", "{ @; } && { @; } || { @; }", "( @ )", "! { @; }",
			"{ @; } | tail -3", "{ @; } 2>&1 | cat", "{ @; } 2>/dev/null", "x=$( @ )", "if @; then @; fi", "if @; then @; else @; fi",
			"for v in s#.sh s#.sh; do @; done", "while { @; } && [ -z \"$once\" ] && once=1; do @; done", "f() { unset -f f; @; }; @",
			"case $v in s1*) @ ;; *) @ ;; esac",
		}
	}
	var text strings.Builder
	for _, r := range rapid.SampledFrom(forms).Draw(t, "form") {
		switch r {
		case '#':
			fmt.Fprint(&text, rapid.IntRange(0, 4).Draw(t, "stub"))
		case '@':
			text.WriteString(program(t, rapid.IntRange(0, depth-1).Draw(t, "depth")))
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}

func TestNeverClearsWhatBashDidNotRun(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is the oracle, and is not installed")
	}
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		flag.Set("rapid.seed", "1")
		flag.Set("rapid.checks", "250")
		flag.Set("rapid.nofailfile", "true")
	}
	root, ran, cleared := filepath.Join(t.TempDir(), "a/b/c/d/project"), 0, 0
	marks := filepath.Join(t.TempDir(), "marks")
	files := map[string]string{}
	for _, name := range stubs {
		files[name] = fmt.Sprintf("#!/bin/sh\necho %s >> %s\ngrep -q %c %s\n", name, marks, "xy"[name[len(name)-4]%2], filepath.Join(root, "fixed"))
	}
	files["fixed"] = "x"
	os.MkdirAll(root+"/sub", 0o777)
	for name, text := range files {
		os.WriteFile(filepath.Join(root, name), []byte(text), 0o777)
	}
	rapid.Check(t, func(rt *rapid.T) {
		command := "v=s0.sh; " + program(rt, 4)
		for _, name := range []string{marks, root + "/made", root + "/sub/made"} {
			os.Remove(name)
		}
		os.WriteFile(root+"/data", []byte("x"), 0o666)
		var output bytes.Buffer
		bash := exec.Command("timeout", "5", "bash", "-c", command)
		bash.Dir, bash.Stdout, bash.Stderr = root, &output, &output
		bash.Run()
		if bash.ProcessState.ExitCode() == 124 {
			rt.Skip("the program loops")
		}

		p := hosttest.New(t, files)
		p.Write("data", "x")
		for _, name := range stubs {
			p.Edited(name)
		}
		p.Run(hosttest.Run{Command: command, Exit: bash.ProcessState.ExitCode(), Output: output.String(), During: func() {
			if _, err := os.Stat(root + "/data"); err != nil {
				p.Remove("data")
			}
			for _, name := range []string{"made", "sub/made"} {
				if _, err := os.Stat(filepath.Join(root, name)); err == nil {
					p.Write(name, "")
				}
			}
		}})
		left, _ := os.ReadFile(marks)
		for _, name := range stubs {
			didRun, held := slices.Contains(strings.Fields(string(left)), name), slices.Contains(strings.Fields(p.Held()), name)
			if !didRun && !held {
				rt.Fatalf("cleared %s, which did not run, after status %d of:\n%s\n%s", name, bash.ProcessState.ExitCode(), command, output.String())
			}
			if didRun {
				ran++
			}
			if !held {
				cleared++
			}
		}
	})
	t.Logf("cleared %d of the %d stubs that ran", cleared, ran)
	if cleared < ran*3/4 {
		t.Errorf("cleared only %d of the %d stubs that ran", cleared, ran)
	}
}
