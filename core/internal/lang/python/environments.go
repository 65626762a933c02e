package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// This file has the tools that run a command in a project's environment, and the commands that a project installs there.

const uvValued argv.Words = "--allow-insecure-host -b --build-constraints --cache-dir --color --config-file -C --config-setting " +
	"--config-settings-package -c --constraints --default-index --directory --env-file --exclude-newer --exclude-newer-package --extra " +
	"--extra-index-url -f --find-links --fork-strategy --from --group --index --index-strategy -i --index-url --keyring-provider " +
	"--link-mode --no-binary-package --no-build-isolation-package --no-build-package --no-editable-package --no-extra --no-group " +
	"--no-sources-package --only-group --overrides --package --prerelease --project -p --python --python-platform --refresh-package " +
	"--reinstall-package --resolution --torch-backend --upgrade-group -P --upgrade-package -w --with --with-editable --with-requirements"

var uvLauncher = tool.Launcher{
	Errors: tool.Marks{
		"No solution found when resolving", "^error: Failed to fetch", "^error: Failed to parse",
		"Failed to build `", "^Caused by: TOML parse error", "^cause: %sTOML",
	},
	Own: "1 2",
}

func uv(c *tool.Call) {
	if argv.At(c.Arguments, 0) == "tool" {
		c.Arguments = c.Arguments[1:]
	}
	name := argv.At(argv.Grammar{Valued: uvValued, Leading: true}.Parse(argv.From(c.Arguments, 1)).Operands, 0)
	c.RefusesIf("Failed to spawn: `" + name + "`")
	// Its errors have the form that many programs use, but come before any of theirs.
	if c.OpensWith(tool.Marks{"^error: ", "^× ", "^warning: Failed to parse"}) {
		c.RefusesIf("error: ", "× ")
	}
	tool.Wrapper{Needs: "run", Valued: uvValued, Chdir: "--directory", Launcher: uvLauncher, Adjust: inEnvironment}.Describe(c)
}

// managerLauncher is for Poetry, PDM, Hatch and their like, whose errors have no common form.
var managerLauncher = tool.Launcher{
	Errors: tool.Marks{
		`^The option "%s" does not exist`, "^Invalid TOML file", "is not allowed by the project", "Poetry could not find a pyproject.toml",
		"^The Poetry configuration is invalid", "^Unknown environment: ", "^Specified path %s is not a valid", "^The selected config file",
		"^[%sError]: ", "^ERROR: No matching distribution",
	},
	Own: "1 2",
}

// launchesInProject says that a manager starts nothing if it reports an error of its own, or cannot read the project.
func launchesInProject(c *tool.Call) {
	c.MustLaunch(managerLauncher)
	refuseIfCrashed(c)
}

// refuseIfCrashed says that a manager starts nothing if the output has a traceback of its own, and none of the project's.
func refuseIfCrashed(c *tool.Call) {
	ownFrame := "-packages/" + c.Name + "/"
	crashed := c.Said("TOMLDecodeError") || c.Shows(tool.Marks{`^File "%s` + ownFrame})
	if crashed && !c.HasOwnFrame() {
		c.RefusesIf("TOMLDecodeError", ownFrame)
	}
}

// condaLauncher is also for mamba and micromamba.
var condaLauncher = tool.Launcher{
	Errors: tool.Marks{"^EnvironmentLocationNotFound", "^EnvironmentNameNotFound", "^DirectoryNotACondaEnv", "^critical libmamba"},
}

func conda(c *tool.Call) {
	tool.Wrapper{
		Needs: "run", Valued: "-n --name -p --prefix -r --root-prefix --cwd", Chdir: "--cwd",
		Launcher: condaLauncher, Adjust: inEnvironment,
	}.Describe(c)
}

func pipenv(c *tool.Call) {
	g := argv.Grammar{Valued: "--python --pypi-mirror", Leading: true}
	own := g.Parse(c.Arguments)
	run := g.Parse(argv.From(own.Operands, 1))
	if argv.At(own.Operands, 0) != "run" || own.Has(argv.Informational+" -h") || run.Has(argv.Informational+" -h") {
		return
	}
	pipfile, _ := manifest.TOML(c.Disk, c.Disk.Nearest(c.Dir, "Pipfile"))
	launchesInProject(c)
	scripts{c, c.Dir, pipfile.Get("scripts")}.run(run.Operands)
}

func poetry(c *tool.Call) {
	refuseIfCrashed(c)
	tool.Wrapper{
		Needs: "run", Valued: "-C --directory -P --project -e --environment --spec", Chdir: "-C --directory",
		Launcher: managerLauncher, Adjust: inEnvironment,
	}.Describe(c)
}

// scripts is the named commands that a pyproject.toml gives to PDM or to one environment of Hatch, or that a Pipfile gives.
type scripts struct {
	*tool.Call
	dir   string
	table manifest.Value
}

// readProject returns the nearest pyproject.toml and its folder.
func readProject(c *tool.Call) (manifest.Value, string) {
	file := c.Disk.Nearest(c.Dir, "pyproject.toml")
	project, _ := manifest.TOML(c.Disk, file)
	return project, path.Dir(cmp.Or(file, c.Dir+"/"))
}

