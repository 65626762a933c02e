//go:build unix

package conformance

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// compare plays a scenario on the native hook, and demands the same history of other hosts.
func compare(t *testing.T, hosts []host, play func(*project)) {
	folder := t.TempDir()
	want := newProject(t, native, folder)
	play(want)
	each(t, hosts, func(t *testing.T, h host) {
		got := newProject(t, h, folder)
		play(got)
		for i := range want.history {
			if got.history[i] != want.history[i] {
				t.Fatalf("event %d:\n%.2000s\nthe native hook:\n%.2000s", i+1, got.history[i], want.history[i])
			}
		}
	})
}

var (
	// A duration is compared with the time since the edit, which in a replay depends on the host.
	durations = regexp.MustCompile(`"duration_ms":\d+`)
	// unheard matches events for which `portao init` registers no hook.
	unheard = regexp.MustCompile(`"hook_event_name":"(MessageDisplay|PostToolBatch|Session|UserPrompt|BeforeAgent)|"hook_event_name":"PreToolUse".*"tool_name":"(Write|Edit|Read|NotebookEdit)"`)
)

func replay(p *project, recording string) {
	p.env["AI_AGENT"] = "claude-code_2-1-200_harness"
	p.flags = []string{"--no-prediction"} // the transcripts are not here, and each call would wait for its own
	paths := strings.NewReplacer("/home/user/.claude/projects/-project", p.home+"/transcripts", "/home/user", p.home, "/project", p.dir)
	for line := range strings.Lines(recording) {
		if unheard.MatchString(line) {
			continue
		}
		line = durations.ReplaceAllString(paths.Replace(line), `"duration_ms":0`)
		file := cmp.Or(gjson.Get(line, "tool_input.file_path").Str, gjson.Get(line, "toolArgs.path").Str)
		if text := cmp.Or(gjson.Get(line, "tool_input.content").Str, gjson.Get(line, "toolArgs.file_text").Str); text != "" {
			if !filepath.IsAbs(file) {
				file = filepath.Join(p.dir, file)
			}
			if strings.HasPrefix(file, p.dir+"/") {
				write(file, text)
			}
		}
		p.send(line)
	}
}

func TestRecordings(t *testing.T) {
	t.Parallel()
	// A process for each event is slow, so by default the commands get a sample.
	sample := []string{"claude-stop-block"}
	if inCI {
		sample = append(sample, "codex-basic", "copilot-basic", "gemini-basic")
	}
	for _, file := range must(filepath.Glob(root + "/testdata/recordings/*.jsonl")) {
		name, hosts := strings.TrimSuffix(filepath.Base(file), ".jsonl"), libraries
		if *all {
			hosts = slices.Concat(hosts, commands)
		} else if slices.Contains(sample, name) {
			hosts = slices.Concat(hosts, wrappers)
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			recording := string(must(os.ReadFile(file)))
			compare(t, hosts, func(p *project) { replay(p, recording) })
		})
	}
}

// pause is a reader that holds up what follows it.
type pause time.Duration

func (d pause) Read([]byte) (int, error) {
	time.Sleep(time.Duration(d))
	return 0, io.EOF
}

