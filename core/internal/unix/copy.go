package unix

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

func copyOrMove(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	c.Complains(c.Name + ": ")
	o := argv.Grammar{Valued: "-t --target-directory -m -S", Cluster: true}.Parse(c.Arguments)
	if c.Name == "rsync" {
		o = argv.Grammar{Valued: "-e --exclude --include", Cluster: true}.Parse(c.Arguments)
		if o.Has("-n --dry-run") || strings.Contains(argv.At(o.Operands, len(o.Operands)-1), ":") {
			return
		}
		o.Flags = [][2]string{{"-u", ""}} // it skips what is up to date
	}
	transfer(c, c.Dir, o, c.Name == "mv")
}

// transfer follows cp or mv. The disk, as the command left it, tells whether the destination was a folder.
func transfer(c *tool.Call, dir string, o argv.Options, move bool) {
	names, target := o.Operands, o.Value("-t --target-directory")
	into := target != "" || len(names) > 2
	if target == "" {
		names, target = names[:max(len(names)-1, 0)], argv.At(names, len(names)-1)
	}
	destination := shell.Resolve(c.Disk, dir, target)
	for i, source := range c.Paths(dir, names) {
		to, inside := destination, path.Join(destination, path.Base(source))
		isFile := c.Disk.IsFile(source) || !c.Disk.Exists(source) && path.Ext(source) != ""
		if !o.Has("-T") && !strings.HasSuffix(names[i], "/.") &&
			(into || isFile && (c.Disk.IsDir(to) || strings.HasSuffix(target, "/")) || c.Disk.Exists(inside)) {
			to = inside
		}
		c.Touches(to)
		switch {
		case !c.Typed || !shell.Known(to):
		case move && (c.IsCode(source) || !c.IsCode(to)):
			c.Moves(c.Disk.Real(source), c.Disk.Real(to))
		case !move && c.Disk.IsDir(source):
			files, _ := c.Disk.Walk(source, tool.MaxSearched)
			for _, file := range files {
				inside, _ := c.Disk.Rel(source, file)
				c.Writes(tool.Write{File: path.Join(to, inside), Likely: true})
			}
		default:
			c.Writes(tool.Write{File: to, Certain: !o.Has("-n -u --no-clobber") && !c.Said(c.Name+": cannot", c.Name+": "+names[i])})
		}
		if !move && !c.IsCode(source) {
			c.Then(func(r *tool.Run) { r.Built(to, r.BuiltInto(source)...) })
		}
	}
}
