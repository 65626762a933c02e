package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

func unittest(c *tool.Call, args []string) {
	o := argv.Grammar{Valued: "-s --start-directory -p --pattern -t --top-level-directory -k", Cluster: true}.Parse(args)
	if o.Has("-h --help") {
		return
	}
	labels, pattern := o.Operands, cmp.Or(o.Value("-p --pattern"), "test*.py")
	if argv.At(labels, 0) == "discover" {
		labels = argv.From(labels, 1)[:min(len(labels)-1, 1)]
	}
	unittestLabels(c, c.Dir, pattern, append(slices.Clip(labels), o.Values("-s --start-directory")...))
}

// unittestLabels runs tests named by dotted name, file or folder, or else all that discovery finds.
func unittestLabels(c *tool.Call, dir, pattern string, labels []string) {
	ran := c.LinesWith("Ran ", " test", " in ")
	c.Summarised("unittest", ran)
	if c.LinesWith("Ran 0 tests") == ran {
		c.VetoIf(evidence.NoTests, "Ran 0 tests", "Start directory is not importable")
	}
	isTest := func(file string) bool {
		matched, _ := path.Match(pattern, path.Base(file))
		return matched
	}
	roots := append([]string{dir}, c.SearchPath(c.Getenv("PYTHONPATH"))...)
	c.Runs(func(r *tool.Run) {
		p := newPython(r, r.Walk(evidence.NamedTest), dir, roots...)
		run := func(label string) { unittestLabel(r, p, label, isTest) }
		if len(labels) == 0 || len(labels) == 1 && r.Disk.Abs(dir, labels[0]) == dir {
			r.WholeSuite(r.ProjectDir(dir), func() { run(".") })
			return
		}
		for _, label := range labels {
			run(label)
		}
	})
}

func unittestLabel(r *tool.Run, p *Python, label string, isTest func(string) bool) {
	target := r.Disk.Abs(p.Dir, label)
	if !r.Disk.IsDir(target) && !isSource(label) {
		p.Import(label)
		if target = r.Disk.Abs(p.Dir, strings.ReplaceAll(label, ".", "/")); !r.Disk.Exists(target) {
			target += ".py"
		}
	}
	for _, file := range r.Selected([]string{target}, isTest) {
		p.Test(file)
	}
}
