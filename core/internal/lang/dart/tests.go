package dart

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// The options of "dart test" and "flutter test" that take a value.
const (
	nameOptions argv.Words = "-n --name -N --plain-name"
	testOptions            = nameOptions + " -t --tags -x --exclude-tags -p --platform -c --compiler -P --preset -j --concurrency -r --reporter" +
		" --file-reporter --timeout --total-shards --shard-index --test-randomize-ordering-seed --coverage-path --coverage-package" +
		" -d --device-id --flavor --dart-define --dart-define-from-file"
)

const browsers argv.Words = "chrome edge firefox safari node"

// testSigns reads progress lines such as "00:01 +3 -1: name". A file that fails to load counts there as a failed test.
var testSigns = tool.Signs{
	Runner:  "dart test",
	Counted: tool.Marks{" +%d: ", " +%d -%d: ", " +%d ~%d", "%d test passed", "%d tests passed", "^Expected: ", "^+%d: ", "^+%d -%d: ", "^+%d ~%d"},
	Stopped: tool.Marks{`Failed to load "`, "version solving failed"},
	Empty: tool.Marks{
		"No tests ran", "No tests match", "No tests were found", "All tests skipped",
		"No test files were passed", "does not appear to contain any test files",
	},
	Hints: tool.Marks{" [E]$", "Some tests failed", `"success":true,"type":"done"`},
	Idle:  "79",
}

func isTest(file string) bool { return strings.HasSuffix(file, "_test.dart") }

func test(c *tool.Call, args []string) {
	grammar := argv.Grammar{Valued: testOptions}
	if c.Name == "dart" {
		grammar.Valued += " --coverage" // flutter's takes no folder
	}
	o := grammar.Parse(args)
	if o.Has(help) {
		return
	}
	c.Tests()
	c.Measures(func() tool.Measure {
		return tool.Measure{Sees: func(r *tool.Run, file string) bool { return r.ProjectDir(path.Dir(file)) == r.ProjectDir(c.Dir) }}
	})
	c.MustShow(&testSigns)
	c.Runs(func(r *tool.Run) {
		project := r.ProjectDir(c.Dir)
		follow := func(targets []string) {
			l := newLinker(r, r.Walk(evidence.NamedTest), project, browsers.Has(o.Value("-p --platform")))
			filter := slices.Concat(symbols.Tagged(o.Values("-t --tags"), o.Values("-x --exclude-tags")), configuredTags(r, project, o), o.Values(nameOptions))
			followTests(r, l, r.Selected(targets, isTest), filter)
		}
		if len(o.Operands) == 0 {
			r.WholeSuite(project, func() { follow(defaultTargets(r, project)) })
			return
		}
		targets := r.Paths(c.Dir, o.Operands)
		for i := range targets {
			targets[i], _, _ = strings.Cut(targets[i], "?") // as in a_test.dart?name=adds
		}
		follow(targets)
	})
}

// defaultTargets returns the folders that dart_test.yaml names, or else "test".
func defaultTargets(r *tool.Run, project string) []string {
	config, _ := manifest.YAML(r.Disk, project+"/dart_test.yaml")
	if names := config.Get("paths").Strings(); len(names) > 0 {
		return r.Paths(project, names)
	}
	return []string{project + "/test"}
}

// configuredTags returns the filter that dart_test.yaml gives, with that of each chosen preset.
func configuredTags(r *tool.Run, project string, o argv.Options) (filter symbols.Filter) {
	config, _ := manifest.YAML(r.Disk, project+"/dart_test.yaml")
	add := func(wanted, unwanted []string) {
		// An expression such as "slow && !io" is not read.
		if !strings.ContainsAny(strings.Join(slices.Concat(wanted, unwanted), ""), "&|!(") {
			filter = append(filter, symbols.Tagged(wanted, unwanted)...)
		}
	}
	add(config.Get("include_tags").Strings(), config.Get("exclude_tags").Strings())
	for _, name := range o.Values("-P --preset") {
		preset := config.Get("presets").Get(name)
		add(preset.Get("include_tags").Strings(), preset.Get("exclude_tags").Strings())
	}
	return filter
}

// followTests follows those that loaded. Each file's main runs, whatever the filter, to declare its tests.
func followTests(r *tool.Run, l *linker, tests []string, filter symbols.Filter) {
	l.Requests.Unseen = false
	l.Test(tests, filter)
	unloaded := failedToLoad(r)
	for _, file := range tests {
		if slices.Contains(unloaded, r.Disk.Real(file)) {
			r.Miss(file, evidence.FailedToLoad)
			continue
		}
		if !filter.Admits(l.tagsOf(file)) {
			r.Miss(file, evidence.NoTests)
			continue
		}
		l.Load(file)
		if config := r.Disk.Nearest(path.Dir(file), "flutter_test_config.dart"); config != "" {
			l.Load(config)
		}
	}
	l.Load(l.started...)
}

// tagsOf returns those that `@Tags(['slow'])` gives to all of a file's tests.
func (l *linker) tagsOf(file string) []string {
	text, _ := l.disk.Text(file)
	_, rest, _ := strings.Cut(text, "@Tags(")
	list, _, _ := strings.Cut(rest, ")")
	return scan.Strings(list, dialect)
}

// notePrograms notes those that some code of a test starts.
func (l *linker) notePrograms(file string, code scan.Tokens) {
	for _, t := range code {
		if t.Kind == scan.Literal && strings.HasPrefix(t.Text, "bin/") && symbols.Has(code, "Process TestProcess") {
			l.started = append(l.started, l.disk.Nearest(path.Dir(file), t.Text))
		}
	}
}

// readFailures finds the files that the compiler refused.
func readFailures(f *imports.Failures, lines []string) {
	for _, line := range lines {
		if site, rest, ok := imports.ParseSite(line); ok && strings.HasPrefix(rest, "Error: ") && strings.HasSuffix(site.File, ".dart") {
			f.AddBroken(site)
		}
	}
}

// failedToLoad returns the files that the output says so of: where it happens, or in the closing list of failing tests.
func failedToLoad(r *tool.Run) (files []string) {
	add := func(name string) { files = append(files, r.Disk.Real(r.Disk.Abs(r.Step.Dir, name))) }
	for line := range r.Lines(`Failed to load "`) {
		_, name, _ := strings.Cut(line, `"`)
		name, _, _ = strings.Cut(name, `"`)
		add(name)
	}
	for line := range r.Lines(": loading ") {
		before, after, _ := strings.Cut(strings.TrimSpace(line), ": loading ")
		if name, failed := strings.CutSuffix(after, " [E]"); failed || name == before {
			add(name)
		}
	}
	return files
}

func anyTests(r *tool.Run, dir string, names []string) {
	followTests(r, newLinker(r, r.Walk(evidence.NamedTest), dir, false), r.Selected(r.TestTargets(dir, names), isTest), nil)
}
