package tool

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool/imports"
)

// goResult is what "go test" printed about a package.
type goResult int

const (
	goUnreported goResult = iota
	goRan
	goSkipped // no tests, or none selected
	goUnbuilt
)

// goResults reads the line that "go test" prints for each package, behind any task runner's prefix.
func (a *Analysis) goResults() map[string]goResult {
	results := map[string]goResult{}
	for line := range strings.Lines(a.outcome.Output) {
		fields := strings.Fields(line)
		if strings.HasPrefix(line, "[") {
			fields = from(fields, 1)
		}
		if len(fields) < 3 || !words("ok FAIL ?").has(fields[0]) {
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

func (c *call) goTestCall(dir string, o options, load func(*resolver) *imports.Go) {
	names := o.operands
	if i := slices.Index(c.args, "-args"); i >= 0 {
		names = names[:max(len(names)-len(c.args[i+1:]), 0)]
	}
	// Other operands are the values of the tests' own flags.
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !strings.ContainsAny(name, "./"+shell.Unknown) && name != "all" && name != "work"
	})
	results := c.goResults()
	if len(results) > 0 {
		g := c.newGo(dir, nil, true)
		patterns := c.goPatterns(g, dir, names)
		for _, name := range slices.Sorted(maps.Keys(results)) {
			if g.Module == "" || !shell.Known(strings.Join(names, "")) || slices.ContainsFunc(patterns, func(p goPattern) bool { return c.goMatches(g, p, g.Dir(name)) }) {
				c.Showed("go test "+name, 1)
			}
		}
	} else {
		c.summarised("go test", min(c.linesWith("--- ", "Test")+c.linesWith("=== RUN "), 1))
		c.vetoIf(NoTests, "go.mod file not found", "matched no packages", "does not contain main module", "flag provided but not defined", "no packages to test")
	}
	for _, name := range names {
		c.vetoIf(NoTests, "FAIL\t"+name+" [setup failed]", "pattern "+name+": ")
	}
	if filter := o.value("-run"); (filter == "^$" || strings.EqualFold(filter, "none")) && !o.has("-bench -fuzz") {
		c.act.veto = NoTests
	}
	// The go command reports on every package. With no report in sight where one would be, the event was made by hand.
	byHand := c.EndHeard() && !c.outcome.Started.IsZero() && len(results) == 0 && !c.said("FAIL", "PASS", "no test", "DONE ")
	c.runs(goLang, func(r *resolver) { r.goTest(load(r), dir, names, byHand) })
}

// goTest clears the packages that have tests, and the local packages that their tests are built from.
// A package needs no test on disk if there is no go.mod, or if trusting is set and the module has none at all.
func (r *resolver) goTest(g *imports.Go, dir string, names []string, trusting bool) {
	if root := r.goTarget(g, dir, names); root != nil {
		for _, file := range r.goClosure(g, root, true) {
			r.ran(file, TestedPackage, "")
		}
		return
	}
	patterns, results := r.goPatterns(g, dir, names), r.goResults()
	// Where only the shell knew the packages, the output names them.
	for _, name := range slices.Sorted(maps.Keys(results)) {
		if !shell.Known(strings.Join(names, "")) && g.Dir(name) != "" {
			patterns = append(patterns, goPattern{dir: g.Dir(name)})
		}
	}
	// A name filter does not narrow a run, unless it selects nothing at all.
	anyRan := !r.Strict && slices.Contains(slices.Collect(maps.Values(results)), goRan)
	selected := func(dir string) bool {
		return slices.ContainsFunc(patterns, func(p goPattern) bool { return r.goMatches(g, p, dir) })
	}
	untested := sync.OnceValue(func() bool { return len(r.goDirs(g, []goPattern{{g.Module, true}}, "_test.go")) == 0 })
	tried, seen := map[string]bool{}, map[string]bool{}
	test := func(dir string) {
		if tried[dir] || r.done() {
			return
		}
		tried[dir] = true
		pkg, result := g.Tested(dir), results[g.ImportPath(dir)]
		if g.Module == "" {
			result = r.resultByFolder(results, dir)
		}
		ran := result == goRan || result == goSkipped && anyRan && len(pkg.Tests) > 0 || result == goUnreported && (len(pkg.Tests) > 0 || g.Module == "" || trusting && untested() || !r.Disk.Exists(dir))
		if !ran || result != goRan && r.said(".go:") && r.goClosure(g, pkg, true) == nil && len(pkg.Files) > 0 {
			why := FailedToLoad
			if !ran && result != goUnbuilt {
				why = NoTests
			}
			for _, file := range slices.Concat(pkg.Files, pkg.Tests) {
				r.miss(file, why)
			}
			return
		}
		r.ghosts(dir, TestedPackage)
		g.Closure(pkg, true, seen, func(pkg, via *imports.GoPackage) bool {
			for _, file := range pkg.Files {
				if via != nil {
					r.ran(file, ImportedBy, via.Dir)
				}
			}
			if via == nil {
				for _, file := range slices.Concat(pkg.Files, pkg.Tests) {
					r.ran(file, TestedPackage, "")
				}
			}
			return !r.done()
		})
	}
	// Most dirty files are in a tested package, which saves listing the tree.
	for _, file := range r.candidates(goLang) {
		if selected(path.Dir(file)) {
			test(path.Dir(file))
		}
	}
	if r.reporting || slices.ContainsFunc(r.candidates(goLang), func(file string) bool {
		return !strings.HasSuffix(file, "_test.go") && !g.Package(path.Dir(file)).IsMain
	}) {
		for _, dir := range r.goDirs(g, patterns, "_test.go") {
			test(dir)
		}
	}
}

// resultByFolder finds a package's result when no go.mod gives its import path.
func (r *resolver) resultByFolder(results map[string]goResult, dir string) (result goResult) {
	inside, _ := r.Disk.Rel(r.Root, dir)
	for name, each := range results {
		if strings.HasSuffix(name, "/"+inside) {
			result = max(result, each)
		}
	}
	return result
}
