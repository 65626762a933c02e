package golang

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

var profiles = tool.Coverage{
	Counting:     coverage.Compiled,
	Places:       "cover.out coverage.out coverage.txt c.out",
	OwnTestsOnly: true,
	Advise:       adviseCoverage,
}

func adviseCoverage(*tool.Project, string) tool.Advice {
	return tool.Advice{Runner: "go test", Command: "go test -coverpkg=./... -coverprofile=cover.out ./..."}
}

// lostCounts are in the output when a test binary died, and so wrote no counts.
var lostCounts = []string{"panic: ", "fatal error: ", "*** Test killed", "signal: "}

// measureTests describes the profile of a call of "go test".
func measureTests(c *tool.Call, dir string, o argv.Options, load func(*tool.Run) *Go) {
	c.Tests()
	c.Measures(func() tool.Measure {
		m := tool.Measure{Asked: o.Has("-coverprofile"), FromSource: true}
		if m.Asked {
			folder := c.Disk.Abs(dir, cmp.Or(o.Value("-outputdir"), "."))
			m.Reports = c.Paths(folder, []string{o.Value("-coverprofile")})
		}
		m.Sees = func(r *tool.Run, file string) bool {
			return !r.Said(lostCounts...) && (o.Has("-coverpkg") || !testedFromOutside(r, load(r), dir, o.Operands, path.Dir(file)))
		}
		return m
	})
}

// testedFromOutside reports whether the tests of another package in the run may link a package.
// Without -coverpkg, the profile does not count what they call.
func testedFromOutside(r *tool.Run, g *Go, dir string, names []string, target string) bool {
	if !shell.Known(strings.Join(names, "")) {
		return true
	}
	seen := map[string]bool{}
	return slices.ContainsFunc(goDirs(r.Analysis, g, goPatterns(r.Analysis, g, dir, names), "_test.go"), func(tested string) bool {
		linked := false
		if tested != target {
			g.Closure(g.Tested(tested), true, seen, func(pkg, _ *GoPackage) bool {
				linked = linked || pkg.Dir == target
				return !linked
			})
		}
		return linked
	})
}
