package tool

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/tool/imports"
	"github.com/portao-gate/portao/core/internal/tool/manifest"
)

// cc covers the C and C++ compilers, and ar.
func cc(c *call) {
	o := grammar{valued: "-o -I -L -D -U -x -include -isystem -MF -MT -framework"}.parse(c.args)
	c.spares(OnlyCompiled)
	c.Complains("error", "^", "ld: ")
	if o.has(informational + " -fsyntax-only -E -S -M -MM -###") {
		return
	}
	inputs, output := c.paths(c.Dir, o.operands), c.Path(cmp.Or(o.value("-o"), "a.out"))
	if c.name == "ar" {
		inputs, output = c.paths(c.Dir, from(c.args, 2)), c.Path(at(c.args, 1))
	}
	joined := func(option string) (values []string) {
		for _, flag := range o.flags {
			if rest, ok := strings.CutPrefix(flag[0], option); ok {
				values = append(values, rest+flag[1])
			}
		}
		return values
	}
	for _, dir := range c.paths(c.Dir, joined("-L")) {
		for _, name := range joined("-l") {
			inputs = append(inputs, dir+"/lib"+name+".a", dir+"/lib"+name+".so")
		}
	}
	if !o.has("-c") {
		c.vetoIf(FailedToLoad, "ld returned 1 exit status", "linker command failed")
	}
	for _, input := range inputs {
		if c.failed().Broke(c.Disk.Real(input)) {
			c.veto(FailedToLoad)
		}
	}
	c.builds(cLang, func(r *resolver) {
		for _, input := range inputs {
			sources, output := r.builtInto(input), output
			if cLang.has(input) {
				sources = r.cClosure([]string{input}, c.paths(c.Dir, joined("-I")))
			}
			if o.has("-c") && !o.has("-o") {
				output = c.Path(disk.Stem(input) + ".o")
			}
			r.built(output, sources...)
		}
	})
}

func (r *resolver) cClosure(files, includeDirs []string) []string {
	sources, compiled := r.sources(func(w *imports.Walk) {
		for _, file := range files {
			w.C(file, includeDirs)
		}
	})
	if !compiled {
		return nil
	}
	return sources
}

// cmakeProject returns the source folder of a CMake build folder, or "".
func (a *Analysis) cmakeProject(build string) string {
	if source := a.configured[build]; source != "" {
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

func cmake(c *call) {
	o := grammar{valued: "-S -B -G -D --build -t --target --config --preset"}.parse(c.args)
	c.Complains("Error", "error")
	switch {
	case o.has(informational + " -E -P --install"):
	case o.has("--build"):
		c.cmakeBuild(c.Path(o.value("--build")), o.values("-t --target"))
	default:
		build := c.in(o.value("-B"))
		if c.MakesDir(build); c.configured == nil {
			c.configured = map[string]string{}
		}
		c.configured[build] = c.in(cmp.Or(o.value("-S"), at(o.operands, 0)))
	}
}

// cmakeTarget is the name under which a target's build is recorded, wherever in the build folder it lands.
func cmakeTarget(source, name string) string { return source + "/(cmake)/" + name }

// cmakeBuild builds targets in a build folder. CMake's own target "test" runs ctest.
func (c *call) cmakeBuild(build string, names []string) {
	source, targets := c.cmakeProject(build), slices.DeleteFunc(slices.Clone(names), words("all test").has)
	c.checks(OnlyCompiled, cLang, source)
	c.vetoIf(FailedToLoad, "ld returned 1 exit status", "CMake Error")
	c.builds(cLang, func(r *resolver) {
		project := manifest.ReadCMake(r.Disk, source)
		for _, name := range slices.Sorted(maps.Keys(project.Targets)) {
			if project.Targets[name].Executable && (len(targets) == 0 || slices.Contains(targets, name)) {
				r.built(cmakeTarget(source, name), r.cClosure(project.Sources(name), []string{source + "/include"})...)
			}
		}
	})
	if slices.Contains(names, "test") {
		c.as("ctest", []string{"--test-dir", build})
	}
}

func (r *resolver) ranCMakeTarget(project *manifest.CMake, source, name, program string) {
	for _, file := range r.cClosure(project.Sources(name), []string{source + "/include"}) {
		r.ranBuilt(file, cmakeTarget(source, name), program)
	}
}

// cSources finds a program among the targets of a CMake project, or beside a source of the same name.
func (r *resolver) cSources(program string) []string {
	name := strings.TrimSuffix(path.Base(program), ".exe")
	for build := range disk.Up(path.Dir(program)) {
		if source := r.cmakeProject(build); source != "" {
			r.ranCMakeTarget(manifest.ReadCMake(r.Disk, source), source, name, program)
			return nil
		}
	}
	if file := r.Disk.First(path.Dir(program), name+".c", name+".cpp"); file != "" {
		return []string{file}
	}
	return nil
}

func ctest(c *call) {
	o := grammar{valued: "--test-dir -R -E -L -j -C --preset --timeout"}.parse(c.args)
	if o.has(informational + " -N --show-only") {
		return
	}
	c.Showed("ctest", c.linesWith("% tests passed"))
	c.vetoIf(NoTests, "No tests were found", "No test configuration file")
	build := c.in(o.value("--test-dir"))
	c.runs(cLang, func(r *resolver) {
		source := cmp.Or(r.cmakeProject(build), r.projectDir(build, cLang))
		project := manifest.ReadCMake(r.Disk, source)
		for _, test := range project.Tests {
			selected, _ := regexp.MatchString(o.value("-R"), test[0])
			excluded, _ := regexp.MatchString(cmp.Or(o.value("-E"), "$."), test[0])
			if selected && !excluded && r.linesWith(" "+test[0]+" ", "Not Run") == 0 {
				r.ranCMakeTarget(project, source, test[1], cmp.Or(at(r.Disk.Glob(build+"/**/"+test[1]), 0), build))
			}
		}
	})
}
