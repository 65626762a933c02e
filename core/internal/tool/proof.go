package tool

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/evidence"
)

// observeWithReports lets inference observe a step, and adds what the step's reports show.
func (r *Run) observeWithReports(act *action, infer func()) {
	needsProof := r.needsProof(act)
	findings := r.findings(act, needsProof)
	var undecided []*Tracked
	narrowed := map[*Tracked][]change.Function{}
	for _, t := range filesOf(findings) {
		// A verdict that inference cannot change goes first, and spares its reading.
		// A hit waits if an older build may have run. A zero waits unless proof is needed, since a test may start a program that is not measured.
		found := findings[t]
		isFinalHit := found.answer == coverage.Hit && found.fromSource
		isFinalZero := found.answer == coverage.Missed && needsProof && r.CanShow(t.File)
		switch {
		case len(found.untold) > 0:
			narrowed[t], t.functions = t.functions, found.untold // inference may speak of these alone
		case isFinalHit || isFinalZero:
			r.observeFinding(t, found)
		default:
			undecided = append(undecided, t)
		}
	}
	infer()
	r.overruleInference(undecided, findings)
	if needsProof {
		r.withholdUnproven(findings)
	}
	for t, changed := range narrowed {
		t.functions = changed
	}
}

// needsProof reports whether only a report lets a step clear a changed function.
func (r *Run) needsProof(act *action) bool {
	if !r.NeedsProof || !act.tests || r.Replay {
		return false
	}
	// For a command that is explained before it runs, inference is the best guess at what its report will show.
	isForecast := r.Explaining && r.Outcome.Started.IsZero()
	return !isForecast || !act.asksForReport()
}

// overruleInference observes those findings of some files that stand against what was inferred.
func (r *Run) overruleInference(files []*Tracked, findings map[*Tracked]finding) {
	if len(files) == 0 {
		return
	}
	inferred := map[string]evidence.Reason{}
	for _, e := range evidence.Decide(r.observations) {
		inferred[e.File] = e.Reason
	}
	for _, t := range files {
		if findings[t].overrules(inferred[t.File]) {
			r.observeFinding(t, findings[t])
		}
	}
}

// withholdUnproven takes back each inferred run that a report could have shown.
func (r *Run) withholdUnproven(findings map[*Tracked]finding) {
	why := evidence.NoReport
	if r.reportTooLarge {
		why = evidence.PastLimit
	}
	unproven := map[string]*Tracked{}
	for _, o := range r.observations {
		t := r.files[r.Disk.Key(o.File)]
		if t != nil && r.needsReport(t, o) && len(findings[t].untold) == 0 {
			unproven[o.File] = t
		}
	}
	for i, o := range r.observations {
		// A file is noted as not called when it is loaded, before inference comes to the call.
		t := unproven[o.File]
		if t != nil && (o.Reason == evidence.NotCalled || r.needsReport(t, o)) {
			r.observations[i] = evidence.Observation{File: o.File, Strength: o.Strength, Reason: why}
		}
	}
}

// overrules reports whether a finding stands against what inference said of its file.
func (f finding) overrules(inferred evidence.Reason) bool {
	if f.answer == coverage.Hit {
		return inferred != evidence.StaleBuild
	}
	return f.answer == coverage.Missed && inferred != evidence.RunDirectly && inferred != evidence.StartedByTest
}

func (r *Run) observeFinding(t *Tracked, found finding) {
	o := evidence.Observation{File: t.File, Strength: evidence.Seen, Reason: evidence.NotInReport, Via: found.report}
	if found.answer == coverage.Hit {
		o.Ran, o.Reason = true, evidence.InReport
	}
	if found.function != "" {
		o.Calls = []string{found.function}
	}
	t.missed = t.missed || !o.Ran
	r.Observe(o)
}

// filesOf returns the files of some findings, in order.
func filesOf(findings map[*Tracked]finding) []*Tracked {
	return slices.SortedFunc(maps.Keys(findings), func(a, b *Tracked) int { return strings.Compare(a.File, b.File) })
}

// needsReport reports whether an observation would clear a changed function that a report could have shown.
func (r *Run) needsReport(t *Tracked, o evidence.Observation) bool {
	if !o.Ran || o.Strength == evidence.Seen || o.Reason == evidence.NamedTest || o.Reason == evidence.TestSetup {
		return false
	}
	return r.CanShow(t.File) && len(r.ChangedIn(t)) > 0
}

// The names of test code, which reports leave out.
const (
	testFolders  argv.Words = "test tests testing __tests__ __mocks__ mocks spec testdata e2e unittests integrationtests"
	testPatterns argv.Words = "test_* test-* test.* tests.* conftest.* *_test.* *.test.* *.spec.*"
)

// CanShow reports whether a project's tests can be asked for a report that has this file.
func (p *Project) CanShow(file string) bool {
	lang := p.LanguageOf(file)
	inside, local := p.Disk.Rel(p.Root, file)
	// A folder's last part counts, as in Shop.Tests.
	inTestFolder := slices.ContainsFunc(strings.Split(strings.ToLower(path.Dir(inside)), "/"), func(folder string) bool {
		return testFolders.Has(folder[strings.LastIndexByte(folder, '.')+1:])
	})
	isTest := slices.ContainsFunc(testPatterns.List(), func(pattern string) bool { return disk.Match(pattern, path.Base(file)) })
	return lang != nil && lang.Coverage.Advise != nil && local && !inTestFolder && !isTest
}
