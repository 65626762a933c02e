package core_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/portao-gate/portao/hosts/hosttest"
)

type fields = hosttest.Fields

const (
	stateFile = ".mentor/estado/s.json"
	calcBlock = "Você escreveu código e não rodou: calc.py. Rode cada um (ou os testes) e mostre a saída real antes de dizer que funciona."
)

var continued = fields{"stop_hook_active": true}

func by(subagent string) fields { return fields{"agent_id": subagent, "agent_type": "general-purpose"} }

func expect[T comparable](t *testing.T, got, want T) {
	if t.Helper(); got != want {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	for _, part := range parts {
		if t.Helper(); !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

func realClient(t *testing.T, version string) *hosttest.Project {
	p := hosttest.New(t, nil)
	p.Env["AI_AGENT"], p.Common["transcript_path"] = "claude-code_"+version+"_harness", "/t.jsonl"
	return p
}

func TestKitWalkthrough(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edit("calc.py")
	expect(t, p.Stop(), calcBlock)
	p.Ran("cat calc.py")
	expect(t, p.Stop(), calcBlock)
	p.Ran("python3 calc.py")
	expect(t, p.Stop(), "")
	expect(t, p.Read(stateFile), `{"sujos": [], "avisados": []}`+"\n")
}

func TestOneBlockForEachEdit(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edit("calc.py")
	expect(t, p.Stop(), calcBlock)
	expect(t, p.Stop(continued), "")
	expect(t, p.Read(stateFile), `{"sujos": ["/project/calc.py"], "avisados": ["/project/calc.py"]}`+"\n")
	expect(t, p.Stop(), "")
	p.Edit("calc.py")
	expect(t, p.Stop(), calcBlock)
}

func TestEditAfterABlockIsNamedNextTurn(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edit("old.py")
	p.Stop()
	p.Edit("calc.py")
	expect(t, p.Stop(continued), "")
	expect(t, p.Stop(), calcBlock)
}

func TestWhatIsTracked(t *testing.T) {
	for name, want := range map[string]string{
		"NOTES.md": "", "data.json": "", "docs/a.py": "", ".claude/hooks/a.py": "", ".claude/worktrees/w/docs/a.py": "",
		"src/docs/a.py": "src/docs/a.py", "docs2/a.py": "docs2/a.py", "A.PY": "A.PY", "./x/../a.go": "a.go",
		".claude/worktrees/w/a.py": ".claude/worktrees/w/a.py", "/tmp/a.py": "/tmp/a.py", "~/a.py": "/home/user/a.py",
	} {
		p := hosttest.New(t, nil)
		p.Edited(name)
		p.Holds(want)
		if _, err := p.Fs.Stat("/project/.mentor"); want == "" && err == nil {
			t.Errorf("%s: the state folder was made with nothing to store", name)
		}
	}
}

func TestFailedEditsAndNotebooks(t *testing.T) {
	p := hosttest.New(t, map[string]string{"mentor.config.json": `{"portao": {"extensoes_codigo": [".py", ".ipynb"]}}`})
	p.Send("PostToolUseFailure", fields{"tool_name": "Edit", "tool_input": fields{"file_path": "a.py"}, "error": "no match"})
	p.Send("PostToolUse", fields{"tool_name": "NotebookEdit", "tool_input": fields{"notebook_path": "n.ipynb"}})
	p.Holds("n.ipynb")
	p.Ran("jupyter nbconvert --to notebook --execute n.ipynb")
	p.Holds("")
}

func TestDeletedFileIsSkippedUntilItReturns(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edit("calc.py")
	p.Remove("calc.py")
	expect(t, p.Stop(), "")
	p.Write("calc.py", "")
	expect(t, p.Stop(), calcBlock)
}

func TestFileNeverOnDiskBlocks(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edited("calc.py")
	p.Ran("rm calc.py")
	expect(t, p.Stop(), calcBlock)
}

func TestLongListIsCounted(t *testing.T) {
	p := hosttest.New(t, nil)
	for i := range 23 {
		p.Edit(fmt.Sprintf("f%02d.py", i))
	}
	contains(t, p.Stop(), "f19.py e mais 3. Rode")
}

func TestNamesStayText(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edit("a\x1b[2J\nb.py")
	contains(t, p.Stop(), `a\x1b[2J\nb.py`)
}

func TestSubagents(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edit("calc.py", by("A"))
	subagentStop := func(more ...fields) string { return p.Send("SubagentStop", more...).Get("reason").Str }
	expect(t, subagentStop(by("B")), "")
	expect(t, subagentStop(fields{"agent_id": "A", "agent_type": ""}), "")
	expect(t, p.Stop(fields{"background_tasks": []fields{{"id": "A"}}}), "")
	expect(t, subagentStop(by("A")), calcBlock)
	expect(t, subagentStop(), calcBlock)
	expect(t, p.Stop(), calcBlock)
	p.Run(hosttest.Run{Command: "python3 calc.py", Fields: by("B")})
	p.Holds("")
}

func TestRunClearsOnlyEarlierEdits(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edit("early.py")
	p.Run(hosttest.Run{Command: "pytest", During: func() { p.Edit("late.py", by("A")) }})
	p.Holds("late.py")

	// With no event before the call, its duration tells.
	p.Wait(time.Second)
	p.Send("PostToolUse", fields{"tool_name": "Bash", "tool_input": fields{"command": "pytest"}, "duration_ms": 5000})
	p.Holds("late.py")
}

func TestRealClientIsContinuedQuietlyAndThePersonToldOnce(t *testing.T) {
	p := realClient(t, "2-1-163")
	p.Edit("calc.py")
	p.Ran("python3 -m py_compile calc.py")
	answer := p.Send("Stop")
	expect(t, answer.Get("decision").Exists(), false)
	contains(t, answer.Get("hookSpecificOutput.additionalContext").Str, calcBlock, "calc.py (só foi conferido", "resposta completa")
	p.Edit("late.py")
	contains(t, p.Send("Stop", continued).Get("systemMessage").Str, "calc.py, late.py")
	contains(t, p.Stop(), "rodou: late.py.")
	expect(t, p.Send("Stop", continued).Raw, "")
}

func TestPersonHearsOfASubagentsUnrunFile(t *testing.T) {
	p := realClient(t, "2-2-0")
	p.Edit("calc.py", by("A"))
	expect(t, p.Send("SubagentStop", by("A")).Get("decision").Str, "block")
	expect(t, p.Send("SubagentStop", by("A"), continued).Raw, "")
	contains(t, p.Send("Stop").Get("systemMessage").Str, "calc.py")
	expect(t, p.Send("Stop").Raw, "")
}

func TestOldClientGetsThePlainBlock(t *testing.T) {
	p := realClient(t, "2-1-162")
	p.Edit("calc.py")
	answer := p.Send("Stop")
	expect(t, answer.Get("decision").Str, "block")
	expect(t, answer.Get("hookSpecificOutput").Exists(), false)
	contains(t, answer.Get("reason").Str, calcBlock, "não rode")
}

func TestForgetfulAgentIsBlockedAtMostTwiceInATurn(t *testing.T) {
	p := hosttest.New(t, nil)
	var blocks []bool
	for range 4 {
		p.Write("calc.py", "")
		p.Send("AfterTool", fields{"tool_name": "write_file", "tool_input": fields{"file_path": "calc.py"}})
		blocks = append(blocks, p.Send("AfterAgent").Get("decision").Exists())
	}
	expect(t, fmt.Sprint(blocks), "[true true false true]")
	expect(t, p.Send("AfterAgent").Get("decision").Exists(), false)
}

func TestForgetfulAgentStartsAfreshWithANewPrompt(t *testing.T) {
	p := hosttest.New(t, nil)
	for _, prompt := range []string{"one", "one", "two"} {
		p.Edit("calc.py")
		expect(t, p.Send("AfterAgent", fields{"prompt": prompt}).Get("decision").Str, "block")
	}
}

func TestUnknownAgentIsLeftAlone(t *testing.T) {
	p := hosttest.New(t, map[string]string{"/t.jsonl": ""})
	p.Edit("calc.py")
	cursor := fields{"cursor_version": "2", "conversation_id": "c", "transcript_path": "/t.jsonl"}
	expect(t, p.Send("Stop", cursor).Raw, "")
	expect(t, p.Send("PreToolUse", cursor, fields{"tool_name": "Bash", "tool_input": fields{"command": "python3 calc.py"}}).Raw, "")
}

func TestSwitchedOff(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Edit("calc.py")
	p.Env["PORTAO"] = "OFF"
	expect(t, p.Stop(), "")
}

func TestRootWithoutAVariable(t *testing.T) {
	p := hosttest.New(t, map[string]string{".git/HEAD": "", "sub/x": ""})
	delete(p.Env, "CLAUDE_PROJECT_DIR")
	p.Host.Env.Dir = "/project/sub"
	p.Edit("calc.py")
	contains(t, p.Read(stateFile), "/project/calc.py")
}

func TestKitStateOpens(t *testing.T) {
	p := hosttest.New(t, map[string]string{"ação.py": "", "w.py": "",
		stateFile: `{"sujos": ["/project/a\u00e7\u00e3o.py", "/project/w.py"], "avisados": ["/project/w.py"]}`})
	contains(t, p.Stop(), "rodou: ação.py. Rode")
	expect(t, p.Faults(), "")
}
