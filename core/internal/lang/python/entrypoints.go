package python

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file reads the commands and plugins that a project declares.

// entryPoint is something that an installed project offers to other code.
type entryPoint struct {
	group, name string
	target      string // "module" or "module:member"
}

// projectFiles are where a project declares its entry points.
var projectFiles = []string{"pyproject.toml", "setup.cfg", "setup.py"}

// commandGroup holds a project's commands.
const commandGroup = "console_scripts"

// entryPoints returns those of the project in a folder. It skips the files that lack a word.
func entryPoints(view *disk.View, project, word string) (points []entryPoint) {
	for _, name := range projectFiles {
		file := project + "/" + name
		text, _ := view.Text(file)
		switch {
		case text == "" || !strings.Contains(text, word):
		case name == "pyproject.toml":
			root, _ := manifest.TOML(view, file)
			points = append(points, pointsInPyproject(root)...)
		case name == "setup.cfg":
			points = append(points, pointsInSetupConfig(manifest.INI(view, file))...)
		default:
			points = append(points, pointsInSetupScript(text)...)
		}
	}
	return points
}

func pointsInPyproject(root manifest.Value) (points []entryPoint) {
	add := func(group string, table manifest.Value) {
		for _, name := range table.Keys() {
			points = append(points, entryPoint{group, name, table.Get(name).Str()})
		}
	}
	add(commandGroup, root.Get("project", "scripts"))
	add(commandGroup, root.Get("tool", "poetry", "scripts"))
	for _, groups := range []manifest.Value{root.Get("project", "entry-points"), root.Get("tool", "poetry", "plugins")} {
		for _, group := range groups.Keys() {
			add(group, groups.Get(group))
		}
	}
	return points
}

func pointsInSetupConfig(root manifest.Value) (points []entryPoint) {
	for _, groups := range []manifest.Value{root.Get("options.entry_points"), root.Get("entry_points")} { // the second is pbr's
		for _, group := range groups.Keys() {
			points = append(points, pointsInLines(group, groups.Get(group).Str())...)
		}
	}
	return points
}

// pointsInSetupScript reads entry_points={"group": ["name = target"]}.
func pointsInSetupScript(source string) (points []entryPoint) {
	tokens := scan.Split(source, folded)
	for i := range tokens {
		if !tokens.Spells(i, "entry_points", "=", "{") {
			continue
		}
		group := ""
		for n, end := i+3, tokens.Closer(i+2); n < end; n++ {
			if tokens.At(n + 1).Is(":") {
				group = tokens[n].Text
			} else if tokens[n].Kind == scan.Literal {
				points = append(points, pointsInLines(group, tokens[n].Text)...)
			}
		}
		break
	}
	return points
}

// pointsInLines reads lines of "name = target".
func pointsInLines(group, lines string) (points []entryPoint) {
	for line := range strings.Lines(lines) {
		if name, target, found := strings.Cut(line, "="); found {
			points = append(points, entryPoint{group, strings.TrimSpace(name), strings.TrimSpace(target)})
		}
	}
	return points
}

// nearestProject returns the folder of the project that holds another, or "".
func nearestProject(view *disk.View, dir string) string {
	project, _ := path.Split(view.Nearest(dir, projectFiles...))
	return strings.TrimSuffix(project, "/")
}

// declaredScript returns the "module:function" of a command of the nearest project, or "".
func declaredScript(view *disk.View, dir, name string) string {
	for _, point := range entryPoints(view, nearestProject(view, dir), name) {
		if point.group == commandGroup && point.name == name {
			return point.target
		}
	}
	return ""
}

// installedPlugins returns the modules that a project declares as its own pytest plugins.
func installedPlugins(view *disk.View, project string) (modules []string) {
	const group = "pytest11"
	for _, point := range entryPoints(view, project, group) {
		if module, _, _ := strings.Cut(point.target, ":"); point.group == group {
			modules = append(modules, module)
		}
	}
	return modules
}
