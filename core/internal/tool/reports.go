package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
)

// usualPlaces is where the tools of many languages write reports, besides the folder coverage.
const usualPlaces argv.Words = "lcov.info coverage.xml cobertura.xml"

// maxMeasurements bounds the test runs in one command whose reports are looked for.
const maxMeasurements = 500

// findReports gives each report that the command wrote to the one measurement that it belongs to:
// the last that asked for coverage, or else the last that might have written it.
func (r *Run) findReports() {
	if r.reports != nil {
		return
	}
	r.reports = map[string]coverage.Report{}
	if r.Outcome.Started.IsZero() || r.Replay || len(r.measurements) > maxMeasurements {
		return
	}
	type claim struct {
		lang   *Language
		report string
	}
	var claims []claim
	owners := map[claim]*measurement{}
	lastAsked := map[*Language]*measurement{}
	for _, m := range r.measurements {
		c := m.call
		if r.Trace.Started(c.Step) == shell.No || c.Refused {
			continue
		}
		m.Measure = m.describe()
		m.Asked = !m.converts && (m.Asked || slices.ContainsFunc(c.Arguments, asksForCoverage))
		if m.Asked {
			lastAsked[c.Lang] = m
		}
		claimant := m
		if m.converts && lastAsked[c.Lang] != nil {
			claimant = lastAsked[c.Lang]
			claimant.writer = c.Step
		}
		for _, report := range r.freshReports(m) {
			key := claim{c.Lang, report}
			if owners[key] == nil {
				claims = append(claims, key)
			}
			if owners[key] == nil || claimant.rank() >= owners[key].rank() {
				owners[key] = claimant
			}
		}
	}
	for _, key := range claims {
		if owner := owners[key]; !owner.Cumulative {
			owner.owned = append(owner.owned, key.report)
		}
	}
}

// rank orders the claims to a report. A converter with no measured run before it writes out old data, and keeps it to itself.
func (m *measurement) rank() int {
	switch {
	case m.Asked:
		return 2
	case m.converts:
		return 1
	}
	return 0
}

// freshReports returns the places of a measurement that hold a file written since the command started.
func (r *Run) freshReports(m *measurement) (fresh []string) {
	c := m.call
	places := append(r.ReportsIn(c.Dir, c.Arguments...), m.Reports...)
	names := usualPlaces.List()
	for _, lang := range r.Languages {
		if c.Lang == nil || c.Lang.Name == lang.Name {
			names = append(names, lang.Coverage.Places.List()...)
		}
	}
	for _, dir := range r.projectsOf(c) {
		places = append(places, ReportsUnder(dir+"/coverage")...)
		for _, name := range names {
			if strings.Contains(name, "*") {
				places = append(places, r.Disk.Glob(path.Join(dir, name))...)
			} else {
				places = append(places, path.Join(dir, name))
			}
		}
	}
	for _, place := range places {
		if shell.Known(place) && r.Disk.IsFile(place) && r.Disk.ModTime(place).After(r.Outcome.Started) {
			fresh = append(fresh, r.Disk.Real(place))
		}
	}
	return fresh
}

// projectsOf returns the folders from which a call's usual places start:
// its own, its project's, and those of the modules below it that hold a dirty file.
func (r *Run) projectsOf(c *Call) []string {
	if !shell.Known(c.Dir) {
		return nil
	}
	dirs := []string{r.Disk.Real(c.Dir), r.projectDir(c.Dir, c.Lang)}
	seen := map[string]bool{}
	for _, t := range r.files {
		folder := path.Dir(t.File)
		if !seen[folder] && c.Lang.Has(t.File) && r.Owns(dirs[0], t.File) {
			seen[folder] = true
			dirs = append(dirs, r.projectDir(folder, c.Lang))
		}
	}
	r.compared += len(r.files)
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// read returns what a report says of the dirty files, or nil if it is no whole report. All of an event's reports share one size limit.
func (r *Run) read(m *measurement, report string) coverage.Report {
	counts, known := r.reports[report]
	if known {
		return counts
	}
	r.reports[report] = nil
	source, size, err := r.Disk.Open(report)
	if err != nil {
		return nil
	}
	defer source.Close()
	if r.bytesOfReports+size > coverage.MaxSize {
		return nil
	}
	r.bytesOfReports += size

	// A Go profile names files by import path, which every checkout of the project shares.
	checkout := Checkout(r.Disk.Style, r.Root, r.Disk.Real(m.call.Dir))
	var files []string
	for _, t := range r.AllTracked() {
		if Checkout(r.Disk.Style, r.Root, t.File) == checkout {
			files = append(files, t.File)
		}
	}
	r.reports[report], _ = coverage.Read(source, size, coverage.NewLocator(r.Disk, r.Root, m.call.Dir, report, files))
	return r.reports[report]
}

// measuredAsItIs reports whether a file's text is the one that the step ran, and that the report counts lines in.
func (r *Run) measuredAsItIs(m *measurement, report, file string) bool {
	if r.Disk.ModTime(file).After(r.Disk.ModTime(report)) {
		return false
	}
	if !r.Changed(file) {
		return true
	}
	// The command itself may have edited or formatted the file, as long as that came before the run.
	writer := max(slices.Index(r.Trace.Steps, m.writer), r.index)
	mayRewrite := func(step *shell.Step) bool {
		act := r.actions[step]
		return act != nil && (len(act.writes) > 0 || act.changes || act.sparing == evidence.OnlyChecked)
	}
	return slices.ContainsFunc(r.Trace.Steps[:r.index], mayRewrite) && !slices.ContainsFunc(r.Trace.Steps[r.index:writer], mayRewrite)
}
