package c

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

// cmakeProject returns the source folder of a CMake build folder, or "".
func cmakeProject(a *tool.Analysis, build string) string {
	if source := a.Notes["cmake "+build]; source != "" {
		return source
	}
	cache, _ := a.Disk.Text(build + "/CMakeCache.txt")
	if _, rest, ok := strings.Cut(cache, "CMAKE_HOME_DIRECTORY:INTERNAL="); ok {
		source, _, _ := strings.Cut(rest, "\n")
		return a.Disk.Abs(build, source)
	}
	for dir := range disk.Up(build) {
		if strings.Contains(path.Base(dir), "build") && a.Disk.IsFile(path.Dir(dir)+"/CMakeLists.txt") {
			return path.Dir(dir)
		}
	}
	return ""
}

func cmake(c *tool.Call) {
	o := argv.Grammar{Valued: "-S -B -G -D --build -t --target --config --preset"}.Parse(c.Arguments)
	c.Complains("Error", "error")
	switch {
	case o.Has(argv.Informational + " -E -P --install"):
	case o.Has("--build"):
		cmakeBuild(c, c.Path(o.Value("--build")), o.Values("-t --target"))
	default:
		build := c.Folder(o.Value("-B"))
		c.MakesDir(build)
		c.Notes["cmake "+build] = c.Folder(cmp.Or(o.Value("-S"), argv.At(o.Operands, 0)))
	}
}

// cmakeTarget is the name under which a target's build is recorded, wherever in the build folder it lands.
func cmakeTarget(source, name string) string { return source + "/(cmake)/" + name }

// cmakeBuild builds targets in a build folder. CMake's own target "test" runs ctest.
func cmakeBuild(c *tool.Call, build string, names []string) {
	source, targets := cmakeProject(c.Analysis, build), slices.DeleteFunc(slices.Clone(names), argv.Words("all test").Has)
	c.Checks(evidence.OnlyCompiled, source)
	c.VetoIf(evidence.FailedToLoad, "ld returned 1 exit status", "CMake Error")
	c.Builds(func(r *tool.Run) {
		project := ReadCMake(r.Disk, source)
		for _, name := range slices.Sorted(maps.Keys(project.Targets)) {
			if project.Targets[name].Executable && (len(targets) == 0 || slices.Contains(targets, name)) {
				r.Built(cmakeTarget(source, name), withHeaders(r, project.Sources(name), project.settings)...)
			}
		}
	})
	if slices.Contains(names, "test") {
		c.As("ctest", []string{"--test-dir", build})
	}
}

func ranCMakeTarget(r *tool.Run, project *CMake, source, name, program string) {
	for _, file := range withHeaders(r, project.Sources(name), project.settings) {
		r.RanBuilt(file, cmakeTarget(source, name), program)
	}
}

// cSources finds a program among the targets of a CMake project, or beside a source of the same name.
func cSources(r *tool.Run, program string) []string {
	name := strings.TrimSuffix(path.Base(program), ".exe")
	for build := range disk.Up(path.Dir(program)) {
		if source := cmakeProject(r.Analysis, build); source != "" {
			ranCMakeTarget(r, ReadCMake(r.Disk, source), source, name, program)
			return nil
		}
	}
	if file := r.Disk.First(path.Dir(program), name+".c", name+".cpp", name+".cc", name+".cxx"); file != "" {
		return withHeaders(r, []string{file}, settings{})
	}
	return nil
}

var ctestSigns = tool.Signs{
	Runner:  "ctest",
	Counted: tool.Marks{"Test %s Passed", "***Failed", "***Exception", "***Timeout", "%d% tests passed", "(Failed)", "(SEGFAULT)"},
	Stopped: tool.Marks{"***Not Run", "(Not Run)"},
	Empty:   tool.Marks{"No tests were found", "No test configuration file"},
}

func ctest(c *tool.Call) {
	o := argv.Grammar{Valued: "--test-dir -R -E -L -j -C --preset --timeout"}.Parse(c.Arguments)
	if o.Has(argv.Informational + " -N --show-only") {
		return
	}
	c.MustShow(&ctestSigns)
	build := c.Folder(o.Value("--test-dir"))
	c.Runs(func(r *tool.Run) {
		source := cmp.Or(cmakeProject(r.Analysis, build), r.ProjectDir(build))
		project := ReadCMake(r.Disk, source)
		for _, test := range project.Tests {
			selected, _ := regexp.MatchString(o.Value("-R"), test[0])
			excluded, _ := regexp.MatchString(cmp.Or(o.Value("-E"), "$."), test[0])
			if selected && !excluded && r.LinesWith(" "+test[0]+" ", "Not Run") == 0 {
				ranCMakeTarget(r, project, source, test[1], cmp.Or(argv.At(r.Disk.Glob(build+"/**/"+test[1]), 0), build))
			}
		}
	})
}
