package tool

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
)

// Call is one call of a program, which its row describes through these methods and those of [shell.Call].
type Call struct {
	*shell.Call
	*Analysis
	Lang      *Language // of the program's row; nil if it belongs to none
	Name      string    // the program, without its folder or version
	Arguments []string  // after the program

	act *action
}

// Run implements shell.Tools.
func (a *Analysis) Run(sc *shell.Call) {
	word := sc.Args[0]
	if a.Disk.Windows {
		word = strings.ReplaceAll(word, `\`, "/")
	}
	c := &Call{Call: sc, Analysis: a, Name: a.ProgramName(word), Arguments: sc.Args[1:], act: a.action(sc.Step)}
	known, byPath := a.Knows(c.Name), strings.Contains(word, "/")
	switch {
	case byPath && (!known || !c.isInstalled(word)):
		c.executable(word)
	case known:
		c.As(c.Name, c.Arguments)
	default:
		c.unknownProgram(word)
	}
	c.configuredRunners()
	a.hasBuilt = a.hasBuilt || c.act.builds
}

// As describes the call as one of a known program, as for "python -m pytest".
func (c *Call) As(name string, args []string) {
	tool, lang := c.find(name)
	other := c.In(lang)
	other.Name, other.Arguments = name, args
	tool.Describe(other)
	if lang != nil && lang.AfterCall != nil {
		lang.AfterCall(other)
	}
	if lang != nil && lang.Coverage.Describe != nil {
		lang.Coverage.Describe(other)
	}
}

// In returns the same call, as one in a language.
func (c *Call) In(lang *Language) *Call {
	other := *c
	other.Lang = lang
	return &other
}

// Folder returns the folder that an option names, or the call's own if it names none.
func (c *Call) Folder(name string) string {
	if name == "" {
		return c.Dir
	}
	return c.Path(name)
}

// SearchPath reads a list of folders such as PYTHONPATH.
func (c *Call) SearchPath(list string) []string {
	separator := ":"
	if c.Disk.Windows && (substr.ContainsAny(list, ";", `:\`)) {
		separator = ";"
	}
	return c.Paths(c.Dir, slices.DeleteFunc(strings.Split(list, separator), func(dir string) bool { return dir == "" }))
}

// ProjectDir returns the folder of the language's nearest manifest, or else the root of the working tree.
func (c *Call) ProjectDir(dir string) string { return c.projectDir(dir, c.Lang) }

// Then leaves work for when the dirty files are known. Its Run is in the call's language.
func (c *Call) Then(work func(*Run)) {
	isHeard := c.AllHeard()
	c.act.later = append(c.act.later, func(r *Run) {
		r = r.In(c.Lang)
		r.IsHeard = isHeard
		work(r)
	})
}

// Runs says that the call executes code. The function says which, and is called if a dirty file could be among it.
func (c *Call) Runs(reach func(*Run)) {
	c.MayExecute()
	c.Then(func(r *Run) { r.follow(reach) })
}

// Builds says that the call compiles code. The function says what, and is called if a dirty file could be among it.
func (c *Call) Builds(build func(*Run)) {
	c.MayBuild()
	c.Then(func(r *Run) {
		succeeded := r.Trace.Succeeded(r.Step)
		if !r.Done() && succeeded != shell.No {
			r.mayHaveFailed = c.ErrorsHidden() && succeeded != shell.Yes
			build(r)
		}
	})
}

// Checks says that the call looks at every file of its language below dir, and runs none.
func (c *Call) Checks(why evidence.Reason, dir string) {
	c.Then(func(r *Run) {
		for _, file := range r.Unsettled() {
			if r.Disk.Within(r.Disk.Real(dir), file) {
				r.Miss(file, why)
			}
		}
	})
}

// Spares says why the call runs none of the files that it names.
func (c *Call) Spares(why evidence.Reason) { c.act.sparing = why }

// MayExecute says that the call may execute code, and so needs a prediction.
func (c *Call) MayExecute() {
	c.act.executes = true
	c.Slow()
}

// NeedsPrediction overrules what was said of whether the call may execute code.
func (c *Call) NeedsPrediction(needs bool) { c.act.executes = needs }

// MayBuild says that the call may replace built programs.
func (c *Call) MayBuild() { c.act.builds = true }

// MayChange says that the call may move or restore files.
func (c *Call) MayChange() { c.act.changes = true }

// Searches says that the call's output may name files below these folders.
func (c *Call) Searches(dirs ...string) { c.searched = append(c.searched, dirs...) }

// PipedIn says that the call is an interpreter, and is given code that cannot be seen.
func (c *Call) PipedIn() {
	c.MayExecute()
	c.Then(func(r *Run) {
		previous := r.Trace.Steps[max(r.index-1, 0)]
		if argv.At(previous.Args, 0) != "cat" {
			return
		}
		for _, file := range r.Paths(previous.Dir, previous.Args[1:]) {
			r.Miss(file, evidence.PipedIn)
		}
	})
}
