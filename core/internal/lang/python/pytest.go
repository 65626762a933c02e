package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// pytestGrammar covers pytest and its common plugins.
var pytestGrammar = argv.Grammar{Cluster: true, Valued: "-k -m -p -c -o -n -r -W --assert --asyncio-mode --anyio-mode --basetemp " +
	"--capture --code-highlight --color --confcutdir --config-file --cov --cov-config --cov-context --cov-fail-under " +
	"--cov-precision --cov-report --dc --deselect --dist --doctest-glob --doctest-report --ds --durations --durations-min --html " +
	"--ignore --ignore-glob --import-mode --junit-prefix --junit-xml --junitxml --last-failed-no-failures --lfnf --liveserver " +
	"--log-auto-indent --log-cli-date-format --log-cli-format --log-cli-level --log-date-format --log-disable --log-file " +
	"--log-file-date-format --log-file-format --log-file-level --log-file-mode --log-format --log-level --max-warnings " +
	"--max-worker-restart --maxfail --maxprocesses --maxschedchunk --numprocesses --override-ini --pastebin --pdbcls --px " +
	"--pythonwarnings --report-chars --reruns --rootdir --rsyncdir --rsyncignore --show-capture --tb --testrunuid --timeout --tx --verbosity",
}

const (
	pytestInert = argv.Informational + " -h -V --collect-only --collectonly --co --fixtures --funcargs --fixtures-per-test " +
		"--markers --setup-plan --setup-only --cache-show"
	// pytestPartial options choose tests by what earlier runs left.
	pytestPartial argv.Words = "--lf --last-failed --sw --stepwise --testmon --picked"
)

var pytestSigns = tool.Signs{
	Runner:  "pytest",
	Summary: tool.Marks{"%d passed%s in ", "%d failed%s in ", "%d error%s in ", "%d xfailed%s in ", "%d xpassed%s in "},
	Stopped: tool.Marks{"^ERROR: usage: ", "^INTERNALERROR>"},
	Empty: tool.Marks{
		"no tests ran", "%d deselected in ", "%d skipped in ", "%d deselected, %s in ",
		"collected 0 items", " / 0 selected", "No tests collected",
	},
	Hints: tool.Marks{
		"%d passed", "%d failed", " [%s%d%]", "::%s PASSED", "::%s FAILED", "^PASSED ", "^FAILED %s::", "^ERROR %s::", "= FAILURES =",
		"^E   %sassert", "AssertionError", "while loading conftest", "^TOTAL %s%",
	},
	Banner:  tool.Marks{"test session starts"},
	Failing: "1",
	Idle:    "5",
}

// pytestFileLines name a file whose tests ran: by its progress, or by a test's verdict.
var pytestFileLines = tool.Marks{".py %s%]", ".py .", ".py F", ".py::"}

func pytest(c *tool.Call) {
	args := append(argv.SplitWords(c.Getenv("PYTEST_ADDOPTS")), c.Arguments...)
	for _, plugin := range commaList(c.Getenv("PYTEST_PLUGINS")) {
		args = append([]string{"-p", plugin}, args...)
	}
	o := pytestGrammar.Parse(args)
	if o.Has(pytestInert) {
		return
	}
	c.MustShow(&pytestSigns)
	for _, name := range o.Operands {
		c.VetoIf(evidence.NoTests, "file or directory not found: "+name+"\n")
	}
	// With no trace of the error, any file that a test imports may be the one that did not compile.
	if c.Said("during collection") && !c.Said("ERROR collecting") && !c.Failures().Any() {
		c.RanNothing(evidence.FailedToLoad)
	}
	roots, settings, allHeard := c.SearchPath(c.Getenv("PYTHONPATH")), c.Getenv("DJANGO_SETTINGS_MODULE"), c.AllHeard()
	c.Runs(func(r *tool.Run) {
		s := newSession(r, c.Dir, args)
		s.roots, s.allHeard = roots, allHeard
		s.djangoSettings = cmp.Or(s.Value("--ds"), settings, s.djangoSettings)
		if !s.Has(pytestInert) {
			s.run()
		}
	})
}

// session is one run of pytest.
type session struct {
	argv.Options // from its config, and then its command line
	r            *tool.Run
	dir          string
	config       pytestConfig
	targets      []string // files and folders that it was given

	roots          []string // PYTHONPATH
	djangoSettings string
	allHeard       bool
}

