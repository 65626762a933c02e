// Package tool is all that a language sees of a command: a [Call] to describe, and later a [Run] to follow.
//
// [Analyse] follows a command with package shell, and gives each call to its row in the [Catalog].
// A row describes the call cheaply, and leaves reading sources to a function that
// [Analysis.Effects] runs only if a dirty file could be affected.
package tool

import (
	"errors"
	"path"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/web"
)

// Project is the setting of a command.
type Project struct {
	*Catalog
	Disk     *disk.View
	Root     string
	OS, Arch string
	IsCode   func(file string) bool
	Strict   bool // a whole suite clears only what its tests reach
	Web      web.Scene
	Runners  []Runner
	// NeedsProof is set if tests clear a changed function only by a coverage report.
	NeedsProof bool
	// CodeAtStart, if set, gives the code of a file as the command found it.
	CodeAtStart func(file string) change.Fingerprint
	Replay      bool // the command ran long ago, so the disk cannot confirm what it wrote
}

// Runner is a command that the user declares to be a whole suite.
type Runner struct {
	Extension string
	Words     []string
}

// Checkout returns the root of the working tree that holds a file: the project's, or a worktree's inside it.
func Checkout(style disk.Style, root, file string) string {
	for {
		inside, ok := style.Rel(root+"/.claude/worktrees", file)
		name, _, _ := strings.Cut(inside, "/")
		if !ok || name == "" {
			return root
		}
		root = path.Join(root, ".claude/worktrees", name)
	}
}

// InProject reports whether a file is at or below the root.
func (p *Project) InProject(file string) bool { return p.Disk.Within(p.Root, p.Disk.Real(file)) }

// IsOutermost reports whether a folder is the top of the repository that holds the root or, with none, the root itself.
func (p *Project) IsOutermost(dir string) bool {
	if !p.Disk.Within(dir, p.Root) {
		return false
	}
	for at := range disk.Up(dir) {
		if p.Disk.Exists(path.Join(at, ".git")) {
			return at == dir
		}
	}
	return true
}

// Paths resolves names against a folder.
func (p *Project) Paths(dir string, names []string) []string {
	files := make([]string, len(names))
	for i, name := range names {
		files[i] = shell.Resolve(p.Disk, dir, name)
	}
	return files
}

// Analysis is what a command does.
type Analysis struct {
	*Project
	Trace   *shell.Trace
	Outcome shell.Outcome // with its output as plain text
	// Notes is what earlier steps leave for later ones. Each tool starts its keys with its own name.
	Notes map[string]string
	// Tally is Notes for what the steps count.
	Tally map[string]int
	// Tokens holds those of the sources that have been read.
	Tokens scan.Cache

	command  shell.Command
	failures *imports.Failures // read from the output when first needed
	actions  map[*shell.Step]*action
	// measurements is the steps that may write coverage reports, in order.
	measurements []*measurement

	counts      map[string]int             // lines of the output, by the mark that they have
	names       map[string]map[string]bool // the words of those lines
	runnerCalls map[string]int             // by the name in the runner's signs
	shared      map[sharedKey]any          // what steps keep for each other

	logs         []string          // files that take the output of steps which execute code
	searched     []string          // folders from which file names may come
	moves        [][2]string       // old and new names, in order
	movedTo      map[string]string // the same, by the key of the old name
	timesWritten map[string]int    // by a file's key
	removed      []string
	hasBuilt     bool
	writesLater  bool
	active       []string // tasks and scripts being followed, to catch recursion

	lost      bool // a script is not where the command would look
	compared  int  // dirty files looked at, over all steps
	taskCalls int
}

// action is what one step does.
type action struct {
	executes bool
	unknown  bool // the program is in no table
	builds   bool
	changes  bool // it moves or restores files
	// veto says why the step ran nothing, even if it started.
	veto evidence.Reason
	// proof returns such a reason, or "", once the whole command has been followed.
	proof func() evidence.Reason
	// ownStatuses are those with which a launcher may have failed before it started its command.
	ownStatuses argv.Words
	// sparing says why the files that the step names are not run by it.
	sparing evidence.Reason
	// writes is the files that it authors, by redirection or otherwise.
	writes  []Write
	server  *web.Server // that it starts
	setting Setting
	// later is worked out in order, once the dirty files are known.
	later []func(*Run)

	tests       bool           // it is a test runner
	measurement *measurement   // its own
	measuredIn  []*measurement // those whose reports show what it ran
}

// Analyse follows a command.
func Analyse(p *Project, cmd shell.Command) *Analysis {
	cmd.Outcome = readable(cmd.Outcome)
	a := &Analysis{Project: p, Outcome: cmd.Outcome, command: cmd, Notes: map[string]string{}, actions: map[*shell.Step]*action{}}
	a.Tally, a.movedTo, a.timesWritten = map[string]int{}, map[string]string{}, map[string]int{}
	a.counts, a.names, a.runnerCalls = map[string]int{}, map[string]map[string]bool{}, map[string]int{}
	a.Trace = shell.Follow(cmd, a)
	for _, act := range a.actions {
		if act.veto == "" && act.proof != nil {
			act.veto = act.proof()
		}
	}
	if cmd.Outcome.Code != 0 {
		a.doubtFailedLaunches()
	}
	return a
}

func (a *Analysis) action(step *shell.Step) *action {
	if a.actions[step] == nil {
		a.actions[step] = &action{}
	}
	return a.actions[step]
}

func (a *Analysis) any(test func(*action) bool) bool {
	for _, act := range a.actions {
		if test(act) {
			return true
		}
	}
	return false
}

// Executes reports whether any step, taken or not, may execute code. A command past a limit may.
func (a *Analysis) Executes() bool {
	return errors.Is(a.Trace.Err, shell.ErrLimit) || a.any(func(act *action) bool { return act.executes })
}

// Changes reports whether the command may author, move or restore code.
func (a *Analysis) Changes() bool {
	return a.any(func(act *action) bool { return len(act.writes) > 0 || act.changes })
}

// Matters reports whether the command can have any effect at all.
func (a *Analysis) Matters() bool {
	return a.Changes() || a.any(func(act *action) bool {
		return len(act.later) > 0 || act.sparing != "" && act.sparing != evidence.OnlyRead
	})
}

// Lost reports whether the command names a folder or a script that is not where it would look.
func (a *Analysis) Lost() bool { return a.lost || a.Trace.Strayed > 0 }

// Limit returns the limit that the command is past, if any.
func (a *Analysis) Limit() error {
	if errors.Is(a.Trace.Err, shell.ErrLimit) || a.compared > maxCompared || a.taskCalls > shell.MaxSteps {
		return shell.ErrLimit
	}
	if a.Disk.Exhausted() {
		return disk.ErrLimit
	}
	return nil
}
