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
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// cargoValued covers cargo and nextest.
const cargoValued argv.Words = "-p --package --bin --test --example --bench -F --features --manifest-path --target --target-dir " +
	"--profile -j --jobs --exclude --color --message-format --config -C -Z -E -P --filterset --build-jobs --cargo-profile --run-ignored " +
	"--partition --test-threads --retries --max-fail --no-tests --failure-output --success-output --status-level --final-status-level " +
	"--show-progress --config-file --output-path --output-dir"

// cargoSelectors are the options that choose among a crate's targets.
const cargoSelectors argv.Words = "--lib --bin --bins --test --tests --example --examples --bench --benches --doc"

// runSigns rests on cargo failing with status 101. Its own errors are listed for when the status is hidden.
var runSigns = tool.Signs{
	Runner:  "cargo run",
	Summary: tool.Marks{"^Running `"},
	Counted: tool.Marks{"^thread '%s panicked at %s.rs:"},
	Stopped: tool.Marks{
		"error: could not compile", "^error[E", "error: no %s target", "could not determine which binary", "could not find `Cargo.toml`",
		"did not match any packages", "^Usage: cargo", "error: no such command", "a bin target must be available", "error: failed to %s`",
		"^error: %spackage %sfeature", "^error: %slock file", "^error: toolchain ", "^error: no matching package", "^error: package(s) ",
		"^error: rustc %s is not supported", "^--- stderr$",
	},
	Open: true,
	Own:  "101",
}

func cargo(c *tool.Call) {
	namesToolchain := func(arg string) bool { return strings.HasPrefix(arg, "+") }
	o := argv.Grammar{Valued: cargoValued}.Parse(slices.DeleteFunc(slices.Clone(c.Arguments), namesToolchain))
	verb, dir := argv.At(o.Own(), 0), c.Folder(o.Value("-C"))
	if o.Has("--manifest-path") {
		dir = path.Dir(c.Path(o.Value("--manifest-path")))
	}
	if verb == "nextest" && argv.Words("run r").Has(argv.At(o.Own(), 1)) || verb == "llvm-cov" || verb == "tarpaulin" {
		verb = "test"
	}
	c.Complains("error")
	c.VetoIf(evidence.FailedToLoad, "failed to run custom build command", "panicked at build.rs:")
	build := cargoBuild{o: o, dir: dir}
	if verb == "bench" {
		build.kinds = "lib bin bench"
	}
	switch {
	case o.Has(argv.Informational+" -h -V --list") || argv.Words("test t").Has(verb) && slices.Contains(o.Operands, "--list"):
	case argv.Words("run r").Has(verb):
		c.MustShow(&runSigns)
		// Cargo announces the program, so an error with no such line before it is cargo's own.
		if c.AllHeard() && !o.Has("-q --quiet") && c.Shows(tool.Marks{"^error: "}) && !c.Shows(runSigns.Summary) {
			c.Veto(evidence.NotStarted)
		}
		c.Runs(build.run)
		c.MayServe(&cargoServer, web.Server{Dir: dir, Entry: dir + "/src/main.rs"})
	case verb == "tauri":
		c.As(verb, c.Arguments[slices.Index(c.Arguments, verb)+1:])
	case verb == "watch":
		cargoWatch(c)
	case argv.Words("test t bench").Has(verb) && !o.Has("--no-run"):
		describeTests(c, build)
	case argv.Words("build b").Has(verb):
		c.Checks(evidence.OnlyCompiled, dir)
		if c.Shows(runSigns.Stopped) {
			c.Veto(evidence.FailedToLoad)
		}
		c.Builds(build.build)
	case argv.Words("check c clippy fmt test t").Has(verb):
		c.Checks(evidence.OnlyChecked, dir)
	case verb != "" && verb == c.Arguments[0]:
		config, _ := manifest.TOML(c.Disk, c.Disk.Nearest(dir, ".cargo/config.toml"))
		if alias := strings.Fields(strings.Join(config.Get("alias", verb).Strings(), " ")); len(alias) > 0 {
			c.Exec(shell.Child{Args: slices.Concat([]string{"cargo"}, alias, c.Arguments[1:])})
		}
	}
}

type cargoBuild struct {
	o     argv.Options
	dir   string
	kinds argv.Words // of the targets that it tests, if not the usual ones
}

// crates returns the packages that the command selects.
func (b cargoBuild) crates(r *tool.Run) []Crate {
	own := readCrate(r.Disk, path.Dir(r.Disk.Nearest(r.Disk.Real(b.dir), "Cargo.toml")))
	names := b.o.Values("-p --package")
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
			seen[t.Root] = true
			used := followModules(w, t.Root, testing, b.cfg(r, c, features))
			libraries := c.localDependencies(testing || t.Kind == "example")
			libraries[""] = c.Dir
			for _, name := range slices.Sorted(maps.Keys(libraries)) {
				library, inherited := readCrate(r.Disk, libraries[name]), []string{"default"}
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

// cfg returns the features and the facts about the system that #[cfg] can ask about.
func (b cargoBuild) cfg(r *tool.Run, c Crate, features []string) []string {
	family := "cfg:unix"
	if r.Disk.Windows {
		family = "cfg:windows"
	}
	return append(c.Features(features), family, "cfg:debug_assertions", "cfg:target_os"+strings.Replace(r.OS, "darwin", "macos", 1))
}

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
				for _, file := range b.sources(r, crate, target, false) {
					r.Ran(file, evidence.BuiltInto, target.Root)
				}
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
		out := path.Join(r.Disk.Abs(crate.Workspace().Dir, cmp.Or(b.o.Value("--target-dir"), "target")), b.o.Value("--target"), profile)
		for _, target := range b.targets(crate, "bin") {
			if folder, runnable := map[string]string{"bin": "", "example": "examples"}[target.Kind]; runnable {
				r.Built(path.Join(out, folder, target.Name), b.sources(r, crate, target, false)...)
			}
		}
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
				return cargoBuild{}.sources(r, crate, target, false)
			}
		}
	}
	return nil
}

func rustc(c *tool.Call) {
	o := argv.Grammar{Valued: "-o --edition -C -L -l --crate-type --crate-name --out-dir --cfg --emit --extern -W -A -D"}.Parse(c.Arguments)
	if o.Has(argv.Informational+" -V --emit --explain") || len(o.Operands) == 0 {
		return
	}
	c.Complains("error")
	c.VetoIf(evidence.FailedToLoad, "error: aborting due to")
	c.Spares(evidence.OnlyCompiled)
	c.Builds(func(r *tool.Run) {
		sources, _ := r.Sources(func(w *imports.Walk) { followModules(w, c.Path(o.Operands[0]), o.Has("--test"), nil) })
		r.Built(c.Path(cmp.Or(o.Value("-o"), path.Join(o.Value("--out-dir"), disk.Stem(o.Operands[0])))), sources...)
	})
}
