package setup

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"unicode"
)

// Host is one way to run the gate, and the program that does it.
type Host struct{ Name, Program string }

// Hosts returns the hosts, the default one first.
func Hosts() []Host {
	return []Host{{"native", "portao"}, {"wazero", "portao-wasm"}, {"node", "portao-node"}, {"python", "portao-py"}}
}

// Command is a call of the hook.
type Command struct {
	Program      string // a name to find on PATH, a path from the project's top folder that starts with ./, or a full path
	Lang         string
	NoPrediction bool
}

// Name returns the program's name, without its folder.
func (c Command) Name() string {
	return strings.TrimSuffix(path.Base(filepath.ToSlash(c.Program)), ".exe")
}

// OnPath reports whether the program is a name to find on PATH.
func (c Command) OnPath() bool { return strings.TrimSuffix(c.Program, ".exe") == c.Name() }

// InProject reports whether the program is installed in the project, by a path that is safe inside double quotes.
func (c Command) InProject() bool {
	name, relative := strings.CutPrefix(c.Program, "./")
	isPlain := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune(" ./@+_-", r)
	}
	return relative && name != "" && strings.TrimFunc(name, isPlain) == ""
}

func (c Command) arguments() []string {
	words := []string{"hook"}
	if c.Lang != "" {
		words = append(words, "--lang", c.Lang)
	}
	if c.NoPrediction {
		words = append(words, "--no-prediction")
	}
	return words
}

// Beside returns the path of the program of this name in the running program's folder, or "".
func (c Command) Beside() string {
	self, err := os.Executable()
	if err != nil {
		return ""
	}
	for _, name := range []string{c.Name(), c.Name() + ".exe"} { // npm's has that ending on every system
		if found, err := exec.LookPath(filepath.Join(filepath.Dir(self), name)); err == nil {
			return found
		}
	}
	return ""
}

// Find returns the path of a command's program, or "" if it cannot be started from here.
func (t Target) Find(c Command) string {
	if c.InProject() {
		c.Program = filepath.Join(t.base, c.Program)
	}
	found, err := exec.LookPath(c.Program)
	if err != nil {
		return ""
	}
	return found
}

// PackageFolder returns the folder in which PATH has the program, if that belongs to an npm project or a
// virtual environment. `npx` and `uv run` add such a folder for one command, so an agent may not have it.
func (t Target) PackageFolder(c Command) string {
	found := t.Find(c)
	if !c.OnPath() || found == "" {
		return ""
	}
	dir := filepath.Dir(found)
	if strings.HasSuffix(filepath.ToSlash(dir), "/node_modules/.bin") || inVirtualEnv(found) {
		return dir
	}
	return ""
}

func inVirtualEnv(program string) bool {
	return exists(filepath.Join(filepath.Dir(filepath.Dir(program)), "pyvenv.cfg"))
}

// npmBinary is where npm and its like put the native binary, with no launcher in front of it.
const npmBinary = "node_modules/portao/bin/portao.exe"

// Place returns the command with its program as the target's file should name it.
// A shared file gets a name or a path in the project, which mean the same to a teammate.
func (t Target) Place(c Command) Command {
	switch {
	case t.Scope != User && c.InProject():
		return c
	case t.Scope != Shared && filepath.IsAbs(c.Program) && t.Find(c) != "":
		return c
	}
	c.Program = c.Name()
	beside := c.Beside()
	if beside == "" {
		return c
	}
	if own, ok := t.installedInProject(beside); ok {
		c.Program = own
	} else if t.Scope != Shared && (t.Find(c) == "" || t.PackageFolder(c) != "") {
		c.Program = beside
	}
	return c
}

// installedInProject returns the path from the project's top folder of a program that is one of its packages.
func (t Target) installedInProject(program string) (string, bool) {
	if t.Scope == User {
		return "", false
	}
	if sameFile(program, filepath.Join(t.base, npmBinary)) {
		return "./" + npmBinary, true // pnpm's real path has the version in it
	}
	relative, err := filepath.Rel(t.base, program)
	own := Command{Program: "./" + filepath.ToSlash(relative)}
	isPackage := inVirtualEnv(program) || strings.HasSuffix(own.Program, "/"+npmBinary)
	return own.Program, err == nil && filepath.IsLocal(relative) && isPackage && own.InProject()
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Invocation returns the arguments that run a registered hook, or nil if that is not safe.
// A project's settings may come from a stranger, so they can choose neither a program of theirs nor any shell text:
// a path is accepted only from the user's own settings, or for a program in the running portao's folder.
func (h Hook) Invocation() []string {
	c, program := h.Command, h.Target.Find(h.Command)
	trusted := c.OnPath() || h.Target.Scope == User && filepath.IsAbs(c.Program) || sameFile(program, c.Beside())
	if !trusted {
		return nil
	}
	return append([]string{program}, c.arguments()...)
}
