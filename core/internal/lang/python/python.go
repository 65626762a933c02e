// Package python knows Python's interpreters, test runners and imports.
package python

import (
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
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
	Functions:    functions,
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
	{Names: "pdm", Tool: tool.Does(pdm)},
	{Names: "hatch", Tool: tool.Does(hatch)},
	{Names: "poetry rye pixi pipx", Tool: tool.Does(poetry)},
	{Names: "pipenv", Tool: tool.Does(pipenv)},
	{Names: "conda mamba micromamba", Tool: tool.Does(conda)},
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
