package golang

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// lastTests returns the tests that ended the run of their package: by a panic, or by any failure under -failfast.
func lastTests(r *tool.Run) (names []string) {
	failsFast := argv.AnyIn(r.Step.Args, "-failfast --failfast")
	if !failsFast && !r.Said("\npanic: ") {
		return nil
	}
	if r.Said("-test.shuffle ") { // any test may have come first
		return nil
	}
	failed := ""
	for line := range strings.Lines(r.Outcome.Output) {
		if rest, isVerdict := strings.CutPrefix(line, "--- FAIL: "); isVerdict {
			failed, _, _ = strings.Cut(rest, " ")
		}
		if failed != "" && (failsFast || strings.HasPrefix(line, "panic: ")) {
			names = append(names, failed)
		}
		if !strings.HasPrefix(line, "--- FAIL: ") && !strings.HasPrefix(line, " ") {
			failed = ""
		}
	}
	return slices.Compact(names)
}

// cameTooLate reports whether a test follows one of those. Tests run in the order of their files, with those of
// a "_test" package last, and a parallel one waits for all the others.
func (p *process) cameTooLate(test *calls.Symbol) bool {
	isExternal := func(s *calls.Symbol) int { return strings.Count(packageName(s.File.Tokens), "_test") }
	return test.Name != "TestMain" && slices.ContainsFunc(p.lastTests, func(name string) bool {
		last := p.scope(path.Dir(test.File.Path))[name]
		if last == nil || !p.run.Said(path.Base(last.File.Path)+":") || strings.Contains(last.File.Tokens[last.Body].Text, ".Parallel()") {
			return false
		}
		return cmp.Or(isExternal(test)-isExternal(last), strings.Compare(test.File.Path, last.File.Path), test.First-last.First) > 0
	})
}

func packageName(tokens scan.Tokens) string {
	return tokens.At(slices.IndexFunc(tokens, func(t scan.Token) bool { return t.Is("package") }) + 1).Text
}
