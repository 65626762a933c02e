package rust

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// cargoBuild is what one call of cargo builds.
type cargoBuild struct {
	o         argv.Options
	dir       string
	targetDir string     // where it writes, if not in the workspace's folder "target"
	kinds     argv.Words // of the targets that it tests, if not the usual ones
}

// crates returns the packages that the command selects.
func (b cargoBuild) crates(r *tool.Run) []Crate {
	own := readCrate(r.Disk, path.Dir(r.Disk.Nearest(r.Disk.Real(b.dir), "Cargo.toml")))
	names := b.o.Values("-p --package")
	for i, name := range names {
		names[i], _, _ = strings.Cut(name, "@") // before a version
	}
	switch {
	case len(names) > 0 || b.o.Has("--workspace --all"):
		return slices.DeleteFunc(own.Workspace().Members("members"), func(c Crate) bool {
			return len(names) > 0 && !slices.Contains(names, c.Name) || slices.Contains(b.o.Values("--exclude"), c.Name)
		})
	case own.Get("workspace", "default-members").Exists():
		return own.Members("default-members")
	case own.Name == "":
		return own.Members("members")
	}
	return []Crate{own}
}

// targets returns those of a crate that options name, or else those of the default kinds.
func (b cargoBuild) targets(c Crate, defaults argv.Words) []Target {
	named := b.o.Has(cargoSelectors)
	return slices.DeleteFunc(c.Targets(), func(t Target) bool {
		if !named {
			return !defaults.Has(t.Kind) && !b.o.Has("--all-targets")
		}
		byName := slices.Contains(b.o.Values(argv.Words("--"+t.Kind)), t.Name)
		byKind := b.o.Has(argv.Words("--" + t.Kind + "s"))
		implied := t.Kind == "lib" && b.o.Has("--lib --doc --tests") || t.Kind == "bin" && b.o.Has("--tests")
		return !byName && !byKind && !implied
	})
}

// sources returns the files of a target, and of the local libraries that it uses.
func (b cargoBuild) sources(r *tool.Run, crate Crate, target Target, testing bool) []string {
	files, _ := r.Sources(func(w *imports.Walk) {
		seen := map[string]bool{}
		var follow func(Crate, Target, bool, []string)
		follow = func(c Crate, t Target, testing bool, features []string) {
			if seen[t.Root] {
				return
			}
			seen[t.Root], features = true, c.Features(features)
			used := followModules(r, w, t.Root, systemCfg(r).with(features, testing))
			libraries := c.localDependencies(testing || t.Kind == "example", features)
			libraries[""] = dependency{c.Dir, features} // the crate's own
			for _, name := range slices.Sorted(maps.Keys(libraries)) {
				library := readCrate(r.Disk, libraries[name].dir)
				for _, lib := range library.Targets() {
					if lib.Kind == "lib" && used[cmp.Or(name, strings.ReplaceAll(lib.Name, "-", "_"))] {
						follow(library, lib, false, libraries[name].features)
					}
				}
			}
		}
		follow(crate, target, testing, b.features())
	})
	if script := crate.Dir + "/build.rs"; r.Disk.IsFile(script) {
		files = append(files, script)
	}
	return files
}

// called returns the sources of a program, less those whose change its main does not lead to.
func (b cargoBuild) called(r *tool.Run, crate Crate, target Target) []string {
	return append(r.Called(b.sources(r, crate, target, false), entry{isMain: true}.byName()), target.Root)
}

// ranProgram says that the step built a program and ran it.
func (b cargoBuild) ranProgram(r *tool.Run, crate Crate, target Target) {
	for _, file := range b.called(r, crate, target) {
		r.Ran(file, evidence.BuiltInto, target.Root)
	}
}

// features returns those that the options ask for.
func (b cargoBuild) features() []string {
	features := strings.FieldsFunc(strings.Join(b.o.Values("-F --features"), ","), func(r rune) bool { return r == ',' || r == ' ' })
	if b.o.Has("--all-features") {
		features = append(features, "*")
	}
	if !b.o.Has("--no-default-features") {
		features = append(features, "default")
	}
	return features
}

// run takes the only program, or else the one that a crate names as its default.
func (b cargoBuild) run(r *tool.Run) {
	crates, programs := b.crates(r), 0
	for _, crate := range crates {
		programs += len(b.targets(crate, "bin"))
	}
	for _, crate := range crates {
		for _, target := range b.targets(crate, "bin") {
			if programs == 1 || target.Name == crate.Get("package", "default-run").Str() {
				b.ranProgram(r, crate, target)
			}
		}
	}
	if r.Disk.Nearest(b.dir, "Cargo.toml") == "" {
		r.Ran(b.dir+"/src/main.rs", evidence.RunDirectly, "")
	}
}

func (b cargoBuild) build(r *tool.Run) {
	profile := strings.Replace(cmp.Or(b.o.Value("--profile"), "dev"), "dev", "debug", 1)
	if b.o.Has("--release -r") {
		profile = "release"
	}
	for _, crate := range b.crates(r) {
		if script := crate.Dir + "/build.rs"; r.Said("Finished ") || r.Trace.ProvenSuccess(r.Step) == shell.Yes {
			r.Ran(script, evidence.ToolConfig, "")
		}
		out := path.Join(cmp.Or(b.targetDir, crate.Workspace().Dir+"/target"), b.o.Value("--target"), profile)
		for _, target := range b.targets(crate, "bin") {
			if folder, runnable := map[string]string{"bin": "", "example": "examples"}[target.Kind]; runnable {
				builtProgram(r, path.Join(out, folder, target.Name), target.Root, b.sources(r, crate, target, false))
			}
		}
	}
}

// builtProgram says that the step built a program from some sources. Starting it is all that its root file needs.
func builtProgram(r *tool.Run, program, root string, sources []string) {
	r.BuiltProgram(program, sources, sources, entry{isMain: true}.byName())
	if len(sources) > 0 {
		r.Built(program, root)
	}
}

// rustSources finds the target of a program in cargo's folder.
func rustSources(r *tool.Run, program string) []string {
	root, _, inTarget := strings.Cut(program, "/target/")
	if !inTarget {
		return nil
	}
	for _, crate := range readCrate(r.Disk, root).Members("members") {
		for _, target := range crate.Targets() {
			if target.Name == disk.Stem(program) && (target.Kind == "bin" || target.Kind == "example") {
				return cargoBuild{}.called(r, crate, target)
			}
		}
	}
	return nil
}
