package golang

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// goResult is what "go test" printed about a package.
type goResult int

const (
	goUnreported goResult = iota
	goRan
	goSkipped // no tests, or none selected
	goUnbuilt
)

// goResults reads the line that "go test" prints for each package, in plain text or in JSON.
func goResults(a *tool.Analysis) map[string]goResult {
	results := map[string]goResult{}
	for line := range strings.Lines(a.Outcome.Output) {
		if strings.HasPrefix(line, "{") {
			line = gjson.Get(line, "Output").Str
		}
		fields := strings.Fields(tool.Unlabelled(line))
		if len(fields) < 3 || !argv.Words("ok FAIL ?").Has(fields[0]) {
			continue
		}
		result := goRan
		if strings.Contains(line, " failed]") {
			result = goUnbuilt
		} else if strings.Contains(line, "[no test") {
			result = goSkipped
		}
		if results[fields[1]] != goRan {
			results[fields[1]] = result
		}
	}
	return results
}

// testSigns says whether any package was tested. Which ones were is in their results.
var testSigns = tool.Signs{
	Runner: "go test",
	Counted: tool.Marks{
		"^ok %s\t", "^FAIL\t%s\t", "^--- PASS", "^--- FAIL", "^=== RUN", `"Test":"`,
		`"Action":"pass"`, `"Output":"FAIL\t%s\t`, "^DONE %d test", "^PASS$",
	},
	Stopped: tool.Marks{"[build failed]", "[setup failed]", "^FAIL$"},
	Empty:   tool.Marks{"matched no packages", "no packages to test", "^DONE 0 tests"},
	Hints: tool.Marks{
		"[no test files]", "^ok ", "^FAIL %s", "_test.go:%d: ", "^Benchmark", "^coverage: ",
		"^panic: ", "Error Trace:", "^✓ ", "Go test: %d passed",
	},
}

func goTestCall(c *tool.Call, dir string, o argv.Options, load func(*tool.Run) *Go) {
	names := o.Operands
	if i := slices.Index(c.Arguments, "-args"); i >= 0 {
		names = names[:max(len(names)-len(c.Arguments[i+1:]), 0)]
	}
	// Other operands are the values of the tests' own flags.
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !strings.ContainsAny(name, "./"+shell.Unknown) && name != "all" && name != "work"
	})
	results := goResults(c.Analysis)
	if len(results) > 0 {
		g := newGo(c.Analysis, dir, nil, true)
		patterns := goPatterns(c.Analysis, g, dir, names)
		for _, name := range slices.Sorted(maps.Keys(results)) {
			selects := func(p goPattern) bool { return goMatches(c.Analysis, g, p, g.Dir(name)) }
			if g.Module == "" || !shell.Known(strings.Join(names, "")) || slices.ContainsFunc(patterns, selects) {
				c.Showed("go test "+name, 1)
			}
		}
	}
	c.MustShow(&testSigns)
	if c.Said("  -test.v\n", "verbose: print additional output", "flag provided but not defined: -") && !c.Shows(tool.Marks{"^ok ", "^--- "}) {
		c.Veto(evidence.NoTests) // each test binary printed its usage
	}
	if c.Shows(tool.Marks{"^fork/exec %s.test: "}) && !c.Shows(tool.Marks{"^ok ", "^--- "}) {
		c.Veto(evidence.NotStarted) // as when the tests were built for another system
	}
	for _, name := range names {
		c.VetoIf(evidence.NoTests, "FAIL\t"+name+" [setup failed]", "pattern "+name+": ")
	}
	if filter := o.Value("-run"); (filter == "^$" || strings.EqualFold(filter, "none")) && !o.Has("-bench -fuzz") {
		c.RanNothing(evidence.NoTests)
	}
	// The go command reports on every package. With no report in sight where one would be, the event was made by hand.
	byHand := c.EndHeard() && !c.Outcome.Started.IsZero() && len(results) == 0 && !c.Said("FAIL", "PASS", "no test", "DONE ")
	c.Runs(func(r *tool.Run) { goTest(r, load(r), dir, names, byHand) })
}

