package tool

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/shell"
)

// This file tells whether a program only answered about its command line, and did none of its work.

// usage returns what the step's program printed in place of doing its work. Refusals are its parsers' complaints.
func (r *Run) usage(refusals []string) calls.Usage {
	args := argv.From(r.Step.Args, 1)
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end] // the rest is another program's
	}
	last, isOnlyRun := argv.At(args, len(args)-1), r.isOnlyRunOfProgram()
	switch succeeded := r.Trace.Succeeded(r.Step); {
	case slices.ContainsFunc(args, isInlineCode): // it may try many command lines
		return calls.NoUsage
	case (succeeded == shell.No || succeeded == shell.Maybe && isOnlyRun) && r.Said(refusals...):
		return calls.Refusal
	case slices.Contains(args, "--help"):
		return calls.Help
	case last == "--version":
		return calls.Version
	case !r.printedUsage():
		return calls.NoUsage
	case last == "-h": // which need not mean help
		return calls.Help
	case isOnlyRun && !r.Said("Error:", "error:"): // Cobra adds the usage to a command's own error
		return calls.Unasked
	}
	return calls.NoUsage
}

func (r *Run) printedUsage() bool {
	return r.Said("Usage of ") || r.Said("--help") && r.Said("Usage:", "usage:", "USAGE", "Options:\n")
}

func isInlineCode(arg string) bool { return arg == "-" || strings.Contains(arg, "(") }

// isOnlyRunOfProgram reports whether no other step starts the same program, so that what it prints is this step's.
func (r *Run) isOnlyRunOfProgram() bool {
	return !slices.ContainsFunc(r.Trace.Steps, func(s *shell.Step) bool {
		return s != r.Step && s.Depth == r.Step.Depth && argv.At(s.Args, 0) == argv.At(r.Step.Args, 0)
	})
}
