package jvm

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// This file has what Maven and Gradle share.

// buildGoals is what a build does apart from testing.
type buildGoals struct {
	compiles, runs bool
	main           string
	launch         launch
}

// noJava is how the launchers of both say that they cannot start.
const noJava = "JAVA_HOME %svariable"

// runSigns tells a program that a build started and that failed, from a build that failed before it.
var runSigns = tool.Signs{
	Runner: "java build",
	Counted: tool.Marks{
		"^Exception in thread ", "finished with non-zero exit value", "terminated with exit code", "Application run failed",
		"at %s.main (", "at %s.main(", "Started %s in %s seconds",
	},
	Stopped: tool.Marks{"BUILD FAILED", "BUILD FAILURE", "[Help 1]", "Unable to parse command line", noJava},
	Open:    true,
	Own:     "1",
}

// describe applies the goals to the folders of some modules.
func (goals buildGoals) describe(c *tool.Call, modules func(*disk.View) []string) {
	if goals.compiles {
		c.Builds(func(r *tool.Run) {
			dirs := modules(r.Disk)
			r.Built(classes, slices.DeleteFunc(r.Unsettled(), func(file string) bool {
				return !slices.ContainsFunc(dirs, func(dir string) bool { return r.Owns(r.Disk.Real(dir), file) })
			})...)
		})
	}
	if goals.runs {
		c.MustShow(&runSigns)
		c.Runs(func(r *tool.Run) {
			for _, module := range modules(r.Disk) {
				goals.run(r, module)
			}
		})
	}
	if goals.runs && c.DoesNotEnd() {
		serveModule(c, argv.At(modules(c.Disk), 0))
	}
}

func (goals buildGoals) run(r *tool.Run, module string) {
	mains := mainsNamed(r, module, goals.main)
	if goals.compiles && len(mains) == 1 {
		r.Built(classes, launch{}.reached(r, mains)...)
	}
	goals.launch.ranClasses(r, mains, func(string) string { return module })
}

// testLaunch returns a run of the tests that a build's filter selects, and that have some tags.
func testLaunch(filter string, tags symbols.Filter) launch {
	if strings.Contains(filter, "!") {
		filter = ""
	}
	names := strings.NewReplacer(",", "|", "+", "|").Replace(filter) // Surefire joins methods by "+"
	return launch{isTest: true, filter: append(tags, names)}
}

// ranTests clears some test classes and what they lead to.
func (l launch) ranTests(r *tool.Run, tests []string) {
	for _, file := range l.reached(r, tests) {
		r.Ran(file, evidence.NamedTest, "")
	}
}

// selects reports whether a filter selects a test class of a file. In Kotlin, neither these nor their package need be named after its path.
func selects(view *disk.View, filter, file string) bool {
	byPath := strings.ReplaceAll(strings.TrimSuffix(file, disk.Ext(file)), "/", ".")
	if matches := matchesFilter(filter, byPath); matches || strings.Contains(filter, "!") {
		return matches
	}
	text, _ := view.Text(file)
	if mayHaveMethod(filter, text) {
		return true
	} else if isJava(file) {
		return false
	}
	return slices.ContainsFunc(readSource(file, text).Declarations, func(d symbols.Declaration) bool {
		return d.Kind == symbols.Type && d.Owner == "" && matchesFilter(filter, "."+strings.ReplaceAll(d.Scope, "/", ".")+"."+d.Name)
	})
}

// mayHaveMethod reports whether a filter names a method alone, as in "*.addsUp", that a source has or may inherit.
func mayHaveMethod(filter, text string) bool {
	return slices.ContainsFunc(strings.Split(filter, ","), func(pattern string) bool {
		name := strings.TrimLeft(pattern, "*.")
		start, _, _ := strings.Cut(name, "*")
		return name != pattern && name >= "a" && !strings.Contains(name, ".") && substr.ContainsAny(text, start, " extends ", "Test : ")
	})
}

// matchesFilter reports whether a filter such as "CartTest#total", "CartTest$Empty", "shop.*" or "*IT,!SlowIT" selects a test class. The empty one selects all.
func matchesFilter(filter, dotted string) bool {
	selected := !slices.ContainsFunc(strings.Split(filter, ","), func(part string) bool { return part != "" && part[0] != '!' })
	for pattern := range strings.SplitSeq(filter, ",") {
		pattern, excludes := strings.CutPrefix(strings.ReplaceAll(strings.TrimSuffix(pattern, ".java"), "/", "."), "!")
		pattern, method, _ := strings.Cut(pattern, "#")
		pattern, nested, _ := strings.Cut(pattern, "$")
		// Gradle writes a method after a dot.
		class := pattern[:max(strings.LastIndex(pattern, "."), 0)]
		matches := disk.Match("*."+pattern, dotted) || strings.Trim(class, "*") != "" && disk.Match("*."+class, dotted)
		// Or a "*" may take the dot.
		if start, _, isGlob := strings.Cut(strings.TrimLeft(pattern, "*"), "*"); isGlob && start != "" {
			matches = matches || disk.Match("*"+start, dotted)
		}
		if matches && excludes && method == "" && nested == "" {
			return false
		}
		selected = selected || matches && !excludes
	}
	return selected
}

// readFailures reads the compiler's errors as Maven prints them.
func readFailures(f *imports.Failures, lines []string) {
	for _, line := range lines {
		place, isError := strings.CutPrefix(line, "[ERROR] ")
		if site, _, ok := imports.ParseSite(place); ok && isError && isSource(site.File) {
			f.AddBroken(site)
		}
	}
}
