package wazero_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/spf13/afero"
	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/hosts/internal/wasmtest"
	"github.com/portao-gate/portao/hosts/wazero"
)

var (
	module   []byte
	cacheDir string
)

func TestMain(m *testing.M) {
	var err error
	if module, cacheDir, err = wasmtest.Build(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

const (
	edit = `{"session_id": "s", "hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": %q}}`
	run  = `{"session_id": "s", "hook_event_name": %q, "tool_name": "Bash", "tool_input": {"command": "python3 calc.py"}%s}`
	stop = `{"session_id": "s", "hook_event_name": "Stop"}`
)

// start returns a function that answers events in a project with one file.
func start(t testing.TB, config wazero.Config, dir string) func(event string) string {
	afero.WriteFile(config.Fs, dir+"/calc.py", []byte("print(5)\n"), 0o666)
	config.CacheDir = cacheDir
	runner, err := wazero.New(context.Background(), module, config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { runner.Close() })
	env := map[string]string{"CLAUDE_PROJECT_DIR": dir}
	return func(event string) string {
		response, err := runner.Handle(wazero.Request{Event: strings.NewReader(event), Getenv: func(name string) string { return env[name] }})
		if err != nil || len(response.Stderr) > 0 {
			t.Errorf("%v: %s", err, response.Stderr)
		}
		return string(response.Answer)
	}
}

func TestParallelEventsLoseNothing(t *testing.T) {
	files := afero.NewMemMapFs()
	send := start(t, wazero.Config{Fs: files}, "/project")
	var group sync.WaitGroup
	for i := range 32 {
		group.Go(func() { send(fmt.Sprintf(edit, fmt.Sprint(i, ".py"))) })
	}
	group.Wait()
	state, _ := afero.ReadFile(files, "/project/.mentor/estado/s.json")
	if n := gjson.GetBytes(state, "sujos.#").Int(); n != 32 {
		log, _ := afero.ReadFile(files, "/project/.mentor/estado/faults.log")
		t.Errorf("%d of 32 files are dirty; faults: %s", n, log)
	}
}

func TestKindsOfFs(t *testing.T) {
	for _, files := range []afero.Fs{
		afero.NewBasePathFs(afero.NewOsFs(), t.TempDir()),
		afero.NewCopyOnWriteFs(afero.NewMemMapFs(), afero.NewMemMapFs()),
	} {
		files.Mkdir("/project", 0o777)
		send := start(t, wazero.Config{Fs: files}, "/project")
		send(fmt.Sprintf(edit, "calc.py"))
		blocked := send(stop)
		send(fmt.Sprintf(run, "PostToolUse", ""))
		if passed := send(stop); !strings.Contains(blocked, "calc.py") || passed != "" {
			t.Errorf("%s: answered %q, and after a run %q", files.Name(), blocked, passed)
		}
	}
	cached := afero.NewCacheOnReadFs(afero.NewMemMapFs(), afero.NewMemMapFs(), 0)
	if _, err := wazero.New(context.Background(), module, wazero.Config{Fs: cached}); err == nil {
		t.Error("a CacheOnReadFs was accepted")
	}
}

func TestWaitsOnTheGivenClock(t *testing.T) {
	files, began := afero.NewMemMapFs(), time.Unix(2e9, 0)
	now := began
	send := start(t, wazero.Config{Fs: files, Now: func() time.Time { return now }, Sleep: func(d time.Duration) { now = now.Add(d) }}, "/project")
	afero.WriteFile(files, "/t.jsonl", []byte(`{"type": "user", "message": {"content": "go"}}`+"\n"), 0o666)
	answer := send(fmt.Sprintf(run, "PreToolUse", `, "transcript_path": "/t.jsonl", "tool_use_id": "never written"`))
	if waited := now.Sub(began).Round(time.Second); !strings.Contains(answer, "deny") || waited != 3*time.Second {
		t.Errorf("after %v: %s", waited, answer)
	}
}

// panicky is an event whose reading fails the guest midway.
type panicky struct{}

func (panicky) Read([]byte) (int, error) { panic("broken reader") }

func TestTrapReplacesTheInstance(t *testing.T) {
	runner, err := wazero.New(context.Background(), module, wazero.Config{Fs: afero.NewMemMapFs(), CacheDir: cacheDir})
	if err != nil {
		t.Fatal(err)
	}
	defer runner.Close()
	if _, err := runner.Handle(wazero.Request{Event: panicky{}}); err == nil || strings.Contains(err.Error(), "\n") {
		t.Errorf("want one line, got %v", err)
	}
	runner.Handle(wazero.Request{Event: strings.NewReader(fmt.Sprintf(edit, "a.py"))})
	if response, err := runner.Handle(wazero.Request{Event: strings.NewReader(stop)}); !strings.Contains(string(response.Answer), "a.py") {
		t.Errorf("after a trap: %s, %v", response, err)
	}
}

func TestOtherModuleIsRefused(t *testing.T) {
	if _, err := wazero.New(context.Background(), []byte("\x00asm\x01\x00\x00\x00"), wazero.Config{}); !errors.Is(err, wazero.ErrNotModule) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkWarmEvent plays a turn over and over. Where there is a /proc, it reports how memory changed after the warm-up.
func BenchmarkWarmEvent(b *testing.B) {
	turn := []string{fmt.Sprintf(edit, "calc.py"), stop, fmt.Sprintf(run, "PreToolUse", ""), fmt.Sprintf(run, "PostToolUse", ""), stop}
	for name, files := range map[string]afero.Fs{"disk": afero.NewOsFs(), "memory": afero.NewMemMapFs()} {
		b.Run(name, func(b *testing.B) {
			send, i := start(b, wazero.Config{Fs: files}, b.TempDir()), 0
			next := func() {
				if blocked := send(turn[i%len(turn)]) != ""; blocked != (i%len(turn) == 1) {
					b.Fatalf("wrong verdict on event %d", i)
				}
				i++
			}
			for range 2000 {
				next()
			}
			before := residentMB()
			for b.Loop() {
				next()
			}
			b.ReportMetric(before, "MB-before")
			b.ReportMetric(residentMB(), "MB-after")
		})
	}
}

func residentMB() float64 {
	debug.FreeOSMemory()
	var size, resident int
	text, _ := os.ReadFile("/proc/self/statm")
	fmt.Sscan(string(text), &size, &resident)
	return float64(resident*os.Getpagesize()) / (1 << 20)
}
