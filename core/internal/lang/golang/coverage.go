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
	Describe:     describeProfile,
	Advise: func(*tool.Project, string) tool.Advice {
		return tool.Advice{Runner: "go test", Command: "go test -coverpkg=./... -coverprofile=cover.out ./..."}
	},
}

// lostCounts are in the output when a test binary died, and so wrote no counts.
var lostCounts = []string{"panic: ", "fatal error: ", "*** Test killed", "signal: "}

func describeProfile(c *tool.Call) {
	if !argv.Words("go richgo").Has(c.Name) || !slices.Contains(c.Arguments, "test") {
		return
	}
	args := append(strings.Fields(c.Getenv("GOFLAGS")), c.Arguments...)
	for i, arg := range args {
		args[i] = strings.Replace(arg, "--cover", "-cover", 1)
	}
	o := argv.Grammar{Valued: goValued, Final: "-args"}.Parse(args)
	if argv.At(o.Operands, 0) != "test" || o.Has("-c") {
		return
	}
	dir := c.Folder(o.Value("-C"))
	o.Operands = o.Operands[1:]
	c.Tests()
	c.Measures(func() tool.Measure {
		m := tool.Measure{Asked: o.Has("-coverprofile"), FromSource: true}
		if m.Asked {
			folder := c.Disk.Abs(dir, cmp.Or(o.Value("-outputdir"), "."))
			m.Reports = c.Paths(folder, []string{o.Value("-coverprofile")})
		}
		m.Sees = func(r *tool.Run, file string) bool {
			return !r.Said(lostCounts...) && (o.Has("-coverpkg") || !testedFromOutside(r, dir, o, path.Dir(file)))
		}
		return m
	})
}

// testedFromOutside reports whether the tests of another package in the run may link a package.
// Without -coverpkg, the profile does not count what they call.
func testedFromOutside(r *tool.Run, dir string, o argv.Options, target string) bool {
	if !shell.Known(strings.Join(o.Operands, "")) {
		return true
	}
	g := newGo(r.Analysis, dir, strings.Split(o.Value("-tags"), ","), true)
	seen := map[string]bool{}
	return slices.ContainsFunc(goDirs(r.Analysis, g, goPatterns(r.Analysis, g, dir, o.Operands), "_test.go"), func(tested string) bool {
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
