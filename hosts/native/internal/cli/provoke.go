package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/hosts/native/internal/setup"
)

// trialTimeout is generous, because a WebAssembly host compiles its module on the first call.
const trialTimeout = time.Minute

// trial sends events to a registered command, in a scratch project.
type trial struct {
	dir  string
	args []string
	err  error // the first failure to get an answer
}

// provoke shows that a registered command blocks, denies and passes. Nothing runs calc.py: the events only say so.
func provoke(hook setup.Hook) (checks []check) {
	dir, err := os.MkdirTemp("", "portao-doctor-")
	if err != nil {
		return []check{{failed, "trial", "cannot make a scratch project: " + err.Error(), "Check TMPDIR."}}
	}
	defer os.RemoveAll(dir)
	t := &trial{dir: dir, args: hook.Invocation()}
	transcript := filepath.Join(dir, "transcript.jsonl")
	t.err = errors.Join(os.WriteFile(filepath.Join(dir, "calc.py"), []byte("print(2 + 3)\n"), 0o666),
		os.WriteFile(transcript, []byte(`{"type":"user","message":{"role":"user","content":"Write calc.py."}}`+"\n"), 0o666))
	checks = append(checks, check{passed, "trial", "in a scratch project, through `" + strings.Join(t.args, " ") + "`", ""})
	expect := func(what string, met bool, answer, want string) {
		switch {
		case checks[len(checks)-1].Level == failed:
		case t.err != nil:
			checks = append(checks, check{failed, "trial", what + ": " + t.err.Error(), installFix(hook.Command)})
		case !met:
			checks = append(checks, check{failed, "trial", fmt.Sprintf("%s: expected %s, got %s", what, want, cmp.Or(answer, "no answer")),
				"Check that " + hook.Command.Program + " is portao, and install it again."})
		default:
			checks = append(checks, check{passed, "trial", strings.TrimSuffix(what+": "+want+": "+answer, ": "), ""})
		}
	}
	run := event{"command": "python3 calc.py"}

	t.send("PostToolUse", event{"tool_name": "Write", "tool_input": event{"file_path": "calc.py"}})
	answer := t.send("Stop", event{})
	reason := gjson.Get(answer, "reason").Str
	expect("write calc.py, stop", strings.Contains(reason, "calc.py"), cmp.Or(reason, answer), "a block")
	if !hook.Command.NoPrediction {
		answer = t.send("PreToolUse", event{"tool_name": "Bash", "tool_input": run, "transcript_path": transcript})
		reason = gjson.Get(answer, "hookSpecificOutput.permissionDecisionReason").Str
		expect("run it with no prediction", reason != "", cmp.Or(reason, answer), "a denial")
	}
	t.send("PostToolUse", event{"tool_name": "Bash", "tool_input": run, "tool_response": event{"stdout": "5"}})
	answer = t.send("Stop", event{})
	expect("run it, stop", answer == "", answer, "a pass")
	return checks
}

type event map[string]any

func (t *trial) send(name string, ev event) (answer string) {
	ev["hook_event_name"], ev["session_id"], ev["cwd"] = name, "doctor", t.dir
	data, err := json.Marshal(ev)
	t.err = cmp.Or(t.err, err)
	if t.err != nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), trialTimeout)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, t.args[0], t.args[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = t.dir, bytes.NewReader(data), &stderr, time.Second
	// What the hook keeps outside a project goes with the scratch one too.
	cmd.Env = append(cmd.Environ(), "CLAUDE_PROJECT_DIR="+t.dir, "XDG_STATE_HOME="+filepath.Join(t.dir, ".state"))
	output, err := cmd.Output()
	if complaint := strings.TrimSpace(stderr.String()); complaint != "" && len(output) == 0 {
		err = errors.New(complaint[:min(len(complaint), 500)]) // the hook exits 0 whatever happens
	}
	t.err = cmp.Or(ctx.Err(), err)
	return strings.TrimSpace(string(output))
}
