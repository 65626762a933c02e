package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

var unittestSigns = tool.Signs{
	Runner:  "unittest",
	Summary: tool.Marks{"Ran %d test%s in "},
	Stopped: tool.Marks{"^SystemCheckError: "},
	Empty:   tool.Marks{"Ran 0 tests", "NO TESTS RAN", "Found 0 test(s)"},
	Hints: tool.Marks{
		"^OK$", "^OK (", "^FAILED (", " ... ok", " ... FAIL", " ... ERROR", "^FAIL: ", "AssertionError",
		"^Destroying test database", `.py", line %d, in test`, `.py", line %d, in setUp`,
	},
	Banner: tool.Marks{"Found %d test(s)", "^Creating test database"},
	Idle:   "5",
}

const defaultTestPattern = "test*.py"

func unittest(c *tool.Call, args []string) {
	o := argv.Grammar{Valued: "-s --start-directory -p --pattern -t --top-level-directory -k --durations", Cluster: true}.Parse(args)
	if o.Has("-h --help") {
		return
	}
	labels, pattern := o.Operands, o.Value("-p --pattern")
	if argv.At(labels, 0) == "discover" { // then come a folder and a pattern
		pattern = cmp.Or(pattern, argv.At(labels, 2))
		labels = labels[1:min(len(labels), 2)]
	}
	unittestLabels(c, c.Dir, cmp.Or(pattern, defaultTestPattern), append(slices.Clip(labels), o.Values("-s --start-directory")...), nil)
}

// unittestLabels runs tests named by dotted name, file or folder, or else all that discovery finds.
// A framework may give a function, which learns of the test files before they load.
func unittestLabels(c *tool.Call, dir, pattern string, labels []string, prepare func(p *Python, tests []string)) {
	c.MustShow(&unittestSigns)
	if onlyStandInsRan(c) {
		c.RanNothing(evidence.NoTests)
	}
	roots := append([]string{dir}, c.SearchPath(c.Getenv("PYTHONPATH"))...)
	c.Runs(func(r *tool.Run) {
		p := newPython(r, r.Walk(evidence.NamedTest), dir, roots...)
		run := func(label string) {
			tests := discover(r, p, label, pattern)
			if prepare != nil {
				prepare(p, tests)
			}
			for file := range r.MostPromising(tests) {
				p.Test(file)
			}
		}
		if len(labels) == 0 || len(labels) == 1 && r.Disk.Abs(dir, labels[0]) == dir {
			r.WholeSuite(r.ProjectDir(dir), func() { run(".") })
			return
		}
		for _, label := range labels {
			run(label)
		}
	})
}

// onlyStandInsRan reports whether every test was skipped, or stands for a name that its module lacks.
func onlyStandInsRan(c *tool.Call) bool {
	ran, idle := 0, 0
	for line := range c.Lines(unittestSigns.Summary[0]) {
		ran += tool.Number(line)
	}
	for line := range c.Lines("^OK (skipped=%d)") {
		idle += tool.Number(line)
	}
	if !c.Said("Failed to import test module") {
		idle += c.Count(tool.Marks{"^ERROR: %sunittest.loader._FailedTest"})
	}
	return ran > 0 && ran == idle
}

// discover returns the test files of a label. A search goes down into packages only.
func discover(r *tool.Run, p *Python, label, pattern string) []string {
	target := r.Disk.Abs(p.Dir, label)
	if !r.Disk.IsDir(target) && !isSource(label) {
		p.Import(label)
		target = r.Disk.Abs(p.Dir, strings.ReplaceAll(label, ".", "/"))
		if module, _ := p.Find(label); !r.Disk.Exists(target) {
			// The label may go on to a class and a method.
			target += ".py"
			if module != "" && path.Base(module) != "__init__.py" {
				target = module
			}
		}
	}
	return r.Selected([]string{target}, func(file string) bool {
		for dir := path.Dir(file); len(dir) > len(target) && r.Disk.Exists(file); dir = path.Dir(dir) {
			if !r.Disk.IsFile(dir + "/__init__.py") {
				return false
			}
		}
		return fnmatch(pattern, path.Base(file))
	})
}
