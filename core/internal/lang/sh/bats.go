package sh

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

var batsGrammar = argv.Grammar{Cluster: true, Valued: "--code-quote-style -f --filter --filter-status --filter-tags -F --formatter " +
	"--gather-test-outputs-in -j --jobs --report-formatter -o --output --setup-suite-file"}

var batsSigns = tool.Signs{
	Runner:  "bats",
	Counted: tool.Marks{"^ok %d ", "^not ok %d ", "^%d test%s failure"},
	Empty:   tool.Marks{"^1..0", "^0 tests"},
	Hints:   tool.Marks{"(in test file ", "' failed$", "<testcase ", "^✓ ", "^✗ "},
}

func bats(c *tool.Call) {
	o := batsGrammar.Parse(c.Arguments)
	if o.Has(argv.Informational+" -h -v -c --count") || len(o.Operands) == 0 {
		return
	}
	c.MustShow(&batsSigns)
	// A file that cannot be set up is reported as one failed test.
	setUpFailures := c.Count(tool.Marks{"^not ok %d setup_file failed"}) + c.Count(tool.Marks{"^not ok %d bats-gather-tests", "^not ok %d setup_suite"})
	if setUpFailures > 0 && setUpFailures == c.Count(tool.Marks{"^not ok %d "}) && !c.Shows(tool.Marks{"^ok %d "}) {
		c.RanNothing(evidence.NoTests)
	}
	var tests []string
	for _, target := range c.Paths(c.Dir, o.Operands) {
		below := c.Disk.Files(target)
		if o.Has("-r --recursive") {
			below, _ = c.Disk.Walk(target, tool.MaxSearched)
		}
		tests = append(tests, slices.DeleteFunc(append(below, target), func(file string) bool { return disk.Ext(file) != ".bats" })...)
	}
	c.Runs(func(r *tool.Run) {
		for _, test := range tests {
			r.Ran(test, evidence.NamedTest, "")
		}
	})
	for _, test := range tests {
		text, _ := c.Disk.Text(test)
		env := map[string]string{"BATS_TEST_DIRNAME": path.Dir(test), "BATS_TEST_FILENAME": test}
		c.Script(batsScript(text, o.Value("-f --filter")), shell.Child{Env: env, FromFile: true, Unchecked: true})
	}
	c.ShareProof()
}

// batsScript reduces a test file to a script of its commands. One that the file runs many times is kept once,
// and tests whose names do not match the filter are left out.
func batsScript(text, filter string) string {
	var script strings.Builder
	seen, selected := map[string]bool{}, true
	for line := range strings.Lines(text) {
		if name, opensTest := strings.CutPrefix(line, "@test "); opensTest && filter != "" {
			selected, _ = regexp.MatchString(filter, argv.At(scan.Strings(name, &scan.HashComments), 0))
		}
		if !selected {
			selected = strings.HasPrefix(line, "}")
			continue
		}
		command, key := batsCommand(line)
		if seen[key] {
			continue
		}
		seen[key] = true
		if code, _, complete := shell.Minified(command, false); complete && code != "" {
			script.WriteString("{ " + code + "\n} || true; set +e\n")
		}
	}
	return script.String()
}

// batsCommand returns the shell's command for a line, and a key that its repeats share.
// The line counts as it is if it sets a variable, names a script, or uses "load" or "run".
func batsCommand(line string) (command, key string) {
	if _, body, found := strings.Cut(line, " { "); found { // a function or a test on one line
		line = strings.TrimSuffix(strings.TrimSpace(body), "}")
	}
	line, runs := strings.CutPrefix(strings.TrimSpace(line), "run ")
	if name, found := strings.CutPrefix(line, "load "); found {
		line = `source "$BATS_TEST_DIRNAME"/` + strings.TrimSuffix(strings.Trim(name, `'"`), ".bash") + ".bash"
	}
	words := strings.Fields(strings.TrimPrefix(line, "export "))
	first := argv.At(words, 0)
	if runs || strings.Contains(first, "=") || substr.ContainsAny(line, ".sh", ".bash") {
		return line, strings.Join(words[:min(len(words), 2)], " ")
	}
	// Any other may call a function, but may be under a condition.
	command = `([ "$unknown" ] && ` + shell.Quote(first) + ` "$unknown" "$unknown")`
	return command, command
}
