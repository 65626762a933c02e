package ruby

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

var rubyGrammar = argv.Grammar{Valued: "-e -I -r -C -E --enable --disable --encoding --prompt", Cluster: true, Leading: true}

// rubyOptions reads the interpreter's arguments. The rest of a word such as -W:no-deprecated or -i.bak holds no options.
func rubyOptions(args []string) argv.Options {
	args = slices.Clone(args)
	for i, arg := range args {
		if substr.HasAnyPrefix(arg, "-W:", "-F") {
			args[i] = arg[:len("-W")]
		} else if switches, _, hasSuffix := strings.Cut(arg, "i."); hasSuffix && argv.Words("- -p -n").Has(switches) {
			args[i] = switches + "i"
		}
	}
	return rubyGrammar.Parse(args)
}

// ruby covers ruby, and irb when it is given code.
func ruby(c *tool.Call) {
	o := rubyOptions(append(argv.SplitWords(c.Getenv("RUBYOPT")), c.Arguments...))
	dir, script := c.Folder(o.Value("-C")), argv.At(o.Operands, 0)
	stdin, file := c.Stdin()
	code := strings.Join(o.Values("-e"), "\n")
	if c.Shows(tool.Marks{"^ruby: invalid option", "^ruby: missing argument"}) {
		c.Veto(evidence.NotStarted)
	}
	switch {
	case o.Has(argv.Informational+" -h") || o.Has("-v") && code == "" && script == "":
		return
	case o.Has("-c"):
		c.Spares(evidence.OnlyChecked)
		return
	case o.Has("-i"):
		c.MayRewrite(c.Paths(dir, o.Operands), true)
		return
	case code != "":
		file = ""
	case o.Has("-S") && c.Knows(script):
		c.Exec(shell.Child{Args: o.Operands, Dir: dir})
		return
	case script != "" && script != "-":
		file = shell.Resolve(c.Disk, dir, script)
		c.VetoIf(evidence.NotStarted, "No such file or directory -- "+script)
	case strings.TrimSpace(stdin) == shell.Unknown:
		c.PipedIn()
	default:
		code = stdin
	}
	if file != "" {
		c.NoteScript(file)
	}
	if head, _ := c.Disk.Head(file, 1<<10); strings.Contains(head, "rails/plugin/test") { // the bin/test of a Rails plugin
		c.As("rails", append([]string{"test"}, argv.From(o.Operands, 1)...))
		return
	}
	loadPath := c.SearchPath(strings.Join(append(o.Values("-I"), c.Getenv("RUBYLIB")), ":"))
	c.Runs(func(r *tool.Run) {
		// Bundler, or the script itself, nearly always adds the project's lib. If not, the output names the missing file.
		p := newProcess(r, evidence.RunDirectly, dir, append(loadPath, r.ProjectDir(dir)+"/lib")...)
		defer p.end()
		for _, name := range o.Values("-r") {
			p.load(imports.Module{Edges: []imports.Edge{{File: p.find(name), Name: name, Line: 1}}})
		}
		p.runCode(code)
		if file != "" {
			p.runFile(file)
		}
	})
	c.InlineEdits(code, o.Operands)
}
