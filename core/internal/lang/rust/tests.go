package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// testSigns covers cargo's own test harness, nextest and benchmarks.
var testSigns = tool.Signs{
	Runner: "cargo test",
	Counted: tool.Marks{
		"test result: %s%d passed", "test result: %s%d failed", "test result: %s%d measured", "%d test%s run: ",
		"^test %s ... ok", "^test %s ... FAILED", "^PASS [ ", "^FAIL [ ",
	},
	Stopped: tool.Marks{"error: could not compile", "^error[E", "^error: Unrecognized option"},
	Empty:   tool.Marks{"%d filtered out", "%d ignored", "error: no tests to run", " 0 tests run"},
	Hints: tool.Marks{
		"test result: ", "^running %d test", "panicked at", "^failures:", "(signal: %d, ",
		"^Doc-tests ", " time: %s[", "% coverage, ", "^TOTAL ",
	},
	Failing: "100",
}

func describeTests(c *tool.Call, b cargoBuild) {
	c.MustShow(&testSigns)
	// Behind tail, the last result is that of the documentation, which seldom has tests.
	countsNone := c.Said("test result: ") && !c.Shows(testSigns.Counted)
	if countsNone && (c.AllHeard() || c.OutputHidden()) && !c.Said(" time: ") {
		c.RanNothing(evidence.NoTests)
	}
	c.Runs(b.test)
}

func (b cargoBuild) test(r *tool.Run) {
	if r.Disk.Nearest(b.dir, "Cargo.toml") == "" {
		r.WholeSuite(r.ProjectDir(b.dir), func() {})
		return
	}
	crates := b.crates(r)
	if b.o.Has(cargoSelectors) || len(crates) == 0 {
		b.testCrates(r, crates)
		return
	}
	// The crates below a selected one have suites of their own.
	owns := func(file string) bool {
		return slices.ContainsFunc(crates, func(c Crate) bool { return r.ProjectDir(path.Dir(file)) == r.Disk.Real(c.Dir) })
	}
	r.WholeSuiteOf(crates[0].Workspace().Dir, owns, func() { b.testCrates(r, crates) })
}

// testCrates follows each test binary in cargo's order, up to the one that the output says failed.
func (b cargoBuild) testCrates(r *tool.Run, crates []Crate) {
	kinds, failed := cmp.Or(b.kinds, "lib bin test"), ""
	for line := range r.Lines("failed, to rerun pass `") {
		_, failed, _ = strings.Cut(line, "`")
	}
	slices.SortFunc(crates, func(a, b Crate) int { return strings.Compare(a.Name, b.Name) })
	idle := idleBinaries(r.Analysis)
	for _, crate := range crates {
		for _, target := range b.targets(crate, kinds) {
			if r.Done() {
				return
			}
			docTests := target.Kind == "lib" && b.runsDocTests() && (failed == "" || strings.Contains(failed, "--doc"))
			unitTests := !b.o.Has("--doc") && !(r.Strict && idle[binaryKey(target.Name, target.Root)])
			b.testTarget(r, crate, target, unitTests, docTests)
			rerun := "--lib`"
			if target.Kind != "lib" {
				rerun = "--" + target.Kind + " " + target.Name + "`"
			}
			if !b.o.Has("--no-fail-fast") && (failed == rerun || failed == "-p "+crate.Name+" "+rerun) {
				return
			}
		}
	}
}

func (b cargoBuild) runsDocTests() bool {
	return b.o.Has("--doc") || !b.o.Has(cargoSelectors+" --all-targets") && !slices.Contains(b.o.Own(), "nextest")
}

