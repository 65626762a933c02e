// Package python knows Python's interpreters, test runners and imports.
package python

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

const extensions argv.Words = ".py"

// Language is Python.
var Language = tool.Language{
	Name:         "Python",
	Extensions:   extensions,
	Manifests:    "pyproject.toml setup.py setup.cfg pytest.ini tox.ini Pipfile manage.py",
	Dialect:      dialect,
	Outline:      outline,
	TypesOnly:    typesOnly,
	Failures:     readFailures,
	Interpreters: "python uv",
	Versioned:    "python pypy ipython pip pytest",
	Tests:        namedTests,
	Command:      installedCommand,
	Coverage:     coveragePy,
	Servers:      servers,
	UsualStarts:  usualStarts,
	Programs:     programs,
}

var programs = []tool.Program{
	{Names: "python py pypy ipython", Tool: tool.Does(python)},
	{Names: "pytest py.test", Tool: tool.Does(pytest)},
	{Names: "coverage", Tool: tool.Does(coverageCommand)},
	{Names: "tox", Tool: tool.Does(tox)},
	{Names: "nox", Tool: tool.Does(nox)},
	{Names: "django-admin", Tool: tool.Does(djangoAdmin)},
	{Names: "uvicorn gunicorn hypercorn daphne", Tool: tool.Does(appCommand)},
	{Names: "fastapi", Tool: tool.Does(fastAPI)},
	{Names: "flask", Tool: tool.Does(flask)},
	{Names: "streamlit", Tool: tool.Does(streamlit)},
	{Names: "alembic", Tool: tool.Does(alembic)},
	{Names: "jupyter", Tool: tool.Does(jupyter)},
	{Names: "uv", Tool: tool.Does(uv)},
	{Names: "uvx", Tool: tool.Wrapper{Valued: uvValued}},
	{Names: "poetry pipenv pdm hatch rye pixi pipx", Tool: tool.Wrapper{Needs: "run", Valued: "-C --directory -P --project -e --environment --spec", Chdir: "-C --directory", Adjust: inEnvironment}},
	{Names: "conda mamba micromamba", Tool: tool.Wrapper{Needs: "run", Valued: "-n --name -p --prefix --cwd", Chdir: "--cwd", Adjust: inEnvironment}},
	{Names: "pyenv", Tool: tool.Wrapper{Needs: "exec"}},
	{Names: "mypy pyright basedpyright ty", Tool: tool.Does(typeChecker)},
	{Names: "ruff black isort flake8 pylint pyflakes pycodestyle bandit autopep8 yapf", Tool: tool.Spares(evidence.OnlyChecked)},
	{Names: "pip", Tool: tool.Spares(evidence.OnlyRead)},
}

// isSource reports whether a file is in the language.
func isSource(file string) bool { return extensions.Has(disk.Ext(file)) }

func namedTests(r *tool.Run, dir string, names []string) {
	newSession(r, dir, append([]string{"--"}, r.TestTargets(dir, names)...)).load()
}

// inEnvironment adjusts a command that runs in the project's environment, where a script or module needs no "python".
func inEnvironment(o argv.Options, child *shell.Child) {
	child.Env[tool.InEnvironment] = "1"
	if o.Has("-m --module") {
		child.Args = append([]string{"python", "-m"}, child.Args...)
	} else if isSource(argv.At(child.Args, 0)) {
		child.Args = append([]string{"python"}, child.Args...)
	}
}

// installedCommand runs one of the project's console scripts, from its environment's PATH or folder.
func installedCommand(c *tool.Call) bool {
	installed := c.Getenv(tool.InEnvironment) != ""
	if strings.ContainsAny(c.Args[0], `/\`) {
		dir := path.Dir(c.Path(c.Args[0]))
		installed = path.Base(dir) == "bin" && strings.Contains(dir, "env")
	}
	return installed && consoleScript(c, c.Name)
}
