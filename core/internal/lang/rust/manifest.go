package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/manifest"
)

// Crate is a Cargo.toml.
type Crate struct {
	manifest.Value
	Dir, Name string // Name is "" for a workspace alone
	view      *disk.View
}

// Target is something that cargo builds.
type Target struct {
	Kind string // lib, bin, test, example or bench
	Name string
	Root string // its first source file
}

// readCrate reads the Cargo.toml in a folder.
func readCrate(view *disk.View, dir string) Crate {
	root, _ := manifest.TOML(view, dir+"/Cargo.toml")
	return Crate{root, dir, root.Get("package", "name").Str(), view}
}

// Workspace returns the crate at the root of this one's workspace, which may be itself.
func (c Crate) Workspace() Crate {
	for dir := range disk.Up(c.Dir) {
		if c.view.IsFile(dir + "/Cargo.toml") {
			if root := readCrate(c.view, dir); root.Get("workspace").Exists() {
				return root
			}
		}
	}
	return c
}

// Members returns a workspace's crates under the key "members" or "default-members".
func (c Crate) Members(key string) (crates []Crate) {
	patterns := c.Get("workspace", key).Strings()
	for _, excluded := range c.Get("workspace", "exclude").Strings() {
		patterns = append(patterns, "!"+excluded)
	}
	if c.Name != "" && key == "members" {
		patterns = append(patterns, ".")
	}
	for _, dir := range manifest.MemberDirs(c.view, c.Dir, patterns, "Cargo.toml") {
		crates = append(crates, readCrate(c.view, dir))
	}
	return crates
}

// Targets returns the declared targets, and those that cargo finds by their place.
func (c Crate) Targets() (targets []Target) {
	add := func(kind, name, root string) {
		if root != "" && !slices.ContainsFunc(targets, func(t Target) bool { return t.Kind == kind && (t.Name == name || t.Root == root) }) {
			targets = append(targets, Target{kind, name, root})
		}
	}
	add("lib", cmp.Or(c.Get("lib", "name").Str(), c.Name), c.view.First(c.Dir, cmp.Or(c.Get("lib", "path").Str(), "src/lib.rs")))
	for _, place := range [][2]string{{"bin", "src/bin"}, {"test", "tests"}, {"example", "examples"}, {"bench", "benches"}} {
		kind, dir := place[0], path.Join(c.Dir, place[1])
		for _, declared := range c.Get(kind).List() {
			add(kind, declared.Get("name").Str(), c.view.First(c.Dir, declared.Get("path").Str()))
		}
		if kind == "bin" {
			add(kind, c.Name, c.view.First(c.Dir, "src/main.rs"))
		}
		entries, _ := c.view.ReadDir(dir)
		for _, e := range entries {
			add(kind, e.Name(), c.view.First(dir, e.Name()+"/main.rs"))
		}
		for _, file := range c.view.Files(dir) {
			add(kind, disk.Stem(file), c.view.First(dir, disk.Stem(file)+".rs"))
		}
	}
	return targets
}

// localDependencies returns the folders of path dependencies, by the name that code uses.
func (c Crate) localDependencies(testing bool) map[string]string {
	dirs := map[string]string{}
	for _, section := range []string{"dependencies", "dev-dependencies"} {
		for _, name := range c.Get(section).Keys() {
			owner, dependency := c, c.Get(section, name)
			if dependency.Get("workspace").Is(true) {
				owner = c.Workspace()
				dependency = owner.Get("workspace", "dependencies", name)
			}
			if dir := dependency.Get("path").Str(); dir != "" {
				dirs[strings.ReplaceAll(name, "-", "_")] = c.view.Abs(owner.Dir, dir)
			}
		}
		if !testing {
			break
		}
	}
	return dirs
}

// Features returns the named features and all that they switch on.
func (c Crate) Features(names []string) []string {
	for i := 0; i < len(names); i++ {
		for _, implied := range c.Get("features", names[i]).Strings() {
			if !slices.Contains(names, implied) {
				names = append(names, implied)
			}
		}
	}
	return names
}
