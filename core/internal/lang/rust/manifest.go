package rust

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/substr"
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
		for _, d := range c.localDependencies(true, nil) { // those below a workspace are in it without being listed
			if inside, below := c.view.Rel(c.Dir, d.dir); below && c.Get("workspace").Exists() {
				patterns = slices.Insert(patterns, 0, inside)
			}
		}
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

// dependency is a crate that another has by its path.
type dependency struct {
	dir      string
	features []string
}

// localDependencies returns the path dependencies, by the name that code uses. The features are this crate's own.
func (c Crate) localDependencies(testing bool, features []string) map[string]dependency {
	tables := []manifest.Value{c.Value}
	for _, system := range c.Get("target").Keys() {
		tables = append(tables, c.Get("target", system))
	}
	var sections []manifest.Value
	for _, table := range tables {
		sections = append(sections, table.Get("dependencies"))
		if testing {
			sections = append(sections, table.Get("dev-dependencies"))
		}
	}
	found := map[string]dependency{}
	for _, section := range sections {
		for _, name := range section.Keys() {
			if d := c.dependency(name, section.Get(name), features); d.dir != "" {
				found[strings.ReplaceAll(name, "-", "_")] = d
			}
		}
	}
	return found
}

// dependency reads one entry of a list of dependencies. Its dir is "" unless it has a path.
func (c Crate) dependency(name string, entry manifest.Value, features []string) (d dependency) {
	owner := c
	d.features = entry.Get("features").Strings()
	if entry.Get("workspace").Is(true) {
		owner = c.Workspace()
		entry = owner.Get("workspace", "dependencies", name)
		d.features = append(d.features, entry.Get("features").Strings()...)
	}
	if !entry.Get("default-features").Is(false) {
		d.features = append(d.features, "default")
	}
	for _, feature := range features {
		if passedOn, found := substr.CutAnyPrefix(feature, name+"/", name+"?/"); found {
			d.features = append(d.features, passedOn)
		}
	}
	if dir := entry.Get("path").Str(); dir != "" {
		d.dir = c.view.Abs(owner.Dir, dir)
	}
	return d
}

// Features returns the named features and all that they switch on. The name "*" stands for all.
func (c Crate) Features(names []string) []string {
	names = slices.Clone(names)
	if slices.Contains(names, "*") {
		names = append(names, c.Get("features").Keys()...)
	}
	for i := 0; i < len(names); i++ {
		for _, implied := range c.Get("features", names[i]).Strings() {
			if !slices.Contains(names, implied) {
				names = append(names, implied)
			}
		}
	}
	return names
}
