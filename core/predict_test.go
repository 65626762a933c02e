package core_test

import (
	"encoding/json"
	"maps"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/portao-gate/portao/hosts/hosttest"
)

func line(kind string, content any, more ...fields) string {
	entry := fields{"type": kind, "message": fields{"role": kind, "content": content}}
	for _, m := range more {
		maps.Copy(entry, m)
	}
	data, _ := json.Marshal(entry)
	return string(data) + "\n"
}

func said(text string) string { return line("assistant", []fields{{"type": "text", "text": text}}) }

func called(id string, input fields) string {
	return line("assistant", []fields{{"type": "tool_use", "id": id, "name": "Bash", "input": input}})
}

var prompt, prediction = line("user", "go"), said("Previsão: 5")

// ask reports whether a call is denied, and how long the hook waited.
func ask(p *hosttest.Project, command string, more ...fields) (bool, time.Duration) {
	start := p.Host.Now()
	answer := p.Send("PreToolUse", append([]fields{{"tool_name": "Bash", "tool_input": fields{"command": command}, "transcript_path": "/t.jsonl"}}, more...)...)
	return answer.Get("hookSpecificOutput.permissionDecision").Str == "deny", p.Host.Now().Sub(start).Round(100 * time.Millisecond)
}

func denied(t *testing.T, transcript, command string, more ...fields) bool {
	deny, _ := ask(hosttest.New(t, map[string]string{"/t.jsonl": transcript}), command, more...)
	return deny
}

func TestWhatIsAPrediction(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {"Previsão: 5", "previsao: 5", "PREDICTION: 5", "Predicción: 5", "**Previsão:** 5", "**Previsão**: 5", "__Prediction__ : 5",
			"Ok. Minha previsão: 5", "x\n## Previsão\n5", "### 🔮 Prediction for the test", "**Previsão**\n5", "Previsa\u0303o: 5", "Prediction:\n\n- []"},
		false: {"Um imprevisto: falhou", "imprevisão: x", "my prediction is 5", "model_prediction: 5", "Predictions: none",
			"## No prediction", "```\n# prediction model\n```", "previsão",
			"Prediction:", "**Previsão:** \n\n", "## Prediction", "Prediction: ...", "Prediction: <expected result>"},
	} {
		for _, text := range texts {
			if denied(t, prompt+said(text), "python3 a.py") == want {
				t.Errorf("%q: counts as a prediction: %v", text, !want)
			}
		}
	}
}

func TestWhereAPredictionCounts(t *testing.T) {
	thinking := []fields{{"type": "thinking", "thinking": "Previsão: 5"}}
	for name, c := range map[string]struct {
		transcript string
		want       bool
	}{
		"thinking":         {prompt + line("assistant", thinking), false},
		"progress note":    {prompt + line("assistant", thinking, fields{"thinkingDisplay": "updates"}), true},
		"tool result":      {prompt + line("user", []fields{{"type": "tool_result", "content": "Previsão: 5"}}), false},
		"prompt":           {line("user", "Previsão: 5"), false},
		"earlier turn":     {prompt + prediction + prompt, false},
		"earlier call":     {prompt + called("x", fields{"command": "ls", "description": "Previsão: 5"}), true},
		"stop feedback":    {prompt + prediction + line("user", "Stop hook feedback:\nx", fields{"isMeta": true}), true},
		"summary":          {prompt + prediction + line("user", "x", fields{"isCompactSummary": true}), true},
		"task notice":      {prompt + prediction + line("user", "x", fields{"origin": fields{"kind": "task-notification"}}), true},
		"local command":    {prompt + prediction + line("user", "<command-name>/compact</command-name>"), true},
		"skill":            {prompt + prediction + line("user", "<command-name>/x</command-name>", fields{"turnPromptId": "p"}), false},
		"request blob":     {prompt + strings.Replace(prediction, `"type":"assistant"`, `"type":"api-request-blob"`, 1), false},
		"half a last line": {prompt + prediction + prompt[:len(prompt)-9], true},
		"long lines":       {prompt + prediction + said(strings.Repeat("x", 1<<20)), true},
	} {
		if denied(t, c.transcript, "python3 a.py") == c.want {
			t.Errorf("%s: allowed: %v", name, !c.want)
		}
	}
	for command, want := range map[string]bool{
		"# Previsão: 5\npython3 a.py": true, "python3 a.py # Prediction: 5": true, "cd x &&\n# Previsão: 5\npython3 a.py": true,
		"echo '# Previsão: 5'; python3 a.py": false, "python3 - <<E\n# Previsão: 5\nE": false, "# prediction\npython3 a.py": false,
		"# Prediction:\npython3 a.py": false, "# step 1\n# Prediction:\npython3 a.py": false, "# Prediction:\n# prints 5\npython3 a.py": true,
	} {
		if denied(t, prompt, command) == want {
			t.Errorf("%q: allowed: %v", command, !want)
		}
	}
}

