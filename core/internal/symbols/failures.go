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

// crashes are how .NET, Dart and the JVM open the stack trace of an error that ended a program.
var crashes = []string{"Unhandled exception", `Exception in thread "main"`}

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

// blankAfter blanks what follows the statement at one of the lines of a failure.
func blankAfter(code scan.Tokens, lines []int) {
	if len(lines) == 0 {
		return
	}
	failed := slices.IndexFunc(code, func(t scan.Token) bool { return t.Kind == scan.Word && slices.Contains(lines, t.Line) })
	if failed >= 0 {
		clear(code[code.Find(failed, ";"):])
	}
}

// blankUnthrown blanks the type of what is thrown, unless the output has it or a crash arose there.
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
		if code.At(thrown+1).IsMark("(.:") && !p.wasThrown(code[thrown].Text) {
			code[thrown] = scan.Token{}
		}
	}
}

// wasThrown reports whether the output names a type of error. Long outputs are searched once for each.
func (p *Process) wasThrown(name string) bool {
	if _, known := p.thrown[name]; !known {
		p.thrown[name] = p.run.Said(name)
	}
	return p.thrown[name]
}

// blankHandlers blanks each "catch", and Dart's "on Error {", in a program that shows no sign of having failed.
func (p *Process) blankHandlers(code scan.Tokens) {
	for i := 1; p.isProgram && i < len(code); i++ {
		if !isOneOf(code[i], "catch on") || !code[i-1].Is("}") {
			continue
		}
		if p.run.Outcome.Code != 0 || slices.ContainsFunc([]string{"rror", "xception", "ailed", "nvalid", "not ", "sage:"}, p.wasThrown) {
			return
		}
		end := code.Closer(code.Find(i, "{"))
		clear(code[i:max(end, i)])
		i = max(end, i)
	}
}
