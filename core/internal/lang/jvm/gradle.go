package jvm

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

const gradleValued argv.Words = "--tests -x --exclude-task -p --project-dir --args --console -g --gradle-user-home -I --init-script " +
	"--include-build --max-workers --priority --project-cache-dir --warning-mode -D --system-prop -P --project-prop --task --configuration"

var compilerFailed = tool.Marks{"Execution failed for task '%s:compile"}

func gradle(c *tool.Call) {
	o := argv.Grammar{Valued: gradleValued, Cluster: true}.Parse(c.Arguments)
	c.Complains("BUILD FAILED")
	if o.Has(argv.Informational + " -v -h -m --dry-run --test-dry-run") {
		return
	}
	if !c.Shows(gradleSigns.Counted) && !c.Shows(testTaskRan) {
		c.VetoIf(evidence.FailedToLoad, "Compilation failed", "Compilation error", "Script compilation error",
			"not found in root project", "Could not resolve")
		if c.Shows(compilerFailed) {
			c.Veto(evidence.FailedToLoad)
		}
	}
	root := c.Folder(o.Value("-p --project-dir"))
	ranBuildScripts(c, root)
	for _, operand := range o.Operands {
		dir, name := taskAt(c.Disk, root, operand)
		if describePrograms(c, dir, name, o) {
			continue
		}
		tests := isTestTask(name) || lifecycleTasks.Has(name)
		packs := strings.HasSuffix(name, "Jar") && name != "sourcesJar" && name != "javadocJar"
		if argv.Words("run bootRun").Has(name) {
			buildGoals{runs: true, compiles: true}.describe(c, func(*disk.View) []string { return []string{dir} })
		} else if tests || packs || argv.Words("compileJava compileKotlin classes jar assemble").Has(name) {
			buildGoals{compiles: true}.describe(c, func(view *disk.View) []string { return withDependencies(view, dir) })
		}
		if tests {
			testRun{call: c, options: o, root: root, dir: dir, task: name}.describe()
		}
	}
}

// taskAt splits a task such as ":app:test" into its module's folder and its name.
func taskAt(view *disk.View, root, task string) (dir, name string) {
	split := strings.LastIndex(task, ":") + 1
	return view.Abs(root, strings.Trim(strings.ReplaceAll(task[:split], ":", "/"), "/")), task[split:]
}

// withDependencies returns a module, and those that it needs by `project(":core")`, which are compiled with it.
func withDependencies(view *disk.View, module string) []string {
	const maxModules = 500
	root, modules := path.Dir(view.Nearest(module, "settings.gradle.kts", "settings.gradle")), []string{module}
	for i := 0; i < min(len(modules), maxModules); i++ {
		for _, value := range readScript(view, modules[i]).settings("project") {
			if name := value.At(1); name.Kind == scan.Literal {
				if dir, _ := taskAt(view, root, name.Text+":"); !slices.Contains(modules, dir) {
					modules = append(modules, dir)
				}
			}
		}
	}
	return modules
}

// properties returns those that a command line gives the build, as by -Pname=value.
func properties(o argv.Options) map[string]string {
	given := map[string]string{}
	for _, property := range o.Values("-P --project-prop") {
		name, value, _ := strings.Cut(property, "=")
		given[name] = value
	}
	return given
}
