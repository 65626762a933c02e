package hosts_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/spf13/afero"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts/hosttest"
)

const stateDir = "/project/.mentor/estado"

func editEvent(session, file string) string {
	return fmt.Sprintf(`{"hook_event_name": "PostToolUse", "session_id": %q, "tool_name": "Write", "tool_input": {"file_path": %q}}`, session, file)
}

func TestBadInputIsLoggedAndLosesNothing(t *testing.T) {
	for _, input := range []string{
		"", "hello", "null", "[1]", `{"hook_event_name": "Stop", "session_id": "s", "cw`, "\xff\xfe\x00", `{"a": nope}`,
		`{"hook_event_name": 7}`, `{"hook_event_name": "Stop", "session_id": 7}`, strings.Repeat("[", 100_000),
		`{"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": 7}}`,
		`{"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": [7]}}`,
	} {
		p := hosttest.New(t, nil)
		p.Edit("calc.py")
		if answer := p.Raw(input); answer != "" || strings.Count(p.Faults(), "\n") != 1 {
			t.Errorf("%.40q: answer %q, log %q", input, answer, p.Faults())
		}
		p.Holds("calc.py")
	}
}

func TestEventIsReadInAnyPiecesWithoutWaitingForTheEnd(t *testing.T) {
	p := hosttest.New(t, nil)
	event := "\ufeff" + editEvent("s", `a\"}\\.py`)
	p.Host.Hook(nil, iotest.OneByteReader(io.MultiReader(strings.NewReader(event), iotest.ErrReader(io.ErrClosedPipe))), io.Discard, io.Discard)
	p.Holds(`a\"}\\.py`)
}

func TestOversizedEventStillMarksAndClearsNothing(t *testing.T) {
	p := hosttest.New(t, nil)
	huge := strings.Repeat(`\u00e9\\x`, 6<<20)
	p.Raw(`{"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": "Write", "tool_input": {"content": "` + huge + `", "file_path": "a.py"}}`)
	p.Holds("a.py")
	p.Raw(`{"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": "Bash", "tool_input": {"command": "python3 a.py"}, "tool_response": {"stdout": "` + huge + `"}}`)
	p.Holds("a.py")
}

func TestOddSessionIDsStayApartAndInside(t *testing.T) {
	p := hosttest.New(t, nil)
	ids := []string{"../up", "/abs", "..", "a/b", "a_b", `a\b`, "", "NUL", "é", strings.Repeat("x", 999), core.StateName("a/b")}
	for i, id := range ids {
		p.Raw(editEvent(id, fmt.Sprintf("f%d.py", i)))
	}
	for i, id := range ids {
		p.Common["session_id"] = id
		p.Holds(fmt.Sprintf("f%d.py", i))
	}
	afero.Walk(p.Fs, "/", func(name string, info os.FileInfo, _ error) error {
		if !info.IsDir() && filepath.Dir(name) != stateDir {
			t.Errorf("wrote %s", name)
		}
		return nil
	})
}

func TestDamagedStateIsReplaced(t *testing.T) {
	for _, text := range []string{"", "\x00", `{"sujos": ["/a`, "[]", `{"sujos": 7}`, `{"sujos": [7, {}]}`} {
		p := hosttest.New(t, map[string]string{stateDir + "/s.json": text})
		p.Edit("calc.py")
		if p.Holds("calc.py"); !strings.Contains(p.Faults(), "damaged") {
			t.Errorf("%q: log %q", text, p.Faults())
		}
	}
}

func TestExpiry(t *testing.T) {
	state := `{"sujos": [], "avisados": []}` + "\n"
	p := hosttest.New(t, map[string]string{
		stateDir + "/old.json": state, stateDir + "/old.json.lock": "", stateDir + "/s.json": state,
		stateDir + "/notes.txt": state, stateDir + "/theirs.json": `{"other": 1}`, ".mentor/other.json": state,
	})
	p.Wait(2 * 24 * time.Hour)
	p.Write(stateDir+"/young.json", state)
	p.Wait(6 * 24 * time.Hour)
	p.Stop()
	left, _ := afero.Glob(p.Fs, stateDir+"/*")
	if got := strings.ReplaceAll(strings.Join(left, " "), stateDir+"/", ""); got != "notes.txt s.json theirs.json young.json" || p.Read(".mentor/other.json") == "" {
		t.Errorf("left %s", got)
	}
}