// run follows a script, or else the command of that name.
func (s scripts) run(words []string) {
	name, args := argv.At(words, 0), argv.From(words, 1)
	script := s.table.Get(name)
	if !script.Exists() || !s.CountTask() {
		child := shell.Child{Args: words, Env: map[string]string{}}
		inEnvironment(argv.Options{}, &child)
		s.Exec(child)
		return
	}
	lines := slices.Concat(script.Strings(), script.Get("shell").Strings(), script.Get("composite").Strings())
	if command := script.Get("cmd"); command.Exists() {
		lines = append(lines, cmp.Or(command.Str(), shell.Join(command.Strings())))
	}
	s.Body(s.Name+" "+s.dir+" "+name, tool.Task{Name: name, Dir: s.dir, Args: args}, func() {
		for _, line := range lines {
			s.runLine(name, line, args)
		}
	})
}

// runLine follows one line of a script, which may call another script.
func (s scripts) runLine(name, line string, args []string) {
	if s.Name != "hatch" && !strings.Contains(line, "{args") {
		line += " {args}"
	}
	line = manifest.Substitute(strings.TrimPrefix(line, "- "), "{", "}", func(field string) string {
		if key, fallback, _ := strings.Cut(field, ":"); key == "args" {
			return cmp.Or(shell.Join(args), fallback)
		}
		return shell.Unknown
	})
	if words := argv.SplitWords(line); argv.At(words, 0) != name && s.table.Get(argv.At(words, 0)).Exists() {
		s.run(words)
		return
	}
	s.Script(line, shell.Child{Dir: s.dir, FromFile: true, Env: map[string]string{tool.InEnvironment: "1"}})
}

func pdm(c *tool.Call) {
	g := argv.Grammar{Valued: "-c --config -p --project -k --skip --venv", Leading: true}
	words := g.Parse(c.Arguments).Operands
	project, dir := readProject(c)
	s := scripts{c, dir, project.Get("tool", "pdm", "scripts")}
	// A script can also be called without "run".
	if verb := argv.At(words, 0); verb == "run" {
		o := g.Parse(words[1:])
		if o.Has(argv.Informational + " -h -l --list -j --json") {
			return
		}
		words = o.Operands
	} else if !s.table.Get(verb).Exists() {
		return
	}
	launchesInProject(c)
	s.run(words)
}

func hatch(c *tool.Call) {
	o := argv.Grammar{Valued: "-e --env -p --project --cache-dir --config --data-dir", Leading: true}.Parse(c.Arguments)
	verb, words := argv.At(o.Operands, 0), argv.From(o.Operands, 1)
	if verb == "env" && argv.At(words, 0) == "run" {
		own := argv.Grammar{Valued: "-e --env -i --include -x --exclude -f --filter", Leading: true}.Parse(words[1:])
		verb, words, o.Flags = "run", own.Operands, append(o.Flags, own.Flags...)
	}
	switch {
	case o.Has(argv.Informational + " -h"), verb == "test" && argv.AnyIn(words, "-s --show"):
	case verb == "test":
		launchesInProject(c)
		c.Exec(shell.Child{Args: append([]string{"pytest"}, withoutHatchOptions(words)...)})
	case verb == "run":
		// Words such as +py=3.12 choose from a matrix.
		for strings.HasPrefix(argv.At(words, 0), "+") || strings.HasPrefix(argv.At(words, 0), "-") {
			words = words[1:]
		}
		env := cmp.Or(o.Value("-e --env"), c.Getenv("HATCH_ENV"), "default")
		if prefix, name, qualified := strings.Cut(argv.At(words, 0), ":"); qualified {
			env, words = cmp.Or(prefix, "default"), append([]string{name}, words[1:]...)
		}
		launchesInProject(c)
		hatchScripts(c, env, argv.At(words, 0)).run(words)
	}
}

// hatchScripts returns those of an environment, or those that it inherits if it lacks the named one.
func hatchScripts(c *tool.Call, env, name string) scripts {
	project, dir := readProject(c)
	envs := project.Get("tool", "hatch", "envs")
	if own, found := manifest.TOML(c.Disk, dir+"/hatch.toml"); found && own.Get("envs").Exists() {
		envs = own.Get("envs")
	}
	if !envs.Get(env, "scripts", name).Exists() {
		env = cmp.Or(envs.Get(env, "template").Str(), "default")
	}
	return scripts{c, dir, envs.Get(env, "scripts")}
}

// withoutHatchOptions leaves the arguments that "hatch test" passes on to pytest.
func withoutHatchOptions(args []string) (rest []string) {
	for i := 0; i < len(args); i++ {
		switch {
		case argv.Words("-i --include -x --exclude -py --python --retries --retry-delay --cover-xml-output").Has(args[i]):
			i++
		case !argv.Words("-- -a --all -c --cover --cover-quiet -p --parallel -r --randomize").Has(args[i]):
			rest = append(rest, args[i])
		}
	}
	return rest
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

// consoleScript runs one of the project's own commands, and reports whether there is one of that name.
func consoleScript(c *tool.Call, name string) bool {
	module, function, declared := strings.Cut(declaredScript(c.Disk, c.Dir, name), ":")
	if declared {
		runsPython(c, nearestProject(c.Disk, c.Dir), func(p *Python) {
			p.run.Finally(func() { p.graph.Start() })
			p.Import(module)
			file, _ := p.Find(module)
			p.Enter(file, function)
		})
	}
	return declared
}
