package tool

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
)

// finding is what a step's reports show of a dirty file's change.
type finding struct {
	answer   coverage.Answer
	report   string
	function string // the changed function that was entered
	// untold is set if a report has the file, and by its nature cannot show a changed function.
	untold bool
}

// observeWithReports lets inference observe a step, and adds what the step's reports show.
// Where a report alone can settle a file, it goes first, so that inference has less to read.
func (r *Run) observeWithReports(act *action, infer func()) {
	findings := r.findings(act, func(m *measurement) bool { return m.FromSource && act.tests })
	r.observeFindings(findings)
	infer()
	later := r.findings(act, func(m *measurement) bool { return !m.FromSource || !act.tests })
	r.observeFindings(later)

	if r.NeedsProof && act.tests && !r.Replay {
		for i, o := range r.observations {
			if r.needsReport(o) && !findings[o.File].untold && !later[o.File].untold {
				r.observations[i] = evidence.Observation{File: o.File, Strength: o.Strength, Reason: evidence.NoReport}
			}
		}
	}
}

// findings reads the reports of some of a step's measurements.
func (r *Run) findings(act *action, chosen func(*measurement) bool) map[string]finding {
	if len(act.measuredIn) == 0 || len(act.later) == 0 || len(r.files) == 0 || r.Start == shell.No || r.veto != "" {
		return nil
	}
	findings := map[string]finding{}
	for _, m := range act.measuredIn {
		r.findReports()
		if !chosen(m) {
			continue
		}
		// Reports in one folder hold the same counts in different formats.
		var folders []string
		for _, report := range m.owned {
			files := slices.DeleteFunc(r.AllTracked(), func(t *Tracked) bool { return t.cleared || findings[t.File].answer == coverage.Hit })
			if len(files) == 0 || slices.Contains(folders, path.Dir(report)) || r.read(m, report) == nil {
				continue
			}
			folders = append(folders, path.Dir(report))
			for _, t := range files {
				found := r.find(m, report, t)
				if found.answer > findings[t.File].answer || found.untold {
					findings[t.File] = found
				}
			}
		}
	}
	return findings
}

// find returns what one report shows of a file's change.
func (r *Run) find(m *measurement, report string, t *Tracked) finding {
	counts := r.read(m, report)[t.File]
	if counts == nil || !r.measuredAsItIs(m, report, t.File) || m.NeedsBuild && len(t.Builds) == 0 {
		return finding{}
	}
	changed := r.ChangedIn(t)
	if len(changed) == 0 {
		// Loading is enough. A report of zeros does not deny it, since top-level code need not be counted.
		if counts.Loaded() {
			return finding{answer: coverage.Hit, report: report}
		}
		return finding{}
	}

	text, _ := r.Disk.Text(t.File)
	lines := strings.Split(text, "\n")
	measured := cmp.Or(r.LanguageOf(t.File), r.ScriptLanguage(text), &Language{}).Coverage
	found := finding{answer: coverage.Missed, report: report}
	for _, function := range changed {
		switch counts.Entered(spanOf(function, t.outline.Functions, lines), measured.Counting) {
		case coverage.Hit:
			return finding{answer: coverage.Hit, report: report, function: function.Name}
		case coverage.Unknown:
			found = finding{untold: true}
		}
	}
	seen := !measured.OwnTestsOnly
	if m.Sees != nil && !found.untold {
		seen = m.Sees(r, t.File)
	}
	if !seen {
		found.answer = coverage.Unknown
	}
	return found
}

// headerEnds start a line on which a function's header ends, and on which its body may begin.
var headerEnds = []string{"def ", "async def ", ")", "]"}

// spanOf returns a function's lines, given all the functions and lines of its file.
func spanOf(f change.Function, all []change.Function, lines []string) coverage.Span {
	span := coverage.Span{First: f.Line, Body: max(f.BodyLine, f.Line+1), Last: f.EndLine}
	opening := strings.TrimSpace(argv.At(lines, f.BodyLine-1))
	// A Python body that follows its header is one line. A longer one that starts with "def" starts with an inner function.
	if f.BodyLine == f.EndLine && slices.ContainsFunc(headerEnds, func(end string) bool { return strings.HasPrefix(opening, end) }) {
		span.Body = f.BodyLine + 1
	}
	i, _ := slices.BinarySearchFunc(all, f.Line, func(other change.Function, line int) int { return other.Line - line })
	span.Shared = i+1 < len(all) && all[i+1].Line == f.Line
	return span
}

func (r *Run) observeFindings(findings map[string]finding) {
	for _, file := range slices.Sorted(maps.Keys(findings)) {
		found := findings[file]
		o := evidence.Observation{File: file, Strength: evidence.Seen, Via: found.report}
		switch {
		case found.answer == coverage.Hit && !r.inferred(file, evidence.StaleBuild):
			o.Ran, o.Reason = true, evidence.InReport
			if found.function != "" {
				o.Calls = []string{found.function}
			}
			r.Observe(o)
		case found.answer == coverage.Missed && !r.inferred(file, evidence.RunDirectly):
			o.Reason = evidence.NotInReport
			r.Tracked(file).missed = true
			r.Observe(o)
		}
	}
}

// inferred reports whether the step has an observation of a file with this reason.
func (r *Run) inferred(file string, why evidence.Reason) bool {
	return slices.ContainsFunc(r.observations, func(o evidence.Observation) bool { return o.File == file && o.Reason == why })
}

// needsReport reports whether an observation would clear a changed function that a report could have shown.
func (r *Run) needsReport(o evidence.Observation) bool {
	t := r.files[r.Disk.Key(o.File)]
	if !o.Ran || o.Strength == evidence.Seen || t == nil || o.Reason == evidence.NamedTest || o.Reason == evidence.TestSetup {
		return false
	}
	return r.CanShow(t.File) && len(r.ChangedIn(t)) > 0
}

// testFolders and testMarks tell the code of tests, which reports leave out.
const (
	testFolders argv.Words = "test tests __tests__ __mocks__ spec testdata e2e"
	testMarks   argv.Words = "test tests spec conftest"
)

// CanShow reports whether a project's tests can be asked for a report that has this file.
func (p *Project) CanShow(file string) bool {
	lang := p.LanguageOf(file)
	inside, local := p.Disk.Rel(p.Root, file)
	nameParts := strings.FieldsFunc(disk.Stem(file), func(r rune) bool { return r == '.' || r == '_' })
	isTest := argv.AnyIn(strings.Split(path.Dir(inside), "/"), testFolders) ||
		testMarks.Has(argv.At(nameParts, 0)) || testMarks.Has(argv.At(nameParts, len(nameParts)-1))
	return lang != nil && lang.Coverage.Advise != nil && local && !isTest
}
