package unix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

func patch(c *tool.Call) {
	o := argv.Grammar{Valued: "-p -i -d -o -r -F --input --directory", Cluster: true}.Parse(c.Arguments)
	if c.Name == "apply_patch" {
		stdin, _ := c.Stdin()
		patches(c, c.Dir, cmp.Or(argv.At(c.Arguments, 0), stdin), "")
	} else if dir := c.Folder(o.Value("-d --directory")); !o.Has("--dry-run") {
		c.Complains("patch: ", "FAILED", "Skipping patch")
		c.MayRewrite(c.Paths(dir, slices.Concat(o.Operands[:min(len(o.Operands), 1)], o.Values("-o"))), true)
		patches(c, dir, patchText(c, cmp.Or(o.Value("-i --input"), argv.At(o.Operands, 1))), "")
	}
}

// maxPatch bounds what is read of a patch file.
const maxPatch = 64 << 20

// patchText returns a patch from the named file, or else from standard input.
func patchText(c *tool.Call, name string) string {
	text, file := c.Stdin()
	if name != "" && name != "-" {
		file = c.Path(name)
	}
	if file == "" {
		return text
	}
	if !shell.Known(file) || strings.HasPrefix(file, "/dev/fd/") {
		return shell.Unknown
	}
	text, small := c.Disk.Text(file)
	if !small {
		text, _, _ = c.Disk.Ends(file, maxPatch/2)
	}
	return text
}

// maxStripped bounds the ways tried of stripping a name's leading folders.
const maxStripped = 8

// patches takes the files that a patch names. The disk settles how many leading folders were stripped.
func patches(c *tool.Call, dir, text, top string) {
	if strings.TrimSpace(text) == shell.Unknown && c.InProject(dir) {
		c.MayRewrite([]string{dir}, false)
	}
	for _, change := range tool.ReadPatch(text) {
		if change.From != "" {
			base := cmp.Or(top, dir)
			c.Moves(c.Disk.Real(c.Disk.Abs(base, change.From)), c.Disk.Real(c.Disk.Abs(base, change.File)))
		}
		if change.OnlyMoved {
			continue
		}
		_, stripped, _ := strings.Cut(change.File, "/")
		names := []string{change.File}
		if change.Prefixed && stripped != "" {
			names = []string{stripped, change.File}
		}
		for rest := stripped; change.Prefixed && strings.Contains(rest, "/") && len(names) < maxStripped; names = append(names, rest) {
			_, rest, _ = strings.Cut(rest, "/")
		}
		files := append(c.Paths(dir, names), c.Paths(cmp.Or(top, dir), names)...)
		i := max(slices.IndexFunc(files, c.Disk.IsFile), 0)
		c.MayRewrite(files[i:i+1], true)
	}
}
