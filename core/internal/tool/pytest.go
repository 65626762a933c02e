package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool/imports"
)

func isPythonTest(file string) bool {
	return strings.HasPrefix(path.Base(file), "test_") || strings.HasSuffix(file, "_test.py")
}

const pytestValued words = "-k -m -p -c -o -n -r -W --tb --maxfail --rootdir --ignore --ignore-glob --deselect --durations " +
	"--timeout --cov-report --cov-config --cov-fail-under --junitxml --junit-xml --log-level --log-cli-level --color " +
	"--import-mode --basetemp --capture --dist --reruns --override-ini --ds --asyncio-mode --cov"

func pytest(c *call) {
	o := grammar{valued: pytestValued, cluster: true}.parse(c.args)
	if o.has(informational + " -h -V --collect-only --collectonly --co --fixtures --markers --setup-plan --cache-show") {
		return
	}
	summaries := c.pytestSummaries()
	c.summarised("pytest", max(summaries, min(c.linesWith("test session starts")+c.linesWith("FAILED ", ".py::"), 1)))
	if summaries == 0 {
		c.vetoIf(NoTests, "no tests ran", " deselected in ", "error: unrecognized arguments", "ERROR: usage: ")
	}
	var targets []string
	for _, name := range o.operands {
		name, _, _ = strings.Cut(name, "::")
		c.vetoIf(NoTests, "file or directory not found: "+name)
		// An operand that is no path is the value of some plugin's option.
		if file := c.Path(name); c.Disk.Exists(file) || pythonLang.has(name) || strings.Contains(name, "/") || !shell.Known(file) ||
			!slices.ContainsFunc(o.flags, func(flag [2]string) bool { return strings.HasPrefix(flag[0], "--") && flag[1] == "" }) {
			targets = append(targets, file)
		}
	}
	roots, ignored := c.searchPath(c.Getenv("PYTHONPATH")), c.paths(c.Dir, o.values("--ignore --ignore-glob"))
	c.runs(pythonLang, func(r *resolver) {
		project, targets := r.projectDir(c.Dir, pythonLang), targets
		whole := len(targets) == 0 || slices.ContainsFunc(targets, func(dir string) bool { return r.Disk.Real(dir) == project })
		if len(targets) == 0 {
			targets = []string{c.Dir}
		}
		tests := func() { r.pytestFiles(c.Dir, roots, r.excluding(r.selected(targets, isPythonTest), ignored)) }
		// After an error in collection no test runs, so only what was imported did.
		if whole && len(ignored) == 0 && !r.said("during collection", "while loading conftest") {
			r.wholeSuite(project, tests)
		} else {
			tests()
		}
	})
}

// pytestSummaries counts lines such as "== 1 failed, 2 passed in 0.1s ==".
func (a *Analysis) pytestSummaries() (n int) {
	if !a.said(" in ") {
		return 0
	}
	for line := range strings.Lines(a.outcome.Output) {
		counts, _, timed := strings.Cut(strings.TrimLeft(line, "= "), " in ")
		if fields := strings.Fields(strings.ReplaceAll(counts, ",", "")); timed && len(fields) > 1 &&
			strings.Trim(fields[0], "0123456789") == "" && anyIn(fields, "passed failed error errors") {
			n++
		}
	}
	return n
}

// pytestFiles imports each test file after the conftest.py files above it.
func (r *resolver) pytestFiles(dir string, roots, tests []string) {
	p := r.newPython(r.walk(TestSetup), dir, append(roots, dir)...)
	configured := map[string]bool{}
	for _, test := range tests {
		project := r.projectDir(path.Dir(test), pythonLang)
		if !configured[project] {
			configured[project] = true
			p.Path = append(p.Path, r.paths(project, r.pythonPathOption(project))...)
		}
		loaded := true
		r.entry = TestSetup
		for _, folder := range slices.Backward(slices.Collect(disk.Up(path.Dir(r.Disk.Real(test))))) {
			if conftest := folder + "/conftest.py"; r.Disk.Within(project, folder) && r.Disk.IsFile(conftest) {
				loaded = loaded && p.Test(conftest)
			}
		}
		if r.entry = NamedTest; loaded {
			p.Test(test)
		}
	}
}

