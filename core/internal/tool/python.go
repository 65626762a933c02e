package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool/imports"
	"github.com/portao-gate/portao/core/internal/tool/manifest"
)

func python(c *call) {
	o := grammar{valued: "-c -m -W -X --check-hash-based-pycs", final: "-c -m", cluster: true, leading: true}.parse(c.args)
	stdin, file := c.Stdin()
	c.vetoIf(NotStarted, "usage: "+c.Args[0]+" [option]")
	switch {
	case o.has(informational + " -V -h -0 --list"):
	case o.has("-c"):
		c.pythonCode(o.value("-c"), o.operands)
	case o.has("-m"):
		c.pythonModule(o.value("-m"), o.operands)
	case len(o.operands) > 0 && o.operands[0] != "-":
		c.pythonScript(c.Path(o.operands[0]), o.operands[1:])
	case file != "":
		c.pythonScript(file, nil)
	default:
		c.pythonCode(stdin, from(o.operands, 1))
	}
}

// newPython returns a process whose path starts with the given folders.
func (r *resolver) newPython(w *imports.Walk, dir string, first ...string) *imports.Python {
	return &imports.Python{Walk: w, Dir: dir, Path: slices.Clone(first), Installed: sync.OnceValue(func() []string { return r.installed(dir) })}
}

// installed returns the source folders of the projects that hold dir or a dirty file.
// An import that did not fail may have come from there, through an editable install.
func (r *resolver) installed(dir string) (roots []string) {
	checkout := Checkout(r.Disk.Style, r.Root, r.Disk.Real(dir))
	for _, file := range append([]string{dir + "/x.py"}, r.candidates(pythonLang)...) {
		file = r.Disk.Nearest(path.Dir(file), "pyproject.toml", "setup.py", "setup.cfg")
		if file != "" && len(roots) < 32 && !slices.Contains(roots, path.Dir(file)) && Checkout(r.Disk.Style, r.Root, r.Disk.Real(file)) == checkout {
			roots = append(roots, path.Dir(file)+"/src", path.Dir(file))
		}
	}
	return roots
}

// runsPython describes a Python process whose path starts with a folder and then PYTHONPATH.
func (c *call) runsPython(first string, run func(*imports.Python)) {
	roots := append([]string{first}, c.searchPath(c.Getenv("PYTHONPATH"))...)
	c.runs(pythonLang, func(r *resolver) { run(r.newPython(r.walk(RunDirectly), c.Dir, roots...)) })
}

func (c *call) pythonCode(code string, args []string) {
	if strings.TrimSpace(code) == shell.Unknown {
		c.pipedIn()
		return
	}
	if !strings.Contains(strings.ToLower(code), "exit") {
		c.Complains("Traceback", "Error")
	}
	c.runsPython(c.Dir, func(p *imports.Python) {
		if c.linesWith(`File "<string>", line`)+c.linesWith(`File "<stdin>", line`) == 0 || c.said("Traceback") {
			p.Code(code)
		}
	})
	c.inlineEdits(code, args, false)
}

