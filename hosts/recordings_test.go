package hosts_test

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/hosts/hosttest"
)

// TestRecordings replays what real clients sent. It expects the files named by each block, in order.
func TestRecordings(t *testing.T) {
	for name, want := range map[string]string{
		"claude-use-cd-run-kit":              "",
		"claude-use-failing-run-kit":         "",
		"claude-use-monitor-kit":             "",
		"claude-use-background-crash-kit":    "",
		"claude-use-notebook-kit":            "",
		"claude-use-reader-subagent-kit":     "Stop calc.py",
		"claude-use-background-subagent-kit": "SubagentStop calc.py; Stop calc.py",
		"claude-use-edit-after-block-kit":    "Stop calc.py; Stop novo.py",
		"claude-use-auto-compact-kit":        "Stop calc.py",
		"claude-use-worktree-subagent-kit":   "SubagentStop .claude/worktrees/agent-a84c851226e6b245d/wt.py; Stop .claude/worktrees/agent-a84c851226e6b245d/wt.py",
		"codex-basic":                        "",
		"codex-code-mode":                    "",
		"codex-subagent":                     "",
		"codex-edge":                         "Stop sub/calc.py",
		"gemini-basic":                       "",
		"gemini-edge":                        "",
		"gemini-two-turns":                   "AfterAgent calc.py",
		"copilot-basic":                      "",
		"copilot-claude-format":              "",
		"copilot-subagent":                   "",
		"copilot-patch":                      "agentStop calc.py; Stop calc.py",
	} {
		t.Run(name, func(t *testing.T) {
			data, err := os.ReadFile("../testdata/recordings/" + name + ".jsonl")
			if err != nil {
				t.Fatal(err)
			}
			p := hosttest.New(t, map[string]string{"pasta/.keep": "", "sub/.keep": ""})
			p.Write("/tmp/claude-0/-project/60b5dd44-6997-4b3c-a471-d54aefa86df1/tasks/b13i2s2t3.output", // of the background crash
				"Traceback (most recent call last):\n  File \"/project/calc.py\", line 1, in <module>\nZeroDivisionError: division by zero\n")
			var blocks []string
			for event := range strings.Lines(string(data)) {
				if _, files, ok := strings.Cut(gjson.Get(p.Raw(event), "reason").Str, agent.BlockOpeningPT); ok {
					files, _, _ = strings.Cut(files, ". Rode")
					blocks = append(blocks, cmp.Or(gjson.Get(event, "hook_event_name").Str, "agentStop")+" "+files)
				}
			}
			if got := strings.Join(blocks, "; "); got != want || p.Faults() != "" {
				t.Errorf("blocks %q, want %q; log %q", got, want, p.Faults())
			}
		})
	}
}
