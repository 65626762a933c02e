package symbols

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// crashes are how .NET, Dart and the JVM open the stack trace of an error that ended a program.
var crashes = []string{"Unhandled exception", `Exception in thread "main"`}

// stackOfCrash returns a reader of such a trace.
func stackOfCrash(r *tool.Run) func(file string) []int {
	if !r.Said(crashes...) {
		return func(string) []int { return nil }
	}
	return func(file string) []int { return crashLines(r, file) }
}

// crashLines returns the lines of a file that frames name, as "Cart.cs:line 12", "Cart.kt:12" or "cart.dart:12:3".
func crashLines(r *tool.Run, file string) (lines []int) {
	place := path.Base(file) + ":"
	for line := range r.Lines(place) {
		before, after, _ := strings.Cut(strings.TrimSpace(line), place)
		isFrame := strings.HasPrefix(before, "at ") || strings.HasPrefix(before, "#")
		if !isFrame || scan.IsWordByte(before[len(before)-1]) {
			continue
		}
		digits, _, _ := strings.Cut(strings.TrimPrefix(after, "line "), ":")
		if number, err := strconv.Atoi(strings.TrimSuffix(digits, ")")); err == nil {
			lines = append(lines, number)
		}
	}
	return lines
}

// beforeCrash cuts a function, or the code outside them, after the statement at one of the lines of a crash.
func beforeCrash(code scan.Tokens, lines []int) scan.Tokens {
	if len(lines) == 0 {
		return code
	}
	crash := slices.IndexFunc(code, func(t scan.Token) bool { return t.Kind == scan.Word && slices.Contains(lines, t.Line) })
	if crash < 0 {
		return code
	}
	return code[:code.Find(crash, ";")]
}