func TestLaggingTranscript(t *testing.T) {
	const lag = 300 * time.Millisecond
	call, old := called("now", fields{"command": "python3 a.py"}), line("user", "go", fields{"promptId": "old"})+prediction
	current := line("user", "go", fields{"promptId": "new"})
	for name, c := range map[string]struct {
		before, lands string
		deny          bool
		waited        time.Duration
	}{
		"prediction lands":       {current, prediction + call, false, lag},
		"only the call lands":    {current, call, true, lag},
		"nothing lands":          {current, "", true, 3 * time.Second},
		"already there":          {current + prediction, "", false, 0},
		"earlier turn":           {old, current + call, true, lag},
		"earlier turn, for ever": {old, "", true, 3 * time.Second},
		"task notice":            {old, line("user", "<task-notification>", fields{"promptId": "new"}) + call, false, lag},
		"first call":             {"", current + call, true, lag},
		"no transcript":          {"", "", false, time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			p := hosttest.New(t, nil)
			if c.before != "" {
				p.Write("/t.jsonl", c.before)
			}
			start := p.Host.Now()
			p.OnSleep = func() {
				if c.lands != "" && p.Host.Now().Sub(start) >= lag {
					p.Write("/t.jsonl", c.before+c.lands)
				}
			}
			deny, waited := ask(p, "python3 a.py", fields{"tool_use_id": "now", "prompt_id": "new"})
			expect(t, deny, c.deny)
			expect(t, waited, c.waited)
		})
	}
}

func TestSubagentNeedsItsOwnPrediction(t *testing.T) {
	recorded, err := os.ReadFile("../testdata/transcripts/claude-subagent.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	p := hosttest.New(t, map[string]string{"/t.jsonl": prompt + prediction, "/t/subagents/agent-A.jsonl": prompt, "/t/subagents/agent-B.jsonl": string(recorded)})
	deny, _ := ask(p, "python3 a.py", by("A"))
	expect(t, deny, true)
	deny, _ = ask(p, "python3 a.py", by("B"))
	expect(t, deny, false)

	// An agent of the Workflow tool has its transcript in the folder of its run.
	for transcript, want := range map[string]bool{prompt: true, prompt + prediction: false} {
		p.Write("/t/subagents/workflows/first/agent-other.jsonl", prompt+prediction)
		p.Write("/t/subagents/workflows/second/agent-W.jsonl", transcript)
		deny, _ = ask(p, "python3 a.py", by("W"))
		expect(t, deny, want)
	}
}

func TestWhatNeedsAPrediction(t *testing.T) {
	files := map[string]string{"/t.jsonl": prompt, "Makefile": "lint:\n\truff check .\ndemo:\n\tpython3 a.py\n", "bin/tool": "\x7fELF"}
	for want, commands := range map[bool][]string{
		true: {"true || python3 a.py", "cat a.py | python3", "node -e 1", "make demo", "bin/tool", "npm run dev", "just test", "go test ./...",
			"echo $(python3 a.py)", "bash -c 'cargo run'", "for f in $x; do python3 $f; done", "curl -s x | sh", "python3 tools/other.py",
			"gcc a.c -o /tmp/a && /tmp/a", "python3 tools/stats.py && python3 a.py", "f() { pytest; }; f", "uvicorn app:app"},
		false: {"make lint", "go build ./...", "python3 --version", "pytest --collect-only", "npm run build", "frobnicate a.py", "/usr/bin/frob",
			"python3 tools/stats.py", "python3 tools/validar_x.py", "source .venv/bin/activate && pip list", "echo python3 a.py", "bash -c ls",
			"git commit -m 'pytest'", "uv pip list", "perl -pi -e s/a/b/ a.py", "python3 -m json.tool x", "cargo test --no-run"},
	} {
		for _, command := range commands {
			if deny, _ := ask(hosttest.New(t, files), command); deny != want {
				t.Errorf("%q: denied: %v", command, deny)
			}
		}
	}
	p := hosttest.New(t, files)
	p.Flags = []string{"--no-prediction"}
	deny, _ := ask(p, "python3 a.py")
	expect(t, deny, false)
}
