package symbols

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// This file blanks the code that follows a failure, and the code for failures that did not happen.

// crashes are how .NET, Dart and the JVM mark the stack trace of an error that ended a program.
var crashes = []string{"Unhandled exception", `Exception in thread "main"`, " main (file://"}

// stackOfCrash returns a reader of such a trace.
func stackOfCrash(r *tool.Run) func(file string) []int {
	if !r.Said(crashes...) {
		return func(string) []int { return nil }
	}
	return func(file string) []int { return frameLines(r, file) }
}

// frameLines returns the lines of a file that frames name: "Cart.cs:line 12", "(Cart.kt:12)", "cart.dart 12:3" or "/Cart.php:12".
func frameLines(r *tool.Run, file string) (lines []int) {
	name := path.Base(file)
	for line := range r.Lines(name) {
		before, after, _ := strings.Cut(" "+strings.TrimSpace(line), name)
		isWarning := strings.HasPrefix(before, " w: ") || strings.Contains(after, "arning")
		if isWarning || scan.IsWordByte(before[len(before)-1]) {
			continue
		}
		number := strings.TrimPrefix(strings.TrimLeft(after, ": "), "line ")
		if n, err := strconv.Atoi(number[:strings.IndexAny(number+" ", ":) ")]); err == nil {
			lines = append(lines, n)
		}
	}
	return lines
}

// blankAfter blanks what follows a failure at one of some lines: later statements, and the calls that wait for the one that failed.
func (p *Process) blankAfter(code scan.Tokens, lines []int) {
	if len(lines) == 0 {
		return
	}
	start := slices.IndexFunc(code, func(t scan.Token) bool { return t.Kind == scan.Word && slices.Contains(lines, t.Line) })
	if start < 0 {
		return
	}
	end := code.Find(start, ";")
	var open []int // the brackets around the token in hand
	for i := start; i < end && i < start+maxConditionTokens; i++ {
		if code[i].Is("(") && code[i-1].Kind == scan.Word && p.hasFrame(code[i-1].Text) {
			for _, bracket := range open {
				if code[bracket].Is("(") {
					code[bracket-1] = scan.Token{}
				}
			}
			end = code.Closer(i) + 1
			break
		}
		if code[i].Nesting() > 0 {
			open = append(open, i)
		} else if code[i].Nesting() < 0 {
			open = open[:len(open)-1]
		}
	}
	clear(code[end:])
}

// hasFrame reports whether a stack trace in the output passes through a function.
func (p *Process) hasFrame(name string) bool {
	return slices.ContainsFunc([]string{"." + name + "(", "." + name + " (", ">" + name + "(", ":" + name + "("}, p.said)
}

// blankUnthrown blanks the type of what is thrown, unless the output has it or its message, or a crash arose there.
// Code that expects an error names it too.
func (p *Process) blankUnthrown(code scan.Tokens, stack []int) {
	for i, t := range code {
		if !t.Is("throw") || slices.Contains(stack, t.Line) {
			continue
		}
		thrown := i + 1
		if isOneOf(code.At(thrown), "new const") {
			thrown++
		}
		if code.At(thrown+1).IsMark("(.:") && !p.said(code[thrown].Text) && !p.isPrinted(code.At(thrown+2)) {
			code[thrown] = scan.Token{}
		}
	}
}

// said reports whether the output has a text. Long outputs are searched once for each.
func (p *Process) said(text string) bool {
	if _, known := p.heard[text]; !known {
		p.heard[text] = p.run.Said(text)
	}
	return p.heard[text]
}

// isPrinted reports whether a token is a message of some length whose start is in the output.
func (p *Process) isPrinted(t scan.Token) bool {
	const minMessage = 8
	start := messageStart(t.Text)
	return t.Kind != scan.Other && len(start) >= minMessage && strings.Contains(start, " ") && p.said(start)
}

// messageStart returns a string up to its first escape or placeholder.
func messageStart(text string) string { return text[:strings.IndexAny(text+"$", `$\{%`)] }

// blankHandlers blanks each "catch", and Dart's "on Error {", where nothing shows a failure.
func (p *Process) blankHandlers(code scan.Tokens) {
	for i := 1; i < len(code); i++ {
		if isOneOf(code[i], "catch on") && code[i-1].Is("}") && p.wentWell() {
			open := code.Find(i, "{")
			end := max(code.Closer(open), open)
			clear(code[i:open])
			clear(code[min(open+1, end):end])
			i = end
		}
	}
}

// wentWell reports whether a program, or the request that it answered, shows no sign of an error. Tests cause errors on purpose.
func (p *Process) wentWell() bool {
	complaints := []string{"error", "Error:", "xception", "ailed", "nvalid", "not ", "sage:"}
	isAnswered := p.Requests.made != nil && p.Requests.made.Status < 400
	return (p.isProgram || isAnswered) && p.run.Outcome.Code == 0 && !slices.ContainsFunc(complaints, p.said)
}
