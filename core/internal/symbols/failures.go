package symbols

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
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

// firstAt returns the first word or list of some code that is on one of some lines, or -1.
func firstAt(code scan.Tokens, lines []int) int {
	if len(lines) == 0 {
		return -1
	}
	return slices.IndexFunc(code, func(t scan.Token) bool { return (t.Kind == scan.Word || t.Is("[")) && slices.Contains(lines, t.Line) })
}

// blankAfter blanks what follows a failure at one of some lines: later statements, and the calls that wait for the one that failed.
func (p *Process) blankAfter(code scan.Tokens, lines []int) {
	start := firstAt(code, lines)
	if start < 0 {
		return
	}
	end := code.Find(start, ";")
	var open []int    // the brackets around the token in hand
	var waiting []int // those of the calls whose arguments have other calls
	for i := start; i < end && i < start+maxConditionTokens; i++ {
		name := code.At(i - 1).Text
		frames := []string{"." + name + "(", "." + name + " (", "  " + name + " (", ": " + name + "(", ">" + name + "(", ":" + name + "(", name + ".<init>(", name + "..ctor("}
		if code[i].Is("(") && code[i-1].Kind == scan.Word && slices.ContainsFunc(frames, p.said) {
			waiting, end = open, code.Closer(i)+1
			break
		}
		if p.isProgram && code[i].Is("(") && code[i-1].Kind == scan.Word && !isOneOf(code[i-1], notNames) {
			waiting = append(waiting, open...)
		}
		if code[i].Nesting() > 0 {
			open = append(open, i)
		} else if code[i].Nesting() < 0 {
			open = open[:len(open)-1]
		}
	}
	// A call that is not in the trace, and waited for others, never started.
	for _, bracket := range waiting {
		if code[bracket].Is("(") {
			code[bracket-1] = scan.Token{}
		}
	}
	clear(code[end:])
}

// blankUnthrown blanks the type of what is thrown, unless the output shows it, or a crash arose there.
// Code that expects an error names it too.
func (p *Process) blankUnthrown(code scan.Tokens, stack []int) {
	for i, t := range code {
		if !t.Is("throw") || slices.Contains(stack, t.Line) {
			continue
		}
		if thrown := thrownAt(code, i); code.At(thrown+1).IsMark("(.:") && !p.said(code[thrown].Text) && !p.raisedHere(code, i) {
			p.Thrown[p.current.path] = append(p.Thrown[p.current.path], code[thrown].Text)
			code[thrown] = scan.Token{}
		}
	}
}

// thrownAt returns the index of the class after a "throw".
func thrownAt(code scan.Tokens, throw int) int {
	if isOneOf(code.At(throw+1), "new const") {
		return throw + 2
	}
	return throw + 1
}

// raisers are the words that raise an error with the message that they are given.
const raisers argv.Words = "throw error require requireNotNull check checkNotNull usageException"

// refusals are how Dart's package:args and picocli turn a command line down.
var refusals = []string{
	"Could not find an option ", "Missing argument for ", " is not an allowed value for ",
	"Missing required parameter", "Missing required option", "Unmatched argument", "Unknown option: '", "Unknown options: '", "Invalid value for ",
}

// missingFiles are how the runtimes say that a file is not there, and readers the functions that then fail.
var missingFiles = []string{"No such file or directory", "NoSuchFileException", "FileNotFoundException", "PathNotFoundException", "Could not find file '"}

// isOfMissingFile reports whether a line of output says so, other than for a utility in the same command.
func isOfMissingFile(line string) bool {
	const utilities argv.Words = "ls cat rm cp mv head tail grep find stat wc diff bash sh /bin/bash"
	speaker, _, _ := strings.Cut(line, ":")
	return substr.ContainsAny(line, missingFiles...) && !utilities.Has(speaker)
}

const readers argv.Words = "readText readLines readBytes useLines forEachLine readString readAllLines readAllBytes FileReader FileInputStream " +
	"ReadAllText ReadAllLines ReadLines ReadAllTextAsync ReadAllLinesAsync OpenRead OpenText StreamReader " +
	"readAsString readAsStringSync readAsLines readAsLinesSync readAsBytesSync"

// stackIn returns the lines of a file at which some of its code failed. With no trace, a program that missed a file ends where it first reads one.
func (p *Process) stackIn(f *file, code scan.Tokens) []int {
	if len(f.stack) > 0 || !p.missesFile || p.hasRaised {
		return f.stack
	}
	if at := slices.IndexFunc(code, func(t scan.Token) bool { return t.Kind == scan.Word && readers.Has(t.Text) }); at >= 0 {
		return []int{code[at].Line}
	}
	return nil
}

// raisedHere reports whether a token raises an error that the output shows: by its message, or else by its class or the message in that.
func (p *Process) raisedHere(code scan.Tokens, i int) bool {
	if code.Spells(i, "parse", "(") && isOneOf(code.At(i+2), commandLines) {
		return slices.ContainsFunc(refusals, p.said)
	}
	if !isOneOf(code[i], raisers+" "+exits) && !p.exiting[code[i].Text] || code.At(i-1).IsMark(".>") && code[i].Glued {
		return false
	}
	statement := code[i:code.Find(i, ";,")]
	if slices.ContainsFunc(statement, scan.Token.IsMessage) || !code[i].Is("throw") {
		return slices.ContainsFunc(statement, p.IsPrinted)
	}
	thrown := code.At(thrownAt(code, i))
	return slices.ContainsFunc(p.classes[thrown.Text], p.IsPrinted) || substr.IsCapitalised(thrown.Text) && len(p.current.stack) == 0 && p.said(thrown.Text)
}

// said reports whether the output has a text. Long outputs are searched once for each.
func (p *Process) said(text string) bool {
	if _, known := p.heard[text]; !known {
		p.heard[text] = strings.Contains(p.outcome.Output, text)
	}
	return p.heard[text]
}

// IsPrinted reports whether a token is a message whose words are in the output.
func (p *Process) IsPrinted(t scan.Token) bool { return t.IsMessage() && p.said(t.FixedText()) }

// deferHandlers sets aside each "catch", and Dart's "on Error {", until there is a sign of an error. Tests cause errors on purpose.
func (p *Process) deferHandlers(code scan.Tokens) {
	for i := 1; i < len(code) && !p.testing; i++ {
		if code[i-1].Is("}") && isOneOf(code[i], "catch on") {
			open := code.Find(i, "{")
			end := max(code.Closer(open), open)
			if body := code[open:end]; !p.leaves(body) && !Has(body, "exitCode") {
				p.shield()
			}
			p.Defer(code[i+1:end], func() bool { return p.hasRaised || !p.wentWell() })
			i = end
		}
	}
}

// wentWell reports whether a program, or the request that it answered, shows no sign of an error.
func (p *Process) wentWell() bool {
	complaints := []string{"error", "Error:", "xception", "ailed", "nvalid", "not ", "Usage:", "usage:"}
	isAnswered := p.Requests.made != nil && p.Requests.made.Status < 400
	return (p.isProgram || isAnswered) && p.outcome.Code == 0 && !slices.ContainsFunc(complaints, p.said)
}
