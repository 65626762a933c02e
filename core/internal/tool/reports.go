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

// commonPlaces is where the tools of many languages write reports, besides the folder coverage.
const commonPlaces argv.Words = "lcov.info coverage.xml cobertura.xml"

// Limits on one command: the runs whose reports are looked for, and those reports.
const (
	maxMeasurements = 500
	maxReports      = 1000
)

// claimStrength orders the steps that may have written one report. Among equals, the last one did.
type claimStrength int

const (
	mightWrite claimStrength = iota
	// A converter with no measured run before it writes out old data, and keeps it to itself.
	convertsOldData
	askedForCoverage
	namedTheReport
)

// findReports gives each report that the command wrote to the one measurement, in each language, that it belongs to.
func (r *Run) findReports() {
	if r.reports != nil {
		return
	}
	r.reports = map[string]coverage.Report{}
	if r.Outcome.Started.IsZero() || r.Replay || len(r.measurements) > maxMeasurements {
		return
	}
	type claim struct {
		lang     *Language
		report   string
		owner    *measurement
		strength claimStrength
	}
	var claims []claim
	lastAsked := map[*Language]*measurement{}
	for _, m := range r.measurements {
		c := m.call
		if r.Trace.Started(c.Step) == shell.No || c.Refused {
			continue
		}
		m.resolve()
		next := claim{lang: c.Lang, owner: m}
		switch {
		case m.Asked:
			lastAsked[c.Lang], next.strength = m, askedForCoverage
		case m.converts && lastAsked[c.Lang] != nil:
			next.owner, next.strength = lastAsked[c.Lang], askedForCoverage
			next.owner.writer = c.Step
		case m.converts:
			next.strength = convertsOldData
		}
		named := r.fresh(r.ReportsIn(c.Dir, c.Arguments...))
		for _, report := range slices.Concat(named, r.fresh(m.Reports), r.fresh(r.usualPlaces(c))) {
			made := next
			made.report = report
			if slices.Contains(named, report) {
				made.strength = namedTheReport
			}
			i := slices.IndexFunc(claims, func(other claim) bool { return other.lang == c.Lang && other.report == report })
			if i < 0 && len(claims) < maxReports {
				claims = append(claims, made)
			} else if i >= 0 && made.strength >= claims[i].strength {
				claims[i] = made
			}
		}
	}
	for _, won := range claims {
		if !won.owner.Cumulative {
			won.owner.owned = append(won.owner.owned, won.report)
		}
	}
}

// fresh returns the places that hold a file written since the command started.
func (r *Run) fresh(places []string) (reports []string) {
	for _, place := range places {
		if shell.Known(place) && r.Disk.IsFile(place) && r.Disk.ModTime(place).After(r.Outcome.Started) {
			reports = append(reports, r.Disk.Real(place))
		}
	}
	return reports
}

// usualPlaces returns where a call's tools write reports by default.
func (r *Run) usualPlaces(c *Call) (places []string) {
	names := commonPlaces.List()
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
	return places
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
