package dart

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/manifest"
)

// packages gives the folders of local packages by name. The one under "" is the package in hand.
type packages map[string]string

// maxPackages bounds the local packages that one depends on, directly or not.
const maxPackages = 500

// readPackages finds the package around a folder, its dependencies by path, and the other members of its workspace.
func readPackages(view *disk.View, dir string) packages {
	own := view.Nearest(dir, "pubspec.yaml")
	if own == "" {
		return nil
	}
	found, seen := packages{"": path.Dir(own)}, map[string]bool{}
	for queue := []string{path.Dir(own)}; len(queue) > 0 && len(seen) < maxPackages; queue = queue[1:] {
		dir := queue[0]
		if seen[dir] {
			continue
		}
		seen[dir] = true
		spec, _ := manifest.YAML(view, dir+"/pubspec.yaml")
		overrides, _ := manifest.YAML(view, dir+"/pubspec_overrides.yaml")
		if name := spec.Get("name").Str(); found[name] == "" {
			found[name] = dir
		}
		tables := []manifest.Value{
			overrides.Get("dependency_overrides"), spec.Get("dependency_overrides"),
			spec.Get("dependencies"), spec.Get("dev_dependencies"),
		}
		for _, table := range tables {
			for _, name := range table.Keys() {
				if local := table.Get(name, "path").Str(); local != "" {
					queue = append(queue, view.Abs(dir, local))
				}
			}
		}
		if root := view.Nearest(path.Dir(dir), "pubspec.yaml"); root != "" && spec.Get("resolution").Str() == "workspace" {
			queue = append(queue, path.Dir(root))
		}
		queue = append(queue, manifest.MemberDirs(view, dir, spec.Get("workspace").Strings(), "pubspec.yaml")...)
	}
	return found
}

// resolve returns the local file of a URI that a file in some folder uses, or "".
func (p packages) resolve(view *disk.View, dir, uri string) string {
	file := ""
	if rest, inPackage := strings.CutPrefix(uri, "package:"); inPackage {
		name, inside, _ := strings.Cut(rest, "/")
		if p[name] != "" {
			file = path.Join(p[name], "lib", inside)
		}
	} else if !strings.Contains(uri, ":") {
		file = view.Abs(dir, uri)
	}
	if file == "" || !view.IsFile(file) {
		return ""
	}
	return view.Real(file)
}

// program returns the source of what "dart run" names as "", "package", "package:program" or ":program", or "".
func (p packages) program(view *disk.View, name string) string {
	pkg, program, _ := strings.Cut(name, ":")
	dir := p[pkg]
	if dir == "" {
		return ""
	}
	if program == "" && pkg == "" {
		spec, _ := manifest.YAML(view, dir+"/pubspec.yaml")
		pkg = spec.Get("name").Str()
	}
	if program == "" {
		program = pkg
	}
	return view.First(dir, "bin/"+program+".dart")
}