// goTest clears the packages that have tests, and the local packages that their tests are built from.
// A package needs no test on disk if there is no go.mod, or if trusting is set and the module has none at all.
func goTest(r *tool.Run, g *Go, dir string, names []string, trusting bool) {
	process := newProcess(r, g)
	process.lastTests = lastTests(r)
	if root := goTarget(r.Analysis, g, dir, names); root != nil {
		if goClosure(r, g, root, true) != nil {
			process.test(root)
		}
		return
	}
	patterns, results := goPatterns(r.Analysis, g, dir, names), goResults(r.Analysis)
	// Where only the shell knew the packages, the output names them.
	for _, name := range slices.Sorted(maps.Keys(results)) {
		if !shell.Known(strings.Join(names, "")) && g.Dir(name) != "" {
			patterns = append(patterns, goPattern{dir: g.Dir(name)})
		}
	}
	tests := testedPackages{process: process, results: results, trusting: trusting, tried: map[string]bool{}}
	tests.anyRan = !r.Strict && slices.Contains(slices.Collect(maps.Values(results)), goRan)
	tests.moduleHasNone = sync.OnceValue(func() bool { return len(goDirs(r.Analysis, g, []goPattern{{g.Module, true}}, "_test.go")) == 0 })
	// Most dirty files are in a tested package, which saves listing the tree.
	for _, file := range r.Unsettled() {
		if slices.ContainsFunc(patterns, func(p goPattern) bool { return goMatches(r.Analysis, g, p, path.Dir(file)) }) {
			tests.judge(path.Dir(file))
		}
	}
	if !r.Done() {
		for _, dir := range goDirs(r.Analysis, g, patterns, "_test.go") {
			tests.judge(dir)
		}
	}
}

// testedPackages is one "go test", as it goes through the packages that its patterns select.
type testedPackages struct {
	*process
	results       map[string]goResult
	trusting      bool // see goTest
	anyRan        bool // a name filter then does not narrow the run
	moduleHasNone func() bool
	tried         map[string]bool // by folder
}

// judge follows the tests of a folder's package, or says why they did not run.
func (t *testedPackages) judge(dir string) {
	r := t.run
	if t.tried[dir] || r.Done() {
		return
	}
	t.tried[dir] = true
	pkg, result := t.Tested(dir), t.results[t.ImportPath(dir)]
	if t.Module == "" {
		result = resultByFolder(r, t.results, dir)
	}
	ran := t.testsRan(pkg, result)
	if ran && (result == goRan || !failedToBuild(r, t.Go, pkg)) {
		clearNotOnDisk(r, dir, evidence.TestedPackage)
		t.test(pkg)
		return
	}
	why := evidence.FailedToLoad
	if !ran && result != goUnbuilt {
		why = evidence.NoTests
	}
	for _, file := range slices.Concat(pkg.Files, pkg.Tests) {
		r.Miss(file, why)
	}
}

func (t *testedPackages) testsRan(pkg *GoPackage, result goResult) bool {
	hasTests := len(pkg.Tests) > 0
	switch result {
	case goSkipped:
		return t.anyRan && hasTests
	case goUnreported:
		return hasTests || t.Module == "" || t.trusting && t.moduleHasNone() || !t.Disk.Exists(pkg.Dir)
	}
	return result == goRan
}

// failedToBuild reports whether the output blames a package, or one that its tests are built from.
func failedToBuild(r *tool.Run, g *Go, pkg *GoPackage) bool {
	return r.Said(".go:") && goClosure(r, g, pkg, true) == nil && len(pkg.Files) > 0
}

// resultByFolder finds a package's result when no go.mod gives its import path.
func resultByFolder(r *tool.Run, results map[string]goResult, dir string) (result goResult) {
	inside, _ := r.Disk.Rel(r.Root, dir)
	for name, each := range results {
		if strings.HasSuffix(name, "/"+inside) {
			result = max(result, each)
		}
	}
	return result
}
