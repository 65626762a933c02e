// Package codex is OpenAI's Codex CLI. It rejects a whole answer for one key that it does not know.
package codex

import (
	"time"

	"github.com/portao-gate/portao/core/agent"
)

// Agent describes Codex.
var Agent = &agent.Agent{
	Name: "codex", Notices: true,
	// Its text is on disk before the call, and in code mode the call's id never is.
	Lag:       300 * time.Millisecond,
	Settings:  &settings,
	Recognise: recognise, Decode: decode, Encode: agent.StandardAnswer,
	ReadEntry: readEntry, FindOutcome: findExitCode, NewReader: newReader,
}
