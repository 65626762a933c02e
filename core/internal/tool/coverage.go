package tool

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/shell"
)

// This file is what a language says about coverage reports. reports.go finds them, findings.go reads them,
// and proof.go weighs them against inference.

// Coverage is how a language's tools measure it. Only Counting is needed: reports in common places are found without more.
type Coverage struct {
	Counting coverage.Counting
	// Places is where its tools write by default, from a project's folder. A place may hold "*".
	Places argv.Words
	// OwnTestsOnly is set if a report leaves out, by default, what the tests of other packages or modules ran.
	OwnTestsOnly bool
	// Describe sees each call of one of the language's programs, and may call [Call.Measures], [Call.Converts] or [Call.Collects].
	Describe func(*Call)
	// Advise says how the project in a folder gets a report. Without it, the language is never asked for one.
	Advise func(p *Project, dir string) Advice
}

// Advice is how to get a report from a project's tests.
type Advice struct {
	Runner  string
	Command string
	Missing string // a package that the command needs, and that the project does not seem to have
}

// Measure is how a call, with all that it starts, is measured.
type Measure struct {
	// Asked is set if the command or the runner's config asks for coverage. Otherwise the call only might write a report.
	Asked bool
	// Reports is where it may write, besides its arguments and the usual places. Naming too many is harmless: only fresh reports are read.
	Reports []string
	// Cumulative is set if its counts include earlier runs, and so show nothing.
	Cumulative bool
	// FromSource is set if the runner never runs an older build, so that a report can take the place of inference.
	FromSource bool
	// NeedsBuild is set if a file must be known to have been built since its edit.
	NeedsBuild bool
	// Sees, if set, reports whether a zero for a file means that nothing in the run entered it.
	Sees func(r *Run, file string) bool
}

// measurement is a [Measure] in its place in the command.
type measurement struct {
	Measure
	call     *Call
	describe func() Measure // called once a dirty file could be affected
	converts bool           // it runs nothing, and writes out what an earlier step measured
	writer   *shell.Step    // the last step that may write its reports
	owned    []string       // the fresh reports that are its own
}

// Tests says that the call is a test runner. Its reports are looked for in its arguments and the usual places.
func (c *Call) Tests() {
	c.act.tests = true
	if c.act.measurement == nil {
		c.Measures(func() Measure { return Measure{} })
	}
}

// Measures says how the call, and the steps that it started, are measured. The function may read files.
func (c *Call) Measures(describe func() Measure) {
	m := c.measurement(describe)
	for _, step := range append([]*shell.Step{c.Step}, c.Since()...) {
		c.actions[step].measuredBy(m)
	}
}

// Collects says that the call writes a report from counters that programs leave whenever they run, as gcovr does.
func (c *Call) Collects(describe func() Measure) {
	m := c.measurement(describe)
	if len(c.measurements) <= maxMeasurements {
		for _, earlier := range c.actions {
			earlier.measuredBy(m)
		}
	}
}

// Converts says that the call writes a report of what an earlier step measured, as "coverage xml" does.
func (c *Call) Converts(describe func() Measure) { c.measurement(describe).converts = true }

// measurement returns the step's own measurement. A later description replaces an earlier one.
func (c *Call) measurement(describe func() Measure) *measurement {
	if c.act.measurement == nil {
		c.act.measurement = &measurement{writer: c.Step}
		c.measurements = append(c.measurements, c.act.measurement)
	}
	c.act.measurement.call, c.act.measurement.describe = c, describe
	return c.act.measurement
}

// resolve works out the measure, which may read the runner's config.
func (m *measurement) resolve() {
	m.Measure = m.describe()
	m.Asked = !m.converts && (m.Asked || slices.ContainsFunc(m.call.Arguments, asksForCoverage))
}

// asksForReport reports whether a step that has not run would be measured.
func (act *action) asksForReport() bool {
	return slices.ContainsFunc(act.measuredIn, func(m *measurement) bool {
		m.resolve()
		return m.Asked
	})
}

func (act *action) measuredBy(m *measurement) {
	if act != nil && !slices.Contains(act.measuredIn, m) {
		act.measuredIn = append(act.measuredIn, m)
	}
}

// asksForCoverage recognises options such as --coverage-clover, --cov-report or --collect:"XPlat Code Coverage".
func asksForCoverage(arg string) bool {
	arg = strings.ToLower(arg)
	return strings.HasPrefix(arg, "-") && strings.Contains(arg, "cov") && !strings.HasPrefix(arg, "--no-")
}

// Advise returns the folder of the project that holds dir, and how its tests get a report. The language must have a way.
func (p *Project) Advise(lang *Language, dir string) (string, Advice) {
	project := (&Analysis{Project: p}).projectDir(dir, lang)
	return project, lang.Coverage.Advise(p, project)
}
