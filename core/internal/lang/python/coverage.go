package python

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/tool"
)

var coveragePy = tool.Coverage{
	Counting: coverage.Indented,
	Places:   "coverage.json coverage.lcov",
	Describe: describeCoverage,
	Advise:   adviseCoverage,
}

// Files that may speak of pytest and coverage.py.
const (
	toolConfigs  argv.Words = "pyproject.toml pytest.ini pytest.toml setup.cfg tox.ini .coveragerc"
	dependencies argv.Words = "setup.py Pipfile environment.yml uv.lock poetry.lock"
)

func describeCoverage(c *tool.Call) {
	o := argv.Grammar{Valued: "-c --rcfile --cov-config -m", Final: "-m"}.Parse(c.Arguments)
	named := c.Paths(c.Dir, o.Values("-c --rcfile --cov-config"))
	config := func() string { return readAll(c.Project, c.ProjectDir(c.Dir), toolConfigs.List(), named) }
	verb := argv.At(c.Arguments, 0)
	switch {
	case c.Name == "pytest" || c.Name == "py.test":
		args := append(argv.SplitWords(c.Getenv("PYTEST_ADDOPTS")), c.Arguments...)
		c.Measures(func() tool.Measure {
			added := readPytestConfig(c.Disk, c.Dir, c.Dir, pytestGrammar.Parse(args)).words("addopts")
			all := pytestGrammar.Parse(append(added, args...))
			return tool.Measure{
				Asked: all.Has("--cov") && !all.Has("--no-cov"), Cumulative: all.Has("--cov-append"), FromSource: true,
				Reports: c.ReportsIn(c.Dir, append(all.Values("--cov-report"), config())...),
			}
		})
	case c.Name == "coverage" && verb == "run":
		c.Measures(func() tool.Measure {
			return tool.Measure{Asked: true, Cumulative: o.Has("-a --append"), FromSource: true}
		})
	case c.Name == "coverage" && argv.Words("xml json lcov").Has(verb):
		c.Converts(func() tool.Measure { return tool.Measure{Reports: c.ReportsIn(c.Dir, config())} })
	}
}

// readAll joins the texts of some files in a folder.
func readAll(p *tool.Project, dir string, names ...[]string) string {
	var all strings.Builder
	for _, file := range p.Paths(dir, slices.Concat(names...)) {
		text, _ := manifest.Text(p.Disk, file)
		all.WriteString(text + "\n")
	}
	return all.String()
}

func adviseCoverage(p *tool.Project, dir string) tool.Advice {
	declared := readAll(p, dir, toolConfigs.List(), dependencies.List(), p.Disk.Glob(dir+"/*requirements*.txt"), p.Disk.Glob(dir+"/requirements/*.txt"))
	has := func(name string) bool {
		module := strings.ReplaceAll(name, "-", "_")
		installed := slices.Concat(p.Disk.Glob(dir+"/*env/lib/*/site-packages/"+module), p.Disk.Glob(dir+"/*env/Lib/site-packages/"+module))
		return len(installed) > 0 || strings.Contains(declared, name)
	}
	usesPytest := has("pytest") || p.Disk.First(dir, "pytest.ini", "conftest.py", "tests/conftest.py") != ""
	hasPlugin := has("pytest-cov") || strings.Contains(declared, "--cov")
	launch := launcher(p, dir)
	if usesPytest && (hasPlugin || !has("coverage")) {
		advice := tool.Advice{Runner: "pytest", Command: launch + "pytest --cov=. --cov-report=xml"}
		if !hasPlugin {
			advice.Missing = "pytest-cov"
		}
		return advice
	}

	runner, tests := "unittest", "-m unittest"
	switch {
	case usesPytest:
		runner, tests = "pytest", "-m pytest"
	case p.Disk.IsFile(dir + "/manage.py"):
		runner, tests = "Django", "manage.py test"
	}
	advice := tool.Advice{Runner: runner, Command: launch + "coverage run " + tests + "; " + launch + "coverage xml"}
	if !has("coverage") {
		advice.Missing = "coverage"
	}
	return advice
}

// launchers gives, for a file that shows a project's environment, what goes before the name of a program installed in it.
var launchers = []struct{ sign, prefix string }{
	{"uv.lock", "uv run "},
	{"poetry.lock", "poetry run "},
	{"pdm.lock", "pdm run "},
	{"Pipfile.lock", "pipenv run "},
	{".venv/bin/activate", ".venv/bin/"},
	{"venv/bin/activate", "venv/bin/"},
}

// launcher returns what starts a project's tools, since an agent's shell seldom has their environment activated.
func launcher(p *tool.Project, dir string) string {
	for _, row := range launchers {
		if p.Disk.Exists(dir + "/" + row.sign) {
			return row.prefix
		}
	}
	return ""
}
