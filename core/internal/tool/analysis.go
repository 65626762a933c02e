// Package tool knows what each program runs, builds or writes.
//
// [Analyse] follows a command with package shell, and gives each call to its row in programs.go.
// A row describes the call cheaply, and leaves reading sources to a function that
// [Analysis.Effects] runs only if a dirty file could be affected.
package tool

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool/imports"
)

// Project is the setting of a command.
type Project struct {
	Disk     *disk.View
	Root     string
	OS, Arch string
	IsCode   func(file string) bool
	Strict   bool // a whole suite clears only what its tests reach
	Runners  []Runner
	Replay   bool // the command ran long ago, so the disk cannot confirm what it wrote
}

// Checkout returns the root of the working tree that holds a file: the project's, or a worktree's inside it.
func Checkout(style disk.Style, root, file string) string {
	for {
		inside, ok := style.Rel(root+"/.claude/worktrees", file)
		if name, _, _ := strings.Cut(inside, "/"); ok && name != "" {
			root = path.Join(root, ".claude/worktrees", name)
		} else {
			return root
		}
	}
}

// Analysis is what a command does.
type Analysis struct {
	Trace *shell.Trace

	*Project
	outcome  shell.Outcome
	failures *imports.Failures // read from the output when first needed
	programs []program         // the table, which could not name itself
	actions  map[*shell.Step]*action

	// What earlier steps leave for later ones.
	listed     []string          // folders that were searched, from which file names may come
	configured map[string]string // CMake build folders, and their sources
	moves      [][2]string
	removed    []string
	hasBuilt   bool
	temps      int      // names that mktemp has given
	active     []string // tasks and scripts being followed, to catch recursion

	lost      bool // a script is not where the command would look
	compared  int  // dirty files looked at, over all steps
	taskCalls int
}

// action is what one step does.
type action struct {
	executes bool
	unknown  bool // the program is not in the table
	builds   bool
	changes  bool // it moves or restores files
	// veto says why the step ran nothing, even if it started.
	veto Reason
	// sparing says why the files that the step names are not run by it.
	sparing Reason
	// writes is the files that it authors, by redirection or otherwise.
	writes []write
	// effects are worked out in order, once the dirty files are known.
	effects []func(*resolver)
}

// outputEnds is how much is read from each end of a long output. Clients themselves keep far less.
const outputEnds = 128 << 10

// Analyse follows a command.
func Analyse(p *Project, cmd shell.Command) *Analysis {
	a := &Analysis{Project: p, outcome: cmd.Outcome, programs: programs, actions: map[*shell.Step]*action{}}
	if output := a.outcome.Output; len(output) > 2*outputEnds {
		a.outcome.Output, a.outcome.Whole = output[:outputEnds]+"\n"+output[len(output)-outputEnds:], false
	}
	a.outcome.Output = plainText(a.outcome.Output)
	cmd.Outcome = a.outcome
	a.Trace = shell.Follow(cmd, a)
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
		return len(act.effects) > 0 || act.sparing != "" && act.sparing != OnlyRead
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

// Rewrites returns the existing code files that the command may or may not change.
func (a *Analysis) Rewrites() []string {
	var files []string
	for _, act := range a.actions {
		for _, w := range act.writes {
			if !w.certain && a.Disk.Exists(w.file) {
				files = append(files, w.file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// plainText removes colour codes and carriage returns from a command's output.
func plainText(output string) string {
	output = strings.ReplaceAll(output, "\r\n", "\n")
	if !strings.Contains(output, "\x1b[") {
		return output
	}
	parts := strings.Split(output, "\x1b[")
	for i, part := range parts[1:] {
		part = strings.TrimLeft(part, "0123456789;?")
		parts[i+1] = part[min(1, len(part)):]
	}
	return strings.Join(parts, "")
}

// said reports whether the output holds any of the marks.
func (a *Analysis) said(marks ...string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(a.outcome.Output, mark) })
}

// linesWith counts the output's lines that hold all the marks.
func (a *Analysis) linesWith(marks ...string) (n int) {
	if !a.said(marks[0]) {
		return 0
	}
	for line := range strings.Lines(a.outcome.Output) {
		if !slices.ContainsFunc(marks, func(mark string) bool { return !strings.Contains(line, mark) }) {
			n++
		}
	}
	return n
}

func (a *Analysis) failed() *imports.Failures {
	if a.failures == nil {
		a.failures = imports.ReadFailures(a.Disk, a.outcome.Output)
	}
	return a.failures
}
