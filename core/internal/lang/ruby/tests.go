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

const rspecSummary, minitestSummary, testUnitSummary = "%d example%s failure", "%d runs, %s assertions", "%d tests, %s assertions"

// testSigns covers RSpec, Minitest and test-unit, since a rake task may start any of them.
var testSigns = tool.Signs{
	Runner:  "ruby tests",
	Summary: tool.Marks{rspecSummary, minitestSummary, testUnitSummary},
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
	p := newProcess(r, evidence.TestSetup, dir, r.Paths(dir, append(o.Values("-I"), "lib", "spec", "test"))...)
	defer p.end()
	p.environment = "test"
	for _, name := range o.Values("-r --require") {
		p.require(name)
	}
	p.Why = evidence.NamedTest
	for _, test := range tests {
		p.runFile(test)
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
