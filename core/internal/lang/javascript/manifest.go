package javascript

import (
	"cmp"
	"encoding/json"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/manifest"
)

// Package is a package.json. One that is missing or invalid has no members.
type Package struct {
	gjson.Result
	Dir, Name string
}

// ReadPackage reads the package.json in a folder.
func ReadPackage(view *disk.View, dir string) Package {
	text, _ := manifest.Text(view, dir+"/package.json")
	if !json.Valid([]byte(text)) {
		return Package{Dir: dir}
	}
	root := gjson.Parse(text)
	return Package{root, dir, root.Get("name").Str}
}

// Script returns the body of a script, or "". Deno's may be an object.
func (p Package) Script(name string) string {
	script := p.Get("scripts." + gjson.Escape(name))
	if script.IsObject() {
		return script.Get("command").Str
	}
	return script.Str
}

// DependsOn reports whether the package has a dependency of that name.
func (p Package) DependsOn(name string) bool {
	return name != "" && (p.Get("dependencies."+gjson.Escape(name)).Exists() || p.Get("devDependencies."+gjson.Escape(name)).Exists())
}

// Linked returns the dependencies that are local folders.
func (p Package) Linked(view *disk.View) (linked []Package) {
	for _, section := range []string{"dependencies", "devDependencies"} {
		p.Get(section).ForEach(func(name, version gjson.Result) bool {
			if kind, dir, _ := strings.Cut(version.Str, ":"); kind == "file" || kind == "link" {
				pkg := ReadPackage(view, view.Abs(p.Dir, dir))
				pkg.Name = name.Str
				linked = append(linked, pkg)
			}
			return true
		})
	}
	return linked
}

// Workspace returns the root of the workspace that holds dir, and its packages, dependencies first.
func Workspace(view *disk.View, dir string) (root string, members []Package) {
	for root := range disk.Up(dir) {
		var patterns []string
		if file := view.First(root, "pnpm-workspace.yaml"); file != "" {
			config, _ := manifest.YAML(view, file)
			patterns = config.Get("packages").Strings()
		} else if view.IsFile(root + "/package.json") {
			listed := ReadPackage(view, root).Get("workspaces")
			if listed.IsObject() {
				listed = listed.Get("packages")
			}
			for _, pattern := range listed.Array() {
				patterns = append(patterns, pattern.Str)
			}
		}
		if len(patterns) > 0 {
			for _, dir := range manifest.MemberDirs(view, root, patterns, "package.json") {
				members = append(members, ReadPackage(view, dir))
			}
			return root, dependenciesFirst(members)
		}
	}
	return "", nil
}

func dependenciesFirst(members []Package) (ordered []Package) {
	byName, placed := map[string]Package{}, map[string]bool{}
	for _, p := range members {
		byName[p.Name] = p
	}
	var place func(Package)
	place = func(p Package) {
		if p.Dir == "" || placed[p.Dir] {
			return
		}
		placed[p.Dir] = true
		for _, section := range []string{"dependencies", "devDependencies"} {
			p.Get(section).ForEach(func(name, _ gjson.Result) bool {
				place(byName[name.Str])
				return true
			})
		}
		ordered = append(ordered, p)
	}
	for _, p := range members {
		place(p)
	}
	return ordered
}

// readDeno reads the nearest deno.json as a package whose scripts are its tasks.
func readDeno(view *disk.View, dir string) Package {
	file := view.Nearest(dir, "deno.json", "deno.jsonc")
	text, _ := manifest.Text(view, file)
	tasks := manifest.JSONC(text).Get("tasks")
	return Package{Result: gjson.Parse(`{"scripts": ` + cmp.Or(tasks.Raw, "{}") + "}"), Dir: path.Dir(file)}
}
