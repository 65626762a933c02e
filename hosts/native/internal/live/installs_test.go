//go:build live

package live

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// TestInstalls installs portao in each documented way, and demands a block and a pass of it in Claude Code.
// Go is on PATH only while the clone is built.
func TestInstalls(t *testing.T) {
	if os.Getenv(distVar) == "" {
		t.Skip("it needs the packages: run `make test-installs`")
	}
	ways := []struct {
		name    string
		install func(*session)
	}{{"npm", fromNPM}, {"wheel", fromWheel}, {"plugin", fromPlugin}, {"archive", fromArchive}, {"clone", fromClone}}
	for _, way := range ways {
		t.Run(way.name, func(t *testing.T) {
			turns := slices.Concat(oneTurn(writeCalc), oneTurn(write("calc.py", calc+"; print()"), runCalc.predicted()))
			s := play(t, claudeClients()[0], scenario{install: way.install, turns: turns})
			if want := []string{calcHeld, ran}; !slices.Equal(s.model.told, want) {
				t.Errorf("the model was told %q, want %q", s.model.told, want)
			}
		})
	}
}

// distributed returns the one file in dist/ that matches a pattern.
func (s *session) distributed(pattern string) string {
	files, _ := filepath.Glob(filepath.Join(os.Getenv(distVar), pattern))
	if len(files) != 1 {
		s.t.Fatalf("want one %s, found %q", pattern, files)
	}
	return files[0]
}

// register does what a person does once the program is on PATH.
func (s *session) register() { s.setUp("sh", "-c", "portao init && portao doctor") }

func fromNPM(s *session) {
	arch := strings.Replace(runtime.GOARCH, "amd64", "x64", 1)
	s.setUp("npm", "install", "--global", "--offline", "--prefix", filepath.Dir(s.bin),
		s.distributed("portao-[0-9]*.tgz"), s.distributed("portao-linux-"+arch+"-*.tgz"))
	s.register()
}

func fromWheel(s *session) {
	s.setUp("python3", "-m", "pip", "install", "--no-index", "--find-links", os.Getenv(distVar), "--prefix", filepath.Dir(s.bin), "portao")
	s.register()
}

func fromPlugin(s *session) {
	s.env = append(s.env, claudeEnv(s)...)
	s.setUp(installed("claude"), "plugin", "marketplace", "add", s.distributed("plugin"))
	s.setUp(installed("claude"), "plugin", "install", "portao@portao")
}

func fromArchive(s *session) {
	s.setUp("tar", "-xzf", s.distributed("portao-*-linux-"+runtime.GOARCH+".tar.gz"), "-C", s.bin, "--strip-components=1")
	s.register()
}

func fromClone(s *session) {
	root, err := filepath.Abs(repository)
	s.must(err)
	s.setUp("git", "clone", "--quiet", "file://"+root, s.home+"/portao")
	install := exec.CommandContext(s.ctx, "go", "install", "./cmd/portao")
	install.Dir, install.Env = s.home+"/portao", append(os.Environ(), "HOME="+s.home, "GOBIN="+s.bin, "CGO_ENABLED=0", "GOFLAGS=-trimpath")
	if output, err := install.CombinedOutput(); err != nil {
		s.t.Fatalf("go install: %v\n%s", err, output)
	}
	s.register()
}
