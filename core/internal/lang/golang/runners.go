package golang

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/tool"
)

// This file has the runners that stand in front of "go test".

const gotestsumValued argv.Words = "-f --format --format-icons --hide-summary --jsonfile --jsonfile-timing-events --junitfile " +
	"--junitfile-project-name --junitfile-testcase-classname --junitfile-testsuite-name --max-fails --packages --post-run-command " +
	"--rerun-fails-max-failures --rerun-fails-report"

func gotestsum(c *tool.Call) {
	o := argv.Grammar{Valued: gotestsumValued}.Parse(c.Arguments)
	if !o.Has(argv.Informational) && argv.At(o.Own(), 0) != "tool" {
		args := append(slices.Clone(o.Operands), strings.Fields(o.Value("--packages"))...)
		if len(args) == 0 {
			args = []string{"./..."}
		}
		c.Showed("gotestsum", c.LinesWith("DONE ", " tests"))
		c.As("go", append([]string{"test"}, args...))
	}
}

const ginkgoValued = goValued + " -skip-package -compilers -seed -procs -nodes -label-filter -sem-ver-filter -focus -focus-file -skip-file " +
	"-flake-attempts -sleep-on-failure -json-report -gojson-report -junit-report -teamcity-report -output-dir -execution-trace " +
	"-poll-progress-after -poll-progress-interval -source-root -grace-period -output-interceptor-mode -repeat -after-run-hook"

var ginkgoSigns = tool.Signs{
	Runner:  "ginkgo",
	Counted: tool.Marks{"^Ran %d of %d Spec", " -- %d Passed", "| %d Failed", "^--- PASS", "^--- FAIL"},
	Stopped: tool.Marks{"^Failed to compile"},
	Empty:   tool.Marks{"^Ran 0 of ", " -- 0 Passed | 0 Failed", "Found no test suites"},
	Hints:   tool.Marks{"^Test Suite Passed", "[FAILED]"},
}

func ginkgo(c *tool.Call) {
	args := withSingleDashes(c.Arguments)
	if argv.Words("run watch").Has(argv.At(args, 0)) {
		args = args[1:]
	}
	// Here -p, -r and -trace are switches.
	recursive := slices.Contains(args, "-r")
	o := argv.Grammar{Valued: ginkgoValued}.Parse(slices.DeleteFunc(args, argv.Words("-p -trace").Has))
	names := o.Own()
	if o.Has("-h -help -dry-run") || argv.Words("build bootstrap generate labels outline unfocus version help").Has(argv.At(names, 0)) {
		return
	}
	if len(names) == 0 {
		names = []string{"."}
	}
	patterns := make([]string, len(names))
	for i, name := range names {
		patterns[i] = c.Path(name)
		if recursive && !strings.HasSuffix(name, "...") {
			patterns[i] += "/..."
		}
	}
	c.MustShow(&ginkgoSigns)
	tags := strings.FieldsFunc(o.Value("-tags"), isTagSeparator)
	c.Runs(func(r *tool.Run) { goTest(r, newGo(r.Analysis, c.Dir, tags, true), c.Dir, patterns, false) })
}
