package csharp

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/tool"
)

// The options that take a value, from the help of dotnet build, publish, run, test and watch.
const (
	configurationOption argv.Words = "-c --configuration"
	outputOption        argv.Words = "-o --output"
	projectOption       argv.Words = "--project --solution --file"
	buildOptions                   = configurationOption + " " + outputOption + " " + projectOption +
		" -f --framework -r --runtime -a --arch --os -v --verbosity -p --property --artifacts-path --source --version-suffix" +
		" -e --environment -lp --launch-profile"
	runSwitches argv.Words = "--no-build --no-restore --no-launch-profile --no-dependencies --no-hot-reload --non-interactive --nologo -q --tl"
	helpOptions            = argv.Informational + " -h -? --info"
)

// buildErrors is how the compiler, NuGet, the SDK and MSBuild report one.
var buildErrors = tool.Marks{": error CS%s", "error NU%d", "error NETSDK%d", "error MSB%d", "Build FAILED", "The build failed"}

var programSigns = tool.Signs{
	Runner:  "dotnet run",
	Counted: tool.Marks{"^Unhandled exception.%s", "^at %s.cs:line %d", "Now listening on: "},
	Stopped: tool.Marks{
		": error CS%s", "error NU%d", "error NETSDK%d", "error MSB%d", "The build failed",
		"Couldn't find a project to run", "Specify which project", "Unable to run your project", "The provided file path does not exist",
		"An error occurred trying to start process", "You must install or update .NET", "Could not find a MSBuild project",
	},
	Open: true,
}

func dotnet(c *tool.Call) {
	command, args := argv.At(c.Arguments, 0), argv.From(c.Arguments, 1)
	switch command {
	case "build", "publish", "pack", "msbuild":
		build(c, command, args)
	case "run":
		run(c, args)
	case "test":
		test(c, args)
	case "watch":
		watch(c, args)
	case "ef":
		c.As("dotnet-ef", args)
	case "exec":
		o := argv.Grammar{Valued: "--depsfile --runtimeconfig --additionalprobingpath --roll-forward", Leading: true}.Parse(args)
		runAssembly(c, argv.At(o.Operands, 0))
	case "format", "csharpier":
		c.Spares(evidence.OnlyChecked)
	default:
		if disk.Ext(command) == ".dll" {
			runAssembly(c, command)
		} else if isProgramFile(c.Disk, c.Path(command)) {
			run(c, c.Arguments)
		}
	}
}

// target returns the project, solution or folder that a command is about. Switches such as /p:A=b are not operands.
func target(c *tool.Call, o argv.Options) string {
	operands := slices.DeleteFunc(slices.Clone(o.Own()), func(arg string) bool {
		return strings.HasPrefix(arg, "/") && strings.Contains(arg, ":")
	})
	return resolve(c.Disk, c.Dir, cmp.Or(o.Value(projectOption), argv.At(operands, 0), "."))
}

// output is a folder of built assemblies, or the one above its framework's, such as bin/Debug.
type output string

// outputOf returns where a command puts a project.
func outputOf(c *tool.Call, o argv.Options, p *project, configuration string) output {
	if o.Has(outputOption) {
		return output(c.Path(o.Value(outputOption)))
	}
	return output(p.dir + "/bin/" + cmp.Or(o.Value(configurationOption), configuration))
}

// record is the name under which a project's build is remembered. Configurations ignore letter case.
func (out output) record(p *project) string {
	return path.Dir(string(out)) + "/" + strings.ToLower(path.Base(string(out))) + "/(" + p.assembly + ")"
}

// compile says that a project's sources, and its references', went into an output.
func (out output) compile(r *tool.Run, p *project) {
	for _, part := range p.withReferences(r.Disk) {
		r.Built(out.record(p), part.sources(r)...)
	}
}

// walk returns a walk through a project's code as it was built earlier. Each file counts if the build came after its edit.
func (out output) walk(a *assemblies) *imports.Walk {
	r := a.run
	w := r.Walk(evidence.BuiltInto)
	w.Loaded = func(file string, _ evidence.Reason, _ string) {
		if r.Tracked(file) != nil {
			name := a.projectOf[file].assembly + ".dll"
			onDisk := cmp.Or(r.Disk.First(string(out), name), argv.At(r.Disk.Glob(string(out)+"/*/"+name), 0), string(out)+"/"+name)
			r.RanBuilt(file, out.record(a.main), onDisk)
		}
	}
	return w
}

func build(c *tool.Call, command string, args []string) {
	o := argv.Grammar{Valued: buildOptions}.Parse(args)
	if o.Has(helpOptions + " --no-build") {
		return
	}
	configuration := "Debug"
	if command == "publish" || command == "pack" {
		configuration = "Release"
	}
	c.Complains("error", "Error(s)", "FAILED")
	if c.Shows(buildErrors) {
		c.Veto(evidence.FailedToLoad)
	}
	c.Builds(func(r *tool.Run) {
		for _, p := range readProjects(r.Disk, target(c, o)) {
			outputOf(c, o, p, configuration).compile(r, p)
		}
	})
}

