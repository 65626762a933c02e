// Package gemini is Google's Gemini CLI. Its stop_hook_active turns false again after any tool call.
package gemini

import (
	"time"

	"github.com/portao-gate/portao/core/agent"
)

// Agent describes Gemini CLI.
var Agent = &agent.Agent{
	Name: "gemini", Forgetful: true, Notices: true, Lag: 300 * time.Millisecond,
	RootVar: "GEMINI_PROJECT_DIR", Variables: []string{"GEMINI_CLI_HOME", "OS"},
	Settings:  &settings,
	Recognise: recognise, Decode: decode, Encode: encode,
	ReadEntry: readEntry, FindTranscript: findTranscript,
}
