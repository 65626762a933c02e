package sh

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

func bats(c *tool.Call) {
	o := argv.Grammar{Valued: "-f --filter -j --jobs -F --formatter -o --output --filter-tags", Cluster: true}.Parse(c.Arguments)
	if o.Has(argv.Informational+" -h -v -c --count") || len(o.Operands) == 0 {
		return
	}
	c.Summarised("bats", min(c.LinesWith("ok 1 "), 1))
	targets := c.Paths(c.Dir, o.Operands)
	var tests []string
	for _, target := range targets {
		below, _ := c.Disk.Walk(target, tool.MaxSearched)
		tests = append(tests, slices.DeleteFunc(append(below, target), func(file string) bool { return disk.Ext(file) != ".bats" })...)
	}
	c.Runs(func(r *tool.Run) {
		for _, test := range tests {
			r.Ran(test, evidence.NamedTest, "")
		}
	})
	for _, test := range tests {
		batsScripts(c, test)
	}
}

// batsScripts follows the lines of a test file that run, source or load a script.
func batsScripts(c *tool.Call, test string) {
	text, _ := c.Disk.Text(test)
	env := map[string]string{"BATS_TEST_DIRNAME": path.Dir(test)}
	for _, line := range slices.Compact(slices.Sorted(strings.Lines(text))) {
		if _, body, ok := strings.Cut(line, " { "); ok { // a function or a test on one line
			line = strings.TrimSuffix(strings.TrimSpace(body), "}")
		}
		line = strings.TrimPrefix(strings.TrimSpace(line), "run ")
		if name, ok := strings.CutPrefix(line, "load "); ok {
			line = `source "$BATS_TEST_DIRNAME"/` + strings.TrimSuffix(name, ".bash") + ".bash"
		}
		if strings.Contains(line, ".sh") || strings.Contains(line, ".bash") {
			c.Script(line, shell.Child{Env: env, FromFile: true, Unchecked: true})
		}
	}
}
