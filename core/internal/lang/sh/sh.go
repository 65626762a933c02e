// Package sh knows shell scripts as source files: the shells that run them, and bats.
package sh

import (
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

const extensions argv.Words = ".sh .bash .bats"

// Language is Shell.
var Language = tool.Language{
	Name:         "Shell",
	Extensions:   extensions,
	Dialect:      scan.HashComments,
	Interpreters: "bash sh zsh dash ksh bats",
	Programs:     programs,
}

var programs = []tool.Program{
	{Names: "bash sh zsh dash ksh", Tool: tool.Does(posixShell)},
	{Names: "source .", Tool: tool.Does(source)},
	{Names: "bats", Tool: tool.Does(bats)},
	{Names: "shellcheck shfmt", Tool: tool.Spares(evidence.OnlyChecked)},
}

// isSource reports whether a file is in the language.
func isSource(file string) bool { return extensions.Has(disk.Ext(file)) }
