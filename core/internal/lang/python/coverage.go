package python

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/substr"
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
			added := readPytestConfig(c.Project, c.Dir, c.Dir, pytestGrammar.Parse(args)).words("addopts")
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

const pytestWithReport = "pytest --cov=. --cov-report=xml"

func adviseCoverage(p *tool.Project, dir string) tool.Advice {
	declared := readAll(p, dir, toolConfigs.List(), dependencies.List(), p.Disk.Glob(dir+"/*requirements*.txt"), p.Disk.Glob(dir+"/requirements/*.txt"))
	has := func(name string) bool {
		module := strings.ReplaceAll(name, "-", "_")
		installed := slices.Concat(p.Disk.Glob(dir+"/*env/lib/*/site-packages/"+module), p.Disk.Glob(dir+"/*env/Lib/site-packages/"+module))
		return len(installed) > 0 || strings.Contains(declared, name)
	}
	usesPytest := has("pytest") || p.Disk.First(dir, "pytest.ini", "conftest.py", "tests/conftest.py") != ""
	hasPlugin := has("pytest-cov") || strings.Contains(declared, "--cov")
	// With these options in its config, the plugin may write no report, or one that includes earlier runs.
	pluginIsUnfit := argv.AnyIn(readPytestConfig(p, dir, dir, argv.Options{}).words("addopts"), "--no-cov-on-fail --no-cov --cov-append")
	launch := launcher(p, dir)

	runner, tests := "unittest", "-m unittest"
	switch {
	case pluginIsUnfit:
		runner, tests = "pytest", "-m pytest --no-cov"
	case usesPytest && hasPlugin:
		return tool.Advice{Runner: "pytest", Command: launch + pytestWithReport}
	case usesPytest && !has("coverage"):
		return tool.Advice{Runner: "pytest", Command: launch + pytestWithReport, Missing: "pytest-cov"}
	case usesPytest:
		runner, tests = "pytest", "-m pytest"
	case p.Disk.IsFile(dir + "/manage.py"):
		runner, tests = "Django", "manage.py test"
	}
	steps := []string{"coverage run " + tests, "coverage xml"}
	if writesDataPerProcess(declared) {
		steps = slices.Insert(steps, 1, "coverage combine")
	}
	advice := tool.Advice{Runner: runner, Command: launch + strings.Join(steps, "; "+launch)}
	if !has("coverage") && !hasPlugin {
		advice.Missing = "coverage"
	}
	return advice
}

// writesDataPerProcess reports whether coverage.py's config makes it leave data files that must be combined.
func writesDataPerProcess(config string) bool {
	settings := strings.NewReplacer(" ", "", "\r", "", "\n", "", "[", "", `"`, "", "'", "").Replace(strings.ToLower(config))
	return substr.ContainsAny(settings, "parallel=true", "patch=subprocess")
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
