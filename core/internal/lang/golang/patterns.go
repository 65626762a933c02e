package golang

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// This file turns the packages that a command names into folders.

// goPattern is a folder, or with "/..." the packages below it.
type goPattern struct {
	dir       string
	recursive bool
}

func goPatterns(a *tool.Analysis, g *Go, dir string, names []string) (patterns []goPattern) {
	if len(names) == 0 {
		names = []string{"."}
	}
	for _, name := range names {
		name, recursive := strings.CutSuffix(name, "...")
		folder := g.Dir(strings.TrimSuffix(name, "/"))
		if strings.HasPrefix(name, ".") || a.Disk.IsAbs(name) {
			folder = shell.Resolve(a.Disk, dir, name)
		} else if name == "all" || name == "work" {
			for _, module := range g.Workspace {
				patterns = append(patterns, goPattern{module, true})
			}
		}
		if folder != "" && shell.Known(folder) {
			patterns = append(patterns, goPattern{a.Disk.Real(folder), recursive})
		}
	}
	return patterns
}

// goMatches reports whether a pattern selects a folder. "..." stops at another module, unless go.work has it.
func goMatches(a *tool.Analysis, g *Go, p goPattern, dir string) bool {
	inside, ok := a.Disk.Rel(p.dir, dir)
	if !ok || inside != "" && !p.recursive {
		return false
	}
	for part := range strings.SplitSeq(inside, "/") {
		if strings.HasPrefix(part, ".") || strings.HasPrefix(part, "_") || part == "testdata" || part == "vendor" {
			return false
		}
	}
	module := path.Dir(a.Disk.Nearest(dir, "go.mod"))
	return module == "." || slices.Contains(g.Workspace, module) || inside == "" && g.requires(module)
}

// goDirs returns the folders that patterns select and that hold a file with the suffix.
func goDirs(a *tool.Analysis, g *Go, patterns []goPattern, suffix string) (dirs []string) {
	for _, p := range patterns {
		files := a.Disk.Files(p.dir)
		if p.recursive {
			files, _ = a.Disk.Walk(p.dir, tool.MaxListed)
		}
		for _, file := range files {
			if dir := path.Dir(file); strings.HasSuffix(file, suffix) && argv.At(dirs, len(dirs)-1) != dir && goMatches(a, g, p, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

func goList(c *tool.Call, dir string, names []string) {
	g := newGo(c.Analysis, dir, nil, true)
	var packages []string
	for _, dir := range goDirs(c.Analysis, g, goPatterns(c.Analysis, g, dir, names), ".go") {
		packages = append(packages, g.ImportPath(dir))
	}
	if g.Module != "" {
		c.Print(argv.Lines(packages))
	}
}

// goTarget returns the package that "go run" or "go build" is given as files, or else nil.
func goTarget(a *tool.Analysis, g *Go, dir string, operands []string) *GoPackage {
	n := slices.IndexFunc(append(slices.Clip(operands), ""), func(name string) bool { return !isSource(name) })
	if n == 0 {
		return nil
	}
	return g.Named(a.Paths(dir, operands[:n]))
}
