// Package claude is Claude Code. Events that a person writes and pipes into the hook have its form too.
package claude

import (
	"time"

	"github.com/portao-gate/portao/core/agent"
)

// Agent describes Claude Code.
var Agent = &agent.Agent{
	Name: "claude", Notices: true, Lag: 3 * time.Second,
	Variables: []string{"AI_AGENT", "CLAUDE_PROJECT_DIR"},
	Settings:  &settings,
	Recognise: recognise, Decode: decode, Encode: encode,
	ReadEntry: readEntry, FindTranscript: findTranscript, FindReport: findReport, NewReader: newReader,
	Bookkeeping: []string{"summary", "file-history-snapshot", "queue-operation"},
}
