package python

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/serve"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

func python(c *tool.Call) {
	o := argv.Grammar{Valued: "-c -m -W -X --check-hash-based-pycs", Final: "-c -m", Cluster: true, Leading: true}.Parse(c.Arguments)
	stdin, file := c.Stdin()
	c.VetoIf(evidence.NotStarted, "usage: "+c.Args[0]+" [option]", "Try `python -h'", "<no Python frame>", "Python runtime state: preinit")
	switch {
	case o.Has(argv.Informational + " -V -h -0 --list"):
	case o.Has("-c"):
		pythonCode(c, o.Value("-c"), o.Operands)
	case o.Has("-m"):
		pythonModule(c, o.Value("-m"), o.Operands)
	case len(o.Operands) > 0 && o.Operands[0] != "-":
		pythonScript(c, c.Path(o.Operands[0]), o.Operands[1:])
	case file != "":
		pythonScript(c, file, nil)
	default:
		pythonCode(c, stdin, argv.From(o.Operands, 1))
	}
}

// newPython returns a process whose path starts with the given folders.
func newPython(r *tool.Run, w *imports.Walk, dir string, first ...string) *Python {
	p := &Python{Walk: w, Dir: dir, Path: slices.Clone(first), run: r, tests: map[string]bool{}, fixtureFiles: map[*calls.File][]*calls.File{}}
	p.inFolders = map[[2]string]found{}
	p.Installed = sync.OnceValue(func() []string { return installed(r, dir) })
	p.keywords = argv.Grammar{Valued: "-k"}.Parse(r.Step.Args).Value("-k")
	p.Loaded, p.graph = p.loaded, r.Graph(p.grammar())
	return p
}

// installed returns the source folders of the projects that hold dir or a dirty file.
// An import that did not fail may have come from there, through an editable install.
func installed(r *tool.Run, dir string) (roots []string) {
	checkout := tool.Checkout(r.Disk.Style, r.Root, r.Disk.Real(dir))
	for _, file := range append([]string{dir + "/x.py"}, r.Unsettled()...) {
		file = r.Disk.Nearest(path.Dir(file), "pyproject.toml", "setup.py", "setup.cfg")
		const maxRoots = 32
		isNew := file != "" && !slices.Contains(roots, path.Dir(file))
		if isNew && len(roots) < maxRoots && tool.Checkout(r.Disk.Style, r.Root, r.Disk.Real(file)) == checkout {
			roots = append(roots, path.Dir(file)+"/src", path.Dir(file))
		}
	}
	return roots
}

// runsPython describes a Python process whose path starts with a folder and then PYTHONPATH.
func runsPython(c *tool.Call, first string, run func(*Python)) {
	roots := append([]string{first}, c.SearchPath(c.Getenv("PYTHONPATH"))...)
	c.Runs(func(r *tool.Run) { run(newPython(r, r.Walk(evidence.RunDirectly), c.Dir, roots...)) })
}

func pythonCode(c *tool.Call, code string, args []string) {
	if strings.TrimSpace(code) == shell.Unknown {
		c.PipedIn()
		return
	}
	if !strings.Contains(strings.ToLower(code), "exit") {
		c.Complains("Traceback", "Error")
	}
	runsPython(c, c.Dir, func(p *Python) {
		if c.LinesWith(`File "<string>", line`)+c.LinesWith(`File "<stdin>", line`) == 0 || c.Said("Traceback") {
			p.Code(code)
		}
	})
	serve.Script(c, func() (string, string) { return code, "" })
	c.InlineEdits(code, args)
}

