package ruby

import (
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
	if c.Shows(tool.Marks{"^ruby: invalid option", "^ruby: missing argument"}) {
		c.Veto(evidence.NotStarted)
	}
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
		process.Code(code)
		if file != "" {
			process.Script(file)
		}
	})
	c.InlineEdits(code, o.Operands)
}

const rakeValued argv.Words = "-f --rakefile -C --directory -I --libdir -r --require -R --rakelibdir -E --execute-continue -p -e -b"

var rakeGrammar = argv.Grammar{Valued: rakeValued}

// railsGrammar adds the options of "rails test", where -n is not a dry run.
var railsGrammar = argv.Grammar{Valued: rakeValued + " -n --name -i --include --exclude -s --seed --environment"}

// testsByDefault reports whether the Rakefile's default task is the tests, as it is in Rails.
func testsByDefault(c *tool.Call) bool {
	rakefile, _ := c.Disk.Text(c.Disk.Nearest(c.Dir, "Rakefile"))
	return slices.ContainsFunc(strings.Split(rakefile, "\n"), tool.Marks{"default%stest", "default%sspec", ".load_tasks", "TestTask.create"}.Match)
}

// rake covers rake and rails. A Rakefile is a program, so its tasks are judged by their names.
func rake(c *tool.Call) {
	o := railsGrammar.Parse(c.Arguments)
	if c.Name == "rake" {
		o = rakeGrammar.Parse(c.Arguments)
	}
	vars, names := argv.Assignments(o.Operands)
	name, args := argv.At(names, 0), argv.From(names, 1)
	c.VetoIf(evidence.NotStarted, "Don't know how to build task", "No Rakefile found")
	switch isRails := c.Name == "rails"; {
	case o.Has(argv.Informational + " -T --tasks -D -P --dry-run -h -V"), !isRails && o.Has("-n"):
	case isRails && (tool.IsTestTask(name) || name == "t"):
		testTask(c, name, args)
	case tool.IsTestTask(name), name == "spec", name == "" && !isRails && testsByDefault(c):
		testTask(c, name, strings.Fields(vars["TEST"]+" "+vars["SPEC"]))
	case isRails && (name == "server" || name == "s"):
		serveRails(c)
	case argv.Words("db:migrate db:migrate:up db:migrate:down db:migrate:redo db:rollback db:prepare").Has(name):
		migrate(c)
	case isRails && argv.Words("runner r console c").Has(name):
		boot := []string{"-r", "./config/environment"}
		if code := argv.At(args, 0); code != "" && !isSource(code) && name[0] == 'r' {
			boot = append(boot, "-e")
		}
		c.As("ruby", append(boot, args[:min(len(args), 1)]...))
	default:
		c.JudgeByName(tool.Task{Name: name, Dir: c.Dir})
	}
}
