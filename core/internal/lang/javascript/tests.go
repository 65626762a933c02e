package javascript

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

const (
	testsInert = argv.Informational + " -h -v --listTests --list --showConfig --clearCache --init --dry-run --typecheck.only --no-run"
	// These options select tests within files, which are loaded even if the output does not list them.
	nameFilters argv.Words = "-t --testNamePattern --test-name-pattern"
	// narrowing options make a run less than the whole suite.
	narrowing argv.Words = "--testPathIgnorePatterns --modulePathIgnorePatterns --exclude --ignore --path-ignore-patterns --testMatch " +
		"--testRegex --roots --selectProjects --spec"
	benchmarks argv.Words = "**/{*_,*.,}{bench,benchmark}.*"
)

// Describe implements tool.Tool for the runners that are programs of their own.
func (t *testRunner) Describe(c *tool.Call) {
	s := t.suite(c.Dir, c.Arguments)
	if t == &vitest {
		s.Operands = s.Own() // it ignores what follows "--"
	}
	switch verb := argv.At(s.Operands, 0); {
	case t == &playwright && verb != "test", t == &vitest && argv.Words("list init").Has(verb):
		return
	case t == &playwright, t == &vitest && argv.Words("run watch dev related bench").Has(verb):
		s.Operands, s.related, s.benchmarks = s.Operands[1:], verb == "related", verb == "bench"
	}
	s.related = s.related || s.Has("--findRelatedTests")
	if t == &jest || t == &vitest {
		s.dir = c.Folder(s.Value("--rootDir --root -r"))
	}
	s.describe(c)
}

// suite is one run of a test runner.
type suite struct {
	argv.Options
	runner     *testRunner
	dir        string
	related    bool // its operands are sources, and it runs the tests that import them
	benchmarks bool // it runs those instead of tests

	r       *tool.Run
	project string
	root    *testConfig
	configs map[string]*testConfig // by folder
}

func (t *testRunner) suite(dir string, args []string) *suite {
	return &suite{Options: t.grammar.Parse(args), runner: t, dir: dir}
}

func (s *suite) describe(c *tool.Call) {
	if s.Has(testsInert) {
		return
	}
	c.MustShow(&s.runner.Signs)
	// Some file did not load, and the part of the output that says which is gone.
	if c.Shows(s.runner.failedFiles) && !c.Shows(s.runner.failedTests) && !c.AllHeard() && !c.Failures().Any() && c.Strict {
		c.RanNothing(evidence.NoSignOfStart)
	}
	c.Runs(func(r *tool.Run) {
		s.open(r)
		run := func() { s.load(s.tests()) }
		if len(s.filters()) > 0 || len(s.projectNames()) > 0 || s.Has(narrowing) || s.Has(s.runner.partial) || s.benchmarks {
			run()
		} else {
			r.WholeSuite(s.project, run)
		}
	})
}

// open reads the config that the command names, or else the project's.
func (s *suite) open(r *tool.Run) {
	s.r, s.project, s.configs = r, r.ProjectDir(s.dir), map[string]*testConfig{}
	file := shell.Resolve(r.Disk, s.dir, s.Value("-c --config"))
	switch {
	case s.Has("--no-config"):
		s.root = &testConfig{dir: r.Disk.Real(s.dir)}
	case !r.Disk.IsFile(file):
		s.root = s.nearestConfig(r.Disk.Real(s.dir))
	case s.runner.configDir != "":
		s.root = readTestConfig(r.Disk, s.runner, r.Disk.Real(s.dir), []string{file})
	default:
		s.root = readTestConfig(r.Disk, s.runner, r.Disk.Real(path.Dir(file)), []string{file})
	}
	for _, flag := range s.Flags {
		key := s.runner.key(flag[0])
		if key != "root" && key != "rootDir" {
			s.root.set(key, strings.Split(flag[1], "\n"), true)
		}
	}
}

// nearestConfig returns the config of a folder in the project, or of one above it.
func (s *suite) nearestConfig(dir string) *testConfig {
	if s.configs[dir] == nil {
		files := s.runner.configFiles(s.r.Disk, dir)
		if len(files) > 0 || len(dir) <= len(s.project) {
			s.configs[dir] = readTestConfig(s.r.Disk, s.runner, dir, files)
		} else {
			s.configs[dir] = s.nearestConfig(path.Dir(dir))
		}
	}
	return s.configs[dir]
}

// configOf returns the config that decides about a file: the root's, unless that leaves it to each folder.
func (s *suite) configOf(file string) *testConfig {
	if s.root.delegates || s.runner == &unknownRunner {
		return s.nearestConfig(s.r.Disk.Real(path.Dir(file)))
	}
	return s.root
}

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
		// Mocha takes every script in a folder, and goes further down only when told to.
		shallow := s.runner == &mocha && !s.root.recursive
		if before, _, hasChoices := strings.Cut(target, "{"); hasChoices {
			files = append(files, s.r.TestFiles(path.Dir(strings.Split(before, "*")[0]+"x"), func(file string) bool { return matchGlob(target, file) })...)
			continue
		}
		files = append(files, s.r.Selected([]string{target}, func(file string) bool { return s.isTest(file) && (!shallow || path.Dir(file) == target) })...)
	}
	return slices.DeleteFunc(files, s.root.ignores)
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
		if isSource(named) && s.r.Disk.IsFile(named) && (s.runner == &bunTest || s.isTest(named)) {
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

// load loads each test file after the set-up files of its project.
func (s *suite) load(tests []string) {
	j := newJavaScript(s.r, evidence.NamedTest)
	defer shareWithLaterSuites(s.r, j, s.project)()
	for test := range s.r.MostPromising(tests) {
		config := s.configOf(test)
		setup := slices.Clone(config.setup)
		for _, project := range config.projects {
			if project.takes(s.r.Disk.Real(test), s.runner) {
				setup = append(setup, project.setup...)
			}
		}
		j.Aliases, j.Why = slices.Concat(config.aliases, s.root.aliases), evidence.TestSetup
		for _, name := range setup {
			for _, file := range s.setUpFiles(j, name) {
				j.Script(file)
			}
		}
		j.Why = evidence.NamedTest
		j.Script(test)
	}
}

// setUpFiles returns the sources that a name or a pattern in a config stands for.
func (s *suite) setUpFiles(j *JavaScript, name string) []string {
	if file := j.File(name); file != "" {
		return []string{file}
	}
	if !strings.Contains(name, "*") {
		return nil
	}
	return slices.DeleteFunc(s.r.Disk.Glob(withoutGroups(name)), func(file string) bool { return !isSource(file) })
}

func namedTests(r *tool.Run, dir string, names []string) {
	s := unknownRunner.suite(dir, nil)
	s.open(r)
	s.load(r.Selected(r.TestTargets(dir, names), func(file string) bool {
		return matchesAny(usualTests.List(), strings.TrimPrefix(file, cmp.Or(s.project, "/")))
	}))
}
