package tool

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/web"
)

// outputEnds is how much is read from each end of a long output.
const outputEnds = 2 << 20

// readable returns an outcome whose output is of bounded size, with no colour codes or carriage returns.
func readable(o shell.Outcome) shell.Outcome {
	if len(o.Output) > 2*outputEnds {
		o.Output, o.Whole = o.Output[:outputEnds]+"\n"+o.Output[len(o.Output)-outputEnds:], false
	}
	o.Output = strings.ReplaceAll(o.Output, "\r\n", "\n")
	parts := strings.Split(o.Output, "\x1b[")
	for i, part := range parts[1:] {
		part = strings.TrimLeft(part, "0123456789;?")
		parts[i+1] = part[min(1, len(part)):]
	}
	o.Output = strings.Join(parts, "")
	return o
}

// CommandText returns the command as the agent wrote it.
func (a *Analysis) CommandText() string { return a.command.Text }

// Said reports whether the output holds any of the marks.
func (a *Analysis) Said(marks ...string) bool {
	return substr.ContainsAny(a.Outcome.Output, marks...)
}

// LinesWith counts the output's lines that hold all the marks.
func (a *Analysis) LinesWith(marks ...string) (n int) {
	if !a.Said(marks[0]) {
		return 0
	}
	for line := range strings.Lines(a.Outcome.Output) {
		if !slices.ContainsFunc(marks, func(mark string) bool { return !strings.Contains(line, mark) }) {
			n++
		}
	}
	return n
}

// Failures returns the compile errors and stack traces in the output.
func (a *Analysis) Failures() *imports.Failures {
	if a.failures == nil {
		var readers []imports.FailureReader
		for _, l := range a.Languages {
			if l.Failures != nil {
				readers = append(readers, l.Failures)
			}
		}
		a.failures = imports.ReadFailures(a.Disk, a.Outcome.Output+a.logged(), readers)
	}
	return a.failures
}

// RanNothing says that the call ran no code, whatever its status.
func (c *Call) RanNothing(why evidence.Reason) { c.act.veto = why }

// Vetoed reports whether the call has been found to run nothing.
func (c *Call) Vetoed() bool { return c.act.veto != "" }

// Veto says that the output shows the call to have failed before it ran anything.
func (c *Call) Veto(why evidence.Reason) {
	c.RanNothing(why)
	c.Failed(c.Name + " " + string(why))
}

// VetoIf is Veto, if the output holds one of the marks.
func (c *Call) VetoIf(why evidence.Reason, marks ...string) {
	if c.Said(marks...) {
		c.Veto(why)
	}
}

// RefusesIf says that a wrapper or task runner started nothing, if the output holds one of the marks.
func (c *Call) RefusesIf(marks ...string) {
	if i := slices.IndexFunc(marks, func(mark string) bool { return c.Said(mark) }); i >= 0 {
		c.RanNothing(evidence.NotStarted)
		c.MayRefuse(marks[i])
	}
}

// NoteScript notes what the disk and the output say about a script that an interpreter is given.
// The script may also be at one of the other paths.
func (c *Call) NoteScript(file string, others ...string) {
	present := func(p string) bool { return c.Disk.IsFile(p) || c.Disk.IsDir(p) }
	c.lost = c.lost || shell.Known(file) && !present(file) && !slices.ContainsFunc(others, present)
	file = c.Disk.Real(file)
	if c.Failures().Crashed(file) || c.Failures().Broke(file) {
		c.Failed(file)
	}
}

// maxLogs bounds the files of one command in which its errors are looked for.
const maxLogs = 8

// logged returns the output that the command sent to files.
func (a *Analysis) logged() (text string) {
	for _, file := range a.logs[:min(len(a.logs), maxLogs)] {
		if !a.Outcome.Started.IsZero() && a.Disk.ModTime(file).After(a.Outcome.Started) {
			text += "\n" + string(a.ReadLog(file, 0))
		}
	}
	return text
}

// logEnds is how much is read from each end of a server's log.
const logEnds = 128 << 10

// ReadLog returns a server's log from an offset on, as plain text.
func (p *Project) ReadLog(file string, from int64) web.Log {
	if file == "" || !shell.Known(file) || p.Replay {
		return ""
	}
	text, _, _ := p.Disk.Ends(file, logEnds)
	if info, err := p.Disk.Stat(file); from > 0 && err == nil {
		text = text[len(text)-int(max(min(info.Size()-from, logEnds, int64(len(text))), 0)):]
	}
	return web.Log(readable(shell.Outcome{Output: text}).Output)
}
