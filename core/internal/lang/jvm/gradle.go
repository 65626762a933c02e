package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

const gradleValued argv.Words = "--tests -x --exclude-task -p --project-dir --args --console -g --gradle-user-home -I --init-script " +
	"--include-build --max-workers --priority --project-cache-dir --warning-mode -D --system-prop -P --project-prop"

var gradleSigns = tool.Signs{
	Runner:  "gradle",
	Counted: tool.Marks{"%d test%s completed", "There were failing tests", " > %s FAILED$", " > %s PASSED$"},
	Stopped: tool.Marks{"BUILD FAILED", noJava},
	Empty:   tool.Marks{"No tests found for given includes"},
	Hints:   tool.Marks{"BUILD SUCCESSFUL"},
}

const testTaskRan = "^> Task %s:test$"

func gradle(c *tool.Call) {
	o := argv.Grammar{Valued: gradleValued}.Parse(c.Arguments)
	c.Complains("BUILD FAILED")
	if o.Has(argv.Informational + " -v -h -m --dry-run --test-dry-run") {
		return
	}
	if !c.Shows(gradleSigns.Counted) && !c.Shows(tool.Marks{testTaskRan}) {
		c.VetoIf(evidence.FailedToLoad, "Compilation failed", "Compilation error", "Script compilation error",
			"not found in root project", "Could not resolve")
	}
	root := c.Folder(o.Value("-p --project-dir"))
	ranBuildScripts(c, root)
	for _, operand := range o.Operands {
		split := strings.LastIndex(operand, ":") + 1
		dir, name := c.Disk.Abs(root, strings.Trim(strings.ReplaceAll(operand[:split], ":", "/"), "/")), operand[split:]
		if describePrograms(c, dir, name, o) {
			continue
		}
		tests := tool.IsTestTask(name) && name != "testClasses" || strings.HasSuffix(name, "Test") || argv.Words("check build allTests").Has(name)
		buildGoals{
			runs:     argv.Words("run bootRun").Has(name),
			compiles: tests || argv.Words("run bootRun compileJava compileKotlin classes jar bootJar assemble").Has(name),
		}.describe(c, func(*disk.View) []string { return []string{dir} })
		if tests && !argv.AnyIn(o.Values("-x --exclude-task"), "test") {
			gradleTests(c, dir, name, o)
		}
	}
}

// gradleTests describes a task that tests the project in a folder and those below it.
func gradleTests(c *tool.Call, dir, task string, o argv.Options) {
	signs, filter := gradleSigns, strings.Join(o.Values("--tests"), ",")
	signs.Quiet = o.Has("-q --quiet -w --warn")
	// With --continue, other modules are tested after one fails to compile.
	goesOn := o.Has("--continue") && c.Shows(tool.Marks{"Execution failed for task '%s:compile"})
	if goesOn {
		signs.Counted = append(tool.Marks{testTaskRan}, signs.Counted...)
	}
	// Agents search the XML reports once they have hidden Gradle's own output.
	if counts := (tool.Marks{`tests="%d"`}); c.Shows(counts) && !hasOldReports(c, dir) {
		signs.Counted = slices.Concat(counts, signs.Counted)
	}
	c.MustShow(&signs)
	if c.Shows(tool.Marks{"actionable task"}) && !c.Shows(tool.Marks{"actionable task%s executed"}) {
		c.RanNothing(evidence.Replayed)
	}
	// A failed build names each task that it came to.
	onlyListed := (c.AllHeard() || goesOn) && c.Said("BUILD FAILED") && c.Said("> Task :")
	c.Runs(func(r *tool.Run) {
		project := r.ProjectDir(dir)
		idleBecause := func(file string) evidence.Reason {
			task := "> Task %s:" + path.Base(moduleOf(file)) + ":"
			rootModule := path.Dir(r.Disk.Nearest(project, "settings.gradle", "settings.gradle.kts"))
			if moduleOf(file) == rootModule || !r.Shows(tool.Marks{task}) && moduleOf(file) == project {
				task = "> Task :"
			}
			switch {
			case r.Shows(tool.Marks{task + "test UP-TO-DATE", task + "test FROM-CACHE"}):
				return evidence.Replayed
			case r.Shows(tool.Marks{task + "test NO-SOURCE", task + "test SKIPPED"}),
				onlyListed && !r.Shows(tool.Marks{task + "%sest$", task + "%sest FAILED"}):
				return evidence.NoTests
			}
			return ""
		}
		follow := func() {
			runTests(r, filter, r.TestFiles(project, func(file string) bool {
				selected := inTestsOf(task, file) && selects(r.Disk, filter, file) && holdsTests(r.Disk, file) && !isExcluded(r.Disk, file)
				return selected && (!argv.Words("test build check").Has(task) || idleBecause(file) == "")
			}))
		}
		idle := slices.DeleteFunc(r.Unsettled(), func(file string) bool { return idleBecause(file) == "" })
		for _, file := range idle {
			r.Miss(file, idleBecause(file))
		}
		if filter == "" {
			r.WholeSuiteOf(project, func(file string) bool { return !slices.Contains(idle, file) }, follow)
		} else {
			follow()
		}
	})
}

// hasOldReports reports whether those of a build are all from before the call, as they are after a compiler's error.
func hasOldReports(c *tool.Call, dir string) bool {
	reports := slices.Concat(c.Disk.Glob(dir+"/build/test-results/*/*.xml"), c.Disk.Glob(dir+"/*/build/test-results/*/*.xml"))
	return len(reports) > 0 && !slices.ContainsFunc(reports, func(file string) bool { return c.Disk.ModTime(file).After(c.Outcome.Started) })
}

// inTestsOf reports whether a file is in a source set that a task tests: its own, as for integrationTest, or one of the usual ones.
func inTestsOf(task, file string) bool {
	set, _, _ := strings.Cut(strings.TrimPrefix(file, moduleOf(file)+"/src/"), "/")
	if strings.HasSuffix(task, "Test") && !strings.HasPrefix(task, "test") {
		return set == task || set == "commonTest" || set == "test" && task != "jvmTest"
	}
	return argv.Words("test commonTest jvmTest").Has(set)
}

// holdsTests tells a test class from a helper, by its name or its annotations.
func holdsTests(view *disk.View, file string) bool {
	if disk.Match("{Test*,*Test,*Tests,*Spec,*IT}", disk.Stem(file)) {
		return true
	}
	text, _ := view.Text(file)
	return substr.ContainsAny(text, "@Test", "@ParameterizedTest", ".Test ", "Spec(")
}

// isExcluded reports whether a module's build script leaves a test out, as in `exclude "**/Slow*"`.
func isExcluded(view *disk.View, file string) bool {
	script, _ := view.Text(view.First(moduleOf(file), "build.gradle", "build.gradle.kts"))
	for line := range strings.Lines(script) {
		_, rest, excludes := strings.Cut(line, "exclude")
		for _, pattern := range scan.Strings(rest, &scan.CLike) {
			class := strings.TrimSuffix(file[1:], disk.Ext(file)) + ".class"
			if excludes && strings.Contains(pattern, "/") && disk.Match("**/"+pattern, class) {
				return true
			}
		}
	}
	return false
}
