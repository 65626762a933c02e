package csharp

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/manifest"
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
var buildErrors = tool.Marks{": error CS%s", "error NU%d", "error NETSDK%d", "error MSB%d", "^%d Error(s)", "Build FAILED", "The build failed"}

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
			if len(arguments) == 0 {
				arguments = argv.SplitWords(launchProfile(r.Disk, projects[0].dir, o).Get("commandLineArgs").Str)
			}
			a.start(buildAndWalk(c, o, a, evidence.RunDirectly), arguments)
		}
	})
	serveProject(c, o, resolve(c.Disk, c.Dir, program))
}

// launchProfile returns the one that "dotnet run" uses: that which it is given, or else the first that starts the project itself.
func launchProfile(view *disk.View, project string, o argv.Options) (chosen gjson.Result) {
	if o.Has("--no-launch-profile") {
		return chosen
	}
	settings, _ := manifest.Text(view, project+"/Properties/launchSettings.json")
	wanted := o.Value("-lp --launch-profile")
	manifest.JSONC(settings).Get("profiles").ForEach(func(name, profile gjson.Result) bool {
		if strings.EqualFold(name.Str, wanted) || wanted == "" && profile.Get("commandName").Str == "Project" {
			chosen = profile
		}
		return !chosen.Exists()
	})
	return chosen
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
	// With UseArtifactsOutput it is artifacts/bin/PROJECT/CONFIGURATION, which stands for the usual place.
	if project := path.Dir(path.Dir(built)); strings.HasSuffix(project, "/artifacts/bin/"+disk.Stem(p.file)) {
		return output(p.dir + "/bin/" + path.Base(path.Dir(built)))
	}
	if inside, ok := view.Rel(p.dir+"/bin", built); ok && strings.Count(inside, "/") > 1 {
		configuration, _, _ := strings.Cut(inside, "/")
		return output(p.dir + "/bin/" + configuration)
	}
	return output(path.Dir(built))
}
