// Package copilot is GitHub's Copilot CLI. It has a camelCase dialect for its own hooks
// and a PascalCase one for Claude Code's, which it also runs: each event may come twice.
package copilot

import (
	"time"

	"github.com/portao-gate/portao/core/agent"
)

// Agent describes Copilot CLI.
var Agent = &agent.Agent{
	Name: "copilot", Lag: 3 * time.Second,
	RootVar: "COPILOT_PROJECT_DIR", Variables: []string{"COPILOT_HOME"},
	Settings:  &settings,
	Recognise: recognise, Decode: decode, Encode: encode,
	ReadEntry: readEntry,
}
