// Package rust knows cargo, rustc, and the modules of a crate.
package rust

import (
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

const extensions argv.Words = ".rs"

// Language is Rust.
var Language = tool.Language{
	Name:       "Rust",
	Extensions: extensions,
	Manifests:  "Cargo.toml",
	Dialect:    dialect,
	Outline:    outline,
	Sources:    rustSources,
	Coverage:   llvmCov,
	Servers:    []*tool.Framework{&cargoServer},
	Programs:   programs,
}

var programs = []tool.Program{
	{Names: "cargo", Tool: tool.Does(cargo)},
	{Names: "tauri", Tool: tool.Does(tauri)},
	{Names: "rustc", Tool: tool.Does(rustc)},
	{Names: "rustfmt", Tool: tool.Spares(evidence.OnlyChecked)},
	{Names: "rustup", Tool: tool.Spares(evidence.OnlyRead)},
}