// onDisk returns a project on the real filesystem, for what MemMapFs lacks: links, pipes and atomic creation.
func onDisk(t *testing.T) *hosttest.Project { return hosttest.OnDisk(t, afero.NewOsFs()) }

func TestParallelUpdatesAreAllKept(t *testing.T) {
	p := onDisk(t)
	// To this clock every holder of the lock looks dead, so the lock protects nothing.
	impatient := p.Host
	impatient.Now = func() time.Time { return time.Now().Add(time.Minute) }
	var group sync.WaitGroup
	for i := range 32 {
		host := p.Host
		if i%8 == 0 {
			host = impatient
		}
		group.Go(func() {
			host.Hook(nil, strings.NewReader(editEvent("s", fmt.Sprintf("f%d.py", i))), io.Discard, io.Discard)
		})
	}
	group.Wait()
	if got := len(strings.Fields(p.Held())); got != 32 {
		t.Errorf("kept %d of 32 marks; log: %s", got, p.Faults())
	}
}

func TestParallelFirstEditsOfAClientAreAllKept(t *testing.T) {
	p := onDisk(t)
	var group sync.WaitGroup
	for i := range 16 {
		group.Go(func() {
			for _, name := range []string{"PreToolUse", "PostToolUse"} {
				event := fmt.Sprintf(`{"hook_event_name": %q, "session_id": "s", "turn_id": "t", "tool_name": "apply_patch", "tool_use_id": "%d",
					"tool_input": {"command": "*** Begin Patch\n*** Add File: f%[2]d.py\n"}}`, name, i)
				p.Host.Hook(nil, strings.NewReader(event), io.Discard, io.Discard)
			}
		})
	}
	group.Wait()
	if got := len(strings.Fields(p.Held())); got != 16 || p.Faults() != "" {
		t.Errorf("kept %d of 16 marks; log: %s", got, p.Faults())
	}
}

func TestDeadHoldersLockExpires(t *testing.T) {
	p := hosttest.New(t, nil)
	p.Write(stateDir+"/s.json.lock", "")
	p.Write(stateDir+"/s.json+dead", "")
	p.Edit("calc.py")
	p.Holds("calc.py")
	if left, _ := afero.Glob(p.Fs, stateDir+"/s.json?*"); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestLinksAreOneFile(t *testing.T) {
	p := onDisk(t)
	p.Write("real/a.py", "")
	os.Symlink("real", p.Path("link"))
	os.Symlink("loop", p.Path("loop"))
	p.Edited("link/a.py")
	p.Edited("real/a.py")
	p.Holds("real/a.py")
	p.Ran("python3 loop/a.py; python3 link/a.py")
	p.Holds("")
}

func TestPlantedLinksCannotRedirectWrites(t *testing.T) {
	for _, link := range []string{".mentor", ".mentor/estado", ".mentor/estado/s.json", ".mentor/estado/s.json.lock", ".mentor/estado/.gitignore", ".mentor/estado/faults.log"} {
		p, outside := onDisk(t), t.TempDir()
		victim, old := outside+"/victim.json", time.Now().AddDate(0, -1, 0)
		os.WriteFile(victim, []byte(`{"sujos": []}`), 0o666)
		os.Chtimes(victim, old, old)
		target := victim
		if filepath.Dir(link) != ".mentor/estado" {
			target = outside
		}
		os.MkdirAll(filepath.Dir(p.Path(link)), 0o777)
		os.Symlink(target, p.Path(link))
		for _, event := range []string{editEvent("s", "a.py"), "bad", `{"hook_event_name": "Stop", "session_id": "s"}`} {
			p.Host.Hook(nil, strings.NewReader(event), io.Discard, io.Discard)
		}
		entries, _ := os.ReadDir(outside)
		if data, _ := os.ReadFile(victim); len(entries) != 1 || !bytes.Equal(data, []byte(`{"sujos": []}`)) {
			t.Errorf("%s: the folder outside now has %v, and the file %q", link, entries, data)
		}
	}
}
