package jvm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/tool"
)

var junitSigns = tool.Signs{
	Runner:  "junit",
	Counted: tool.Marks{"^OK (%d test", " %d tests successful", " %d tests failed"},
	Stopped: tool.Marks{"Could not find class [", "initializationError", "Could not find or load main class"},
	Empty:   tool.Marks{"^OK (0 tests", " 0 tests found"},
	Hints:   tool.Marks{"^Tests run: %d,"},
}

// isJUnit reports whether a main class or a jar is one of JUnit's own launchers.
func isJUnit(name string) bool {
	return name == "org.junit.runner.JUnitCore" || name == "org.junit.platform.console.ConsoleLauncher" ||
		strings.HasPrefix(path.Base(name), "junit-platform-console")
}

// junit runs the test classes that a launcher is given, or all that it finds. They were compiled into the first folder of the class path.
func junit(c *tool.Call, args []string, searched string) {
	const selectors = "-c --select-class -m --select-method"
	o := argv.Grammar{Valued: classPath + " " + selectors + " -p --select-package -n --include-classname --details --reports-dir"}.Parse(args)
	if o.Has(argv.Informational+" -h") || slices.Contains(o.Operands, "discover") {
		return
	}
	c.MustShow(&junitSigns)
	c.Runs(func(r *tool.Run) {
		project := r.ProjectDir(c.Dir)
		var tests []string
		for _, selector := range append(o.Values(selectors), o.Operands...) {
			class, _, _ := strings.Cut(selector, "#")
			tests = append(tests, javaClass(r, project, class)...)
		}
		if o.Has("--scan-classpath --scan-class-path") {
			tests = r.TestFiles(project, func(file string) bool {
				return strings.HasSuffix(disk.Stem(file), "Test") || strings.HasSuffix(disk.Stem(file), "Tests")
			})
		}
		out := argv.At(c.SearchPath(cmp.Or(o.Value(classPath), searched)), 0)
		for _, file := range (launch{isTest: true}).reached(r, tests) {
			if r.Tracked(file) != nil {
				r.RanBuilt(file, classes, classFile(r, out, file))
			}
		}
	})
}
