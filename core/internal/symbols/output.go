package symbols

import (
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file tells from a program's output which of its branches it took.

// testOfOutput knows that a program left by a branch, if the output has a message from there.
// Beyond its own file a function may be called again, so there the branch must end in a failure or give the usage.
func (p *Process) testOfOutput(branch scan.Tokens) truth {
	if Has(branch, "if") || !p.leaves(branch) {
		return p.testOfSilence(branch)
	}
	isFinal := p.entries[p.current.path] || fails(branch) || slices.ContainsFunc(branch, func(t scan.Token) bool { return p.exiting[t.Text] })
	if isFinal && slices.ContainsFunc(branch, p.IsPrinted) || p.gaveUsage(branch) {
		return yes
	}
	return p.testOfSilence(branch)
}

// gaveUsage reports whether some code has a name such as USAGE or printHelp, and the output has a usage.
func (p *Process) gaveUsage(code scan.Tokens) bool {
	namesUsage := func(t scan.Token) bool {
		return t.Kind == scan.Word && substr.ContainsAny(strings.ToLower(t.Text), "usage", "help") && !substr.ContainsAny(t.Text, "elper", "xception", "Error")
	}
	return p.showsUsage && slices.ContainsFunc(code, namesUsage)
}

// printers write their arguments, or gather them to be written.
const printers argv.Words = "print println printf echo say write writeln writeLine fwrite fprintf Write WriteLine WriteLineAsync " +
	"append appendLine Append AppendLine add"

// testOfSilence knows that a program did not take a branch, if all of its output lacks a message that the branch always prints.
func (p *Process) testOfSilence(branch scan.Tokens) truth {
	if !p.isProgram || !p.isHeard {
		return unknown
	}
	for branch.At(0).IsMark("-=>{") {
		branch = branch[1:]
	}
	for i := 0; i < len(branch) && !isOneOf(branch[i], "if for foreach while when switch match try ? {"); i++ {
		message := i + 1
		if branch.At(message).Is("(") {
			message++
		}
		if (isOneOf(branch[i], printers+" "+exits) || p.exiting[branch[i].Text]) && branch.At(message).IsMessage() && !p.IsPrinted(branch[message]) {
			return no
		}
	}
	return unknown
}

// fails reports whether some code exits, or returns the status of a failure.
func fails(code scan.Tokens) bool {
	for i, t := range code {
		if status, _ := strconv.Atoi(code.At(i + 1).Text); t.Is("return") && status > 0 {
			return true
		}
	}
	return Has(code, exits+" FAILURE INVALID")
}

// exits are the functions that end a program, and the usual names of helpers that do.
const exits argv.Words = "exit Exit exitProcess die bail abort fatal"

// leaves reports whether one of a branch's own statements leaves the function, if need be by a helper that never returns.
func (p *Process) leaves(branch scan.Tokens) bool {
	return hasStatement(branch, func(first scan.Token) bool { return isOneOf(first, exits+" return throw") || p.exiting[first.Text] })
}

// noteExits notes the functions of a file that end the program whenever they are called.
func (p *Process) noteExits(f *file) {
	for _, d := range f.Declarations {
		if d.Kind != Function || d.Last <= d.Body {
			continue
		}
		body := f.Code[d.Body : d.Last+1]
		if hasStatement(body, func(first scan.Token) bool { return isOneOf(first, exits) }) && !Has(body, "return") && d.Name != "main" {
			p.exiting[d.Name] = true
		}
	}
}

// hasStatement reports whether one of a block's own statements starts in some way.
func hasStatement(block scan.Tokens, starts func(first scan.Token) bool) bool {
	if block.At(0).Is("{") {
		block = block[1:]
	}
	for i := 0; i < len(block); i = block.Find(i, ";") + 1 {
		first := block[i]
		if isOneOf(first, "System Environment") {
			first = block.At(i + 2)
		}
		if starts(first) {
			return true
		}
	}
	return false
}
