package shell

import (
	"cmp"
	"strings"
)

// Child is a command that a program starts.
type Child struct {
	Args []string          // the command; for a script, $0 and its arguments
	Dir  string            // "" for the call's own
	Env  map[string]string // added variables
	// FromFile is set if the command comes from a script or task file, not from the command line.
	FromFile bool
	// Options are those of "set" with which a script starts.
	Options []string
	// Unchecked is set if the program goes on whatever the command's status.
	Unchecked bool
	// Doubtful is set if the program may not start the command at all.
	Doubtful bool
	// Timed is set if the program may cut the command short.
	Timed bool
	// Detached is set if the command may outlive the program.
	Detached bool
	// Announced is set if the program prints a script's first line before it starts it.
	Announced bool
}

// Exec follows a program that this one starts.
func (c *Call) Exec(child Child) {
	if len(child.Args) > 0 {
		c.start(child, func(sh *shell, f frame) cond { return sh.command(child.Args, f) })
	}
}

// Script follows shell code that this program gives to a new shell. It returns the code's syntax error, if any.
func (c *Call) Script(text string, child Child) (err error) {
	c.start(child, func(sh *shell, f frame) (ok cond) {
		if line, _, _ := strings.Cut(strings.TrimSpace(text), "\n"); child.Announced {
			if printed := sh.announcement(line); printed != "" {
				sh.sign("line "+printed, 1, f.when)
				text = strings.Replace(text, line, printed, 1)
			}
		}
		sh.setScript(child.Args)
		sh.setOptions(child.Options, frame{when: always})
		ok, err = sh.source(text, f)
		return ok
	})
	return err
}

// Source follows a file that the shell reads into itself.
func (c *Call) Source(text string, args []string) {
	sh, f := c.sh, c.enter(Child{FromFile: true})
	if f.calls > maxCalls {
		return
	}
	f.returns = true
	name, outer := sh.vars["BASH_SOURCE"], sh.vars[params]
	sh.set("BASH_SOURCE", list(args[:1]), always)
	if len(args) > 1 {
		sh.set(params, list(args[1:]), always)
	}
	c.inner = sh.and(c.inner, sh.returning(func() cond {
		ok, _ := sh.source(text, f)
		return ok
	}))
	sh.vars["BASH_SOURCE"], sh.vars[params] = name, outer
	c.nested, c.own = true, always
}

func (sh *shell) setScript(args []string) {
	if len(args) == 0 {
		args = []string{"sh"}
	}
	sh.set("0", str(args[0]), always)
	sh.set("BASH_SOURCE", list(args[:1]), always)
	sh.set(params, list(args[1:]), always)
}

// enter returns the frame of a command that the call starts.
func (c *Call) enter(child Child) frame {
	f := c.f.given(c.sh, c.inner)
	f.depth++
	f.calls++
	f.detached = f.detached || child.Detached
	f.typed = f.typed && !child.FromFile
	return f
}

// start follows body in a new shell, and adds its status to the call's.
func (c *Call) start(child Child, body func(*shell, frame) cond) {
	sh, f := c.sh.subshell(), c.enter(child)
	if f.calls > maxCalls || !sh.spend(1, 0) {
		c.inner = sh.and(c.inner, sh.fresh())
		return
	}
	sh.funcs, sh.errexit, sh.pipefail, sh.last = nil, never, never, always
	f.tested, f.returns = false, false
	if child.Timed {
		f.cut = Killed
	}
	started := always
	if child.Doubtful {
		started = sh.fresh()
	}
	sh.set(dirVar, str(cmp.Or(child.Dir, c.Dir)), always)
	for name, value := range child.Env {
		sh.set(name, str(value), always)
	}
	ok := c.sh.await(sh, body(sh, f.given(sh, started)), frame{when: f.when, cut: c.f.cut})
	if child.Timed {
		ok = sh.and(ok, sh.or(sh.live, sh.exit.taken))
	}
	if !child.Unchecked {
		c.inner = sh.and(c.inner, sh.pick(started, ok, always))
	}
	c.nested = true
	if !child.Unchecked && !child.Doubtful {
		c.own = always
	}
}

// Each follows several things that the program starts whatever happens to the others.
func (c *Call) Each(n int, start func(i int)) {
	before, all := c.inner, c.inner
	for i := range n {
		c.inner = before
		start(i)
		all = c.sh.and(all, c.inner)
	}
	c.inner = all
}

// announcement finds a command as a task runner printed it, as in "> vitest run" or "[test] $ go test".
// The printed one also fills in the parts that were unknown, if only one line fits.
func (r *run) announcement(command string) (printed string) {
	parts := strings.Split(command, Unknown)
	const minKnown = 6 // with fewer known letters, any line might fit
	tooVague := len(strings.TrimSpace(strings.Join(parts, ""))) < min(len(command), minKnown)
	if tooVague || command == "" || !strings.Contains(r.cmd.Outcome.Output, parts[0]) {
		return ""
	}
	for line := range strings.Lines(r.cmd.Outcome.Output) {
		line = strings.TrimRight(line, " \n")
		for _, lead := range []string{"> ", "] $ ", "$ ", "] "} {
			before, after, found := strings.Cut(line, lead)
			afterTaskName := lead[0] == ']' && (strings.HasPrefix(before, "[") || strings.HasPrefix(before, "task: ["))
			if found && (before == "" || afterTaskName) {
				line = after
				break
			}
		}
		if fits(line, parts) {
			if printed != "" && printed != line {
				return ""
			}
			printed = line
		}
	}
	return printed
}

// fits reports whether text is the parts with anything between them.
func fits(text string, parts []string) bool {
	text, ok := strings.CutPrefix(text, parts[0])
	if len(parts) == 1 {
		return ok && text == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		var found bool
		_, text, found = strings.Cut(text, part)
		ok = ok && found
	}
	return ok && strings.HasSuffix(text, strings.TrimRight(parts[len(parts)-1], " "))
}

// Substitute follows shell code whose output the program reads, as make does with $(shell …).
func (c *Call) Substitute(text, dir string) string {
	out := &capture{}
	c.start(Child{Dir: dir, FromFile: true, Unchecked: true}, func(sh *shell, f frame) cond {
		out.when, f.out = f.when, output{reach: hidden, capture: out}
		ok, _ := sh.source(text, f)
		return ok
	})
	return out.String()
}
