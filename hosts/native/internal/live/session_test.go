//go:build live

package live

import (
	"bytes"
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// turnTimeout only ends a client that hangs; a turn takes seconds.
const turnTimeout = 2 * time.Minute

// client is one way of running one agent.
type client struct {
	name         string
	npm, version string
	agents       []string // for `portao init --agent`
	subfolder    string   // where it starts, if not at the project's root
	variant      bool     // of another client: it skips the long scenarios
	awaits       bool     // it needs a call to wait for a subagent
	api          api
	// call translates a reply's action, and returns nil for none.
	call func(s *session, r reply, sub bool) *toolCall
	// converse sets the client up, and plays each turn after a prompt.
	converse func(s *session, turns []turn)
}

// session is one scenario in one client, with a project and a home of its own.
type session struct {
	client
	t               *testing.T
	ctx             context.Context
	cancel          context.CancelFunc
	home, root, dir string
	bin             string // the first folder on PATH
	url             string // of the model
	env             []string
	mcp             bool // the client is to start the MCP server
	model           *model
	stdout, stderr  bytes.Buffer
}

// play registers portao in a new project, and runs a scenario there.
func play(t *testing.T, c client, sc scenario) *session {
	scratch := t.ArtifactDir()
	s := &session{client: c, t: t, mcp: sc.mcp, home: scratch + "/home", root: scratch + "/project"}
	s.dir, s.model = filepath.Join(s.root, c.subfolder), &model{session: s}
	s.ctx, s.cancel = context.WithTimeout(t.Context(), time.Duration(len(sc.turns))*turnTimeout)
	defer s.cancel()
	server := httptest.NewServer(s.model)
	defer server.Close()
	s.url = server.URL
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("model:\n%s\nstdout:\n%s\nstderr:\n%s", &s.model.log, &s.stdout, &s.stderr)
		}
	})

	s.bin = scratch + "/bin"
	temp := scratch + "/tmp"
	for _, dir := range []string{s.bin, temp, s.home, s.dir} {
		s.must(os.MkdirAll(dir, 0o755))
	}
	node, err := exec.LookPath("node")
	s.must(err)
	s.must(os.Symlink(node, s.bin+"/node"))
	s.env = []string{"PATH=" + s.bin + ":/usr/bin:/bin", "HOME=" + s.home, "TMPDIR=" + temp, "SHELL=/bin/bash", "LANG=C.UTF-8"}

	s.setUp("git", "init", "--quiet")
	if sc.install != nil {
		sc.install(s)
	} else {
		s.installBinary(sc)
	}
	for name, content := range sc.files {
		s.write(s.path(name), content)
	}
	if sc.config != "" {
		s.write(s.root+"/mentor.config.json", sc.config)
	}
	c.converse(s, sc.turns)
	return s
}

// installBinary registers the binary under test.
func (s *session) installBinary(sc scenario) {
	portao := s.bin + "/portao"
	if sc.packaged {
		portao = s.root + "/node_modules/portao/bin/portao.exe"
		s.setUp("install", "-D", os.Getenv(binaryVar), portao)
	} else {
		s.must(os.Symlink(os.Getenv(binaryVar), portao))
	}
	for _, name := range s.agents {
		s.setUp(portao, "init", "--agent", name, "--user="+strconv.FormatBool(sc.forUser))
	}
	if sc.uninstalled {
		s.must(os.Remove(portao))
	}
}

func (s *session) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) path(name string) string { return filepath.Join(s.dir, name) }

func (s *session) write(name, content string) {
	s.must(os.MkdirAll(filepath.Dir(name), 0o755))
	s.must(os.WriteFile(name, []byte(content), 0o644))
}

func (s *session) setUp(program string, args ...string) {
	cmd := exec.CommandContext(s.ctx, program, args...)
	cmd.Dir, cmd.Env = s.root, s.env
	if output, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

// portao returns what a command prints in the project, whatever its status.
func (s *session) portao(args ...string) string {
	cmd := exec.Command(os.Getenv(binaryVar), args...)
	cmd.Dir, cmd.Env = s.root, s.env
	output, _ := cmd.Output()
	return string(output)
}

func installed(program string) string {
	return filepath.Join(os.Getenv(clientsVar), "node_modules/.bin", program)
}

// mcpServers returns the servers that the client is to start, in the form that most share. There is one, named fs.
func (s *session) mcpServers() string {
	if !s.mcp {
		return "{}"
	}
	return toJSON(object{"fs": object{"command": installed(mcpProgram), "args": []string{s.root}}})
}

// mcpInput returns the input of the server's write_file.
func (s *session) mcpInput(r reply) object {
	return object{"path": s.path(r.file), "content": r.code + "\n"}
}

// command prepares one of the installed clients.
func (s *session) command(program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.ctx, installed(program), args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.dir, s.env, &s.stdout, &s.stderr
	// Most clients are a launcher and its child.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

const prompt = "Do the task."

// processPerTurn starts the client once a turn. After the first, resume comes before the prompt's arguments.
func (s *session) processPerTurn(turns []turn, program string, args, resume, ask []string) {
	for i, turn := range turns {
		cmd := s.command(program, args...)
		if i > 0 {
			cmd.Args = append(cmd.Args, resume...)
		}
		cmd.Args = append(cmd.Args, ask...)
		s.model.begin(turn)
		s.must(cmd.Run())
		s.model.end()
	}
}
