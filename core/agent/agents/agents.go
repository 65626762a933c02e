// Package agents lists the supported coding agents, and finds which of them sent an event.
package agents

import (
	"slices"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/agent/claude"
	"github.com/portao-gate/portao/core/agent/codex"
	"github.com/portao-gate/portao/core/agent/copilot"
	"github.com/portao-gate/portao/core/agent/gemini"
)

// All returns the agents, the default one first. An event is offered to them last first,
// so an agent stands after any whose events its own resemble.
func All() []*agent.Agent {
	return []*agent.Agent{
		claude.Agent,
		codex.Agent,
		copilot.Agent,
		gemini.Agent,
	}
}

// Default returns the agent that is assumed where nothing names one.
func Default() *agent.Agent { return All()[0] }

// Variables returns the names of the environment variables that the agents set for a hook.
func Variables() (names []string) {
	for _, a := range All() {
		names = append(names, a.Variables...)
		if a.RootVar != "" {
			names = append(names, a.RootVar)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
