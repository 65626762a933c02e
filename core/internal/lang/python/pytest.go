package python

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

func isPythonTest(file string) bool {
	return strings.HasPrefix(path.Base(file), "test_") || strings.HasSuffix(file, "_test.py")
}

const pytestValued argv.Words = "-k -m -p -c -o -n -r -W --tb --maxfail --rootdir --ignore --ignore-glob --deselect --durations " +
	"--timeout --cov-report --cov-config --cov-fail-under --junitxml --junit-xml --log-level --log-cli-level --color " +
	"--import-mode --basetemp --capture --dist --reruns --override-ini --ds --asyncio-mode --cov"

func pytest(c *tool.Call) {
	o := argv.Grammar{Valued: pytestValued, Cluster: true}.Parse(c.Arguments)
	if o.Has(argv.Informational + " -h -V --collect-only --collectonly --co --fixtures --markers --setup-plan --cache-show") {
		return
	}
	summaries := pytestSummaries(c.Analysis)
	c.Summarised("pytest", max(summaries, min(c.LinesWith("test session starts")+c.LinesWith("FAILED ", ".py::"), 1)))
	if summaries == 0 {
		c.VetoIf(evidence.NoTests, "no tests ran", " deselected in ", "error: unrecognized arguments", "ERROR: usage: ")
	}
	var targets []string
	for _, name := range o.Operands {
		name, _, _ = strings.Cut(name, "::")
		c.VetoIf(evidence.NoTests, "file or directory not found: "+name)
		// An operand that is no path is the value of some plugin's option.
		if file := c.Path(name); c.Disk.Exists(file) || isSource(name) || strings.Contains(name, "/") || !shell.Known(file) ||
			!slices.ContainsFunc(o.Flags, func(flag [2]string) bool { return strings.HasPrefix(flag[0], "--") && flag[1] == "" }) {
			targets = append(targets, file)
		}
	}
	roots, ignored := c.SearchPath(c.Getenv("PYTHONPATH")), c.Paths(c.Dir, o.Values("--ignore --ignore-glob"))
	c.Runs(func(r *tool.Run) {
		project, targets := r.ProjectDir(c.Dir), targets
		whole := len(targets) == 0 || slices.ContainsFunc(targets, func(dir string) bool { return r.Disk.Real(dir) == project })
		if len(targets) == 0 {
			targets = []string{c.Dir}
		}
		tests := func() { pytestFiles(r, c.Dir, roots, r.Excluding(r.Selected(targets, isPythonTest), ignored)) }
		// After an error in collection no test runs, so only what was imported did.
		if whole && len(ignored) == 0 && !r.Said("during collection", "while loading conftest") {
			r.WholeSuite(project, tests)
		} else {
			tests()
		}
	})
}

// pytestSummaries counts lines such as "== 1 failed, 2 passed in 0.1s ==".
func pytestSummaries(a *tool.Analysis) (n int) {
	if !a.Said(" in ") {
		return 0
	}
	for line := range strings.Lines(a.Outcome.Output) {
		counts, _, timed := strings.Cut(strings.TrimLeft(line, "= "), " in ")
		if fields := strings.Fields(strings.ReplaceAll(counts, ",", "")); timed && len(fields) > 1 &&
			strings.Trim(fields[0], "0123456789") == "" && argv.AnyIn(fields, "passed failed error errors") {
			n++
		}
	}
	return n
}

// pytestFiles imports each test file after the conftest.py files above it.
func pytestFiles(r *tool.Run, dir string, roots, tests []string) {
	p := newPython(r, r.Walk(evidence.TestSetup), dir, append(roots, dir)...)
	configured := map[string]bool{}
	for _, test := range tests {
		project := r.ProjectDir(path.Dir(test))
		if !configured[project] {
			configured[project] = true
			p.Path = append(p.Path, r.Paths(project, pythonPathOption(r.Analysis, project))...)
		}
		loaded := true
		p.Why = evidence.TestSetup
		for _, folder := range slices.Backward(slices.Collect(disk.Up(path.Dir(r.Disk.Real(test))))) {
			if conftest := folder + "/conftest.py"; r.Disk.Within(project, folder) && r.Disk.IsFile(conftest) {
				loaded = loaded && p.Test(conftest)
			}
		}
		p.Why = evidence.NamedTest
		if loaded {
			p.Test(test)
		}
	}
}

// pythonPathOption reads pytest's "pythonpath", which is one line in each of its config formats.
func pythonPathOption(a *tool.Analysis, project string) (dirs []string) {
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

// tox covers tox and nox, whose sessions are judged by their names.
func tox(c *tool.Call) {
	o := argv.Grammar{Valued: "-e -s --session --sessions -c -f"}.Parse(c.Arguments)
	sessions := strings.FieldsFunc(strings.Join(o.Values("-e -s --session --sessions"), ","), func(r rune) bool { return r == ',' })
	runsTests := len(sessions) == 0 || slices.ContainsFunc(sessions, func(name string) bool {
		return strings.Contains(name, "test") || strings.HasPrefix(name, "unit") || strings.Trim(strings.Split(name, "-")[0], "py0123456789.") == ""
	})
	if runsTests && !o.Has(argv.Informational+" -h -l -a --list --listenvs --notest --showconfig") && !argv.Words("list l config c devenv").Has(argv.At(o.Own(), 0)) {
		c.As("pytest", o.Operands[len(o.Own()):])
	}
}
