package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file reads the signs that a program stopped early: it only answered about its command line, or it failed.

// usage returns what the step's program printed in place of doing its work. Refusals are its parsers' complaints.
func (r *Run) usage(refusals []string) calls.Usage {
	args := argv.From(r.Step.Args, 1)
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end] // the rest is another program's
	}
	switch last := argv.At(args, len(args)-1); {
	case slices.ContainsFunc(args, isInlineCode): // it may try many command lines
		return calls.NoUsage
	case r.isToBlame() && r.Said(refusals...):
		return calls.Refusal
	case slices.Contains(args, "--help"):
		return calls.Help
	case last == "--version":
		return calls.Version
	case !r.printedUsage():
		return calls.NoUsage
	case last == "-h": // which need not mean help
		return calls.Help
	case r.isOnlyRunOfProgram() && !r.Said("Error:", "error:"): // Cobra adds the usage to a command's own error
		return calls.Unasked
	}
	return calls.NoUsage
}

func (r *Run) printedUsage() bool {
	return r.Said("Usage of ") || r.Said("--help") && r.Said("Usage:", "usage:", "USAGE", "Options:\n")
}

func isInlineCode(arg string) bool { return arg == "-" || strings.Contains(arg, "(") }

// failureEnds is how much of each end of an output is searched for the way in which a program failed.
const failureEnds = 16 << 10

// failure returns what the output shows of the step's failure, or nil if it went well. Crashes mark a stack trace that ended it.
func (r *Run) failure(crashes []string) *calls.Failure {
	if !r.isToBlame() || slices.ContainsFunc(r.Step.Args, isInlineCode) {
		return nil
	}
	output := r.Outcome.Output
	if len(output) > 2*failureEnds {
		output = output[:failureEnds] + "\n" + output[len(output)-failureEnds:]
	}
	var frames []imports.Site
	if substr.ContainsAny(output, crashes...) {
		frames = activeFrames(output)
	}
	return &calls.Failure{
		Frames: func(file string) (lines []int) {
			for _, frame := range frames {
				if path.Base(file) == path.Base(frame.File) && strings.HasSuffix(file, r.Disk.Abs("/", frame.File)) {
					lines = append(lines, frame.Line)
				}
			}
			return lines
		},
		Printed: func(text string) bool { // after a quote it is source that something shows
			return strings.Count(output, text) > strings.Count(output, `"`+text)+strings.Count(output, `'`+text)
		},
	}
}

// activeFrames returns the frames of stack traces, less those that only started a goroutine.
func activeFrames(output string) (frames []imports.Site) {
	previous := ""
	for line := range strings.Lines(output) {
		if file, number, ok := imports.Frame(line); ok && !strings.HasPrefix(previous, "created by ") {
			frames = append(frames, imports.Site{File: file, Line: number})
		}
		previous = line
	}
	return frames
}

// isToBlame reports whether the errors in the output can be taken for the step's own.
func (r *Run) isToBlame() bool {
	succeeded := r.Trace.Succeeded(r.Step)
	return succeeded == shell.No || succeeded == shell.Maybe && r.isOnlyRunOfProgram()
}

// isOnlyRunOfProgram reports whether no other step starts the same program, so that what it prints is this step's.
func (r *Run) isOnlyRunOfProgram() bool {
	return !slices.ContainsFunc(r.Trace.Steps, func(s *shell.Step) bool {
		return s != r.Step && s.Depth == r.Step.Depth && argv.At(s.Args, 0) == argv.At(r.Step.Args, 0)
	})
}
