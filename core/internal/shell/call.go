package shell

import (
	"maps"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/substr"
)

// Call is one call of a program, which a [Tools] describes.
//
// A program that starts other commands says so with Exec and Script. They follow each
// other as if joined by &&, and together decide the call's status.
type Call struct {
	*Step
	sh      *shell
	f       frame
	index   int  // of its step
	inner   cond // every command started so far succeeded
	own     cond // the program itself succeeded
	nested  bool
	printed bool
	slow    bool
	quiet   bool // it would have complained of a failure, and did not
}

// program has the tools describe a step that is no builtin.
func (sh *shell) program(step *Step, f frame) cond {
	c := &Call{Step: step, sh: sh, f: f, index: len(sh.Steps) - 1, inner: always, own: sh.fresh()}
	step.Refused = sh.refused(step.Args[0]) || strings.Contains(step.Args[0], "/") && sh.refused(c.Path(step.Args[0]))
	if step.Refused {
		c.MayRefuse(step.Args[0])
	}
	sh.spend(0, len(sh.cmd.Outcome.Output)/64) // each tool searches the output
	sh.tools.Run(c)
	if c.quiet {
		sh.presumed = append(sh.presumed, sh.pick(f.when, sh.and(c.inner, c.own), always))
	}
	if !c.printed && !c.nested {
		sh.print(Unknown, f)
	}
	if f.cut == Killed || f.cut == Background && c.slow {
		sh.live = sh.unless(sh.live, sh.and(f.when, sh.fresh()))
	}
	// With errors hidden, only the status tells that a program was missing.
	const notExecutable, notFound = 126, 127
	couldNotStart := sh.cmd.Outcome.Code == notExecutable || sh.cmd.Outcome.Code == notFound
	if couldNotStart && f.err == hidden && f.typed {
		step.Refused = true
	}
	return sh.and(c.inner, c.own)
}

// Path resolves a name against the call's folder. The result may be [Unknown].
func (c *Call) Path(name string) string { return Resolve(c.sh.cmd.Disk, c.Dir, name) }

// Getenv returns a variable that the command line set, or "".
func (c *Call) Getenv(name string) string {
	value, assigned, _ := c.sh.get(name, c.f.when)
	if !assigned {
		return ""
	}
	return value.Str
}

// Variables returns the names that the command line has given a value, in order.
func (c *Call) Variables() []string { return slices.Sorted(maps.Keys(c.sh.vars)) }

// Stdin returns the text on standard input, which may be [Unknown], or the file that it comes from.
// With neither a pipe nor a redirection, both are empty.
func (c *Call) Stdin() (text, file string) {
	if in := c.f.in; in.piped {
		return in.text, ""
	}
	return "", c.f.in.file
}

// Print gives the program's standard output, which is otherwise unknown.
func (c *Call) Print(text string) {
	c.printed = true
	c.sh.print(text, c.f)
}

// Captured reports whether a later step may read the program's output.
func (c *Call) Captured() bool { return c.f.out.capture != nil }

// Detached reports whether the shell goes on without waiting for the program.
func (c *Call) Detached() bool { return c.f.detached }

// OutputFile returns the file to which the program's output is redirected, or "".
func (c *Call) OutputFile() string { return c.f.logFile }

// ErrorsHidden reports whether the program's complaints are kept from the output.
func (c *Call) ErrorsHidden() bool { return c.f.err == hidden }

// OutputHidden reports whether the program's standard output is discarded, saved or filtered.
func (c *Call) OutputHidden() bool { return c.f.out.reach == hidden }

// AllHeard reports whether all that the program prints, on either stream, is in the output.
func (c *Call) AllHeard() bool {
	return c.f.err == whole && c.f.out.reach == whole && c.sh.cmd.Outcome.Whole
}

// EndHeard reports whether the last things that the program prints, on either stream, are in the output.
func (c *Call) EndHeard() bool {
	return c.f.err <= tailOnly && c.f.out.reach <= tailOnly && c.sh.cmd.Outcome.Whole
}

// Slow says that the program may run for ever, so that in the background nothing after it is sure to start.
func (c *Call) Slow() { c.slow = true }

// Touches says that the program creates, changes or removes a path, which may be [Unknown].
func (c *Call) Touches(p string) { c.sh.touch(p) }

// MakesDir says that the program creates a folder and those above it.
func (c *Call) MakesDir(dir string) {
	if c.sh.made == nil {
		c.sh.made = map[string]bool{}
	}
	c.Touches(dir)
	for at := range disk.Up(dir) {
		c.sh.made[at] = c.f.when != never
	}
}

// Succeeds says that the program, in itself, cannot fail.
func (c *Call) Succeeds() { c.own = always }

// Refuses says that the program fails without starting any further command.
func (c *Call) Refuses() { c.inner = never }

// MayRefuse says that the output shows such a refusal, by this call or another that names the same thing.
func (c *Call) MayRefuse(name string) { c.inner = c.sh.and(c.inner, c.sh.notRefused(name, c.when)) }

// Complains says that the program never fails without ending its errors on one of the marks.
func (c *Call) Complains(marks ...string) {
	output := c.sh.cmd.Outcome.Output
	c.quiet = c.f.err <= tailOnly && !substr.ContainsAny(output, marks...)
}

// Silent reports whether the command has run and succeeded, with none of the program's marks of failure.
func (c *Call) Silent() bool {
	outcome := c.sh.cmd.Outcome
	return c.quiet && outcome.Ending == Exited && outcome.Code == 0 && outcome.Output != ""
}

// Showed says that the output holds something, so many times, that this call would print once.
// Calls that would print the same thing give the same key.
func (c *Call) Showed(key string, times int) {
	if times > 0 {
		c.sh.sign(key, times, c.sh.and(c.when, c.inner))
	}
}

// Failed says that the output shows the failure of this call, or of another with the same key.
func (c *Call) Failed(key string) {
	c.sh.sign("failed "+key, 1, c.sh.unless(c.when, c.own))
}

// Succeeded says that the output shows the success of this call, with all that it has started, or that of another with the same key.
func (c *Call) Succeeded(key string) {
	c.sh.sign("succeeded "+key, 1, c.sh.and(c.when, c.sh.and(c.inner, c.own)))
}

// Setenv sets a variable in the calling shell, as a sourced file would.
func (c *Call) Setenv(name, value string) { c.sh.set(name, str(value), c.when) }

// Since returns the steps that were followed after this call's own, which are those that it started.
func (c *Call) Since() []*Step { return c.sh.Steps[c.index+1:] }
