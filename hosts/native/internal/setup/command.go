package setup

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/core/agent"
)

// Host is one way to run the gate, and the program that does it.
type Host struct{ Name, Program string }

// Hosts returns the hosts, the default one first.
func Hosts() []Host {
	return []Host{{"native", "portao"}, {"wazero", "portao-wasm"}, {"node", "portao-node"}, {"python", "portao-py"}}
}

// Command is a call of the hook.
type Command struct {
	Program      string // a name to find on PATH, or a path
	Lang         string
	NoPrediction bool
}

// Name returns the program's name, without its folder.
func (c Command) Name() string {
	return strings.TrimSuffix(path.Base(filepath.ToSlash(c.Program)), ".exe")
}

// OnPath reports whether the program is a name to find on PATH.
func (c Command) OnPath() bool { return strings.TrimSuffix(c.Program, ".exe") == c.Name() }

// Reachable reports whether the program can be started from here.
func (c Command) Reachable() bool {
	_, err := exec.LookPath(c.Program)
	return err == nil
}

// Beside returns the path of the program of this name in the running program's folder, or "".
func (c Command) Beside() string {
	self, err := os.Executable()
	if err != nil {
		return ""
	}
	found, _ := exec.LookPath(filepath.Join(filepath.Dir(self), c.Name()))
	return found
}

func (c Command) arguments() string {
	text := " hook"
	if c.Lang != "" {
		text += " --lang " + c.Lang
	}
	if c.NoPrediction {
		text += " --no-prediction"
	}
	return text
}

// quoted returns the program as one word; escape is how the shell writes a quote inside quotes.
func (c Command) quoted(escape string) string {
	if c.OnPath() {
		return c.Program
	}
	return "'" + strings.ReplaceAll(filepath.ToSlash(c.Program), "'", escape) + "'"
}

// line returns the command in the form that an agent's settings ask for.
func (c Command) line(form agent.CommandForm) string {
	switch form {
	case agent.ForPowerShell:
		return c.powerShell()
	case agent.ForEitherShell:
		return c.eitherShell()
	case agent.Unguarded:
		return c.plain()
	}
	return c.posix()
}

// The guarded forms end with status 0 whatever happens: some agents deny every tool on any other.

func (c Command) posix() string {
	program := c.quoted(`'\''`)
	return "command -v " + program + " >/dev/null && " + program + c.arguments() + " || true"
}

func (c Command) powerShell() string {
	program := c.quoted("''")
	return "if (Get-Command " + program + " -ErrorAction SilentlyContinue) { & " + program + c.arguments() + " }; exit 0"
}

// plain is the unguarded form. With a path, it is for PowerShell.
func (c Command) plain() string {
	if c.OnPath() {
		return c.Program + c.arguments()
	}
	return "& " + c.quoted("''") + c.arguments()
}

// eitherShell is for an agent that gives one command to bash or, on Windows, to PowerShell.
// What is written on Windows is also valid bash, where a syntax error would deny a teammate's tools.
func (c Command) eitherShell() string {
	if runtime.GOOS == "windows" {
		return c.plain() + "; exit 0"
	}
	return c.posix()
}

// parseCommand recognises a command line that calls the hook and does nothing else.
func parseCommand(line string) (c Command, ok bool) {
	line = strings.TrimSpace(line)
	if guard, call, guarded := strings.Cut(line, " >/dev/null && "); guarded {
		if line = call; !strings.HasPrefix("command -v "+call, guard+" ") {
			return c, false
		}
	}
	line = strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(line, "& "), "|| true"), "; exit 0")
	parser := &shellwords.Parser{}
	words, err := parser.Parse(line)
	if err != nil || parser.Position >= 0 || len(words) == 0 {
		return c, false
	}
	c.Program, words = words[0], words[1:]
	if len(words) > 0 && words[0] == "hook" {
		words = words[1:]
	}
	for i := 0; i < len(words); i++ {
		switch flag, value, joined := strings.Cut(words[i], "="); {
		case words[i] == "--no-prediction":
			c.NoPrediction = true
		case flag == "--lang" && joined:
			c.Lang = core.Language(value)
		case flag == "--lang" && i+1 < len(words):
			i++
			c.Lang = core.Language(words[i])
		default:
			return c, false
		}
	}
	return c, slices.ContainsFunc(Hosts(), func(h Host) bool { return h.Program == c.Name() })
}

// Invocation returns the arguments that run a registered hook as its agent would, or nil if that is not safe.
// A project's settings may come from a stranger, so they can choose neither a program of theirs nor any shell text:
// the line is written afresh from its parts, and a path is accepted only from the user's own settings or for portao's own folder.
func (h Hook) Invocation() []string {
	c := h.Command
	if !c.OnPath() && !(filepath.IsAbs(c.Program) && (h.Target.User || filepath.Clean(c.Program) == c.Beside())) {
		return nil
	}
	if runtime.GOOS == "windows" {
		return append([]string{c.Program}, strings.Fields(c.arguments())...)
	}
	return []string{"/bin/sh", "-c", c.posix()}
}
