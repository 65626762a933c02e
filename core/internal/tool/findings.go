package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/shell"
)

// findings reads a step's reports. If proof is needed, a zero need not be one that could have seen the whole run.
func (r *Run) findings(act *action, needsProof bool) map[*Tracked]finding {
	if len(act.measuredIn) == 0 || len(act.later) == 0 || len(r.files) == 0 || r.Start == shell.No || r.veto != "" {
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
	if counts == nil || !r.measuredAsItIs(m, report, t.File) || m.NeedsBuild && len(t.Builds) == 0 {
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
		switch counts.Entered(spanOf(function, t.outline.Functions, lines), lang.Coverage.Counting) {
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
