package tool

import (
	"strings"

	"github.com/portao-gate/portao/core/internal/evidence"
)

// Change is one file in a patch.
type Change struct {
	File, From string
	Prefixed   bool // the name may start with a folder such as b/
	Deleted    bool
}

// ReadPatch reads a unified diff, or the format of apply_patch.
func ReadPatch(text string) (changes []Change) {
	previous, custom := "", strings.Contains(text, "*** Begin Patch")
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		header, name, _ := strings.Cut(line, ": ")
		switch name = strings.TrimSpace(name); {
		case header == "*** Add File" || header == "*** Update File" || header == "*** Delete File":
			changes = append(changes, Change{File: name, Deleted: header == "*** Delete File"})
		case header == "*** Move to" && len(changes) > 0:
			last := &changes[len(changes)-1]
			last.From, last.File = last.File, name
		case !custom && strings.HasPrefix(line, "+++ ") && strings.HasPrefix(previous, "--- "):
			name, _, _ = strings.Cut(line[len("+++ "):], "\t")
			changes = append(changes, Change{File: strings.Trim(name, `"`), Prefixed: true})
		}
		previous = line
	}
	return changes
}

// Edited returns the effects of an edit tool, which names a file or gives a patch.
func (p *Project) Edited(dir, file, patch string) (effects []evidence.Effect) {
	changes := ReadPatch(patch)
	if file != "" {
		changes = append(changes, Change{File: file})
	}
	for _, c := range changes {
		file := p.Disk.Real(p.Disk.Abs(dir, c.File))
		if c.From != "" {
			effects = append(effects, evidence.Effect{Kind: evidence.Moved, File: p.Disk.Real(p.Disk.Abs(dir, c.From))})
		}
		if c.Deleted && p.IsCode(file) {
			effects = append(effects, evidence.Effect{Kind: evidence.Removed, File: file})
		} else if p.IsCode(file) {
			effects = append(effects, evidence.Effect{Kind: evidence.Authored, File: file, Reason: evidence.Written, Absent: p.Disk.Gone(file)})
		}
	}
	return effects
}