// isKitTool recognises the teaching kit's own scripts, which need no prediction.
func isKitTool(c *tool.Call, file string) bool {
	name, _ := c.Disk.Rel(tool.Checkout(c.Disk.Style, c.Root, c.Disk.Real(file)), c.Disk.Real(file))
	return slices.ContainsFunc([]string{"tools/stats.py", "tools/validar_*.py", "tools/coletar_*.py"}, func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

func pythonScript(c *tool.Call, file string, args []string) {
	// An environment's launcher, as in "python .venv/bin/pytest", is that tool.
	name := path.Base(file)
	isLauncher := path.Base(path.Dir(file)) == "bin" && name != c.Name && c.Knows(name)
	if isLauncher && (strings.Contains(file, "env") || !c.InProject(file)) {
		c.As(name, args)
		return
	}
	if c.Disk.IsDir(file) {
		file += "/__main__.py"
	}
	c.NoteScript(file)
	if c.LinesWith("can't open file '", path.Base(file)+"'") > 0 && !c.Disk.Exists(file) {
		c.Veto(evidence.NotStarted)
	}
	if c.OpensWith(tool.Marks{"^SyntaxError: encoding problem", "^SyntaxError: source code %snull bytes"}) {
		c.Veto(evidence.FailedToLoad)
	}
	runsPython(c, path.Dir(c.Disk.Real(file)), func(p *Python) { p.Script(file) })
	if !isSource(file) {
		c.Then(func(r *tool.Run) { r.Walk(evidence.RunDirectly).Plain(file) })
	}
	c.PatchScript(file)
	if path.Base(file) == "manage.py" {
		django(c, path.Dir(file), file, args)
	} else {
		serveScript(c, file)
		c.MayStartTests(file, args, startsRunner)
	}
	c.NeedsPrediction(!isKitTool(c, file))
}

// startsRunner reports whether a script has a test runner search for tests, and has none of its own.
func startsRunner(source string) bool {
	return substr.ContainsAny(source, "pytest.main(", `"pytest"`, "'pytest'", "-m pytest", ".discover(", "get_runner(", "DiscoverRunner") &&
		!strings.Contains(source, "def test")
}

// inertModules are Python's own tools that run none of the code that they are given.
const inertModules argv.Words = "py_compile compileall ast dis tokenize tabnanny json.tool json venv ensurepip build twine site sysconfig " +
	"pydoc zipfile tarfile base64 platform pyclbr symtable"

func pythonModule(c *tool.Call, name string, args []string) {
	c.VetoIf(evidence.NotStarted, ": No module named "+name+"\n", ": No module named "+name+".__main__", "module specification for '"+name+"'")
	top, _, _ := strings.Cut(name, ".")
	local := c.Disk.IsFile(c.Path(top+".py")) || c.Disk.IsFile(c.Path(top+"/__init__.py"))
	switch {
	case local:
	case inertModules.Has(name):
		c.Complains("Error", "error")
		c.Spares(evidence.OnlyChecked)
		return
	case name == "unittest":
		unittest(c, args)
		return
	case argv.Words("cProfile profile pdb trace debugpy memray scalene").Has(name):
		o := argv.Grammar{Valued: "-o -s -c -C -m --listen", Final: "-m", Leading: true}.Parse(args)
		if name != "pdb" || argv.AnyIn(o.Values("-c"), "c cont continue") {
			pythonTarget(c, o)
		}
		c.MayExecute()
		return
	case name == "timeit":
		o := argv.Grammar{Valued: "-n -r -s -u"}.Parse(args)
		pythonCode(c, strings.Join(append(o.Values("-s"), o.Operands...), "\n"), nil)
		return
	case name == "doctest":
		for _, file := range c.Paths(c.Dir, (argv.Grammar{Valued: "-o"}).Parse(args).Operands) {
			runsPython(c, path.Dir(file), func(p *Python) { p.Test(file) })
		}
		return
	case name == "http.server":
		httpServer(c, args)
		return
	case name == "django":
		django(c, c.Dir, "", args)
		return
	case c.Knows(name) && !argv.Words("task env patch install test time").Has(name):
		c.As(name, args)
		return
	}
	// Hand-made events name modules that are not on disk.
	stem := c.Path(strings.ReplaceAll(name, ".", "/"))
	c.NoteScript(stem+".py", stem)
	c.Runs(func(r *tool.Run) {
		if !r.Explaining && !r.Disk.Exists(stem+".py") && !r.Disk.Exists(stem) {
			r.Ran(stem+".py", evidence.RunDirectly, "")
		}
	})
	runsPython(c, c.Dir, func(p *Python) { p.Main(name) })
	serveScript(c, cmp.Or(c.Disk.First(stem, "__main__.py"), stem+".py"))
	c.NeedsPrediction(!isKitTool(c, stem+".py"))
}

// pythonTarget runs what a profiler or debugger is given: "-m module", or a script.
func pythonTarget(c *tool.Call, o argv.Options) {
	if o.Has("-m") {
		pythonModule(c, o.Value("-m"), o.Operands)
	} else if len(o.Operands) > 0 {
		pythonScript(c, c.Path(o.Operands[0]), o.Operands[1:])
	}
}

func coverageCommand(c *tool.Call) {
	if argv.At(c.Arguments, 0) == "run" {
		c.VetoIf(evidence.NotStarted, "Use 'coverage help' for help", "as a config file", "Couldn't read config file", "No file to run: ")
		const valued = "-m --source --include --omit --rcfile --data-file --context --concurrency"
		pythonTarget(c, argv.Grammar{Valued: valued, Final: "-m", Leading: true}.Parse(c.Arguments[1:]))
	}
}

func jupyter(c *tool.Call) {
	if argv.At(c.Arguments, 0) == "execute" || argv.At(c.Arguments, 0) == "nbconvert" && slices.Contains(c.Arguments, "--execute") {
		notebooks := c.Paths(c.Dir, argv.Grammar{Valued: "--to --output --output-dir"}.Parse(c.Arguments[1:]).Operands)
		c.In(nil).Runs(func(r *tool.Run) {
			for _, file := range notebooks {
				r.Ran(file, evidence.RunDirectly, "")
			}
		})
	}
}
