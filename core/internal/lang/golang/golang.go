// Package golang knows the go command, its packages and its tests.
package golang

import (
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

const extensions argv.Words = ".go"

// Language is Go.
var Language = tool.Language{
	Name:          "Go",
	Extensions:    extensions,
	Manifests:     "go.mod go.work",
	Dialect:       dialect,
	Outline:       outline,
	Functions:     functions,
	TypesOnly:     typesOnly,
	Versioned:     "go",
	ProjectCopies: "gotestsum ginkgo",
	Tests:         namedTests,
	Sources:       goSources,
	Command:       installedCommand,
	Coverage:      profiles,
	Servers:       []*tool.Framework{&goServer},
	UsualStarts:   usualStarts,
	Programs:      programs,
}

var programs = []tool.Program{
	{Names: "go richgo", Tool: tool.Does(goCommand)},
	{Names: "wails", Tool: tool.Does(wails)},
	{Names: "air", Tool: tool.Does(air)},
	{Names: "gotestsum", Tool: tool.Does(gotestsum)},
	{Names: "ginkgo", Tool: tool.Does(ginkgo)},
	{Names: "gofmt goimports gofumpt golangci-lint staticcheck govulncheck gosec revive", Tool: tool.Spares(evidence.OnlyChecked)},
}

// isSource reports whether a file is in the language.
func isSource(file string) bool { return extensions.Has(disk.Ext(file)) }

func namedTests(r *tool.Run, dir string, names []string) {
	goTest(r, newGo(r.Analysis, dir, nil, true), dir, names, true)
}

// installedCommand counts a program that "go install" was seen to build. Only the dirty files tell, so it reports false.
func installedCommand(c *tool.Call) bool {
	if !strings.Contains(c.Args[0], "/") {
		c.Then(func(r *tool.Run) {
			program := r.Disk.Home + "/go/bin/" + c.Args[0]
			r.RanArtefact(program)
			followBuilt(r, program)
		})
	}
	return false
}
