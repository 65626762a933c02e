package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

var gradleSigns = tool.Signs{
	Runner:  "gradle",
	Counted: tool.Marks{"%d test%s completed", "There were failing tests", " > %s FAILED$", " > %s PASSED$"},
	Stopped: tool.Marks{"BUILD FAILED", noJava},
	Empty:   tool.Marks{"No tests found for given includes"},
	Hints:   tool.Marks{"BUILD SUCCESSFUL"},
}

var testTaskRan = tool.Marks{"^> Task %s:test$", "^> Task :%sTest$"}

// lifecycleTasks run others, those for tests among them.
const lifecycleTasks argv.Words = "check build"

// isTestTask tells one by its name, such as test, testDebugUnitTest or integrationTest.
func isTestTask(name string) bool {
	if name == "Test" || name == "testing" || strings.HasPrefix(name, "clean") || substr.HasAnySuffix(name, "Classes", "Report") {
		return false
	}
	return tool.IsTestTask(name) || strings.HasSuffix(name, "Test") || name == "allTests"
}

// testRun is a task that tests the module in a folder and those below it.
type testRun struct {
	call            *tool.Call
	options         argv.Options
	root, dir, task string
}

func (t testRun) describe() {
	c, o, signs := t.call, t.options, gradleSigns
	excluded := o.Values("-x --exclude-task")
	isWanted := func(task string) bool { return !slices.Contains(excluded, task) }
	if !isWanted("check") && t.task == "build" || !slices.ContainsFunc(readScript(c.Disk, t.dir).testTasksOf(t.task), isWanted) {
		return
	}
	signs.Quiet = o.Has("-q --quiet -w --warn")
	// A filter fails in each module that has no such test, while another's may run.
	failsElsewhere := c.Shows(signs.Empty) && c.Shows(tool.Marks{"^> Task :%s:test$"})
	if failsElsewhere {
		signs.Empty = nil
	}
	if t.goesOn() || failsElsewhere {
		signs.Counted = slices.Concat(testTaskRan, signs.Counted)
	}
	// Agents search the XML reports once they have hidden Gradle's own output.
	if counts := (tool.Marks{`tests="%d"`}); c.Shows(counts) && !hasOldReports(c, t.dir) {
		signs.Counted = slices.Concat(counts, signs.Counted)
	}
	c.MustShow(&signs)
	if c.Shows(tool.Marks{"actionable task"}) && !c.Shows(tool.Marks{"actionable task%s executed"}) {
		c.RanNothing(evidence.Replayed)
	}
	c.Runs(t.run)
}

// goesOn reports whether other tests were run after something failed to compile.
func (t testRun) goesOn() bool {
	return t.options.Has("--continue") && t.call.Shows(compilerFailed)
}

func (t testRun) run(r *tool.Run) {
	project, filter := r.ProjectDir(t.dir), strings.Join(t.options.Values("--tests"), ",")
	follow := func() {
		files := classSources(r, project, func(file string) bool {
			return isTestSet(sourceSetOf(file)) && selects(r.Disk, filter, file) && holdsTests(r.Disk, file)
		})
		t.follow(r, filter, files)
	}
	if filter != "" {
		follow()
		return
	}
	var idle []string
	for _, file := range r.Unsettled() {
		if why := t.idleBecause(r, moduleOf(file), "test"); why != "" {
			r.Miss(file, why)
			idle = append(idle, file)
		}
	}
	r.WholeSuiteOf(project, func(file string) bool { return !slices.Contains(idle, file) }, follow)
}

// follow runs those of some files of tests that the tasks of their modules take. Tasks with the same tags are followed together.
func (t testRun) follow(r *tool.Run, filter string, files []string) {
	var launches []launch
	var tests [][]string
	for _, module := range modulesOf(files) {
		script := readScript(r.Disk, module)
		if module != t.root {
			script = append(script, readScript(r.Disk, t.root)...)
		}
		for _, task := range script.testTasksOf(t.task) {
			// Of those that no plugin declares, a module has only the ones that it names.
			isCustom := !tool.IsTestTask(task) && !argv.Words("allTests jvmTest").Has(task)
			if isCustom && module != t.dir && len(script.about(task)) == 0 && !r.Disk.IsDir(module+"/src/"+task) {
				continue
			}
			if why := t.idleBecause(r, module, task); why != "" {
				for _, file := range r.Unsettled() {
					if moduleOf(file) == module {
						r.Miss(file, why)
					}
				}
				continue
			}
			l := testLaunch(filter, script.tags(task, properties(t.options)))
			at := slices.IndexFunc(launches, func(other launch) bool { return slices.Equal(other.filter, l.filter) })
			if at < 0 {
				at, launches, tests = len(launches), append(launches, l), append(tests, nil)
			}
			sets := sourceSets(r.Disk, module, task)
			for _, file := range files {
				if moduleOf(file) == module && sets.Has(sourceSetOf(file)) && !script.excludes(task, file) {
					tests[at] = append(tests[at], file)
				}
			}
		}
	}
	for i, l := range launches {
		l.ranTests(r, tests[i])
	}
}

