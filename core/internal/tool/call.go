package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
)

// call is one call of a program, as a tool sees it.
type call struct {
	*shell.Call
	*Analysis
	act  *action
	name string   // the program, without its folder or version
	args []string // after the program
}

// Run implements shell.Tools.
func (a *Analysis) Run(sc *shell.Call) {
	c := &call{Call: sc, Analysis: a, act: a.action(sc.Step), args: sc.Args[1:]}
	word := sc.Args[0]
	if a.Disk.Windows {
		word = strings.ReplaceAll(word, `\`, "/")
	}
	c.name = programName(word)
	tool := a.tool(c.name)
	switch byPath := strings.Contains(word, "/"); {
	case byPath && (tool == nil || !c.isInstalled(word)):
		c.executable(word)
	case tool != nil:
		tool.describe(c)
	default:
		c.unknownProgram(word)
	}
	c.configuredRunners()
	a.hasBuilt = a.hasBuilt || c.act.builds
}

func (a *Analysis) tool(name string) tool {
	for _, p := range a.programs {
		if p.names.has(name) {
			return p.tool
		}
	}
	return nil
}

// programName reduces "/usr/bin/python3.12", "NODE.EXE" or "vitest@3" to the table's name.
func programName(word string) string {
	name := path.Base(word)
	if words(".exe .cmd .bat").has(disk.Ext(name)) {
		name = strings.ToLower(disk.Stem(name))
	}
	if i := strings.IndexByte(name, '@'); i > 0 {
		name = name[:i]
	}
	if bare := strings.TrimRight(name, "0123456789.-"); words("python pypy ipython pip pytest ruby node gcc g++ clang clang++ go php lua").has(bare) {
		return bare
	}
	return name
}

// isInstalled reports whether a path leads to an installed tool, not to the project's own program of that name.
func (c *call) isInstalled(word string) bool {
	file := c.Disk.Abs(c.Dir, word)
	if words("gradlew mvnw").has(c.name) || !shell.Known(word) {
		return true
	}
	inBin := words("bin .bin sbin Scripts shims").has(path.Base(path.Dir(file)))
	inside, local := c.Disk.Rel(c.Root, c.Disk.Real(path.Dir(file)))
	if !local {
		return inBin || c.Disk.Windows
	}
	// Projects keep tools in node_modules, in virtual environments, as Ruby's binstubs, and as downloaded linters.
	return inBin && (strings.Contains(inside, "node_modules") || strings.Contains(inside, "env") || strings.HasPrefix(inside, ".") ||
		words("rspec rails rake bundle gotestsum").has(c.name) || c.tool(c.name) == spares(OnlyChecked))
}

func (c *call) inProject(file string) bool { return c.Disk.Within(c.Root, c.Disk.Real(file)) }

// unknownProgram handles a bare name that is not in the table.
func (c *call) unknownProgram(name string) {
	for dir := range strings.SplitSeq(c.Getenv("PATH"), ":") {
		if file := c.Path(dir + "/" + name); dir != "" && c.Disk.IsFile(file) && c.inProject(file) {
			c.executable(file)
			return
		}
	}
	if c.Getenv(inPythonProject) == "" || !c.consoleScript(name) {
		c.act.unknown = true
		c.spares(UnknownProgram)
		c.then(func(r *resolver) { r.ranArtefact(r.Disk.Home + "/go/bin/" + name) }) // where "go install" puts it
	}
}

// configuredRunners adds the whole suites of "executores_teste".
func (c *call) configuredRunners() {
	for _, runner := range c.Runners {
		n := len(runner.Words)
		if len(c.Args) < n || programName(runner.Words[0]) != c.name || !slices.Equal(c.Args[1:n], runner.Words[1:]) ||
			anyIn(c.Args[n:], listing) {
			continue
		}
		lang := &language{extensions: words(runner.Extension)}
		if known := languageOf("x" + runner.Extension); known != nil {
			lang.manifests = known.manifests
		}
		c.act.unknown, c.act.sparing = false, ""
		c.guessedSuite(c.act, c.Dir, c.Args[n:], lang)
	}
}

// informational options make any tool print something and stop.
const informational words = "--help --version"

// listing options make a test runner, whichever it is, run nothing.
const listing = informational + " --dry-run --list --listTests --collect-only --co --no-run"

// as describes the call as one of another program, as for "python -m pytest".
func (c *call) as(name string, args []string) {
	other := *c
	other.name, other.args = name, args
	c.tool(name).describe(&other)
}

// in returns the folder that an option names, or the call's own if it names none.
func (c *call) in(dir string) string {
	if dir == "" {
		return c.Dir
	}
	return c.Path(dir)
}

func (c *call) spares(why Reason) { c.act.sparing = why }

// checks says that the call looks at every file of a language below dir, and runs none.
func (c *call) checks(why Reason, lang *language, dir string) {
	c.then(func(r *resolver) {
		for _, file := range r.candidates(lang) {
			if r.Disk.Within(r.Disk.Real(dir), file) {
				r.miss(file, why)
			}
		}
	})
}

func (c *call) then(effect func(*resolver)) { c.act.effects = append(c.act.effects, effect) }

// executes says that the call may execute code.
func (c *call) executes() {
	c.act.executes = true
	c.Slow()
}

// runs says that the call executes code in a language; reach says which, if a dirty file could be among it.
func (c *call) runs(lang *language, reach func(*resolver)) {
	c.executes()
	c.then(func(r *resolver) { r.within(lang, reach) })
}

// builds says that the call compiles code in a language.
func (c *call) builds(lang *language, build func(*resolver)) {
	c.act.builds = true
	c.then(func(r *resolver) {
		if r.lang = lang; r.wants() && r.Trace.Succeeded(r.step) != shell.No {
			r.unheard = c.ErrorsHidden() && r.Trace.Succeeded(r.step) != shell.Yes
			build(r)
		}
	})
}

// vetoIf says that the call ran nothing, if the output holds one of the marks.
func (c *call) vetoIf(why Reason, marks ...string) {
	if c.said(marks...) {
		c.veto(why)
	}
}

// veto says that the output shows the call to have failed before it ran anything.
func (c *call) veto(why Reason) {
	c.act.veto = why
	c.Failed(c.name + " " + string(why))
}

// summarised takes the number of summaries, of which a test runner prints one each time that it runs.
// An error in place of any summary, where the end of its output can be seen, means that it gave up.
func (c *call) summarised(runner string, summaries int) {
	c.Showed(runner, summaries)
	if summaries > 0 || !c.EndHeard() || !c.said("rror", "RROR", ":") || c.said("ssert", "xpect", "FAIL", "PASS", "passed", "Duration ", "Time: ") {
		return
	}
	for line := range strings.Lines(c.outcome.Output) {
		if first, _, _ := strings.Cut(strings.TrimSpace(line), " "); words("error error: usage: fatal: go:").has(strings.ToLower(first)) &&
			!strings.HasPrefix(line, "go: downloading") {
			c.act.veto = NoTests
		}
	}
}

// script notes what the disk and the output say about a script that an interpreter is given.
func (c *call) script(file string) {
	c.lost = c.lost || shell.Known(file) && !c.Disk.IsFile(file) && !c.Disk.IsDir(file)
	if real := c.Disk.Real(file); c.failed().Crashed(real) || c.failed().Broke(real) {
		c.Failed(real)
	}
}

// paths resolves names against a folder.
func (a *Analysis) paths(dir string, names []string) []string {
	files := make([]string, len(names))
	for i, name := range names {
		files[i] = shell.Resolve(a.Disk, dir, name)
	}
	return files
}

// searchPath reads a list of folders such as PYTHONPATH.
func (c *call) searchPath(list string) []string {
	separator := ":"
	if c.Disk.Windows && (strings.Contains(list, ";") || strings.Contains(list, `:\`)) {
		separator = ";"
	}
	return c.paths(c.Dir, slices.DeleteFunc(strings.Split(list, separator), func(dir string) bool { return dir == "" }))
}
