package ruby

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

func ruby(c *tool.Call) {
	o := argv.Grammar{Valued: "-e -I -r -C -E", Cluster: true, Leading: true}.Parse(c.Arguments)
	stdin, file := c.Stdin()
	code := strings.Join(o.Values("-e"), "\n")
	switch {
	case o.Has(argv.Informational+" -h") || o.Has("-v") && code == "" && len(o.Operands) == 0:
		return
	case o.Has("-c"):
		c.Spares(evidence.OnlyChecked)
		return
	case o.Has("-i"):
		c.MayRewrite(c.Paths(c.Dir, o.Operands), true)
		return
	case code != "":
		file = ""
	case len(o.Operands) > 0 && o.Operands[0] != "-":
		file = c.Path(o.Operands[0])
		c.VetoIf(evidence.NotStarted, "No such file or directory -- "+o.Operands[0])
	case strings.TrimSpace(stdin) == shell.Unknown:
		c.PipedIn()
	default:
		code = stdin
	}
	if file != "" {
		c.NoteScript(file)
	}
	roots := c.SearchPath(strings.Join(append(o.Values("-I"), c.Getenv("RUBYLIB")), ":"))
	c.Runs(func(r *tool.Run) {
		process := &Ruby{Walk: r.Walk(evidence.RunDirectly), Dir: c.Dir, Path: append(roots, r.ProjectDir(c.Dir)+"/lib")}
		for _, name := range o.Values("-r") {
			process.Require(name)
		}
		if process.Code(code); file != "" {
			process.Script(file)
		}
	})
	c.InlineEdits(code, o.Operands)
}

func isRubyTest(file string) bool {
	return strings.HasSuffix(file, "_spec.rb") || strings.HasSuffix(file, "_test.rb") || strings.HasPrefix(path.Base(file), "test_")
}

func rspec(c *tool.Call) {
	o := argv.Grammar{Valued: "-e --example -f --format -t --tag -o --out -r --require -I -P --pattern --seed --order", Cluster: true}.Parse(c.Arguments)
	if !o.Has(argv.Informational + " -h -v --dry-run --init") {
		c.Summarised("rspec", c.LinesWith(" example", " failure"))
		c.VetoIf(evidence.NoTests, "No examples found", "\n0 examples, 0 failures\n")
		rubySuite(c, o.Operands, o.Values("-r --require"))
	}
}

func rubySuite(c *tool.Call, names, requires []string) {
	targets := c.Paths(c.Dir, names)
	for i := range targets {
		targets[i], _, _ = strings.Cut(targets[i], ":")
	}
	c.Runs(func(r *tool.Run) {
		if len(targets) == 0 {
			r.WholeSuite(r.ProjectDir(c.Dir), func() { rubyTestFiles(r, c.Dir, requires, r.TestFiles(c.Dir, isRubyTest)) })
		} else {
			rubyTestFiles(r, c.Dir, requires, r.Selected(targets, isRubyTest))
		}
	})
}

func rubyTestFiles(r *tool.Run, dir string, requires, tests []string) {
	process := &Ruby{Walk: r.Walk(evidence.NamedTest), Dir: dir, Path: r.Paths(dir, []string{"lib", "spec", "test"})}
	if slices.ContainsFunc(tests, func(file string) bool { return strings.HasSuffix(file, "_spec.rb") }) {
		dotfile, _ := r.Disk.Text(dir + "/.rspec")
		requires = append(argv.Grammar{Valued: "-r --require"}.Parse(strings.Fields(dotfile)).Values("-r --require"), requires...)
	}
	for _, name := range requires {
		process.Require(name)
	}
	for _, test := range tests {
		process.Script(test)
	}
}

// rake covers rake and rails. A Rakefile is a program, so its tasks are judged by their names.
func rake(c *tool.Call) {
	o := argv.Grammar{Valued: "-f -n --name -p -e -b"}.Parse(c.Arguments)
	vars, names := argv.Assignments(o.Operands)
	name := argv.At(names, 0)
	c.VetoIf(evidence.NotStarted, "Don't know how to build task", "No Rakefile found")
	switch {
	case o.Has(argv.Informational + " -T --tasks -D -P --dry-run -h -V"):
	case tool.IsTestTask(name) || name == "spec" || name == "" && c.Name == "rake" && c.Said(" assertions, ", " examples, "):
		c.Showed("rake", min(c.LinesWith(" assertions, ")+c.LinesWith(" examples, "), 1))
		files := strings.Fields(vars["TEST"] + " " + vars["SPEC"])
		if c.Name == "rails" {
			files = argv.From(names, 1)
		}
		rubySuite(c, files, nil)
	case c.Name == "rails" && argv.Words("runner r server s console c").Has(name):
		c.As("ruby", append([]string{"-r", "./config/environment"}, slices.DeleteFunc(slices.Clone(names[1:]), func(n string) bool { return !isSource(n) })...))
	default:
		c.JudgeByName(tool.Task{Name: name, Dir: c.Dir})
	}
}
