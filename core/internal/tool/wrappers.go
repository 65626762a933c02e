package tool

import (
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/portao-gate/portao/core/internal/shell"
)

// wrapper is a program that runs the rest of its command line.
type wrapper struct {
	valued   words // options that take a value
	needs    words // the subcommand that does so
	optional words // a subcommand that may come first
	skip     int   // operands before the command
	chdir    words // options that name its folder
	inert    words // options with which it runs nothing
	timed    bool  // it may cut the command short
	python   bool  // it puts the Python project's own scripts on PATH
}

// inPythonProject is a variable, which no script can name, that such a wrapper sets.
const inPythonProject = "(python project)"

func (w wrapper) describe(c *call) {
	g := grammar{valued: w.valued, leading: true}
	o := g.parse(c.args)
	if first := at(o.operands, 0); w.needs.has(first) || w.optional.has(first) {
		flags := o.flags
		o = g.parse(o.operands[1:])
		o.flags = append(flags, o.flags...)
	} else if w.needs != "" {
		return
	}
	if o.has(informational) || o.has(w.inert) {
		return
	}
	env, args := leadingAssignments(from(o.operands, w.skip))
	if w.python {
		env[inPythonProject] = "1"
	}
	if at(args, 0) == "--" {
		args = args[1:]
	}
	child := shell.Child{Args: args, Dir: c.in(o.value(w.chdir)), Env: env, Timed: w.timed}
	if c.name == "flock" && at(args, 0) == "-c" {
		child.Args = append([]string{"sh"}, args...)
	} else if w.python && (pythonLang.has(at(args, 0)) || o.has("-m --module")) {
		child.Args = append([]string{"python"}, args...)
		if o.has("-m --module") {
			child.Args = slices.Insert(child.Args, 1, "-m")
		}
	}
	c.Exec(child)
}

func leadingAssignments(args []string) (map[string]string, []string) {
	n := slices.IndexFunc(append(slices.Clip(args), ""), func(arg string) bool { return !strings.Contains(arg, "=") })
	env, _ := assignments(args[:n])
	return env, args[n:]
}

// splitWords splits a word list that is not a shell program.
func splitWords(text string) []string {
	words, _ := (&shellwords.Parser{}).Parse(text)
	return words
}

func env(c *call) {
	o := grammar{valued: "-u --unset -C --chdir -S --split-string", cluster: true, leading: true}.parse(c.args)
	if !o.has(informational) {
		env, args := leadingAssignments(append(splitWords(o.value("-S --split-string")), o.operands...))
		c.Exec(shell.Child{Args: args, Dir: c.in(o.value("-C --chdir")), Env: env})
	}
}

const uvValued words = "--with --with-editable --with-requirements --python -p --directory --project --package --extra " +
	"--group --only-group --no-group --env-file --from --index --cache-dir --color --config-file"

func uv(c *call) {
	if at(c.args, 0) == "tool" {
		c.args = c.args[1:]
	}
	name := at(grammar{valued: uvValued, leading: true}.parse(from(c.args, 1)).operands, 0)
	c.refusesIf("Failed to spawn: `"+name+"`", "No solution found when resolving", "error: Failed to fetch", "Failed to build `")
	wrapper{needs: "run", valued: uvValued, chdir: "--directory", python: true}.describe(c)
}

func nix(c *call) {
	switch i := slices.IndexFunc(c.args, words("-c --command --run").has); {
	case i < 0:
	case c.name == "nix":
		c.Exec(shell.Child{Args: c.args[i+1:]})
	default:
		c.Script(at(c.args, i+1), shell.Child{})
	}
}

func xargs(c *call) {
	o := grammar{valued: "-n -I -P -L -d -s -a -E --max-args --max-procs", cluster: true, leading: true}.parse(c.args)
	stdin, _ := c.Stdin()
	items := strings.Fields(strings.ReplaceAll(stdin, "\x00", " "))
	if o.has("-I -0") {
		items = strings.FieldsFunc(stdin, func(r rune) bool { return r == '\n' || r == 0 })
	}
	if !shell.Known(stdin) || len(items) == 0 || o.has("-a -d") {
		items = []string{shell.Unknown}
	}
	switch batch := o.value("-n -L --max-args"); {
	case len(o.operands) == 0:
	case o.has("-I"):
		c.execEach(o.operands, o.value("-I"), items)
	case batch == "1":
		c.execEach(append(slices.Clip(o.operands), "\x00"), "\x00", items)
	default:
		c.Exec(shell.Child{Args: slices.Concat(o.operands, items), Doubtful: !shell.Known(items[0])})
	}
}

// commandStrings covers programs whose operands are shell commands.
func commandStrings(c *call) {
	o := grammar{valued: "-w --warmup -r --runs -p --prepare -s --setup -n --names -c --prefix-colors --export-json --export-markdown"}.parse(c.args)
	c.Each(len(o.operands), func(i int) {
		command := o.operands[i]
		if manager, script, ok := strings.Cut(command, ":"); ok && words("npm pnpm yarn bun").has(manager) {
			command = manager + " run " + script
		}
		c.Script(command, shell.Child{})
	})
}
