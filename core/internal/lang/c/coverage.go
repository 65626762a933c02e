package c

import (
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/tool"
)

// C is never asked for a report: the flags belong in the project's own build files.
var gcov = tool.Coverage{Counting: coverage.Compiled}

// collectCounters describes gcovr and lcov, which gather what programs built with --coverage have left.
func collectCounters(c *tool.Call) {
	o := argv.Grammar{Valued: "-o --output --output-file"}.Parse(c.Arguments)
	c.Collects(func() tool.Measure {
		return tool.Measure{Asked: true, NeedsBuild: true, Reports: c.Paths(c.Dir, o.Values("-o --output --output-file"))}
	})
}
