package ruby

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

// testSigns covers RSpec, Minitest and test-unit, since a rake task may start any of them.
var testSigns = tool.Signs{
	Runner:  "ruby tests",
	Summary: tool.Marks{"%d example%s failure", "%d runs, %s assertions", "%d tests, %s assertions"},
	Stopped: tool.Marks{"error occurred outside of examples", "errors occurred outside of examples", "An error occurred while loading"},
	Empty:   tool.Marks{"No examples found", "^0 examples", "^0 runs, ", "^0 tests, ", "All examples were filtered out"},
	Hints:   tool.Marks{"^Failed examples:", "^rspec ./", "^Failure/Error:", "^Failure:", "^Finished in ", "rails test %s.rb:%d", "Line Coverage: "},
	Banner:  tool.Marks{"^# Running:"},
}

func isSpec(file string) bool { return strings.HasSuffix(file, "_spec.rb") }

func isTest(file string) bool {
	return isSpec(file) || strings.HasSuffix(file, "_test.rb") || strings.HasPrefix(path.Base(file), "test_")
}

var rspecGrammar = argv.Grammar{Cluster: true, Valued: "-I -r --require -O --options --order --seed --failure-exit-code --error-exit-code " +
	"--drb-port -f --format -o --out --deprecation-out -P --pattern --exclude-pattern -e --example -E --example-matches -t --tag --default-path"}

func rspec(c *tool.Call) {
	if rspecGrammar.Parse(c.Arguments).Has(argv.Informational + " -h -v --dry-run --init") {
		return
	}
	c.MustShow(&testSigns)
	args := append(argv.SplitWords(c.Getenv("SPEC_OPTS")), c.Arguments...)
	c.Runs(func(r *tool.Run) {
		o := rspecOptions(r, c.Dir, args)
		matches := func(options argv.Words, file string) bool {
			inside, _ := r.Disk.Rel(c.Dir, file)
			return disk.Match("{"+strings.TrimPrefix(o.Value(options), "./")+"}", inside) || disk.Match("spec/{"+o.Value(options)+"}", inside)
		}
		targets := r.Paths(c.Dir, withoutLines(o.Operands))
		if len(targets) == 0 {
			targets = []string{r.Disk.Abs(c.Dir, cmp.Or(o.Value("--default-path"), "spec"))}
		}
		run := func() {
			tests := r.Selected(targets, func(file string) bool {
				included := isSpec(file)
				if o.Has("-P --pattern") {
					included = matches("-P --pattern", file)
				}
				return included && !matches("--exclude-pattern", file)
			})
			if o.Has("--only-failures -n --next-failure") {
				tests = r.Listed(tool.Marks{"_spec.rb"}, c.Dir, tests)
			}
			loadTests(r, c.Dir, o, tests)
		}
		if len(o.Operands) == 0 && !o.Has("-P --pattern --exclude-pattern --only-failures -n --next-failure") {
			r.WholeSuite(r.ProjectDir(c.Dir), run)
		} else {
			run()
		}
	})
}

// rspecOptions returns those in the project's .rspec, and then the given ones.
func rspecOptions(r *tool.Run, dir string, args []string) argv.Options {
	dotfile, _ := r.Disk.Text(dir + "/.rspec")
	return rspecGrammar.Parse(append(argv.SplitWords(dotfile), args...))
}

// withoutLines turns a_spec.rb:12 and a_spec.rb[1:2] into the file's name.
func withoutLines(names []string) []string {
	files := slices.Clone(names)
	for i, name := range names {
		if stem, _, found := strings.Cut(name, ".rb"); found {
			files[i] = stem + ".rb"
		}
	}
	return files
}

func loadTests(r *tool.Run, dir string, o argv.Options, tests []string) {
	if len(tests) == 0 {
		return
	}
	process := &Ruby{Walk: r.Walk(evidence.TestSetup), Dir: dir, environment: "test"}
	process.Path = r.Paths(dir, append(o.Values("-I"), "lib", "spec", "test"))
	for _, name := range o.Values("-r --require") {
		process.Require(name)
	}
	process.Why = evidence.NamedTest
	for _, test := range tests {
		process.Script(test)
	}
}

// loadAnyTests is loadTests for files of either kind.
func loadAnyTests(r *tool.Run, dir string, tests []string) {
	var o argv.Options
	if slices.ContainsFunc(tests, isSpec) {
		o = rspecOptions(r, dir, nil)
	}
	loadTests(r, dir, o, tests)
}

func namedTests(r *tool.Run, dir string, names []string) {
	loadAnyTests(r, dir, r.Selected(r.TestTargets(dir, names), isTest))
}

// testTask describes a task of rake or rails that runs tests: the named files, or else those that its name stands for.
func testTask(c *tool.Call, name string, files []string) {
	c.MustShow(&testSigns)
	c.Runs(func(r *tool.Run) {
		// Rails has a task for each folder, as in test:models, and leaves system tests out of the plain one.
		folder := r.Disk.Abs(c.Dir, strings.ReplaceAll(name, ":", "/"))
		isRails := r.Disk.IsFile(c.Dir + "/config/application.rb")
		withSystem, specs := name == "test:all" || !isRails, name == "spec"
		switch {
		case len(files) > 0:
			loadAnyTests(r, c.Dir, r.Selected(r.Paths(c.Dir, withoutLines(files)), isTest))
		case strings.Contains(name, ":") && r.Disk.IsDir(folder):
			loadAnyTests(r, c.Dir, r.TestFiles(folder, isTest))
		default:
			r.WholeSuite(r.ProjectDir(c.Dir), func() {
				loadAnyTests(r, c.Dir, r.TestFiles(c.Dir, func(file string) bool {
					rightKind := isSpec(file) == specs || !specs && (!isRails || name == "")
					return isTest(file) && rightKind && (withSystem || !strings.Contains(file, "/test/system/"))
				}))
			})
		}
	})
}