// pythonPathOption reads pytest's "pythonpath", which is one line in each of its config formats.
func (a *Analysis) pythonPathOption(project string) (dirs []string) {
	for _, name := range []string{"pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"} {
		text, _ := a.Disk.Text(project + "/" + name)
		if _, value, ok := strings.Cut(text, "\npythonpath"); ok {
			end := "\n"
			if line, _, _ := strings.Cut(value, "\n"); strings.Contains(line, "[") {
				end = "]"
			}
			value, _, _ = strings.Cut(value, end)
			dirs = append(dirs, strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("=[\"', \t\n", r) })...)
		}
	}
	return append(dirs, ".")
}

func (c *call) unittest(args []string) {
	o := grammar{valued: "-s --start-directory -p --pattern -t --top-level-directory -k", cluster: true}.parse(args)
	if o.has("-h --help") {
		return
	}
	labels, pattern := o.operands, cmp.Or(o.value("-p --pattern"), "test*.py")
	if at(labels, 0) == "discover" {
		labels = from(labels, 1)[:min(len(labels)-1, 1)]
	}
	c.unittestLabels(c.Dir, pattern, append(slices.Clip(labels), o.values("-s --start-directory")...))
}

// unittestLabels runs tests named by dotted name, file or folder, or else all that discovery finds.
func (c *call) unittestLabels(dir, pattern string, labels []string) {
	ran := c.linesWith("Ran ", " test", " in ")
	c.summarised("unittest", ran)
	if c.linesWith("Ran 0 tests") == ran {
		c.vetoIf(NoTests, "Ran 0 tests", "Start directory is not importable")
	}
	isTest := func(file string) bool {
		matched, _ := path.Match(pattern, path.Base(file))
		return matched
	}
	roots := append([]string{dir}, c.searchPath(c.Getenv("PYTHONPATH"))...)
	c.runs(pythonLang, func(r *resolver) {
		p := r.newPython(r.walk(NamedTest), dir, roots...)
		run := func(label string) { r.unittestLabel(p, label, isTest) }
		if len(labels) == 0 || len(labels) == 1 && r.Disk.Abs(dir, labels[0]) == dir {
			r.wholeSuite(r.projectDir(dir, pythonLang), func() { run(".") })
			return
		}
		for _, label := range labels {
			run(label)
		}
	})
}

func (r *resolver) unittestLabel(p *imports.Python, label string, isTest func(string) bool) {
	target := r.Disk.Abs(p.Dir, label)
	if !r.Disk.IsDir(target) && !pythonLang.has(label) {
		p.Import(label)
		if target = r.Disk.Abs(p.Dir, strings.ReplaceAll(label, ".", "/")); !r.Disk.Exists(target) {
			target += ".py"
		}
	}
	for _, file := range r.selected([]string{target}, isTest) {
		p.Test(file)
	}
}

// tox covers tox and nox, whose sessions are judged by their names.
func tox(c *call) {
	o := grammar{valued: "-e -s --session --sessions -c -f"}.parse(c.args)
	sessions := strings.FieldsFunc(strings.Join(o.values("-e -s --session --sessions"), ","), func(r rune) bool { return r == ',' })
	runsTests := len(sessions) == 0 || slices.ContainsFunc(sessions, func(name string) bool {
		return strings.Contains(name, "test") || strings.HasPrefix(name, "unit") || strings.Trim(strings.Split(name, "-")[0], "py0123456789.") == ""
	})
	if runsTests && !o.has(informational+" -h -l -a --list --listenvs --notest --showconfig") && !words("list l config c devenv").has(at(o.own(), 0)) {
		c.as("pytest", o.operands[len(o.own()):])
	}
}
