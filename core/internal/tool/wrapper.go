package tool

import (
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Wrapper is a program that runs the rest of its command line.
type Wrapper struct {
	Valued   argv.Words // options that take a value
	Needs    argv.Words // the subcommand that runs a command
	Optional argv.Words // a subcommand that may come first
	Skip     int        // operands before the command
	Chdir    argv.Words // options that name its folder
	Inert    argv.Words // options with which it runs nothing
	Timed    bool       // it may cut the command short
	Launcher Launcher   // its own errors
	// Adjust, if set, changes the command before it starts.
	Adjust func(o argv.Options, child *shell.Child)
}

// InEnvironment is a variable, which no script can name, that is set where the project's own commands are on PATH.
const InEnvironment = "(project environment)"

// Describe implements Tool.
func (w Wrapper) Describe(c *Call) {
	g := argv.Grammar{Valued: w.Valued, Leading: true}
	o := g.Parse(c.Arguments)
	if first := argv.At(o.Operands, 0); w.Needs.Has(first) || w.Optional.Has(first) {
		flags := o.Flags
		o = g.Parse(o.Operands[1:])
		o.Flags = append(flags, o.Flags...)
	} else if w.Needs != "" {
		return
	}
	if o.Has(argv.Informational) || o.Has(w.Inert) {
		return
	}
	c.MustLaunch(w.Launcher)
	env, args := argv.LeadingAssignments(argv.From(o.Operands, w.Skip))
	if argv.At(args, 0) == "--" {
		args = args[1:]
	}
	child := shell.Child{Args: args, Dir: c.Folder(o.Value(w.Chdir)), Env: env, Timed: w.Timed}
	if w.Adjust != nil {
		w.Adjust(o, &child)
	}
	c.Exec(child)
}
