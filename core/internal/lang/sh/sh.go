// Package sh knows shell scripts as source files: the shells that run them, and bats.
package sh

import (
	"strings"
	"unicode/utf8"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

const extensions argv.Words = ".sh .bash .zsh .ksh .bats"

// Language is Shell.
var Language = tool.Language{
	Name:         "Shell",
	Extensions:   extensions,
	Dialect:      &scan.HashComments,
	Outline:      outline,
	Interpreters: "bash sh zsh dash ksh bats",
	Programs:     programs,
}

var programs = []tool.Program{
	{Names: "bash sh zsh dash ksh", Tool: tool.Does(posixShell)},
	{Names: "source .", Tool: tool.Does(source)},
	{Names: "bats", Tool: tool.Does(bats)},
	{Names: "shellcheck shfmt", Tool: tool.Spares(evidence.OnlyChecked)},
}

// outline keeps a script's #! line and its commands. The parser takes all bad bytes for the same.
func outline(file, source string) change.Outline {
	code, functions, read := shell.Minified(source, disk.Ext(file) == ".bats")
	if !read || !utf8.ValidString(source) {
		return change.Verbatim(source)
	}
	if first, _, _ := strings.Cut(source, "\n"); strings.HasPrefix(first, "#!") && code != "" {
		code = first + "\n" + code
	}
	o := change.Verbatim(code)
	for _, f := range functions {
		o.Functions = append(o.Functions, change.Function{
			Name: f.Name, Offset: f.Offset, Line: f.Line, BodyLine: f.Line, EndLine: f.EndLine, Hash: change.Verbatim(f.Code).Code,
		})
	}
	return o
}

// isSource reports whether a file is in the language.
func isSource(file string) bool { return extensions.Has(disk.Ext(file)) }
