package tool

import (
	"cmp"
	"slices"
	"strings"
)

func patch(c *call) {
	o := grammar{valued: "-p -i -d -o -r -F --input --directory", cluster: true}.parse(c.args)
	if c.name == "apply_patch" {
		stdin, _ := c.Stdin()
		c.patches(c.Dir, cmp.Or(at(c.args, 0), stdin), "")
	} else if dir := c.in(o.value("-d --directory")); !o.has("--dry-run") {
		c.Complains("patch: ", "FAILED", "Skipping patch")
		c.rewrites(c.paths(dir, o.operands[:min(len(o.operands), 1)]), true)
		c.patches(dir, c.patchText(cmp.Or(o.value("-i --input"), at(o.operands, 1))), "")
	}
}

// patchText returns a patch from the named file, or else from standard input.
func (c *call) patchText(name string) string {
	text, file := c.Stdin()
	if name != "" && name != "-" {
		file = c.Path(name)
	}
	if file != "" {
		text, _ = c.Disk.Text(file)
	}
	return text
}

// patches takes the files that a patch names. The disk settles how many leading folders were stripped.
func (c *call) patches(dir, text, top string) {
	for _, change := range readPatch(text) {
		if change.from != "" {
			c.move(c.Disk.Real(c.Disk.Abs(dir, change.from)), c.Disk.Real(c.Disk.Abs(dir, change.file)))
		}
		_, stripped, _ := strings.Cut(change.file, "/")
		names := []string{change.file}
		if change.prefixed && stripped != "" {
			names = []string{stripped, change.file}
		}
		files := append(c.paths(dir, names), c.paths(cmp.Or(top, dir), names)...)
		i := max(slices.IndexFunc(files, c.Disk.IsFile), 0)
		c.rewrites(files[i:i+1], true)
	}
}

// change is one file in a patch.
type change struct {
	file, from string
	prefixed   bool // the name may start with a folder such as b/
	deleted    bool
}

// readPatch reads a unified diff, or the format of apply_patch.
func readPatch(text string) (changes []change) {
	previous, custom := "", strings.Contains(text, "*** Begin Patch")
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		header, name, _ := strings.Cut(line, ": ")
		switch name = strings.TrimSpace(name); {
		case header == "*** Add File" || header == "*** Update File" || header == "*** Delete File":
			changes = append(changes, change{file: name, deleted: header == "*** Delete File"})
		case header == "*** Move to" && len(changes) > 0:
			last := &changes[len(changes)-1]
			last.from, last.file = last.file, name
		case !custom && strings.HasPrefix(line, "+++ ") && strings.HasPrefix(previous, "--- "):
			name, _, _ = strings.Cut(line[len("+++ "):], "\t")
			changes = append(changes, change{file: strings.Trim(name, `"`), prefixed: true})
		}
		previous = line
	}
	return changes
}

// Edited returns the effects of an edit tool, which names a file or gives a patch.
func (p *Project) Edited(dir, file, patch string) (effects []Effect) {
	changes := readPatch(patch)
	if file != "" {
		changes = append(changes, change{file: file})
	}
	for _, c := range changes {
		file := p.Disk.Real(p.Disk.Abs(dir, c.file))
		if c.from != "" {
			effects = append(effects, Effect{Kind: Moved, File: p.Disk.Real(p.Disk.Abs(dir, c.from))})
		}
		if c.deleted && p.IsCode(file) {
			effects = append(effects, Effect{Kind: Removed, File: file})
		} else if p.IsCode(file) {
			effects = append(effects, Effect{Kind: Authored, File: file, Reason: Written, Absent: p.Disk.Gone(file)})
		}
	}
	return effects
}
