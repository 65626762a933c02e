package setup

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
)

func TestOnlyAPlainCallOfTheHookIsRecognised(t *testing.T) {
	claude := named("claude")
	for line, want := range map[string]Command{
		"portao":                                   {Program: "portao"},
		"portao-node hook --lang=en":               {Program: "portao-node", Lang: "en"},
		"portao hook --no-prediction; exit 0":      {Program: "portao", NoPrediction: true},
		claude.call(standard).posix:                standard,
		`"$CLAUDE_PROJECT_DIR"/bin/portao hook`:    {Program: "./bin/portao"},
		"portao hook; touch x":                     {},
		"portao hook $(touch x)":                   {},
		"portao doctor":                            {},
		"echo portao hook":                         {},
		"command -v x >/dev/null && portao hook":   {},
		"touch x >/dev/null && portao hook --lang": {},
	} {
		if got, ok := claude.parseCommand(line); ok != (want != Command{}) || ok && got != want {
			t.Errorf("%s: got %+v, %v", line, got, ok)
		}
	}
}

// Each line goes to the real shell, with the program missing and then with one that fails.
func TestLinesInRealShells(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("its program is a shell script")
	}
	for shell, forms := range map[string][]agent.CommandForm{
		"sh":   {agent.ForPOSIX, agent.ForBothShells},
		"bash": {agent.ForPOSIX, agent.ForBothShells},
		"pwsh": {agent.ForBothShells}, // which holds its own form; it is slow to start
	} {
		t.Run(shell, func(t *testing.T) {
			program, err := exec.LookPath(shell)
			if err != nil {
				t.Skip(err)
			}
			for _, form := range forms {
				root := filepath.Join(t.TempDir(), `it's ’$(a) "b";`)
				for _, name := range []string{"portao", "./bin/portao", filepath.Join(root, "bin/portao")} {
					tryLines(t, program, root, form, Command{Program: name, Lang: "en"})
				}
			}
		})
	}
}

func tryLines(t *testing.T, shell, root string, form agent.CommandForm, c Command) {
	claude, bin := named("claude"), filepath.Join(root, "bin")
	call, reminder := claude.call(c).line(form), claude.reminder(c).line(form)
	if got, _ := claude.parseCommand(call); got != c || !isReminder(reminder) {
		t.Errorf("%s was read back as %+v, or this is no reminder: %s", call, got, reminder)
	}
	run := func(line string) string {
		cmd := exec.Command(shell, "-c", line)
		cmd.Env = []string{"PATH=" + bin, "CLAUDE_PROJECT_DIR=" + root, "HOME=" + root, "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "POWERSHELL_TELEMETRY_OPTOUT=1"}
		if filepath.Base(shell) == "pwsh" { // it may be a script, which needs its tools
			cmd.Env[0] += ":" + filepath.Dir(shell) + ":/usr/bin"
		}
		cmd.Stdin = strings.NewReader("event\n")
		output, err := cmd.Output()
		if err != nil {
			t.Errorf("%s: %v", line, err)
		}
		return string(output)
	}
	check(os.RemoveAll(bin))
	check(os.MkdirAll(bin, 0o777))
	if answer, told := run(call), run(reminder); answer != "" || !gjson.Valid(told) || !strings.Contains(gjson.Get(told, "systemMessage").Str, "not installed") {
		t.Errorf("with no program, %s printed %q, and its reminder %q", call, answer, told)
	}
	check(os.WriteFile(filepath.Join(bin, "portao"), []byte("#!/bin/sh\nread line; echo $line \"$@\"; exit 2\n"), 0o755))
	if answer, told := run(call), run(reminder); answer != "event hook --lang en\n" || told != "" {
		t.Errorf("%s printed %q, and its reminder %q", call, answer, told)
	}
}
