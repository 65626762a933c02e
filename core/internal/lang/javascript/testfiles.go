package javascript

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// This file works out which test files a suite ran.

func (s *suite) filters() []string {
	return append(slices.Clone(s.Operands), s.Values("--testPathPattern --testPathPatterns --dir")...)
}

// projectNames returns the runner's own projects that the command selects. Playwright's are browsers.
func (s *suite) projectNames() []string {
	if s.runner == &playwright {
		return nil
	}
	return s.Values("--project --selectProjects")
}

// tests returns the files that ran. Where the output lists them, it is believed over the arguments.
func (s *suite) tests() []string {
	r := s.r
	all := r.TestFiles(s.project, isSource)
	listed := r.Listed(s.runner.fileLines, s.root.dir, all)
	stoppedEarly := s.Has(s.runner.bail) && r.Said("FAIL", "fail")
	switch {
	case s.Has(s.runner.partial), stoppedEarly && len(listed) > 0, len(listed) > 0 && len(listed) == s.filesRun() && !s.Has(nameFilters):
		return listed
	case s.related && len(listed) > 0:
		return listed
	case s.related:
		return r.Paths(s.dir, s.Operands)
	case s.runner.operands == asPaths:
		return tool.Believe(listed, s.atPaths(), false)
	}
	return tool.Believe(listed, s.matching(all), false)
}

// filesRun returns how many test files the summaries count, as in "1 failed, 2 of 3 total" or "1 failed | 2 passed (3)".
func (s *suite) filesRun() (n int) {
	if s.runner.fileTotal == "" {
		return 0
	}
	for line := range s.r.Lines(s.runner.fileTotal) {
		n += tool.Number(line[strings.LastIndexAny(line, ",(")+1:])
	}
	return n
}

// isTest reports whether the runner's search takes a file.
func (s *suite) isTest(file string) bool {
	file = s.r.Disk.Real(file)
	config, names := s.configOf(file), s.projectNames()
	if s.benchmarks {
		return matchesAny(benchmarks.List(), path.Base(file))
	}
	if s.root.ignores(file) {
		return false
	}
	if len(config.projects) == 0 {
		return config.takes(file, s.runner) && (len(names) == 0 || s.isNamedProject(config, file))
	}
	return slices.ContainsFunc(config.projects, func(p *testConfig) bool {
		return p.takes(file, s.runner) && (len(names) == 0 || matchesAny(names, p.name))
	})
}

// isNamedProject reports whether the command names the project of a file: by its config, its package or that package's folder.
func (s *suite) isNamedProject(config *testConfig, file string) bool {
	for dir := range disk.Up(path.Dir(file)) {
		if pkg := ReadPackage(s.r.Disk, dir); pkg.Exists() || dir == s.project {
			return slices.ContainsFunc([]string{config.name, pkg.Name, path.Base(dir)}, func(name string) bool { return matchesAny(s.projectNames(), name) })
		}
	}
	return false
}

// atPaths returns the tests of a runner that takes files, folders and patterns.
func (s *suite) atPaths() []string {
	targets := append(s.r.Paths(s.dir, s.Operands), s.root.specs...)
	if len(targets) == 0 && s.runner == &mocha {
		targets = []string{s.dir + "/test"}
	} else if len(targets) == 0 {
		targets = []string{s.dir}
	}
	var files []string
	for _, target := range targets {
		target = s.inSources(target)
		// Mocha takes every script in a folder, and goes further down only when told to.
		shallow := s.runner == &mocha && !s.root.recursive
		if before, _, hasChoices := strings.Cut(target, "{"); hasChoices {
			files = append(files, s.r.TestFiles(path.Dir(strings.Split(before, "*")[0]+"x"), func(file string) bool { return matchGlob(target, file) })...)
			continue
		}
		files = append(files, s.r.Selected([]string{target}, func(file string) bool { return s.isTest(file) && (!shallow || path.Dir(file) == target) })...)
	}
	return slices.DeleteFunc(files, func(file string) bool {
		return s.root.ignores(file) && !(s.runner.runsAnyNamed && slices.Contains(targets, file))
	})
}

// inSources returns the sources of a target in a build's folder that is not on disk, as before the first build. Others stay.
func (s *suite) inSources(target string) string {
	config := (&Resolver{View: s.r.Disk}).Config(s.dir)
	if config == nil || config.OutDir == "" || s.r.Disk.IsDir(config.OutDir) || s.r.Said(notFound...) {
		return target
	}
	inside, isBuilt := s.r.Disk.Rel(config.OutDir, target)
	if !isBuilt {
		return target
	}
	if stem, isScript := strings.CutSuffix(inside, ".js"); isScript {
		inside = stem + ".ts"
	}
	return path.Join(cmp.Or(config.RootDir, config.Dir), inside)
}

// matching returns the tests of a runner whose operands are parts of their paths.
func (s *suite) matching(all []string) (files []string) {
	tests := slices.DeleteFunc(slices.Clone(all), func(file string) bool { return !s.isTest(file) })
	if len(s.filters()) == 0 {
		return tests
	}
	for _, filter := range s.filters() {
		if !shell.Known(filter) {
			continue
		}
		named := s.r.Disk.Abs(s.dir, filter)
		if isSource(named) && s.r.Disk.IsFile(named) && (s.runner.runsAnyNamed || s.isTest(named)) {
			files = append(files, named)
			continue
		}
		pattern, _, _ := strings.Cut(strings.TrimPrefix(filter, "./"), ":")
		if s.runner.operands == asSubstrings {
			pattern = regexp.QuoteMeta(pattern)
		}
		matcher, err := regexp.Compile("(?i)" + pattern)
		for _, file := range tests {
			inside, _ := s.r.Disk.Rel(s.project, file)
			if err == nil && matcher.MatchString("/"+inside) || s.r.Disk.Within(named, file) {
				files = append(files, file)
			}
		}
	}
	return files
}
