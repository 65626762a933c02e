package golang

import (
	"path"
	"regexp"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file says which tests of a package ran.

// suiteHooks are the methods that testify calls around those of a suite.
var suiteHooks = []string{"Setup", "TearDown", "BeforeTest", "AfterTest"}

// ran reports whether the go command, or a suite that it ran, called a function of a test file.
func (p *process) ran(s *calls.Symbol, flags argv.Options) bool {
	if s.Kind != calls.Function {
		return false
	}
	if s.Receiver != "" {
		_, subtests, _ := strings.Cut(flags.Value("-run --run"), "/")
		isTest := strings.HasPrefix(s.Name, "Test") && matches(subtests, s.Name) && matches(flags.Value("-testify.m"), s.Name)
		return (isTest || substr.HasAnyPrefix(s.Name, suiteHooks...)) && p.suiteRan(s, flags)
	}
	return isSelected(s, flags) && !p.wasSkipped(s, flags) && !p.cameTooLate(s)
}

// suiteRan reports whether a selected test names the suite of a method. A suite that no test names may be part of any.
func (p *process) suiteRan(method *calls.Symbol, flags argv.Options) bool {
	if !flags.Has("-run --run -skip") {
		return true
	}
	dir := path.Dir(method.File.Path)
	key := dir + "." + method.Receiver
	ran, known := p.suites[key]
	if known {
		return ran
	}
	named := false
	for _, s := range p.scope(dir) {
		isTest := s.Kind == calls.Function && strings.HasPrefix(s.Name, "Test")
		if isTest && strings.Contains(s.File.Tokens[s.Body].Text, method.Receiver) {
			named, ran = true, ran || isSelected(s, flags)
		}
	}
	p.suites[key] = ran || !named
	return p.suites[key]
}

// matches reports whether the first level of a pattern, as -run takes one, may select a name.
func matches(pattern, name string) bool {
	pattern, _, _ = strings.Cut(pattern, "/")
	if pattern == "" || !shell.Known(pattern) {
		return true
	}
	matched, err := regexp.MatchString(pattern, name)
	return matched || err != nil
}

// usuallyPassed are in the code before a skip that most machines pass, or that skips only a subtest.
var usuallyPassed = []string{"GOOS", "GOARCH", "windows", "Windows", "Getuid()", "Geteuid()", "err != nil", ".Run("}

// wasSkipped goes by the output if that lists the test. Otherwise a test that starts by asking for something
// is taken to have lacked it, unless that is a platform.
func (p *process) wasSkipped(test *calls.Symbol, flags argv.Options) bool {
	const opening = 400 // bytes
	body := test.File.Tokens[test.Body].Text
	before, _, skips := strings.Cut(body[:min(len(body), opening)], ".Skip")
	switch {
	case !strings.Contains(body, "Skip") && !strings.Contains(body, "skip"):
		return false
	case p.run.Said("--- SKIP: " + test.Name + " "):
		return true
	case !skips || p.run.Said(": "+test.Name+" ("):
		return false
	case strings.Contains(before, "Short()"):
		return flags.Has("-short")
	}
	return !substr.ContainsAny(before, usuallyPassed...)
}

func isSelected(s *calls.Symbol, flags argv.Options) bool {
	switch {
	case s.Name == "TestMain":
		return true
	case strings.HasPrefix(s.Name, "Benchmark"):
		return flags.Has("-bench") && matches(flags.Value("-bench"), s.Name)
	case strings.HasPrefix(s.Name, "Example") && !strings.Contains(strings.ToLower(s.File.Source), "output:"):
		return false
	}
	skip := flags.Value("-skip")
	skipped := skip != "" && !strings.Contains(skip, "/") && matches(skip, s.Name)
	return substr.HasAnyPrefix(s.Name, "Test", "Example", "Fuzz") && matches(flags.Value("-run --run"), s.Name) && !skipped
}

// opensWithSkip reports whether the word at i starts a subtest, and skips it.
func opensWithSkip(tokens scan.Tokens, i int) bool {
	return tokens.At(i+1).Is(".") && strings.HasPrefix(tokens.At(i+2).Text, "Skip") && tokens.Spells(i-5, "testing", ".", "T", ")", "{")
}
