package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/coverage"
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

// claim says that a measurement may have written a report.
type claim struct {
	report   string
	lang     *Language
	owner    *measurement
	strength claimStrength
}

// findReports gives each report that the command wrote to the one measurement, in each language, that it belongs to.
func (r *Run) findReports() {
	if r.reports != nil {
		return
	}
	r.reports = map[string]coverage.Report{}
	if r.Outcome.Started.IsZero() || r.Replay || len(r.measurements) > maxMeasurements {
		return
	}
	var claims []claim
	lastAsked := map[*Language]*measurement{}
	for _, m := range r.measurements {
		c := m.call
		if r.Trace.Started(c.Step) == shell.No || c.Refused {
			continue
		}
		m.resolve()
		owner, strength := m, mightWrite
		switch {
		case m.Asked:
			lastAsked[c.Lang], strength = m, askedForCoverage
		case m.converts && lastAsked[c.Lang] != nil:
			owner, strength = lastAsked[c.Lang], askedForCoverage
			owner.writer = c.Step
		case m.converts:
			strength = convertsOldData
		}
		for _, report := range r.fresh(r.ReportsIn(c.Dir, c.Arguments...)) {
			claims = withClaim(claims, claim{report, c.Lang, owner, namedTheReport})
		}
		for _, report := range r.fresh(slices.Concat(m.Reports, r.usualPlaces(c))) {
			claims = withClaim(claims, claim{report, c.Lang, owner, strength})
		}
	}
	for _, won := range claims {
		if !won.owner.Cumulative {
			won.owner.owned = append(won.owner.owned, won.report)
		}
	}
}

// withClaim adds a claim to the strongest ones so far, unless its report has a stronger one.
func withClaim(claims []claim, next claim) []claim {
	rival := slices.IndexFunc(claims, func(other claim) bool { return other.lang == next.lang && other.report == next.report })
	switch {
	case rival < 0 && len(claims) < maxReports:
		return append(claims, next)
	case rival >= 0 && next.strength >= claims[rival].strength:
		claims[rival] = next
	}
	return claims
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

// reportExtensions end the names of reports.
const reportExtensions argv.Words = ".xml .json .info .lcov .out"

// ReportsIn returns the words that could name a report in some arguments or config files, resolved against dir.
func (a *Analysis) ReportsIn(dir string, texts ...string) (reports []string) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(" \t\n=,\"'`[]", r) }
	for _, text := range texts {
		words := strings.FieldsFunc(text, isSeparator)
		if !strings.Contains(text, "\n") { // an argument may name a path with spaces
			words = append(words, text[strings.IndexByte(text, '=')+1:])
		}
		for _, word := range words {
			// pytest-cov puts the format first, as in xml:out/cov.xml. One letter there is a drive.
			if format, rest, _ := strings.Cut(word, ":"); len(format) > 1 && rest != "" {
				word = rest
			}
			if reportExtensions.Has(disk.Ext(word)) {
				reports = append(reports, shell.Resolve(a.Disk, dir, word))
			}
		}
	}
	return reports
}

// ReportsUnder returns the reports that tools write into a folder of their own, the most exact first.
func ReportsUnder(dir string) (reports []string) {
	for _, name := range []string{"coverage-final.json", "lcov.info", "cobertura-coverage.xml", "coverage.xml", "clover.xml"} {
		reports = append(reports, path.Join(dir, name))
	}
	return reports
}
