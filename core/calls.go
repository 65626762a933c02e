package core

import (
	"cmp"
	"hash/fnv"
	"io"
	"maps"
	"slices"
	"strconv"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/disk"
)

// pendingCall is a tool call that has been announced and has not ended.
type pendingCall struct {
	Dir     string            `json:"dir,omitempty"`
	Started int64             `json:"started,omitempty"`
	Before  map[string]string `json:"before,omitempty"` // hashes of the files that it may rewrite
}

// maxPending bounds the calls remembered; denied ones are never reported.
const maxPending = 32

// callKey pairs the events before and after a call. It is "" for an event made by hand.
func callKey(ev *agent.Event) string {
	if ev.Call == "" && !ev.FromClient {
		return ""
	}
	return hash(ev.Subagent, ev.Call, ev.Command, ev.WorkDir)
}

func (s *State) rememberCall(key string, call *pendingCall) {
	s.Calls[key], s.LastCall = call, ""
	if len(s.Calls) > maxPending {
		byAge := func(a, b string) int { return cmp.Compare(s.Calls[a].Started, s.Calls[b].Started) }
		delete(s.Calls, slices.MinFunc(slices.Sorted(maps.Keys(s.Calls)), byAge))
	}
}

// hash stands in the state for text that may not be stored.
func hash(parts ...string) string {
	sum := fnv.New64a()
	for _, part := range parts {
		io.WriteString(sum, part+"\x00")
	}
	return strconv.FormatUint(sum.Sum64(), 36)
}

func (g *Gate) hashFile(file string) string {
	text, ok := g.Disk.Head(file, disk.MaxFileSize)
	if !ok {
		return ""
	}
	return hash(text)
}
