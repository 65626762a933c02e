package javascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

const (
	testsInert = argv.Informational + " -h --listTests --list --showConfig --clearCache --init --dry-run --typecheck.only --no-run"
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
	case t == &tap && argv.Words("build config list plugin report version versions help").Has(verb):
		return
	case t == &playwright, t == &tap && verb == "run", t == &vitest && argv.Words("run watch dev related bench").Has(verb):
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
	if s.Has(testsInert) || s.Has("-v") && s.runner != &ava { // to AVA, -v is "verbose"
		return
	}
	c.MustShow(&s.runner.Signs)
	// Some file did not load, and the part of the output that says which is gone.
	someFileBroke := c.Shows(s.runner.failedFiles) && !c.Shows(s.runner.failedTests)
	if someFileBroke && !c.AllHeard() && !c.Failures().Any() && c.Strict {
		c.RanNothing(evidence.NoSignOfStart)
	}
	c.Runs(func(r *tool.Run) {
		s.open(r)
		run := func() { s.load(s.tests()) }
		namesTests := len(s.filters()) > 0 || len(s.projectNames()) > 0
		narrowedByOption := s.Has(narrowing) || s.Has(s.runner.partial)
		if namesTests || narrowedByOption || s.benchmarks {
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
		key := s.runner.key(flag.Name)
		if key != "root" && key != "rootDir" {
			s.root.set(key, strings.Split(flag.Value, "\n"), true)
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
		j.Script(cmp.Or(j.File(test), test)) // a compiled test stands for its source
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
