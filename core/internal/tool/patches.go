package tool

import (
	"strconv"
	"strings"
)

// Change is one file in a patch.
type Change struct {
	File, From string
	Prefixed   bool // the name may start with a folder such as b/
	Deleted    bool
	OnlyMoved  bool // from From, with its text as it was
}

// ReadPatch reads a unified or context diff, or the format of apply_patch.
func ReadPatch(text string) []Change {
	if strings.Contains(text, "*** Begin Patch") || strings.HasPrefix(text, "*** Add File") || strings.HasPrefix(text, "*** Update File") {
		return readAgentPatch(text)
	}
	var changes []Change
	previous := ""
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if name, ok := strings.CutPrefix(line, "+++ "); ok && strings.HasPrefix(previous, "--- ") {
			changes = append(changes, Change{File: diffName(name), Prefixed: true})
		}
		if name, ok := strings.CutPrefix(previous, "*** "); ok && strings.HasPrefix(line, "--- ") && !strings.HasSuffix(line, " ----") {
			changes = append(changes, Change{File: diffName(name), Prefixed: true})
		}
		if name, ok := strings.CutPrefix(line, "copy to "); ok && strings.HasPrefix(previous, "copy from ") {
			changes = append(changes, Change{File: diffName(name)})
		}
		if from, ok := strings.CutPrefix(previous, "rename from "); ok && strings.HasPrefix(line, "rename to ") {
			changes = append(changes, Change{File: diffName(line[len("rename to "):]), From: diffName(from), OnlyMoved: true})
		}
		previous = line
	}
	return changes
}

// diffName reads a name in a diff's header. A time may follow it, and git quotes an unusual one as C does.
func diffName(text string) string {
	text, _, _ = strings.Cut(text, "\t")
	if name, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		return name
	}
	return text
}

func readAgentPatch(text string) (changes []Change) {
	for line := range strings.Lines(text) {
		header, name, _ := strings.Cut(line, ": ")
		name = strings.TrimSpace(name)
		switch {
		case header == "*** Add File" || header == "*** Update File" || header == "*** Delete File":
			changes = append(changes, Change{File: name, Deleted: header == "*** Delete File"})
		case header == "*** Move to" && len(changes) > 0:
			last := &changes[len(changes)-1]
			last.From, last.File = last.File, name
		}
	}
	return changes
}