var scenarios = map[string]func(*project){
	"transcript outside the project": func(p *project) {
		line := func(role, text string) string {
			return marshal(object{"type": role, "message": object{"content": []object{{"type": "text", "text": text}}}}) + "\n"
		}
		transcript := p.home + "/.claude/transcript.jsonl"
		ask := event("PreToolUse", object{"tool_name": "Bash", "tool_input": object{"command": "python3 a.py"}, "transcript_path": transcript})
		turn := line("user", "go") + line("assistant", "Previsão: 5") + line("assistant", strings.Repeat("x", 100_000))
		write(transcript, turn)
		p.expect(ask, "")
		write(transcript, turn+line("user", "again"))
		p.expect(ask, "deny")
	},
	"symbolic links": func(p *project) {
		// One target is longer than a first guess at its length; another leaves the project.
		deep := strings.Repeat("folder/", 30) + "ação.py"
		write(p.dir+"/"+deep, "print(5)\n")
		must(0, os.MkdirAll(p.home, 0o777))
		target := p.dir + "/" + deep
		if p.host.name == pythonOnWasmer.name { // wasmer hides a link whose target is absolute
			target = "../project/" + deep
		}
		must(0, os.Symlink(target, p.home+"/link.py"))
		must(0, os.Symlink("../home", p.dir+"/relative"))
		must(0, os.Symlink(p.dir, p.home+"/root"))
		p.env["CLAUDE_PROJECT_DIR"] = p.home + "/root"
		p.expect(edit("relative/link.py"), "")
		p.expect(stop, ": "+deep)
		p.expect(ran("python3 "+deep), "")
	},
	"large event that arrives late": func(p *project) {
		// It is large enough to make both the guest and Node collect garbage.
		text := event("PostToolUse", object{"tool_name": "Write", "tool_input": object{"content": strings.Repeat("x = 1\n", 3<<20), "file_path": "big.py"}})
		half, wait := len(text)/2, pause(250*time.Millisecond)
		p.sendFrom(io.MultiReader(wait, strings.NewReader(text[:half]), wait, strings.NewReader(text[half:])))
		p.expect(stop, "big.py")
	},
	"root above the working directory, and flags": func(p *project) {
		write(p.dir+"/mentor.config.json", "{}")
		write(p.dir+"/sub/a.py", "")
		write(p.stateFile("s.json"), `{"sujos": ["sub/a.py"], "avisados": []}`)
		delete(p.env, "CLAUDE_PROJECT_DIR")
		p.dir, p.flags = p.dir+"/sub", []string{"--lang", "en"}
		p.expect(stop, "did not run it: sub/a.py")
	},
	"crowded state folder": func(p *project) {
		for i := range 300 { // more than one buffer of names, every other one expired
			name := p.stateFile(fmt.Sprintf("%036d.json", i))
			write(name, "{}")
			must(0, os.Chtimes(name, time.Time{}, time.Now().AddDate(0, 0, -8*(i%2))))
		}
		p.expect(stop, "")
		if left := len(must(os.ReadDir(p.stateFile("")))); left != 150 {
			p.t.Errorf("%s left %d states, want 150", p.host.name, left)
		}
	},
	"bad input": func(p *project) {
		p.expect(`{"hook_event_name": "Sto`, "")
		p.expect(ran("echo "+strings.Repeat("$(", 100_000)), "")
	},
}

func TestScenarios(t *testing.T) {
	t.Parallel()
	for name, play := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			compare(t, slices.Concat(libraries, commands), play)
		})
	}
}

func TestHostsRaceOnOneSession(t *testing.T) {
	t.Parallel()
	p := newProject(t, native, t.TempDir())
	var racers []host
	each(t, slices.Concat([]host{native}, libraries, commands), func(t *testing.T, h host) {
		h.send(t, p.call(strings.NewReader(stop))) // so that none starts with a compilation
		racers = append(racers, h)
	})
	// Each host has started, and waits for its event, when the pause ends.
	var race sync.WaitGroup
	var want []string
	for _, h := range racers {
		for i := range 2 {
			file := fmt.Sprintf("%s/%s%d.py", p.dir, h.name, i)
			want = append(want, file)
			race.Go(func() { h.send(t, p.call(io.MultiReader(pause(1500*time.Millisecond), strings.NewReader(edit(file))))) })
		}
	}
	race.Wait()
	var got []string
	for _, file := range gjson.GetBytes(must(os.ReadFile(p.stateFile("s.json"))), "sujos").Array() {
		got = append(got, file.Str)
	}
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("dirty: %q\nwant: %q\n%s", got, want, p.state())
	}
}
