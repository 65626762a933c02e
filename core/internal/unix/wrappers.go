package unix

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

func env(c *tool.Call) {
	o := argv.Grammar{Valued: "-u --unset -C --chdir -S --split-string", Cluster: true, Leading: true}.Parse(c.Arguments)
	if !o.Has(argv.Informational) {
		c.MustLaunch(tool.Launcher{})
		env, args := argv.LeadingAssignments(append(argv.SplitWords(o.Value("-S --split-string")), o.Operands...))
		c.Exec(shell.Child{Args: args, Dir: c.Folder(o.Value("-C --chdir")), Env: env})
	}
}

func nix(c *tool.Call) {
	switch i := slices.IndexFunc(c.Arguments, argv.Words("-c --command --run").Has); {
	case i < 0:
	case c.Name == "nix":
		c.Exec(shell.Child{Args: c.Arguments[i+1:]})
	default:
		c.Script(argv.At(c.Arguments, i+1), shell.Child{})
	}
}

func xargs(c *tool.Call) {
	o := argv.Grammar{Valued: "-n -I -P -L -d -s -a -E --max-args --max-procs", Cluster: true, Leading: true}.Parse(c.Arguments)
	stdin, _ := c.Stdin()
	items := strings.Fields(strings.ReplaceAll(stdin, "\x00", " "))
	if o.Has("-I -0") {
		items = strings.FieldsFunc(stdin, func(r rune) bool { return r == '\n' || r == 0 })
	}
	if !shell.Known(stdin) || len(items) == 0 || o.Has("-a -d") {
		items = []string{shell.Unknown}
	}
	switch batch := o.Value("-n -L --max-args"); {
	case len(o.Operands) == 0:
	case o.Has("-I"):
		execEach(c, o.Operands, o.Value("-I"), items)
	case batch == "1":
		execEach(c, append(slices.Clip(o.Operands), "\x00"), "\x00", items)
	default:
		c.Exec(shell.Child{Args: slices.Concat(o.Operands, items), Doubtful: !shell.Known(items[0])})
	}
}

// commandStrings covers programs whose operands are shell commands.
func commandStrings(c *tool.Call) {
	o := argv.Grammar{Valued: "-w --warmup -r --runs -p --prepare -s --setup -n --names " +
		"-c --prefix-colors --export-json --export-markdown"}.Parse(c.Arguments)
	c.Each(len(o.Operands), func(i int) {
		command := o.Operands[i]
		if manager, script, ok := strings.Cut(command, ":"); ok && argv.Words("npm pnpm yarn bun").Has(manager) {
			command = manager + " run " + script
		}
		c.Script(command, shell.Child{})
	})
}

// commandOption gives a shell the "-c COMMAND" that flock takes in place of a command.
func commandOption(_ argv.Options, child *shell.Child) {
	if argv.At(child.Args, 0) == "-c" {
		child.Args = append([]string{"sh"}, child.Args...)
	}
}
