//go:build unix

// Command bench times whole hook processes: each kind of event and each feature, through each host,
// at its usual size and at ten times that. Run it with "make bench".
package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// host is a way to run the hook, and the least that a process of its kind can cost.
type host struct {
	name           string
	hook, baseline []string
	slow           bool // it gets only one agent's events
}

func main() {
	runs := flag.Int("n", 100, "runs of each row, at most")
	budget := flag.Duration("time", 400*time.Millisecond, "time after which a row that has had three runs gets no more")
	only := flag.String("only", "", "time only the rows whose host, agent and event contain this")
	flag.Parse()
	scratch := must(filepath.EvalSymlinks(must(os.MkdirTemp("", "portao-bench"))))
	defer os.RemoveAll(scratch)
	empty := buildEmpty(scratch)
	interpreter := strings.TrimSpace(string(must(exec.Command("python3", "-c", "import sys; print(sys.executable)").Output())))
	hosts := []host{
		{"native", nativeHook(), empty, false},
		{"wazero", []string{abs("bin/portao-wasm"), "hook"}, empty, true},
		{"node", []string{"node", abs("wasm/node/portao.cjs"), "hook"}, []string{"node", "-e", "0"}, true},
		{"python", []string{interpreter, abs("wasm/python/portao.py"), "hook"}, []string{interpreter, "-c", "0"}, true},
	}
	fmt.Printf("%-7s %-8s %-26s %4s %9s %9s %9s %7s %6s\n", "host", "agent", "event", "size", "hook ms", "empty ms", "host ms", "/host", "MB")
	for _, size := range []int{1, 10} {
		dir := filepath.Join(scratch, fmt.Sprint("x", size))
		rows := slices.Concat(newProject(dir+"/events", size).rows(), featureRows(dir, size))
		for _, h := range hosts {
			for _, r := range rows {
				chosen := strings.Contains(h.name+" "+r.agent+" "+r.name, *only)
				if chosen && (!h.slow || r.agent == "claude") {
					r.in.measure(h, r, empty, *runs, *budget)
				}
			}
		}
	}
}

func abs(name string) string { return must(filepath.Abs(name)) }

func nativeHook() []string { return []string{abs("bin/portao"), "hook"} }

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func buildEmpty(dir string) []string {
	write(dir+"/empty.go", "package main\n\nfunc main() {}\n")
	must(exec.Command("go", "build", "-ldflags=-s -w", "-o", dir+"/empty", dir+"/empty.go").Output())
	return []string{dir + "/empty"}
}

// measure prints one row. It checks the hook's verdict first, so that skipping the work cannot look fast.
func (p *project) measure(h host, r row, empty []string, runs int, budget time.Duration) {
	_, _, answer := p.run(h.hook, r)
	if state := string(must(os.ReadFile(p.state))); !r.holds(answer, state) {
		log.Fatalf("%s, %s, %s: wrong verdict %q, with the state %.500s", h.name, r.agent, r.name, answer, state)
	}
	var times [3][]float64
	var memory int64
	start := time.Now()
	for run := range runs {
		if run >= 3 && time.Since(start) > budget {
			break
		}
		for i, command := range [][]string{h.hook, empty, h.baseline} {
			elapsed, resident, _ := p.run(command, r)
			times[i] = append(times[i], elapsed)
			if i == 0 {
				memory = max(memory, resident)
			}
		}
	}
	hook, floor, own := median(times[0]), median(times[1]), median(times[2])
	fmt.Printf("%-7s %-8s %-26s %3dx %9.2f %9.2f %9.2f %6.2fx %6d\n", h.name, r.agent, r.name, p.size, hook, floor, own, hook/own, memory>>20)
}

// run returns a process's time in milliseconds, its peak memory in bytes, and its output.
// The memory is an upper bound: on Linux a child starts at the peak of its parent.
func (p *project) run(command []string, r row) (float64, int64, string) {
	write(p.dir+"/event", r.event)
	write(p.state, cmp.Or(r.state, `{"sujos": []}`))
	cmd := exec.Command(command[0], command[1:]...)
	stdin, stdout := must(os.Open(p.dir+"/event")), must(os.Create(p.dir+"/answer"))
	defer stdin.Close()
	defer stdout.Close()
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.root, stdin, stdout, os.Stderr
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + p.dir, "PORTAO_CACHE=" + abs(".cache/wasm/command"),
		"COPILOT_HOME=" + p.dir, "CLAUDE_PROJECT_DIR=" + p.root,
	}
	start := time.Now()
	must(0, cmd.Run())
	elapsed := time.Since(start)
	resident := int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		resident <<= 10
	}
	return elapsed.Seconds() * 1000, resident, string(bytes.TrimSpace(must(os.ReadFile(stdout.Name()))))
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func write(name, text string) {
	must(0, os.MkdirAll(filepath.Dir(name), 0o777))
	must(0, os.WriteFile(name, []byte(text), 0o666))
}
