package tool

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool/imports"
	"github.com/portao-gate/portao/core/internal/tool/manifest"
)

const cargoValued words = "-p --package --bin --test --example --bench -F --features --manifest-path --target --target-dir " +
	"--profile -j --jobs --exclude --color --message-format --config -C -Z -E -P"

// cargoSelectors are the options that choose among a crate's targets.
const cargoSelectors words = "--lib --bin --bins --test --tests --example --examples --bench --benches --doc"

func cargo(c *call) {
	o := grammar{valued: cargoValued}.parse(slices.DeleteFunc(slices.Clone(c.args), func(arg string) bool { return strings.HasPrefix(arg, "+") }))
	verb, dir := at(o.own(), 0), c.in(o.value("-C"))
	if o.has("--manifest-path") {
		dir = path.Dir(c.Path(o.value("--manifest-path")))
	}
	if verb == "nextest" && at(o.own(), 1) == "run" || verb == "llvm-cov" || verb == "tarpaulin" {
		verb = "test"
	}
	c.Complains("error")
	// A summary shows that a failure was another cargo command's.
	if !words("test t").has(verb) || !c.said("test result: ") {
		c.vetoIf(FailedToLoad, "error: could not compile")
	}
	c.vetoIf(FailedToLoad, "error: no bin target", "error: no test target", "error: no example target",
		"could not determine which binary", "could not find `Cargo.toml`", "did not match any packages", "error: unexpected argument",
		"error: no such command", "cargo --list", "a bin target must be available", "error: failed to ")
	build := cargoBuild{o: o, dir: dir}
	switch {
	case o.has(informational+" -h -V --list") || words("test t").has(verb) && slices.Contains(o.operands, "--list"):
	case words("run r").has(verb):
		c.Showed("cargo run", c.linesWith("Running `"))
		c.runs(rustLang, build.run)
	case words("test t bench").has(verb) && !o.has("--no-run"):
		results := c.linesWith("test result: ")
		c.summarised("cargo test", min(results+c.linesWith(" tests run: ")+c.linesWith("error: test failed"), 1))
		if results > 0 && c.linesWith("test result: ok. 0 passed") == results && c.linesWith(" 0 filtered out") < results && !c.Captured() {
			c.act.veto = NoTests
		}
		c.runs(rustLang, build.test)
	case words("build b").has(verb):
		c.checks(OnlyCompiled, rustLang, dir)
		c.builds(rustLang, build.build)
	case words("check c clippy fmt test t").has(verb):
		c.checks(OnlyChecked, rustLang, dir)
	case verb != "" && verb == c.args[0]:
		config, _ := manifest.TOML(c.Disk, c.Disk.Nearest(dir, ".cargo/config.toml"))
		if alias := strings.Fields(strings.Join(config.Get("alias", verb).Strings(), " ")); len(alias) > 0 {
			c.Exec(shell.Child{Args: slices.Concat([]string{"cargo"}, alias, c.args[1:])})
		}
	}
}

type cargoBuild struct {
	o   options
	dir string
}

// crates returns the packages that the command selects.
func (b cargoBuild) crates(r *resolver) []manifest.Crate {
	own := manifest.ReadCrate(r.Disk, path.Dir(r.Disk.Nearest(r.Disk.Real(b.dir), "Cargo.toml")))
	names := b.o.values("-p --package")
	switch {
	case len(names) > 0 || b.o.has("--workspace --all"):
		return slices.DeleteFunc(own.Workspace().Members("members"), func(c manifest.Crate) bool {
			return len(names) > 0 && !slices.Contains(names, c.Name) || slices.Contains(b.o.values("--exclude"), c.Name)
		})
	case own.Get("workspace", "default-members").Exists():
		return own.Members("default-members")
	case own.Name == "":
		return own.Members("members")
	}
	return []manifest.Crate{own}
}

// targets returns those of a crate that options name, or else those of the default kinds.
func (b cargoBuild) targets(c manifest.Crate, defaults words) []manifest.Target {
	named := b.o.has(cargoSelectors)
	return slices.DeleteFunc(c.Targets(), func(t manifest.Target) bool {
		if !named {
			return !defaults.has(t.Kind) && !b.o.has("--all-targets")
		}
		return !slices.Contains(b.o.values(words("--"+t.Kind)), t.Name) && !b.o.has(words("--"+t.Kind+"s")) &&
			!(t.Kind == "lib" && b.o.has("--lib --doc --tests")) && !(t.Kind == "bin" && b.o.has("--tests"))
	})
}

