package c

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

// buildFolder is a folder that CMake or Meson has set up.
type buildFolder struct {
	dir, source string // source is "" if it is no such folder
	isMeson     bool
}

// noteSetUp tells later steps of a build folder that a call sets up.
func noteSetUp(c *tool.Call, build, source string) {
	c.MakesDir(build)
	c.Notes[c.Name+" "+build] = source
}

// findBuildFolder goes by the command's earlier steps, then by what the generator left, and then by the folder's name.
func findBuildFolder(a *tool.Analysis, dir string) buildFolder {
	if source := cmp.Or(a.Notes["cmake "+dir], a.Notes["meson "+dir]); source != "" {
		return buildFolder{dir, source, a.Notes["cmake "+dir] == ""}
	}
	cache, _ := a.Disk.Text(dir + "/CMakeCache.txt")
	if _, rest, ok := strings.Cut(cache, "CMAKE_HOME_DIRECTORY:INTERNAL="); ok {
		source, _, _ := strings.Cut(rest, "\n")
		return buildFolder{dir, a.Disk.Abs(dir, source), false}
	}
	if info, ok := a.Disk.Text(dir + "/meson-info/meson-info.json"); ok {
		return buildFolder{dir, a.Disk.Abs(dir, gjson.Get(info, "directories.source").Str), true}
	}
	for at := range disk.Up(dir) {
		if !strings.Contains(path.Base(at), "build") {
			continue
		}
		if file := a.Disk.First(path.Dir(at), "CMakeLists.txt", "meson.build"); file != "" {
			return buildFolder{dir, path.Dir(at), path.Base(file) == "meson.build"}
		}
	}
	return buildFolder{dir: dir}
}

func (b buildFolder) read(view *disk.View) *project {
	if b.isMeson {
		return readMeson(view, b.source)
	}
	return readCMake(view, b.source)
}

// build describes a build of some targets. The generator's own target "test" runs the tests, and so by custom does "check".
func (b buildFolder) build(c *tool.Call, names []string) {
	targets := slices.DeleteFunc(slices.Clone(names), argv.Words("all test").Has)
	c.Checks(evidence.OnlyCompiled, b.source)
	c.VetoIf(evidence.FailedToLoad, "ld returned 1 exit status", "CMake Error")
	onlyTests := slices.Equal(names, []string{"test"})
	if !onlyTests {
		c.Builds(func(r *tool.Run) { b.read(r.Disk).build(r, targets) })
	}
	runsTests := slices.Contains(names, "test") || slices.Contains(names, "check") && c.Shows(ctestSigns.Counted)
	switch {
	case !runsTests:
	case b.isMeson:
		c.As("meson", []string{"test", "-C", b.dir})
	default:
		c.As("ctest", []string{"--test-dir", b.dir})
	}
}

func ninja(c *tool.Call) {
	o := argv.Grammar{Valued: "-C -f -j -k -l -d -t -w", Cluster: true}.Parse(c.Arguments)
	c.Complains("ninja: error", "ninja: fatal", "ninja: build stopped", "ninja: invalid")
	if b := findBuildFolder(c.Analysis, c.Folder(o.Value("-C"))); b.source != "" && !o.Has(argv.Informational+" -h -n -t") {
		b.build(c, o.Operands)
	}
}

// generatedMake handles "make" in a CMake build folder.
func generatedMake(c *tool.Call, dir string, targets []string) bool {
	b := findBuildFolder(c.Analysis, dir)
	generated := b.source != "" && !b.isMeson && c.Disk.First(dir, "CMakeLists.txt") == ""
	if generated {
		b.build(c, targets)
	}
	return generated
}

// programSources finds a program among the targets of a project, or beside a source of the same name.
func programSources(r *tool.Run, program string) []string {
	name := strings.TrimSuffix(path.Base(program), ".exe")
	for dir := range disk.Up(path.Dir(program)) {
		if b := findBuildFolder(r.Analysis, dir); b.source != "" {
			b.read(r.Disk).ran(r, name, program)
			return nil
		}
	}
	if file := r.Disk.First(path.Dir(program), name+".c", name+".cpp", name+".cc", name+".cxx"); file != "" {
		return called(r, withHeaders(r, []string{file}, settings{}))
	}
	return nil
}
