package python

import (
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/manifest"
)

// entryPoint is something that an installed project offers to other code.
type entryPoint struct {
	group  string
	target string // "module" or "module:member"
}

// entryPoints returns those that a project declares in pyproject.toml or setup.cfg.
func entryPoints(view *disk.View, project string) (points []entryPoint) {
	root, _ := manifest.TOML(view, project+"/pyproject.toml")
	for _, groups := range []manifest.Value{root.Get("project", "entry-points"), root.Get("tool", "poetry", "plugins")} {
		for _, group := range groups.Keys() {
			for _, name := range groups.Get(group).Keys() {
				points = append(points, entryPoint{group, groups.Get(group, name).Str()})
			}
		}
	}
	setup := manifest.INI(view, project+"/setup.cfg")
	for _, groups := range []manifest.Value{setup.Get("options.entry_points"), setup.Get("entry_points")} { // the second is pbr's
		for _, group := range groups.Keys() {
			for line := range strings.Lines(groups.Get(group).Str()) {
				if _, target, found := strings.Cut(line, "="); found {
					points = append(points, entryPoint{group, strings.TrimSpace(target)})
				}
			}
		}
	}
	return points
}

// installedPlugins returns the modules that a project declares as its own pytest plugins.
func installedPlugins(view *disk.View, project string) (modules []string) {
	for _, point := range entryPoints(view, project) {
		if module, _, _ := strings.Cut(point.target, ":"); point.group == "pytest11" {
			modules = append(modules, module)
		}
	}
	return modules
}