// idleBinaries returns those that the output shows to have had no test to run.
func idleBinaries(a *tool.Analysis) map[string]bool {
	idle, current := map[string]bool{}, ""
	for line := range a.Lines("unning ") {
		// As in "Running unittests src/lib.rs (target/debug/deps/shop-0f3a)".
		if words := strings.Fields(strings.ReplaceAll(line, `\`, "/")); words[0] == "Running" && len(words) > 2 {
			name, _, _ := strings.Cut(path.Base(words[len(words)-1]), "-")
			current = binaryKey(name, words[len(words)-2])
		} else if wasIdle, seen := idle[current]; current != "" && words[0] == "running" {
			idle[current], current = line == "running 0 tests" && (wasIdle || !seen), ""
		}
	}
	return idle
}

func binaryKey(name, root string) string {
	return strings.ReplaceAll(name, "-", "_") + " " + path.Base(root)
}

// testTarget clears the files that a target's tests lead to. Unless the gate is strict, all that is linked in counts.
func (b cargoBuild) testTarget(r *tool.Run, crate Crate, target Target, unitTests, docTests bool) {
	linked := b.sources(r, crate, target, !b.o.Has("--doc"))
	if !r.Strict {
		for _, file := range linked {
			r.Ran(file, evidence.BuiltInto, target.Root)
		}
		return
	}
	build := systemCfg(r).with(crate.Features(b.features()), true)
	own, _ := r.Sources(func(w *imports.Walk) { followModules(r, w, target.Root, build) })
	read, declaredIn := tool.SharedMap[module](r, "rust modules"), tool.SharedMap[[]string](r, "rust names")
	modules, seeds := map[string]module{}, []string{}
	// A test or a benchmark with no harness has a main.
	start := entry{isMain: target.Kind != "bin", filters: b.filters()}
	for _, file := range linked {
		source, _ := r.Disk.Text(file)
		if _, isRead := read[file]; !isRead {
			read[file] = readModule(file, source)
			for _, name := range read[file].declares {
				declaredIn[name] = append(declaredIn[name], file)
			}
		}
		modules[file] = read[file]
		isTestRoot := file == r.Disk.Real(target.Root) && target.Kind != "lib" && target.Kind != "bin"
		if !slices.Contains(own, file) {
			continue
		}
		isSelected := start.selects(file) || start.selects(source)
		if unitTests && isSelected && (modules[file].hasTests || isTestRoot) {
			seeds, start.testsIn = append(seeds, file), append(start.testsIn, file)
		}
		if examples := docExamples(source); docTests && examples != "" {
			uses := readModule(file, examples).uses
			modules[file+" (doc)"], start.examples = module{uses: uses}, append(start.examples, uses...)
			seeds = append(seeds, file+" (doc)")
		}
	}
	if len(seeds) == 0 {
		return
	}
	reached := named(modules, declaredIn, seeds)
	for _, file := range linked {
		if reached[file] {
			b.startPrograms(r, crate, modules[file].programs)
		}
	}
	for _, file := range r.Called(linked, start.byName()) {
		// Linking is all the run that a module gets if it only gathers others, or if none of its functions changed.
		t := r.Tracked(file)
		noFunctionChanged := func() bool { return t != nil && t.Before != "" && len(r.ChangedIn(t)) == 0 }
		linkingIsEnough := !modules[file].hasFunctions || noFunctionChanged() || path.Base(file) == "build.rs"
		if reached[file] || linkingIsEnough {
			r.Ran(file, evidence.BuiltInto, target.Root)
		}
	}
}

// harnessSwitches are options of the test harness that take no value, and leave the choice of tests alone.
const harnessSwitches argv.Words = "--nocapture --no-capture --exact --show-output --include-ignored --test-threads=1 -q --quiet"

// filters returns the words that choose tests by their names, or nil if they cannot be told from the values of options.
func (b cargoBuild) filters() []string {
	words := slices.DeleteFunc(slices.Clone(b.o.Operands[1:]), harnessSwitches.Has)
	isUnclear := func(word string) bool { return strings.HasPrefix(word, "-") || !shell.Known(word) }
	if !argv.Words("test t").Has(b.o.Operands[0]) || slices.ContainsFunc(words, isUnclear) {
		return nil
	}
	return words
}

// startPrograms clears the crate's programs that a test starts.
func (b cargoBuild) startPrograms(r *tool.Run, crate Crate, names []string) {
	if len(names) == 0 {
		return
	}
	for _, target := range crate.Targets() {
		isNamed := slices.Contains(names, target.Name) || slices.Contains(names, "") && target.Name == crate.Name
		if target.Kind == "bin" && isNamed {
			b.ranProgram(r, crate, target)
		}
	}
}
