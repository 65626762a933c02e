package golang

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// typesOnly reports whether a file declares types, and no function, variable or constant.
func typesOnly(_, source string) bool {
	importsForEffect := strings.Contains(source, `_ "`)
	mayQualify := strings.Contains(source, "\ntype ") && !strings.Contains(source, "\nfunc ") && !importsForEffect
	return mayQualify && holdsOnlyTypes(scan.Split(source, dialect))
}

// checksTypes says that a build or "go vet" compiles the named packages, and the local ones that they import.
func checksTypes(c *tool.Call, dir string, names []string, withTests bool, load func(*tool.Run) *Go) {
	var compiled map[string]bool
	c.ChecksTypes(tool.TypeChecker{Complaints: goComplaints}, func(r *tool.Run, file string) bool {
		if compiled == nil {
			compiled = compiledFiles(r, load(r), dir, names, withTests)
		}
		return compiled[file]
	})
}

func compiledFiles(r *tool.Run, g *Go, dir string, names []string, withTests bool) map[string]bool {
	roots := []*GoPackage{goTarget(r.Analysis, g, dir, names)}
	if roots[0] == nil {
		roots = nil
		for _, folder := range goDirs(r.Analysis, g, goPatterns(r.Analysis, g, dir, names), ".go") {
			roots = append(roots, g.Tested(folder))
		}
	}
	files, seen := map[string]bool{}, map[string]bool{}
	for _, root := range roots {
		g.Closure(root, withTests, seen, func(pkg, via *GoPackage) bool {
			sources := pkg.Files
			if withTests && via == nil {
				sources = slices.Concat(sources, pkg.Tests)
			}
			for _, file := range sources {
				files[r.Disk.Real(file)] = true
			}
			return true
		})
	}
	return files
}
