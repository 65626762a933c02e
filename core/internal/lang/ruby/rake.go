package ruby

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

const rakeValued argv.Words = "-f --rakefile -C --directory -I --libdir -r --require -R --rakelibdir -E --execute-continue -p -e -b"

// railsValued adds the options of "rails test", where -n is not a dry run.
const railsValued = rakeValued + " -n --name -i --include --exclude -s --seed --environment"

const migrationTasks argv.Words = "db:migrate db:migrate:up db:migrate:down db:migrate:redo db:rollback db:prepare"

// rails describes the commands of Rails's own, and leaves the rest to rake.
func rails(c *tool.Call) {
	o := argv.Grammar{Valued: railsValued}.Parse(c.Arguments)
	_, words := argv.Assignments(o.Operands)
	switch name, args := argv.At(words, 0), argv.From(words, 1); {
	case name == "" || o.Has(argv.Informational+" -h"):
	case tool.IsTestTask(name) || name == "t":
		c.VetoIf(evidence.NotStarted, rakeRefusals...)
		testTask(c, name, args)
	case name == "server" || name == "s":
		serveRails(c)
	case name == "runner" || name == "r":
		code := o.Operands[1:min(len(o.Operands), 2)]
		if len(code) > 0 && code[0] != "-" && !isSource(code[0]) {
			code = []string{"-e", code[0]}
		}
		c.As("ruby", append([]string{"-r", "./config/environment"}, code...))
	case name == "console" || name == "c":
		c.As("ruby", []string{"-r", "./config/environment"})
	case !strings.Contains(name, ":") && name != "spec": // a command, whose other words are no tasks
		c.JudgeByName(tool.Task{Name: name, Dir: c.Dir})
	default:
		rake(c)
	}
}

var rakeRefusals = []string{"Don't know how to build task", "No Rakefile found"}

// rake judges tasks by their names, since a Rakefile is a program.
func rake(c *tool.Call) {
	o := argv.Grammar{Valued: rakeValued}.Parse(c.Arguments)
	vars, names := argv.Assignments(o.Operands)
	c.VetoIf(evidence.NotStarted, rakeRefusals...)
	switch name := argv.At(names, 0); {
	case o.Has(argv.Informational + " -T --tasks -D -P -n --dry-run -h -V"):
	case len(names) > 1 && !slices.ContainsFunc(names, isSource): // each starts if those before it succeeded
		for _, name := range names {
			others := func(arg string) bool { return arg != name && slices.Contains(names, arg) }
			c.Exec(shell.Child{Args: append([]string{"rake"}, slices.DeleteFunc(slices.Clone(c.Arguments), others)...)})
		}
	case tool.IsTestTask(name), name == "spec", name == "" && testsByDefault(c):
		testTask(c, name, strings.Fields(vars["TEST"]+" "+vars["SPEC"]))
	case migrationTasks.Has(name):
		migrate(c)
	default:
		c.JudgeByName(tool.Task{Name: name, Dir: c.Dir})
	}
}

// testsByDefault reports whether the Rakefile's default task is the tests, as it is in Rails.
func testsByDefault(c *tool.Call) bool {
	rakefile, _ := c.Disk.Text(c.Disk.Nearest(c.Dir, "Rakefile"))
	return slices.ContainsFunc(strings.Split(rakefile, "\n"), tool.Marks{"default%stest", "default%sspec", ".load_tasks", "TestTask.create"}.Match)
}

// testTask describes a task of rake or rails that runs tests: the named files, or else those that its name stands for.
func testTask(c *tool.Call, name string, files []string) {
	c.MustShow(&testSigns)
	c.Runs(func(r *tool.Run) {
		// Rails has a task for each folder, as in test:models.
		folder := r.Disk.Abs(c.Dir, strings.ReplaceAll(name, ":", "/"))
		switch {
		case len(files) > 0:
			loadAnyTests(r, c.Dir, r.Selected(r.Paths(c.Dir, withoutLines(files)), isTest))
		case strings.Contains(name, ":") && r.Disk.IsDir(folder):
			loadAnyTests(r, c.Dir, r.TestFiles(folder, isTest))
		default:
			r.WholeSuite(r.ProjectDir(c.Dir), func() { loadAnyTests(r, c.Dir, testsOfTask(r, c.Dir, name)) })
		}
	})
}

// testsOfTask returns the files of a whole suite. The summaries in the output tell whether it has specs, other tests or both.
func testsOfTask(r *tool.Run, dir, name string) []string {
	isRails := r.Disk.IsFile(dir + "/config/application.rb")
	specs, others := r.Shows(tool.Marks{rspecSummary}), r.Shows(tool.Marks{minitestSummary, testUnitSummary})
	if !specs && !others {
		specs, others = name == "spec" || name == "" || !isRails, name != "spec"
	}
	return r.TestFiles(dir, func(file string) bool {
		if isSpec(file) {
			return specs
		}
		isLeftOut := isRails && name != "test:all" && strings.Contains(file, "/test/system/")
		return others && isTest(file) && !isLeftOut
	})
}