// isKitTool recognises the teaching kit's own scripts, which need no prediction.
func (c *call) isKitTool(file string) bool {
	name, _ := c.Disk.Rel(Checkout(c.Disk.Style, c.Root, c.Disk.Real(file)), c.Disk.Real(file))
	return slices.ContainsFunc([]string{"tools/stats.py", "tools/validar_*.py", "tools/coletar_*.py"}, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

func (c *call) pythonScript(file string, args []string) {
	if c.Disk.IsDir(file) {
		file += "/__main__.py"
	}
	c.script(file)
	if c.linesWith("can't open file '", path.Base(file)+"'") > 0 && !c.Disk.Exists(file) {
		c.veto(NotStarted)
	}
	c.runsPython(path.Dir(c.Disk.Real(file)), func(p *imports.Python) { p.Script(file) })
	if !pythonLang.has(file) {
		c.then(func(r *resolver) { r.ran(file, RunDirectly, "") })
	}
	c.patchScript(file)
	if path.Base(file) == "manage.py" {
		c.django(path.Dir(file), file, args)
	}
	c.act.executes = !c.isKitTool(file)
}

// inertModules are Python's own tools that run none of the code that they are given.
const inertModules words = "py_compile compileall ast dis tokenize tabnanny json.tool json venv ensurepip build twine site sysconfig " +
	"pydoc zipfile tarfile base64 platform pyclbr symtable"

func (c *call) pythonModule(name string, args []string) {
	c.vetoIf(NotStarted, ": No module named "+name+"\n", ": No module named "+name+".__main__", "module specification for '"+name+"'")
	top, _, _ := strings.Cut(name, ".")
	local := c.Disk.IsFile(c.Path(top+".py")) || c.Disk.IsFile(c.Path(top+"/__init__.py"))
	switch {
	case local:
	case inertModules.has(name):
		c.Complains("Error", "error")
		c.spares(OnlyChecked)
		return
	case name == "unittest":
		c.unittest(args)
		return
	case words("cProfile profile pdb trace debugpy memray scalene").has(name):
		o := grammar{valued: "-o -s -c -C -m --listen", final: "-m", leading: true}.parse(args)
		if name != "pdb" || anyIn(o.values("-c"), "c cont continue") {
			c.pythonTarget(o)
		}
		c.executes()
		return
	case name == "timeit":
		o := grammar{valued: "-n -r -s -u"}.parse(args)
		c.pythonCode(strings.Join(append(o.values("-s"), o.operands...), "\n"), nil)
		return
	case name == "doctest":
		for _, file := range c.paths(c.Dir, (grammar{valued: "-o"}).parse(args).operands) {
			c.runsPython(path.Dir(file), func(p *imports.Python) { p.Test(file) })
		}
		return
	case name == "django":
		c.django(c.Dir, "", args)
		return
	case c.tool(name) != nil && !words("task env patch install test time").has(name):
		c.as(name, args)
		return
	}
	// Hand-made events name modules that are not on disk.
	stem := c.Path(strings.ReplaceAll(name, ".", "/"))
	c.script(stem + ".py")
	c.lost = c.lost && !c.Disk.IsDir(stem)
	c.runs(pythonLang, func(r *resolver) {
		if !r.reporting && !r.Disk.Exists(stem+".py") && !r.Disk.Exists(stem) {
			r.ran(stem+".py", RunDirectly, "")
		}
	})
	c.runsPython(c.Dir, func(p *imports.Python) { p.Main(name) })
	c.act.executes = !c.isKitTool(stem + ".py")
}

// pythonTarget runs what a profiler or debugger is given: "-m module", or a script.
func (c *call) pythonTarget(o options) {
	if o.has("-m") {
		c.pythonModule(o.value("-m"), o.operands)
	} else if len(o.operands) > 0 {
		c.pythonScript(c.Path(o.operands[0]), o.operands[1:])
	}
}

func coverage(c *call) {
	if at(c.args, 0) == "run" {
		c.pythonTarget(grammar{valued: "-m --source --include --omit --rcfile --data-file --context --concurrency", final: "-m", leading: true}.parse(c.args[1:]))
	}
}

// consoleScript runs one of the project's own commands, as pyproject.toml declares them.
func (c *call) consoleScript(name string) bool {
	file := c.Disk.Nearest(c.Dir, "pyproject.toml")
	project, _ := manifest.TOML(c.Disk, file)
	entry := cmp.Or(project.Get("project", "scripts", name).Str(), project.Get("tool", "poetry", "scripts", name).Str())
	module, _, declared := strings.Cut(entry, ":")
	if declared {
		c.runsPython(path.Dir(file), func(p *imports.Python) { p.Import(module) })
	}
	return declared
}

// pythonServer covers servers that load a named module or file.
func pythonServer(c *call) {
	o := grammar{valued: "--host --port -p -b --bind -w --workers -k --worker-class -c --config --app -A --app-dir --chdir --log-level --reload-dir --timeout -t"}.parse(c.args)
	if o.has(informational) || words("streamlit fastapi").has(c.name) && !words("run dev").has(at(o.operands, 0)) {
		return
	}
	c.vetoIf(NotStarted, "Could not import module", "Error: Could not import", "Could not locate a Flask application")
	dir, target := c.in(o.value("--app-dir --chdir")), at(o.operands, 0)
	switch c.name {
	case "flask":
		target = cmp.Or(o.value("--app -A"), c.Getenv("FLASK_APP"), c.Disk.First(dir, "wsgi.py"), "app")
	case "streamlit", "fastapi":
		target = cmp.Or(at(o.operands, 1), c.Disk.First(dir, "main.py", "app.py", "app/main.py"))
	}
	target, _, _ = strings.Cut(target, ":")
	c.runsPython(dir, func(p *imports.Python) {
		if pythonLang.has(target) {
			p.Test(c.Disk.Abs(dir, target))
		} else {
			p.Import(target)
		}
	})
}
