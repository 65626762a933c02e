package c

import (
	"cmp"
	"maps"
	"slices"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/tool"
)

// project is the targets and tests that CMake's or Meson's files declare.
type project struct {
	dir      string
	targets  map[string]*target
	tests    []test
	settings settings // of all targets together
	work     int      // done in reading it, in words
}

// target is an executable or a library.
type target struct {
	executable     bool
	program        string // its file's name, if that is not its own
	sources, links []string
}

// test is a named run of a target.
type test struct {
	name, target string
	hasCases     bool // it stands for the tests that its program lists, whose names are in the sources
}

// Limits on a project.
const (
	maxWords       = 1_000_000
	maxIncludeDirs = 256
	maxLinked      = 128 // libraries of one target
)

// What reading counts as, in words.
const workPerFile, bytesPerWord = 1000, 8

// spend counts work, and reports whether reading may go on.
func (p *project) spend(words int) bool {
	p.work += words
	return p.work < maxWords
}

func newProject(dir string) *project {
	return &project{dir: dir, targets: map[string]*target{}, settings: settings{includeDirs: []string{dir + "/include"}}}
}

func (p *project) addIncludeDir(view *disk.View, dir string) {
	if len(p.settings.includeDirs) < maxIncludeDirs && view.IsDir(dir) {
		p.settings.includeDirs = append(p.settings.includeDirs, dir)
	}
}

// sources returns the sources of a target and of the libraries that it links.
func (p *project) sources(name string) (sources []string) {
	for names, i := []string{name}, 0; i < len(names); i++ {
		if target := p.targets[names[i]]; target != nil {
			sources = append(sources, target.sources...)
			for _, link := range target.links {
				if p.targets[link] != nil && len(names) < maxLinked && !slices.Contains(names, link) {
					names = append(names, link)
				}
			}
		}
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}

// artefact is the name under which a target's build is recorded, wherever in the build folder it lands.
func (p *project) artefact(name string) string { return p.dir + "/(cmake)/" + name }

// build says that a step compiled the named executables, or all of them. A "check" that is no program needs all.
func (p *project) build(r *tool.Run, names []string) {
	all := len(names) == 0 || slices.Contains(names, "check") && p.targets["check"] == nil
	for _, name := range slices.Sorted(maps.Keys(p.targets)) {
		if p.targets[name].executable && (all || slices.Contains(names, name)) {
			r.Built(p.artefact(name), withHeaders(r, p.sources(name), p.settings)...)
		}
	}
}

// ran says that a step ran a program, which has the name of its target or the one that the target gives it.
func (p *project) ran(r *tool.Run, name, program string) {
	for own, t := range p.targets {
		if t.executable && t.program == name {
			name = own
			break
		}
	}
	for _, file := range called(r, withHeaders(r, p.sources(name), p.settings)) {
		r.RanBuilt(file, p.artefact(name), program)
	}
}

// ranTest is ran for a test, whose program is somewhere in the build folder.
func (p *project) ranTest(r *tool.Run, t test, build string) {
	p.ran(r, t.target, cmp.Or(argv.At(r.Disk.Glob(build+"/**/"+t.target), 0), build))
}
