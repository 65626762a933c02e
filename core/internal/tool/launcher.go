package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
)

// Launcher is how a wrapper or task runner shows whether it got as far as its command.
type Launcher struct {
	Errors Marks // it speaks of a failure
	Passed Marks // that failure is the command's, which therefore started
	// Own is the statuses with which it fails by itself, if it has more ways to fail than Errors can list.
	// With one of them, its command must show that it started.
	Own argv.Words
}

// MustLaunch says that the call starts nothing if it was misused, or if it reports an error that is not its command's.
// It must come before the commands are followed.
func (c *Call) MustLaunch(l Launcher) {
	if c.Shows(l.Passed) {
		return
	}
	if c.Misused() || c.Shows(l.Errors) {
		c.RanNothing(evidence.NotStarted)
		c.MayRefuse(c.Name + " gave up")
	}
	c.act.ownStatuses = l.Own
}

// refusalWords tell a program's refusal from its notices, such as "nohup: ignoring input".
var refusalWords = Marks{"^cannot open", "^cannot change", "^failed to ", "^parsing ", "^unsupported ", "unknown flag", "not recognized"}

// Misused reports whether the output has the program's complaint about how it was called, in one of the usual forms.
func (c *Call) Misused() bool {
	name := c.Name
	if !c.Said(name) {
		return false
	}
	// What it says in its own name, before anything else is printed, comes before its command.
	first, _, _ := strings.Cut(strings.TrimSpace(c.Outcome.Output), "\n")
	if rest, isOwn := strings.CutPrefix(first, name+": "); isOwn && refusalWords.Match(rest) {
		return true
	}
	return c.Shows(Marks{
		"^Usage: " + name + " [", "^Usage: " + name + " run ", "^Try '" + name + " --help'",
		"^" + name + ": unrecognized option", "^" + name + ": invalid ", "^" + name + ": illegal option",
	})
}

// OpensWith reports whether the first line of the output has one of the marks. A program's own errors come before its script's.
func (a *Analysis) OpensWith(marks Marks) bool {
	line, _, _ := strings.Cut(strings.TrimSpace(a.Outcome.Output), "\n")
	return marks.Match(line)
}

// doubtFailedLaunches holds the programs below each launcher that may have failed by itself, unless they show that they started.
// Runners are left to their own signs.
func (a *Analysis) doubtFailedLaunches() {
	if a.Outcome.Output == "" {
		return // no launcher fails without a word
	}
	var failed *shell.Step
	for _, step := range a.Trace.Steps {
		if failed != nil && step.Depth <= failed.Depth {
			failed = nil
		}
		switch act := a.actions[step]; {
		case act == nil:
		case failed == nil && act.ownStatuses != "" && act.ownStatuses.Has(a.failingStatus(step)):
			failed = step
		case failed != nil && act.countsUnproven() && !a.showsStart(step):
			act.veto = evidence.NoSignOfStart
		}
	}
}

// countsUnproven reports whether a step executes code, and nothing yet holds it back or asks it for a sign.
func (act *action) countsUnproven() bool { return act.executes && act.proof == nil && act.veto == "" }

// programSpeaks is what comes from a program, and never from its launcher.
var programSpeaks = Marks{"^usage: ", `File "<string>", line`, `File "<stdin>", line`, "[eval]:"}

// showsStart reports whether the output has a frame in the project, or words from the script or the code that a step is given.
func (a *Analysis) showsStart(step *shell.Step) bool {
	if a.Shows(programSpeaks) || a.Shows(anyRunner.Counted) || a.HasOwnFrame() {
		return true
	}
	return slices.ContainsFunc(step.Args, func(arg string) bool {
		lang, source := a.LanguageOf(arg), arg
		if lang != nil {
			source, _ = a.Disk.Text(shell.Resolve(a.Disk, step.Dir, arg))
		}
		isNamed := lang != nil && a.Said(path.Base(arg)+":")
		return isNamed || slices.ContainsFunc(scan.Strings(source, &scan.HashComments), a.printed)
	})
}

// minPhrase is the length from which a text is unlikely to be in the output by chance.
const minPhrase = 6

// printed reports whether the output has a line that opens with the fixed start of a string in a program.
func (a *Analysis) printed(literal string) bool {
	phrase := strings.TrimPrefix(strings.TrimPrefix(literal, "{}"), `\n`)
	phrase = strings.TrimSpace(phrase[:strings.IndexAny(phrase+"%", `%{$\`)])
	return len(phrase) >= minPhrase && (strings.HasPrefix(a.Outcome.Output, phrase) || a.Said("\n"+phrase, ": "+phrase))
}

// HasOwnFrame reports whether a stack trace in the output passes through one of the project's sources.
func (a *Analysis) HasOwnFrame() bool {
	for line := range strings.Lines(a.Outcome.Output) {
		file, _, isFrame := imports.Frame(line)
		isInstalled := substr.ContainsAny(file, "node_modules", "site-packages")
		if isFrame && !isInstalled && a.LanguageOf(file) != nil && a.InProject(a.Disk.Abs(a.Root, file)) {
			return true
		}
	}
	return false
}
