package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
)

// finding is what a step's reports show of a dirty file's change.
type finding struct {
	answer     coverage.Answer
	report     string
	fromSource bool
	function   string // the changed function that was entered
	// untold is the changed functions that a report of the file cannot show, such as "def f(): return 1".
	// It is set only if the others need no inference.
	untold []change.Function
}

// findings reads a step's reports. If proof is needed, a zero need not be one that could have seen the whole run.
func (r *Run) findings(act *action, needsProof bool) map[*Tracked]finding {
	runsCode := len(act.later) > 0 && r.Start != shell.No && r.veto == ""
	if !runsCode || len(act.measuredIn) == 0 || len(r.files) == 0 {
		return nil
	}
	r.findReports()
	findings := map[*Tracked]finding{}
	for _, m := range act.measuredIn {
		// Reports in one folder hold the same counts in different formats.
		var folders []string
		for _, report := range m.owned {
			r.compared += len(r.files)
			open := slices.DeleteFunc(r.AllTracked(), func(t *Tracked) bool { return t.cleared || findings[t].answer == coverage.Hit })
			if len(open) == 0 || r.compared > maxCompared {
				return findings
			}
			if slices.Contains(folders, path.Dir(report)) || r.read(m, report) == nil {
				continue
			}
			folders = append(folders, path.Dir(report))
			for _, t := range open {
				found := r.find(m, report, t, needsProof)
				if found.answer != coverage.Unknown || len(found.untold) > 0 {
					findings[t] = found
				}
			}
		}
	}
	return findings
}

// find returns what one report shows of a file's change.
func (r *Run) find(m *measurement, report string, t *Tracked, needsProof bool) finding {
	counts := r.read(m, report)[t.File]
	if counts == nil || !r.measuredAsItIs(m, report, t) || m.NeedsBuild && len(t.Builds) == 0 {
		return finding{}
	}
	found := finding{answer: coverage.Hit, report: report, fromSource: m.FromSource}
	changed := r.ChangedIn(t)
	if len(changed) == 0 {
		// Loading is enough. Zeros do not deny it, since top-level code need not be counted.
		if counts.Loaded() {
			return found
		}
		return finding{}
	}

	text, _ := r.Disk.Text(t.File)
	lines := strings.Split(text, "\n")
	lang := cmp.Or(r.LanguageOf(t.File), r.ScriptLanguage(text), &Language{})
	var untold []change.Function
	for _, function := range changed {
		switch counts.Entered(spanOf(function, t.all, lines), lang.Coverage.Counting) {
		case coverage.Hit:
			found.function = function.Name
			return found
		case coverage.Unknown:
			untold = append(untold, function)
		}
	}

	seen := !lang.Coverage.OwnTestsOnly
	if m.Sees != nil {
		seen = m.Sees(r, t.File)
	}
	switch {
	case len(untold) > 0 && (seen || needsProof):
		return finding{untold: untold}
	case !seen:
		return finding{}
	}
	found.answer = coverage.Missed
	return found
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
		r.reportTooLarge = true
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
func (r *Run) measuredAsItIs(m *measurement, report string, t *Tracked) bool {
	saved := r.Disk.ModTime(t.File)
	if saved.After(r.Disk.ModTime(report)) {
		return false
	}
	// By the disk's coarse clock, an edit just before the command may seem to be the command's.
	isAsEdited := !t.Own && !saved.After(t.Edited)
	if isAsEdited || !r.Changed(t.File) {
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

// headerEnds start a line on which a function's header ends, and on which its body may begin.
var headerEnds = []string{"def ", "async def ", ")", "]"}

// spanOf returns a function's lines, given all the functions and lines of its file.
func spanOf(f change.Function, all []change.Function, lines []string) coverage.Span {
	span := coverage.Span{First: f.Line, Body: max(f.BodyLine, f.Line+1), Last: f.EndLine}
	opening := strings.TrimSpace(argv.At(lines, f.BodyLine-1))
	// A Python body that follows its header is one line. A longer one that starts with "def" starts with an inner function.
	if f.BodyLine == f.EndLine && substr.HasAnyPrefix(opening, headerEnds...) {
		span.Body = f.BodyLine + 1
	}
	i, _ := slices.BinarySearchFunc(all, f.Line, func(other change.Function, line int) int { return other.Line - line })
	span.Shared = i+1 < len(all) && all[i+1].Line == f.Line
	return span
}
