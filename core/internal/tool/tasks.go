package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Task is a task or script as it was asked for.
type Task struct {
	Name string
	Dir  string
	Args []string
}

// maxTaskDepth bounds tasks within tasks.
const maxTaskDepth = 64

// CountTask counts one call of a task, and reports whether it may be followed.
func (a *Analysis) CountTask() bool {
	a.taskCalls++
	return a.taskCalls <= shell.MaxSteps && len(a.active) <= maxTaskDepth
}

// InTask reports whether the call is part of a task or script.
func (a *Analysis) InTask() bool { return len(a.active) > 0 }

// Body follows a task's or a script's commands, unless those of the same key are already being followed.
// If they name only unknown programs, the task is judged by its name.
func (c *Call) Body(key string, t Task, follow func()) {
	if slices.Contains(c.active, key) {
		return
	}
	c.active = append(c.active, key)
	before := len(c.Since())
	follow()
	c.active = c.active[:len(c.active)-1]
	var unknown *shell.Step
	for _, step := range c.Since()[before:] {
		if act := c.actions[step]; act != nil && act.executes {
			return
		} else if act != nil && act.unknown {
			unknown = step
		}
	}
	if unknown != nil {
		// Files that the body names narrow the task as its own arguments do. Unknown ones there may be anything.
		named := slices.DeleteFunc(slices.Clone(unknown.Args[1:]), func(arg string) bool { return !shell.Known(arg) })
		inner := *c
		inner.act = c.actions[unknown]
		inner.JudgeByName(Task{t.Name, unknown.Dir, slices.Concat(t.Args, named)})
	}
}

// IsTestTask reports whether a task's name says that it runs tests.
func IsTestTask(name string) bool { return strings.HasPrefix(strings.ToLower(name), "test") }

// JudgeByName describes a task whose body tells nothing.
func (c *Call) JudgeByName(t Task) {
	name := strings.ToLower(t.Name)
	switch {
	case argv.AnyIn(t.Args, argv.Listing):
	case IsTestTask(name):
		c.GuessSuite(t.Dir, t.Args)
	case strings.HasPrefix(name, "dev") || strings.HasPrefix(name, "start"):
		c.MayExecute()
	default:
		c.act.unknown = true
	}
}

// GuessSuite describes tests whose runner is not known: a whole suite of the call's
// language, or of those whose manifests are nearest to dir, narrowed by file arguments.
func (c *Call) GuessSuite(dir string, args []string) {
	c.act.unknown, c.act.sparing = false, ""
	c.mustShowAnyTests()
	c.Tests()
	langs := []*Language{c.Lang}
	if c.Lang == nil {
		langs = c.languagesAt(dir)
	}
	named := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !c.namesTests(dir, arg) })
	for _, lang := range langs {
		c.In(lang).Runs(func(r *Run) {
			if len(named) == 0 {
				r.WholeSuite(r.ProjectDir(dir), func() { r.anyTests(dir, []string{"./..."}) })
			} else {
				r.anyTests(dir, named)
			}
		})
	}
}

// MayStartTests takes a script for a whole suite if its name and the output say so, and it hands over to a test runner.
// The function tells that from its source.
func (c *Call) MayStartTests(script string, args []string, handsOver func(source string) bool) {
	name := strings.ToLower(path.Base(path.Dir(script)) + "/" + path.Base(script))
	if !strings.Contains(name, "test") || c.Outcome.Output != "" && !c.Shows(anyRunner.Counted) {
		return
	}
	if source, _ := c.Disk.Text(script); handsOver(source) {
		c.GuessSuite(c.Dir, args)
	}
}

// languagesAt returns the languages of the nearest folder with any manifest. With none, it returns the nil language.
func (a *Analysis) languagesAt(dir string) (langs []*Language) {
	for at := range disk.Up(a.Disk.Real(dir)) {
		for _, l := range a.Languages {
			if a.Disk.First(at, l.Manifests.List()...) != "" {
				langs = append(langs, l)
			}
		}
		if len(langs) > 0 {
			return langs
		}
		if at == a.projectDir(dir, nil) {
			break
		}
	}
	return []*Language{nil}
}

// namesTests reports whether an argument of an unknown runner may select some of the tests.
func (a *Analysis) namesTests(dir, arg string) bool {
	if strings.HasPrefix(arg, "-") || strings.Contains(arg, "config") || arg == "./..." {
		return false
	}
	target := a.Disk.Abs(dir, arg)
	isFile := a.LanguageOf(arg) != nil || a.IsCode(target) || strings.Contains(arg, "::")
	isFolder := strings.HasSuffix(arg, "/...") || strings.Contains(arg, "/") && a.Disk.IsDir(target)
	return !shell.Known(arg) || isFile || isFolder
}

// TestTargets resolves the names that [Language.Tests] is given into files and folders.
func (a *Analysis) TestTargets(dir string, names []string) []string {
	targets := a.Paths(dir, names)
	for i, target := range targets {
		targets[i], _, _ = strings.Cut(strings.TrimSuffix(target, "/..."), "::")
	}
	return targets
}

// anyTests runs named tests with the usual runner of each language.
func (r *Run) anyTests(dir string, names []string) {
	for _, target := range r.TestTargets(dir, names) {
		if r.Lang.Has(target) && !r.Disk.IsDir(target) && path.Ext(target) != "" {
			r.Ran(target, evidence.NamedTest, "")
		}
	}
	langs := r.Languages
	if r.Lang != nil {
		langs = []*Language{r.Lang}
	}
	for _, lang := range langs {
		if inLanguage := r.In(lang); lang.Tests != nil && !inLanguage.Done() {
			lang.Tests(inLanguage, dir, names)
		}
	}
}

// MakesGenerated describes a call of make in a folder whose makefile some language's tools generated, and reports whether it is one.
func (c *Call) MakesGenerated(dir string, targets []string) bool {
	return c.language(func(l *Language) bool { return l.Make != nil && l.Make(c.In(l), dir, targets) }) != nil
}