func run(c *tool.Call, args []string) {
	o := argv.Grammar{Valued: buildOptions}.Parse(args)
	if o.Has(helpOptions) {
		return
	}
	// Operands are the program's, unless the first is a source.
	program, arguments := cmp.Or(o.Value(projectOption), "."), o.Operands
	if first := argv.At(o.Own(), 0); program == "." && isProgramFile(c.Disk, c.Path(first)) {
		program, arguments = first, arguments[1:]
	} else if short := o.Value("-p"); short != "" && !strings.Contains(short, "=") {
		program = short
	}
	for _, flag := range o.Flags {
		if !(buildOptions + " " + runSwitches).Has(flag.Name) { // it passes on those that it does not know
			arguments = append(slices.Clip(arguments), strings.TrimSuffix(flag.Name+"="+flag.Value, "="))
		}
	}
	c.MustShow(&programSigns)
	c.Runs(func(r *tool.Run) {
		if projects := readProjects(r.Disk, resolve(r.Disk, c.Dir, program)); len(projects) == 1 {
			a := readAssemblies(r, projects[0])
			a.start(buildAndWalk(c, o, a, evidence.RunDirectly), arguments)
		}
	})
	serveProject(c, resolve(c.Disk, c.Dir, program))
}

// buildAndWalk returns the walk of a command that builds before it runs, unless it is told not to.
func buildAndWalk(c *tool.Call, o argv.Options, a *assemblies, why evidence.Reason) *imports.Walk {
	if o.Has("--no-build") {
		return outputOf(c, o, a.main, "Debug").walk(a)
	}
	return a.run.Walk(why)
}

// watch builds and starts a project as run or test does. Its own options may come on either side of the command.
func watch(c *tool.Call, args []string) {
	command := argv.At(argv.Grammar{Valued: buildOptions}.Parse(args).Own(), 0)
	switch at := slices.Index(args, command); {
	case slices.Contains(args, "--list"):
	case argv.Words("run test build").Has(command):
		c.As("dotnet", slices.Concat([]string{command}, args[:at], args[at+1:]))
	default:
		run(c, args)
	}
}

func runAssembly(c *tool.Call, name string) {
	c.VetoIf(evidence.NotStarted, "Could not execute because", "does not exist or is not a managed", "You must install or update .NET", "libhostpolicy")
	c.Runs(func(r *tool.Run) { builtProgram(r, c.Path(name)) })
}

// builtProgram clears what an assembly, or the launcher beside it, reaches. It leaves nothing for its caller to clear.
func builtProgram(r *tool.Run, program string) []string {
	if p := projectOf(r, program); p != nil {
		a := readAssemblies(r, p)
		at := slices.IndexFunc(r.Step.Args, func(arg string) bool { return path.Base(arg) == path.Base(program) })
		a.start(outputHolding(r.Disk, p, program).walk(a), argv.From(r.Step.Args, max(at, 0)+1))
	}
	return nil
}

// outputHolding returns the output that a built file belongs to.
func outputHolding(view *disk.View, p *project, built string) output {
	built = view.Real(built)
	if inside, ok := view.Rel(p.dir+"/bin", built); ok && strings.Count(inside, "/") > 1 {
		configuration, _, _ := strings.Cut(inside, "/")
		return output(p.dir + "/bin/" + configuration)
	}
	return output(path.Dir(built))
}

var migrationSigns = tool.Signs{
	Runner:  "dotnet ef",
	Counted: tool.Marks{"Applying migration '", "Reverting migration '"},
	Stopped: tool.Marks{"Build failed"},
}

// entityFramework handles "dotnet ef database update", which runs the migrations that it says it applies.
func entityFramework(c *tool.Call) {
	o := argv.Grammar{Valued: buildOptions + " -s --startup-project --context --connection"}.Parse(c.Arguments)
	if o.Has(helpOptions) || argv.At(o.Operands, 0) != "database" || argv.At(o.Operands, 1) != "update" {
		return
	}
	c.MustShow(&migrationSigns)
	c.Runs(func(r *tool.Run) {
		for _, p := range readProjects(r.Disk, c.Folder(o.Value("-p --project"))) {
			a := readAssemblies(r, p)
			a.newProcess(buildAndWalk(c, o, a, evidence.RunDirectly))
			a.load(a.paths(a.main, func(f *sourceFile) bool {
				return r.Said(" migration '" + strings.TrimSuffix(disk.Stem(f.path), ".Designer") + "'")
			}))
		}
	})
}
