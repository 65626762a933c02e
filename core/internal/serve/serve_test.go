package serve_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/hosts/hosttest"
)

// testdata/README.md gives the formats.

// archives calls play with the text above the files, and the files, of each archive in a folder.
func archives(t *testing.T, folder string, play func(t *testing.T, comment string, files map[string]string)) {
	names, _ := filepath.Glob("testdata/" + folder + "/*.txtar")
	if len(names) == 0 {
		t.Fatal("no archives")
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) { play(t, string(archive.Comment), filesOf(archive)) })
	}
}

func filesOf(archive *txtar.Archive) map[string]string {
	files := map[string]string{}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

type turn struct {
	title string
	lines []string
}

func turnsIn(comment string) (turns []turn) {
	for _, text := range strings.Split(comment, "\n# ")[1:] {
		lines := strings.Split(strings.TrimSpace(text), "\n")
		turns = append(turns, turn{lines[0], lines[1:]})
	}
	return turns
}

// TestRecordings replays what a real client sent while it ran real servers and browsers.
func TestRecordings(t *testing.T) {
	archives(t, "recorded", func(t *testing.T, _ string, files map[string]string) {
		events := files["events"]
		delete(files, "events")
		p := hosttest.New(t, files)
		last := ""
		for line := range strings.Lines(events) {
			p.Wait(20 * time.Millisecond)
			switch entry := gjson.Parse(line); {
			case entry.Get("holds").Exists():
				if want := entry.Get("holds").Str; p.Held() != want {
					t.Errorf("after %s\nthe gate holds %q, want %q", last, p.Held(), want)
				}
			case entry.Get("append").Exists():
				p.Write(entry.Get("file").Str, p.Read(entry.Get("file").Str)+entry.Get("append").Str)
			case entry.Get("file").Exists():
				p.Write(entry.Get("file").Str, entry.Get("text").Str)
			default:
				var event hosttest.Fields
				if err := json.Unmarshal([]byte(line), &event); err != nil {
					t.Fatal(err)
				}
				delete(event, "duration_ms") // the clock here is not the recording's
				p.Send(entry.Get("hook_event_name").Str, event)
				last = entry.Get("tool_input").Raw
			}
		}
		if p.Faults() != "" {
			t.Error(p.Faults())
		}
	})
}

// TestTurns plays turns that are written out. Each starts at a comment, in a fresh project.
func TestTurns(t *testing.T) {
	archives(t, "turns", func(t *testing.T, comment string, files map[string]string) {
		for _, turn := range turnsIn(comment) {
			t.Run(turn.title, func(t *testing.T) {
				s := &session{Project: hosttest.New(t, files)}
				for _, line := range turn.lines {
					s.play(strings.TrimSpace(line))
				}
			})
		}
	})
}

// session plays the lines of a turn.
type session struct {
	*hosttest.Project
	tasks int
}

func (s *session) log() string { return fmt.Sprintf("/tmp/tasks/%d.output", s.tasks) }

func (s *session) play(line string) {
	verb, rest, _ := strings.Cut(strings.ReplaceAll(line, `\n`, "\n"), " ")
	parts := append(strings.Split(rest, " ## "), "", "")
	s.Wait(time.Second)
	switch verb {
	case "edit":
		for _, name := range strings.Fields(parts[0]) {
			s.edit(name, cmp.Or(parts[1], "111"), cmp.Or(parts[2], "1111"))
		}
	case "run":
		exit, _ := strconv.Atoi(parts[1])
		s.Run(hosttest.Run{Command: parts[0], Exit: exit, Output: parts[2]})
	case "start":
		s.tasks++
		response := hosttest.Fields{"backgroundTaskId": strconv.Itoa(s.tasks), "backgroundOutputPath": s.log()}
		s.Run(hosttest.Run{Command: parts[0], After: hosttest.Fields{"tool_response": response}})
		s.Write(s.log(), parts[1])
	case "log":
		s.Write(s.log(), s.Read(s.log())+rest+"\n")
	case "write":
		s.Write(parts[0], parts[1])
	case "end":
		s.tool("TaskStop", hosttest.Fields{"task_id": strconv.Itoa(s.tasks)}, "stopped")
	case "open":
		s.tool("mcp__playwright__browser_navigate", hosttest.Fields{"url": parts[0]}, "### Page\n- Page URL: "+parts[0]+"\n"+parts[1])
	case "evaluate":
		s.tool("mcp__playwright__browser_evaluate", hosttest.Fields{"function": rest}, "### Result\n1")
	case "tool":
		s.tool(parts[0], hosttest.Fields{}, parts[1])
	case "stop":
		s.Stop(hosttest.Fields{"stop_hook_active": true, "background_tasks": s.running()})
	case "holds":
		s.holds(strings.Fields(parts[0]), parts[1])
	default:
		s.T.Fatalf("unknown line %q", line)
	}
}

func (s *session) edit(name, old, text string) {
	before := s.Read(name)
	if !strings.Contains(before, old) {
		s.T.Fatalf("%s has no %q", name, old)
	}
	s.Write(name, strings.Replace(before, old, text, 1))
	s.Edited(name, hosttest.Fields{"tool_response": hosttest.Fields{"originalFile": before}})
}

func (s *session) tool(name string, input hosttest.Fields, response string) {
	s.Send("PostToolUse", hosttest.Fields{"tool_name": name, "tool_input": input, "tool_response": response, "duration_ms": 500})
}

func (s *session) running() (tasks []hosttest.Fields) {
	for i := range s.tasks {
		tasks = append(tasks, hosttest.Fields{"id": strconv.Itoa(i + 1), "type": "shell", "status": "running"})
	}
	return tasks
}

// holds checks the dirty files, and the code of the first one's reason if one is given.
func (s *session) holds(files []string, why string) {
	s.Holds(strings.Join(slices.Sorted(slices.Values(files)), " "))
	gate := s.Host.Gate(nil)
	state, _ := s.Host.Store(gate).Load("s")
	for _, m := range state.Marks() {
		if why != "" && gate.Name(m.File) == files[0] && string(m.Why) != why {
			s.T.Errorf("%s is held as %q, want %q", files[0], m.Why, why)
		}
	}
}

func TestStateHoldsNoCommandText(t *testing.T) {
	s := &session{Project: hosttest.New(t, map[string]string{"main.py": "x = 111\n"})}
	s.play("edit main.py")
	s.play("start TOKEN=secret uvicorn main:secret --header secret:1")
	s.play("run docker build -t secret . && docker run -d -p 1:2 secret")
	s.play("open http://localhost:8001/reset/secret?key=secret")
	state := s.Read(".mentor/estado/s.json")
	if !strings.Contains(state, `"servers"`) || !strings.Contains(state, `"page"`) || strings.Contains(state, "secret") {
		t.Error(state)
	}
}