// sources returns the files of a target, and of the local libraries that it uses.
func (b cargoBuild) sources(r *resolver, crate manifest.Crate, target manifest.Target, testing bool) []string {
	files, _ := r.sources(func(w *imports.Walk) {
		seen := map[string]bool{}
		var follow func(manifest.Crate, manifest.Target, bool, []string)
		follow = func(c manifest.Crate, t manifest.Target, testing bool, features []string) {
			if seen[t.Root] {
				return
			}
			seen[t.Root] = true
			cfg := []string{"cfg:target_os" + strings.Replace(r.OS, "darwin", "macos", 1), "cfg:debug_assertions", "cfg:unix"}
			if r.Disk.Windows {
				cfg[2] = "cfg:windows"
			}
			used := w.Rust(t.Root, testing, append(c.Features(features), cfg...))
			libraries := c.LocalDependencies(testing || t.Kind == "example")
			libraries[""] = c.Dir
			for _, name := range slices.Sorted(maps.Keys(libraries)) {
				library, inherited := manifest.ReadCrate(r.Disk, libraries[name]), []string{"default"}
				if name == "" {
					inherited = features
				}
				for _, lib := range library.Targets() {
					if lib.Kind == "lib" && used[cmp.Or(name, strings.ReplaceAll(lib.Name, "-", "_"))] {
						follow(library, lib, false, inherited)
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

func (b cargoBuild) features() []string {
	features := strings.FieldsFunc(strings.Join(b.o.values("-F --features"), ","), func(r rune) bool { return r == ',' || r == ' ' })
	if b.o.has("--all-features") {
		features = append(features, "*")
	}
	if !b.o.has("--no-default-features") {
		features = append(features, "default")
	}
	return features
}

// run takes the only program, or else the one that a crate names as its default.
func (b cargoBuild) run(r *resolver) {
	crates, programs := b.crates(r), 0
	for _, crate := range crates {
		programs += len(b.targets(crate, "bin"))
	}
	for _, crate := range crates {
		for _, target := range b.targets(crate, "bin") {
			if programs == 1 || target.Name == crate.Get("package", "default-run").Str() {
				for _, file := range b.sources(r, crate, target, false) {
					r.ran(file, BuiltInto, target.Root)
				}
			}
		}
	}
	if r.Disk.Nearest(b.dir, "Cargo.toml") == "" {
		r.ran(b.dir+"/src/main.rs", RunDirectly, "")
	}
}

func (b cargoBuild) test(r *resolver) {
	if r.Disk.Nearest(b.dir, "Cargo.toml") == "" {
		r.wholeSuite(r.projectDir(b.dir, rustLang), nil)
		return
	}
	whole := !b.o.has(cargoSelectors)
	for _, crate := range b.crates(r) {
		if whole && !r.Strict {
			r.wholeSuite(crate.Dir, nil)
		}
		for _, target := range b.targets(crate, "lib bin test") {
			if r.done() || whole && r.reporting && !r.Strict {
				break
			}
			for _, file := range b.sources(r, crate, target, !b.o.has("--doc")) {
				r.ran(file, BuiltInto, target.Root)
			}
		}
	}
}

func (b cargoBuild) build(r *resolver) {
	profile := strings.Replace(cmp.Or(b.o.value("--profile"), "dev"), "dev", "debug", 1)
	if b.o.has("--release -r") {
		profile = "release"
	}
	for _, crate := range b.crates(r) {
		out := path.Join(r.Disk.Abs(crate.Workspace().Dir, cmp.Or(b.o.value("--target-dir"), "target")), b.o.value("--target"), profile)
		for _, target := range b.targets(crate, "bin") {
			if folder, runnable := map[string]string{"bin": "", "example": "examples"}[target.Kind]; runnable {
				r.built(path.Join(out, folder, target.Name), b.sources(r, crate, target, false)...)
			}
		}
	}
}

// rustSources finds the target of a program in cargo's folder.
func (r *resolver) rustSources(program string) []string {
	root, _, inTarget := strings.Cut(program, "/target/")
	if !inTarget {
		return nil
	}
	for _, crate := range manifest.ReadCrate(r.Disk, root).Members("members") {
		for _, target := range crate.Targets() {
			if target.Name == disk.Stem(program) && (target.Kind == "bin" || target.Kind == "example") {
				return cargoBuild{}.sources(r, crate, target, false)
			}
		}
	}
	return nil
}

func rustc(c *call) {
	o := grammar{valued: "-o --edition -C -L -l --crate-type --crate-name --out-dir --cfg --emit --extern -W -A -D"}.parse(c.args)
	if o.has(informational+" -V --emit --explain") || len(o.operands) == 0 {
		return
	}
	c.Complains("error")
	c.vetoIf(FailedToLoad, "error: aborting due to")
	c.spares(OnlyCompiled)
	c.builds(rustLang, func(r *resolver) {
		sources, _ := r.sources(func(w *imports.Walk) { w.Rust(c.Path(o.operands[0]), o.has("--test"), nil) })
		r.built(c.Path(cmp.Or(o.value("-o"), path.Join(o.value("--out-dir"), disk.Stem(o.operands[0])))), sources...)
	})
}