func newSession(r *tool.Run, dir string, args []string) *session {
	s := &session{Options: pytestGrammar.Parse(args), r: r, dir: dir}
	s.config = readPytestConfig(r.Project, cmp.Or(argv.At(s.namedTargets(), 0), dir), dir, s.Options)
	s.Options = pytestGrammar.Parse(append(s.config.words("addopts"), args...))
	s.targets, s.djangoSettings = s.namedTargets(), argv.At(s.config.words("DJANGO_SETTINGS_MODULE"), 0)
	return s
}

// namedTargets returns the operands, but for those that are the value of some plugin's option.
func (s *session) namedTargets() (targets []string) {
	unknownOption := slices.ContainsFunc(s.Flags, func(flag argv.Flag) bool { return strings.HasPrefix(flag.Name, "--") && flag.Value == "" })
	for _, name := range s.Operands {
		name, _, _ = strings.Cut(name, "::")
		if s.Has("--pyargs") && !isSource(name) {
			name = strings.ReplaceAll(name, ".", "/")
		}
		file := shell.Resolve(s.r.Disk, s.dir, name)
		isPath := s.r.Disk.Exists(file) || isSource(name) || strings.Contains(name, "/") || !shell.Known(file)
		if isPath || !unknownOption {
			targets = append(targets, file)
		}
	}
	return targets
}

func (s *session) run() {
	project := s.r.ProjectDir(s.dir)
	whole := len(s.targets) == 0 || slices.ContainsFunc(s.targets, func(dir string) bool { return s.r.Disk.Real(dir) == project })
	// After an error in collection no test runs, so only what was imported did.
	narrowed := s.Has("--ignore --ignore-glob "+pytestPartial) || s.r.Said("during collection", "while loading conftest")
	if whole && !narrowed {
		s.r.WholeSuite(project, s.load)
	} else {
		s.load()
	}
}

// tests returns the files that the session collected.
func (s *session) tests() []string {
	r, targets := s.r, s.targets
	if len(targets) == 0 {
		targets = s.config.testPaths(r.Disk, s.dir)
	}
	var all, selected []string
	for _, target := range targets {
		if !shell.Known(target) { // the output may name them
			all = append(all, r.TestFiles(s.dir, isSource)...)
			continue
		}
		for _, file := range r.Selected([]string{target}, isSource) {
			all = append(all, file)
			if file == target || s.collects(target, file) {
				selected = append(selected, file)
			}
		}
	}
	listed := r.Listed(pytestFileLines, cmp.Or(s.config.dir, s.dir), all)
	listed = append(listed, r.Listed(pytestFileLines, s.dir, all)...)
	// Collection also imports the files whose tests are then deselected or never get their turn.
	everyFileListed := s.allHeard && len(listed) > 0 && ranAllCollected(r)
	someOfMany := s.Has(pytestPartial) && len(selected) > 1 && !r.Said("no previously failed tests")
	return tool.Believe(listed, selected, everyFileListed || someOfMany)
}

// collects reports whether a search of a folder takes a file.
func (s *session) collects(folder, file string) bool {
	isTest := s.config.isTest(file)
	if s.Has("--doctest-modules") {
		isTest = !argv.Words("setup.py __main__.py").Has(path.Base(file))
	}
	if !isTest {
		return false
	}
	ignored := s.r.Paths(s.dir, s.Values("--ignore --ignore-glob"))
	for dir := range disk.Up(path.Dir(file)) {
		if len(dir) > len(folder) && s.config.skipsFolder(dir) {
			return false
		}
		if !s.r.InProject(dir) {
			break
		}
		ignored = append(ignored, s.r.Paths(dir, s.declared(dir+"/conftest.py", "collect_ignore"))...)
	}
	return !slices.ContainsFunc(ignored, func(pattern string) bool { return s.r.Disk.Within(pattern, file) || fnmatch(pattern, file) })
}

// ranAllCollected reports whether pytest's output shows that every test that it collected got its turn.
func ranAllCollected(r *tool.Run) bool {
	return r.Shows(tool.Marks{"^collected %d item", "... collected %d item"}) &&
		!r.Said("deselected", "stopping after", " error", " skipped") && r.Shows(tool.Marks{".py%s[100%]"})
}
