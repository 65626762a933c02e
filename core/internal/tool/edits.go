package tool

import (
	"path"
	"slices"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Write is a code file that a step may author.
type Write struct {
	File string
	Text string // what it then holds, or shell.Unknown
	// Certain is set if starting the step is enough. Otherwise the disk must confirm the change.
	Certain bool
	// Likely is set if the step exists to edit this file, which is enough where there is no disk to ask.
	Likely bool
	// Replaces is set if the text comes from elsewhere, so that it counts only in place of a file that was there.
	Replaces bool
}

// Redirected implements shell.Tools.
func (a *Analysis) Redirected(step *shell.Step, file, text string) {
	runsCode := step.Typed && a.action(step).executes
	if runsCode && a.Disk.IsAbs(file) && shell.Known(file) && !a.IsCode(file) {
		a.logs, a.failures = append(a.logs, file), nil
	}
	switch {
	case argv.At(step.Args, 0) == "git":
	case shell.Known(file) && a.Disk.IsAbs(file):
		a.addWrite(step, Write{File: file, Text: text, Certain: true})
	case step.Typed:
		a.writesVaguely(step, file)
		if !a.action(step).executes { // what a program prints is its log
			a.writesAnywhere(step, file)
		}
	}
}

// Writes says that the call authors a file.
func (c *Call) Writes(w Write) {
	c.Touches(w.File)
	c.writesLater = c.writesLater || c.Detached()
	c.addWrite(c.Step, w)
	if !shell.Known(w.File) {
		c.WritesUnknownFile()
	}
}

// addWrite keeps a write that the agent typed: task bodies and scripts author nothing.
func (a *Analysis) addWrite(step *shell.Step, w Write) {
	w.File = a.Disk.Real(w.File)
	if !shell.Known(w.File) {
		return
	}
	a.imagine(w)
	if step.Typed && a.IsCode(w.File) {
		a.action(step).writes = append(a.action(step).writes, w)
		a.timesWritten[a.Disk.Key(w.File)]++
	}
}

// imagine lets later steps read the text that a write leaves, if that is known.
func (a *Analysis) imagine(w Write) {
	if w.Certain && w.Text != "" && shell.Known(w.Text) {
		a.Disk.Imagine(w.File, w.Text)
	} else {
		a.Disk.Forget(w.File)
	}
}

// write makes a file dirty, if the step certainly wrote it or the disk shows that it changed.
func (r *Run) write(w Write) {
	if r.Start == shell.No {
		return
	}
	r.imagine(w)
	if source := r.catSource(w.File); source != "" {
		r.copied(source, w.File)
		return
	}
	now, why := r.finalName(w.File), evidence.Written
	switch {
	case w.Certain && r.Start == shell.Yes:
	case r.Replay:
		if !w.Certain && !w.Likely {
			return
		}
	case r.Explaining:
		why = evidence.Rewritten
	case w.Replaces && (r.CodeAtStart == nil || r.CodeAtStart(w.File) == ""):
		return
	case r.mayBeUndone(w):
	case r.Disk.Gone(now) || !r.Changed(now):
		return
	}
	r.put(&Tracked{Dirty: Dirty{File: w.File, Before: r.codeBefore(w.File)}, Own: true})
	r.Emit(evidence.Effect{Kind: evidence.Authored, File: w.File, Reason: why, Absent: r.absent(w.File)})
}

// mayBeUndone reports whether an edit may have been made and taken back within the command, as in a test of a mutant.
// The disk then shows no change, though what ran in between was other code.
func (r *Run) mayBeUndone(w Write) bool {
	repeated := r.timesWritten[r.Disk.Key(w.File)] > 1
	if !w.Likely || !repeated || r.CodeAtStart == nil || r.CodeAtStart(w.File) == "" {
		return false
	}
	return r.Disk.ModTime(w.File).After(r.Outcome.Started)
}

// codeBefore returns a file's code before its first unrun edit, for an edit that the step in hand makes.
func (r *resolver) codeBefore(file string) change.Fingerprint {
	t := r.files[r.Disk.Key(file)]
	switch {
	case t == nil && r.CodeAtStart != nil:
		return r.CodeAtStart(file)
	case t == nil || t.cleared:
		return ""
	}
	return t.Before
}

// absent reports whether a file that should be on disk is not, with nothing in the command to explain it.
func (r *resolver) absent(file string) bool {
	if !r.Disk.Gone(file) || r.Replay {
		return r.Disk.Gone(file)
	}
	removes := func(gone string) bool { return !shell.Known(gone) || r.Disk.Within(gone, file) }
	explained := r.Executes() || r.finalName(file) != file || slices.ContainsFunc(r.removed, removes)
	return r.Disk.IsDir(path.Dir(file)) && !explained
}

// MayRewrite says that the call may change some files, or some below the named folders.
// A name that is not known is looked for in the folders that earlier steps searched or, failing any other hint, in the call's own.
func (c *Call) MayRewrite(files []string, likely bool) {
	if !c.Typed {
		return
	}
	var folders []string
	if slices.ContainsFunc(files, func(file string) bool { return !shell.Known(file) }) {
		folders = slices.Clone(c.searched)
		hinted := c.WritesAnArgument()
		hasNoLead := !hinted && len(folders) == 0
		if likely && hasNoLead && !slices.ContainsFunc(files, c.Disk.IsFile) && c.InProject(c.Dir) {
			folders = []string{c.Dir}
		}
	}
	named := map[string]bool{}
	for _, file := range files {
		named[file] = true
	}
	for _, file := range c.codeAt(slices.Concat(files, folders)) {
		c.Writes(Write{File: file, Likely: likely && named[file]})
	}
}

// MayReplace says that the call may put text from an archive or a download in place of some files, or some below the named folders.
// The files that it adds are not the agent's work, any more than those of an install.
func (c *Call) MayReplace(places ...string) {
	if !c.Typed {
		return
	}
	places = slices.DeleteFunc(places, func(place string) bool { return !c.Disk.Exists(place) || !c.InProject(place) })
	for _, file := range c.codeAt(places) {
		c.addWrite(c.Step, Write{File: file, Replaces: true})
	}
}

// WritesLater reports whether a step that the shell does not wait for may author code.
func (a *Analysis) WritesLater() bool { return a.writesLater }

// HasAuthored reports whether a step so far authors a file.
func (a *Analysis) HasAuthored(file string) bool {
	return a.any(func(act *action) bool {
		return slices.ContainsFunc(act.writes, func(w Write) bool { return w.File == a.Disk.Real(file) })
	})
}

// HasRemoved reports whether a step so far removes a file by name.
func (a *Analysis) HasRemoved(file string) bool { return slices.Contains(a.removed, a.Disk.Real(file)) }
