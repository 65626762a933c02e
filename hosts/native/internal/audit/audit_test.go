package audit

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

// writeTurn writes a turn like Claude Code's: it reads, edits and searches, and two turns in three then run the edit.
func writeTurn(w io.Writer, root string, n int) {
	quote := func(text string) string {
		data, _ := json.Marshal(text)
		return string(data)
	}
	at := time.Unix(1_800_000_000+60*int64(n), 0).UTC()
	line := func(kind, content, result string) {
		at = at.Add(time.Second)
		fmt.Fprintf(w, `{"parentUuid":null,"isSidechain":false,"message":{"role":%q,"content":%s},"type":%[1]q,"uuid":"%[3]d","timestamp":%q,"toolUseResult":%s,"cwd":%s,"sessionId":"s"}`+"\n",
			kind, content, at.Unix(), at.Format(time.RFC3339), result, quote(root))
	}
	tool := func(name, input, text, result string) {
		id := fmt.Sprint("toolu_", at.Unix())
		line("assistant", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":%q,"input":%s}]`, id, name, input), "null")
		line("user", fmt.Sprintf(`[{"tool_use_id":%q,"type":"tool_result","content":%s}]`, id, text), result)
	}
	source := quote(strings.Repeat("def f(a, b):\n    return {\"sum\": [a + b]}\n", 150))
	output := quote(strings.Repeat("calc.py:1: one line of output\n", 40))
	file := `{"file_path":` + quote(filepath.Join(root, "calc.py")) + `}`
	line("user", `"Change calc.py."`, "null")
	tool("Read", file, source, `{"file":{"content":`+source+`}}`)
	tool("Edit", file, `"Updated."`, `{"originalFile":`+source+`}`)
	tool("Bash", `{"command":"git status --short && grep -n sum calc.py | head -40"}`, output, `{"stdout":`+output+`}`)
	if n%3 != 0 {
		tool("Bash", `{"command":"python3 main.py 2>&1 | tail -40"}`, output, `{"stdout":`+output+`}`)
	}
	line("assistant", `[{"type":"text","text":"Done."}]`, "null")
}

// history makes a project, and a transcript of work on it.
func history(t testing.TB, write func(w io.Writer, root string)) [][]Transcript {
	root := t.TempDir()
	file, err := os.Create(filepath.Join(root, "s.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	w := bufio.NewWriter(file)
	write(w, root)
	for _, err := range []error{w.Flush(), os.WriteFile(root+"/main.py", []byte("import calc\n"), 0o666), os.WriteFile(root+"/calc.py", []byte("x = 1\n"), 0o666)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	transcripts, _, err := Find([]string{root})
	if err != nil {
		t.Fatal(err)
	}
	sessions, _ := Sessions(transcripts)
	return sessions
}

func TestAnOversizedLineIsSkippedAndTheRestIsRead(t *testing.T) {
	sessions := history(t, func(w io.Writer, root string) {
		for n := range 6 {
			writeTurn(w, root, n)
			if size := map[int]int{1: 1 << 20, 2: MaxLine}[n]; size > 0 {
				fmt.Fprintf(w, `{"type":"attachment","text":"%s"}`+"\n", strings.Repeat("x", size))
			}
		}
	})
	var done int64
	r := Run(sessions, func(n int64) { done = n })
	if r.SkippedLines != 1 || r.EditingTurns != 6 || r.UnrunTurns != 2 || len(r.Files) != 1 || done != sessions[0][0].Size {
		t.Errorf("got %+v after %d bytes", r, done)
	}
}

// BenchmarkGigabyte replays 1 GB. It reports the most memory that the process ever held from the system.
func BenchmarkGigabyte(b *testing.B) {
	const turns = 37_500
	sessions := history(b, func(w io.Writer, root string) {
		for n := range turns {
			writeTurn(w, root, n)
		}
	})
	b.SetBytes(sessions[0][0].Size)
	for b.Loop() {
		if r := Run(sessions, func(int64) {}); r.UnrunTurns != turns/3 {
			b.Fatalf("%d unrun turns of %d", r.UnrunTurns, r.Turns)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
	b.ReportMetric(float64(sessions[0][0].Size)/1e9, "GB")
}
