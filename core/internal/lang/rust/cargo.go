package rust

import (
	"cmp"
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

// cargoVerb returns the subcommand. For a plugin that stands in front of one, it returns that.
func cargoVerb(o argv.Options) string {
	verb, next := argv.At(o.Own(), 0), argv.At(o.Own(), 1)
	switch {
	case verb == "llvm-cov" && argv.Words("run report clean show-env").Has(next):
		return next
	case verb == "nextest" && argv.Words("run r").Has(next), verb == "llvm-cov", verb == "tarpaulin":
		return "test"
	}
	return verb
}

func cargo(c *tool.Call) {
	namesToolchain := func(arg string) bool { return strings.HasPrefix(arg, "+") }
	o := argv.Grammar{Valued: cargoValued, Cluster: true}.Parse(slices.DeleteFunc(slices.Clone(c.Arguments), namesToolchain))
	verb, dir := cargoVerb(o), c.Folder(o.Value("-C"))
	if o.Has("--manifest-path") {
		dir = path.Dir(c.Path(o.Value("--manifest-path")))
	}
	c.Complains("error")
	c.VetoIf(evidence.FailedToLoad, "failed to run custom build command", "panicked at build.rs:")
	build := cargoBuild{o: o, dir: dir}
	if folder := cmp.Or(o.Value("--target-dir"), c.Getenv("CARGO_TARGET_DIR")); folder != "" {
		build.targetDir = c.Path(folder)
	}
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

func rustc(c *tool.Call) {
	o := argv.Grammar{Valued: "-o --edition -C -L -l --crate-type --crate-name --out-dir --cfg --emit --extern -W -A -D"}.Parse(c.Arguments)
	if o.Has(argv.Informational+" -V --emit --explain") || len(o.Operands) == 0 {
		return
	}
	c.Complains("error")
	c.VetoIf(evidence.FailedToLoad, "error: aborting due to")
	c.Spares(evidence.OnlyCompiled)
	c.Builds(func(r *tool.Run) {
		root, testing := c.Path(o.Operands[0]), o.Has("--test")
		program := c.Path(cmp.Or(o.Value("-o"), path.Join(o.Value("--out-dir"), disk.Stem(root))))
		sources, _ := r.Sources(func(w *imports.Walk) { followModules(r, w, root, systemCfg(r).with(nil, testing)) })
		if testing {
			r.BuiltProgram(program, sources, sources, entry{testsIn: sources}.byName())
		} else {
			builtProgram(r, program, root, sources)
		}
	})
}
