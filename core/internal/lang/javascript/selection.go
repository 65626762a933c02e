package javascript

import (
	"regexp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
)

// This file says which tests of a file ran.

// readTestCall passes over tests that do not run, and over what only sets up or checks a mock.
func (j *JavaScript) readTestCall(r *calls.Reader, i int) int {
	tokens := r.Tokens
	switch t, member := tokens[i].Text, tokens.At(i+2).Text; t {
	case "xit", "xtest", "xdescribe":
		return tokens.Closer(i+1) + 1
	case "t": // tap's root test. The filter leaves deeper ones alone
		if tokens.Spells(i+1, ".", "test", "(") && tokens[i].Column == 0 && !j.selects(r, i+2) {
			return tokens.Closer(i+3) + 1
		}
	case "it", "test", "describe":
		if tokens.At(i+1).Is(".") && (member == "skip" || member == "todo") {
			return tokens.Closer(i+3) + 1
		}
		if (member == "skipIf" || member == "runIf") && j.wasSkipped(tokens[i+3:tokens.Closer(i+3)+1]) {
			return tokens.Closer(tokens.Closer(i+3)+1) + 1
		}
		if t == "describe" && j.nameFilter() != nil {
			j.describes = append(j.describesAt(r.File, i), describe{r.File, member, i, tokens.Closer(i + 1)})
		}
		if t != "describe" && tokens.At(i+1).Is("(") && !j.selects(r, i) {
			return tokens.Closer(i+1) + 1
		}
	case "sinon", "sandbox":
		if name := stubbedName(tokens, i); name != "" {
			r.Mocks(name)
		}
	case "vi", "jest":
		if name := mockedName(tokens, i); name != "" {
			r.Mocks(name)
		}
		if member == "mocked" || member == "spyOn" || member == "mock" && !keepsOriginal(tokens, i) {
			return tokens.Closer(i+3) + 1
		}
	case "expect":
		if end := tokens.Closer(i + 1); tokens.At(i+1).Is("(") && tokens.Find(i+2, "(") == end && !strings.HasPrefix(tokens.At(end+2).Text, "toThrow") {
			return max(end-1, i+3)
		}
	}
	return i
}

// wasSkipped guesses at a test that depends on a condition: if any was skipped, it was those that depend on more than the platform.
func (j *JavaScript) wasSkipped(condition scan.Tokens) bool {
	return j.run.Said(" skipped") && !calls.DependsOnPlatform(condition)
}

// selects reports whether the command's filter by name lets the test at i run.
func (j *JavaScript) selects(r *calls.Reader, i int) bool {
	filter := j.nameFilter()
	if filter == nil || r.Tokens.At(i+2).Kind != scan.Literal {
		return true
	}
	title := r.Tokens[i+2].Text
	if filter.MatchString(title) {
		return true
	}
	for _, around := range slices.Backward(j.describesAt(r.File, i)) {
		title = around.title + " " + title
	}
	return filter.MatchString(title)
}

// describe is a group of tests, whose title comes before theirs.
type describe struct {
	file        *calls.File
	title       string
	first, last int
}

// describesAt returns the groups around a token, outermost first, and forgets the others.
func (j *JavaScript) describesAt(f *calls.File, i int) []describe {
	j.describes = slices.DeleteFunc(j.describes, func(d describe) bool { return d.file != f || i < d.first || i > d.last })
	return j.describes
}

// readNameFilter returns the pattern of a runner's option for names of tests, or nil.
func readNameFilter(args []string) *regexp.Regexp {
	const options = "-t --testNamePattern --test-name-pattern -g --grep"
	o := argv.Grammar{Valued: options}.Parse(args)
	// For Mocha and tap, -t is a time limit.
	o.Flags = slices.DeleteFunc(o.Flags, func(flag argv.Flag) bool { return flag.Name == "-t" && strings.Trim(flag.Value, "0123456789") == "" })
	pattern := strings.Join(o.Values(options), "|")
	if pattern == "" || !shell.Known(pattern) || o.Has("--invert") {
		return nil
	}
	filter, _ := regexp.Compile("(?i)" + pattern) // one that Go cannot read selects all
	return filter
}
