package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/portao-gate/portao/hosts/native/command"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"portao": command.Main, "portao.exe": command.Main})
}

// TestScripts runs each script in a git project, $WORK, whose user has the home folder $WORK/.home.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "../../../../testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			own, _, _ := strings.Cut(env.Getenv("PATH"), string(os.PathListSeparator))
			env.Setenv("PATH", own+":/usr/bin:/bin") // not wherever portao is installed
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			return os.MkdirAll(filepath.Join(env.WorkDir, ".git", "refs"), 0o777)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"event": event, "expand": expand},
	})
}

// event sends the hook one event: `event SESSION write FILE [SUBAGENT]`, `event SESSION run COMMAND`,
// `event SESSION stop` or `event SESSION stop-again`. Its arguments are JSON text.
func event(ts *testscript.TestScript, _ bool, args []string) {
	args = append(args, "", "")
	body := map[string]string{
		"write":      `"PostToolUse","tool_name":"Write","tool_input":{"file_path":"` + args[2] + `"},"agent_id":"` + args[3] + `"`,
		"run":        `"PostToolUse","tool_name":"Bash","tool_input":{"command":"` + args[2] + `"}`,
		"stop":       `"Stop"`,
		"stop-again": `"Stop","stop_hook_active":true`,
	}[args[1]]
	ts.Check(ts.Exec("sh", "-c", `printf %s "$0" | portao hook`, `{"session_id":"`+args[0]+`","hook_event_name":`+body+`}`))
}

// expand replaces $WORK in files.
func expand(ts *testscript.TestScript, _ bool, names []string) {
	for _, name := range names {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(strings.ReplaceAll(ts.ReadFile(name), "$WORK", ts.Getenv("WORK"))), 0o666))
	}
}
