package agent

import (
	"bytes"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
)

// Entry is what one transcript line means to the prediction gate.
type Entry struct {
	Prompt bool     // a person started a turn here
	Turn   string   // the turn that the line belongs to, comparable with Event.Turn
	Final  bool     // the agent ended a turn here
	Said   []string // text that the person saw
	Calls  []Call
	Done   string // the id of a call that has ended
}

// Call is a shell call in a transcript.
type Call struct {
	ID, Command, Description string
}

// Limits on reading a transcript backwards.
const (
	maxLookBack = 256 << 20
	maxLine     = 64 << 20
	firstChunk  = 8 << 10
	maxChunk    = 256 << 10
)

// Recent yields the entries of the thread that makes the event's call, newest first.
// It reports false if there is no transcript to read.
func (ev *Event) Recent(view *disk.View) (iter.Seq[Entry], bool) {
	name := ev.Transcript
	if name != "" && ev.Agent.FindTranscript != nil {
		name = ev.Agent.FindTranscript(ev, view)
	}
	if name == "" || !view.IsFile(view.Abs("/", name)) {
		return nil, false
	}
	lines, err := LinesBackwards(view, name)
	return func(yield func(Entry) bool) {
		for line := range lines {
			if !yield(ev.Agent.ReadEntry(line, ev)) {
				return
			}
		}
	}, err == nil
}

// LinesBackwards yields a file's whole lines, last first. The caller must range over it once.
func LinesBackwards(view *disk.View, name string) (iter.Seq[string], error) {
	file, size, err := view.Open(view.Abs("/", name))
	return func(yield func(string) bool) {
		if err != nil {
			return
		}
		defer file.Close()
		var pieces [][]byte // of the line being gathered, last first
		length, last := 0, true
		emit := func(head []byte) bool {
			var line strings.Builder
			length += len(head)
			if length <= maxLine {
				line.Grow(length)
				line.Write(head)
				for _, piece := range slices.Backward(pieces) {
					line.Write(piece)
				}
			}
			unfinished := last && !strings.HasSuffix(strings.TrimSpace(line.String()), "}")
			pieces, length, last = nil, 0, false
			return unfinished || line.Len() == 0 || yield(line.String())
		}
		for end, step := size, int64(firstChunk); end > 0 && size-end < maxLookBack; step = min(2*step, maxChunk) {
			chunk := make([]byte, min(step, end))
			end -= int64(len(chunk))
			if n, _ := file.ReadAt(chunk, end); n < len(chunk) {
				return
			}
			for i := bytes.LastIndexByte(chunk, '\n'); i >= 0; i = bytes.LastIndexByte(chunk, '\n') {
				if !emit(chunk[i+1:]) {
					return
				}
				chunk = chunk[:i]
			}
			if end == 0 {
				emit(bytes.TrimPrefix(chunk, []byte("\ufeff")))
			} else {
				length += len(chunk)
				if length <= maxLine {
					pieces = append(pieces, chunk)
				}
			}
		}
	}, err
}

// Texts returns a message's content, which is a string or a list of parts with a "text".
func Texts(content gjson.Result) []string {
	if content.Type == gjson.String {
		return []string{content.Str}
	}
	var found []string
	for _, part := range content.Array() {
		if text := part.Get("text"); text.Type == gjson.String && !part.Get("thought").Bool() {
			found = append(found, text.Str)
		}
	}
	return found
}

// CallOf returns the shell call with an id and an input.
func CallOf(id, input gjson.Result) Call {
	return Call{id.Str, input.Get("command").Str, input.Get("description").Str}
}

// IsBlock reports whether a prompt is one of the gate's own blocks.
func IsBlock(prompt string) bool {
	return strings.Contains(prompt, BlockOpeningPT) || strings.Contains(prompt, BlockOpeningEN)
}