// idleBecause says why a module's task ran no test, or is "" if it may have.
func (t testRun) idleBecause(r *tool.Run, module, task string) evidence.Reason {
	isExcluded := func(excluded string) bool {
		dir, name := taskAt(r.Disk, t.root, excluded)
		return name == task && r.Disk.Within(dir, module)
	}
	line := "> Task %s:" + path.Base(module) + ":"
	rootModule := path.Dir(r.Disk.Nearest(module, "settings.gradle", "settings.gradle.kts"))
	if module == rootModule || !r.Shows(tool.Marks{line}) && module == r.ProjectDir(t.dir) {
		line = "> Task :"
	}
	line += task
	isListed := r.Shows(tool.Marks{line + "$", line + " FAILED"})
	// A failed build names each task that it came to.
	listsAll := (t.call.AllHeard() || t.goesOn()) && r.Said("BUILD FAILED") && r.Said("> Task :")
	isUsual := task == "test" || lifecycleTasks.Has(t.task) // others, such as Android's, may only lead to the real ones
	switch {
	case r.Shows(tool.Marks{line + " UP-TO-DATE", line + " FROM-CACHE"}):
		return evidence.Replayed
	case r.Shows(tool.Marks{line + " NO-SOURCE", line + " SKIPPED"}), slices.ContainsFunc(t.options.Values("-x --exclude-task"), isExcluded):
		return evidence.NoTests
	case isUsual && !isListed && (listsAll && !r.Shows(tool.Marks{line + "%sTest$", line + "%sTest FAILED"}) || t.stoppedBefore(r, module)):
		return evidence.NoTests
	}
	return ""
}

// stoppedBefore reports whether the tests of an earlier module ended the build. Gradle takes modules in the order of their names.
func (t testRun) stoppedBefore(r *tool.Run, module string) bool {
	for line := range r.Lines("Execution failed for task ':%s:test'") {
		_, task, _ := strings.Cut(line, "'")
		failed, _ := taskAt(r.Disk, t.root, task)
		return !t.options.Has("--continue --parallel") && failed < module
	}
	return false
}

// hasOldReports reports whether those of a build are all from before the call, as they are after a compiler's error.
func hasOldReports(c *tool.Call, dir string) bool {
	reports := slices.Concat(c.Disk.Glob(dir+"/build/test-results/*/*.xml"), c.Disk.Glob(dir+"/*/build/test-results/*/*.xml"))
	return len(reports) > 0 && !slices.ContainsFunc(reports, func(file string) bool { return c.Disk.ModTime(file).After(c.Outcome.Started) })
}

// sourceSetOf returns the folder below "src" that a file is in.
func sourceSetOf(file string) string {
	set, _, _ := strings.Cut(strings.TrimPrefix(file, moduleOf(file)+"/src/"), "/")
	return set
}

func isTestSet(set string) bool { return set == "test" || strings.HasSuffix(set, "Test") }

// sourceSets returns those that a task tests: its own, as for integrationTest, or else the usual ones.
func sourceSets(view *disk.View, module, task string) argv.Words {
	if task != "test" && view.IsDir(module+"/src/"+task) {
		return argv.Words(task + " commonTest")
	}
	return "test commonTest jvmTest"
}

// holdsTests tells a test class from a helper, by its name or its annotations.
func holdsTests(view *disk.View, file string) bool {
	if disk.Match("{Test*,*Test,*Tests,*Spec,*IT}", disk.Stem(file)) {
		return true
	}
	text, _ := view.Text(file)
	return substr.ContainsAny(text, "@Test", "@ParameterizedTest", "@RepeatedTest", "@RunWith", ".Test ", "Spec(", "Spek(")
}
