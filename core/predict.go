package core

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/shell"
)

const (
	// firstCallGrace is how long a transcript may take to appear at a thread's first call.
	firstCallGrace = time.Second
	// repeatGrace is how long a call with no id waits, in case the one in the transcript is an earlier try.
	repeatGrace = 250 * time.Millisecond
)

type ruling int

const (
	allow ruling = iota
	deny
	askAgain
)

// predicted decides whether the agent has made a prediction in this turn.
func (g *Gate) predicted(ev *agent.Event, waited time.Duration) ruling {
	if callPredicts(agent.Call{Command: ev.Command, Description: ev.Description}, ev.PowerShell) {
		return allow
	}
	named := ev.Call != "" || ev.Real
	entries, readable := ev.Recent(g.Disk)
	if !readable {
		if named && ev.Transcript != "" && waited < min(firstCallGrace, ev.Agent.Lag) {
			return askAgain
		}
		return allow
	}
	// Until the call itself is on disk, the transcript may still end in an earlier turn.
	var arrived, current, stale, found bool
	var done []string
	for e := range entries {
		if done = append(done, e.Done); !arrived && !stale {
			arrived = slices.ContainsFunc(e.Calls, func(c agent.Call) bool {
				return c.ID == ev.Call && c.ID != "" || ev.Call == "" && c.Command == ev.Command && !slices.Contains(done, c.ID)
			})
		}
		if e.Turn != "" && ev.Turn != "" && !current {
			current = e.Turn == ev.Turn
			stale = stale || !current
		}
		stale = stale || e.Final
		found = found || slices.ContainsFunc(e.Said, func(text string) bool { return hasPrediction(text, true) }) ||
			slices.ContainsFunc(e.Calls, func(c agent.Call) bool { return callPredicts(c, ev.PowerShell) })
		if e.Prompt || found && (arrived || current || ev.Turn == "") {
			break
		}
	}
	switch {
	case found && (arrived || current || !stale):
		return allow
	case named && waited < ev.Agent.Lag && (!arrived || ev.Call == "" && waited < repeatGrace):
		return askAgain
	}
	return deny
}

func callPredicts(call agent.Call, powerShell bool) bool {
	if hasPrediction(call.Description, true) {
		return true
	}
	return hasPrediction(call.Command, false) && slices.ContainsFunc(shell.Comments(call.Command, powerShell),
		func(comment string) bool { return hasPrediction(comment, false) })
}

var predictionWords = []string{"previsão", "previsao", "previsa\u0303o", "prediction", "predicción", "prediccion", "prediccio\u0301n"}

// hasPrediction reports whether text has the word as a label or, in Markdown, as a heading.
func hasPrediction(text string, markdown bool) bool {
	fenced := false
	for line := range strings.Lines(text) {
		line = strings.ToLower(strings.TrimSpace(line))
		fenced = fenced != strings.HasPrefix(line, "```")
		for _, word := range predictionWords {
			for at := 0; ; {
				i := strings.Index(line[at:], word)
				if i < 0 {
					break
				}
				before, after := line[:at+i], line[at+i+len(word):]
				if isLabel(before, after) || markdown && !fenced && isHeading(before, after) {
					return true
				}
				at += i + len(word)
			}
		}
	}
	return false
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func isLabel(before, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, "_"))
	after = strings.TrimLeft(after, "*_` \t\u00a0")
	return !isWordRune(previous) && (strings.HasPrefix(after, ":") || strings.HasPrefix(after, "："))
}

// isHeading accepts "## Previsão do teste", and "**Previsão**" on a line of its own.
func isHeading(before, after string) bool {
	next, _ := utf8.DecodeRuneInString(after)
	if len(before) > 32 || strings.ContainsFunc(before, unicode.IsLetter) || isWordRune(next) {
		return false
	}
	return strings.HasPrefix(before, "#") || strings.ContainsAny(before, "*_") && after != "" && strings.Trim(after, "*_") == ""
}
