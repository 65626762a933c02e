// Package csharp knows the dotnet command, its projects and solutions, and the types that a C# source names.
package csharp

import (
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Language is C#.
var Language = tool.Language{
	Name:         "C#",
	Extensions:   ".cs",
	Manifests:    "global.json Directory.Build.props",
	Dialect:      dialect,
	Outline:      outline,
	Interpreters: "dotnet",
	Servers:      []*tool.Framework{&kestrel},
	Programs:     programs,
	Coverage:     coverlet,
	Tests:        anyTests,
	Sources:      builtProgram,
}

var programs = []tool.Program{
	{Names: "dotnet", Tool: tool.Does(dotnet)},
	{Names: "dotnet-ef", Tool: tool.Does(entityFramework)},
	{Names: "csharpier dotnet-format", Tool: tool.Spares(evidence.OnlyChecked)},
}
