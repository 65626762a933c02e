package csharp

import (
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/tool"
)

var coverlet = tool.Coverage{Counting: coverage.Compiled, Advise: adviseCoverage}

// reports returns the Cobertura files in folders of results and of tests. Coverlet's collector gives each run a folder of its own.
func reports(view *disk.View, dirs []string) (files []string) {
	for _, dir := range dirs {
		for _, pattern := range []string{"/TestResults/*/*.cobertura.xml", "/*/*.cobertura.xml", "/*.cobertura.xml"} {
			files = append(files, view.Glob(dir+pattern)...)
		}
	}
	return files
}

func adviseCoverage(p *tool.Project, dir string) tool.Advice {
	advice := tool.Advice{Runner: "dotnet test", Command: `dotnet test --collect:"XPlat Code Coverage"`, Missing: "coverlet.collector"}
	for _, file := range append(projectFiles(p.Disk, dir), dir+"/Directory.Build.props", dir+"/Directory.Packages.props") {
		if text, _ := manifest.Text(p.Disk, file); strings.Contains(text, advice.Missing) {
			advice.Missing = ""
			break
		}
	}
	return advice
}
