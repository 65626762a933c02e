package jvm

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

// This file is the programs that Gradle's scripts declare: that of the application plugin, and tasks of type JavaExec.

// installFolder is where installDist puts a module's program, with a launcher at NAME/bin/NAME.
const installFolder = "/build/install"

// program is a main class, and the module whose script names it.
type program struct{ module, main string }

// describePrograms describes a task that starts or installs the programs of the modules at or below a folder.
// It reports whether the task is one.
func describePrograms(c *tool.Call, dir, task string, o argv.Options) bool {
	if task == "installDist" {
		buildGoals{compiles: true}.describe(c, func(view *disk.View) []string { return withDependencies(view, dir) })
		for _, p := range declaredPrograms(c, dir, "run", properties(o)) {
			c.Builds(func(r *tool.Run) {
				r.Built(p.module+installFolder, launch{}.reached(r, mainsNamed(r, p.module, p.main))...)
			})
		}
		return true
	}
	programs := declaredPrograms(c, dir, task, properties(o))
	if len(programs) > 0 && c.Shows(compilerFailed) {
		c.Veto(evidence.FailedToLoad)
	}
	for _, p := range programs {
		goals := buildGoals{compiles: true, runs: true, main: p.main}
		// Without the option, the script may give the arguments.
		if o.Has("--args") || !strings.Contains(scriptText(c.Disk, p.module), "args") {
			goals.launch = withArguments(argv.SplitWords(o.Value("--args")))
		}
		goals.describe(c, func(*disk.View) []string { return []string{p.module} })
	}
	return len(programs) > 0
}

// declaredPrograms returns those that a task starts, in the module at a folder or else in the modules below it.
func declaredPrograms(c *tool.Call, dir, task string, properties map[string]string) (programs []program) {
	for _, depth := range []string{"", "/*", "/*/*"} {
		for _, script := range c.Disk.Glob(dir + depth + "/build.gradle*") {
			if main := readScript(c.Disk, path.Dir(script)).mainClass(task, properties); main != "" {
				programs = append(programs, program{path.Dir(script), main})
			}
		}
		if len(programs) > 0 || c.Disk.First(dir, "settings.gradle", "settings.gradle.kts") == "" {
			break
		}
	}
	return programs
}

// installedProgram describes a call of the launcher that installDist wrote, and reports whether it is one.
func installedProgram(c *tool.Call) bool {
	launcher := c.Path(c.Args[0])
	module, _, isInstalled := strings.Cut(launcher, installFolder+"/")
	if !isInstalled {
		return false
	}
	programs := declaredPrograms(c, module, "run", nil)
	if len(programs) == 0 {
		return false
	}
	c.Runs(func(r *tool.Run) {
		// The launcher is not rewritten with each build, so its own time says nothing.
		for _, file := range withArguments(c.Arguments).reached(r, mainsNamed(r, module, programs[0].main)) {
			r.RanBuilt(file, module+installFolder, "")
		}
	})
	return true
}
