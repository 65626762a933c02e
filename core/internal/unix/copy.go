package unix

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/disk"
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
		o.Flags = []argv.Flag{{Name: "-u"}} // it skips what is up to date
	}
	transfer(c, c.Dir, o, c.Name == "mv")
}

// link takes a hard link for a copy. A symbolic one is only another spelling of its target.
func link(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	o := argv.Grammar{Valued: "-t -S", Cluster: true}.Parse(c.Arguments)
	if !o.Has("-s --symbolic") && len(o.Operands) > 1 {
		transfer(c, c.Dir, o, false)
	}
}

// rename covers the programs that work out new names by a rule.
func rename(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	if c.Typed {
		c.MovesUnseen(c.Dir)
	}
}

// transfer follows cp or mv.
func transfer(c *tool.Call, dir string, o argv.Options, move bool) {
	names, target := o.Operands, o.Value("-t --target-directory")
	into := target != "" || len(names) > 2
	if target == "" {
		names, target = names[:max(len(names)-1, 0)], argv.At(names, len(names)-1)
	}
	destination := shell.Resolve(c.Disk, dir, target)
	allFollowed := true
	for i, source := range c.Paths(dir, names) {
		to := destination
		onlyContents := o.Has("-T") || strings.HasSuffix(names[i], "/.") || c.Name == "rsync" && strings.HasSuffix(names[i], "/")
		if !onlyContents && (into || goesInside(c, source, destination, strings.HasSuffix(target, "/"))) {
			to = path.Join(destination, path.Base(source))
		}
		if o.Has("--parents") {
			to = path.Join(destination, names[i])
		}
		c.Touches(to)
		allFollowed = transferOne(c, o, names[i], source, to, move) && allFollowed
		if !move && !c.IsCode(source) {
			c.Then(func(r *tool.Run) { r.CopiedArtefact(source, to) })
		}
	}
	switch {
	case allFollowed:
	case shell.Known(destination) && move:
		c.MovesUnseen(destination)
	case shell.Known(destination):
		copiesUnseen(c, destination)
	case move:
		movesToUnknown(c, dir, argv.At(names, 0))
	default:
		c.WritesUnknownFile()
	}
}

// transferOne follows one source, which the command spells as name. It reports false if only the real shell knew the files.
func transferOne(c *tool.Call, o argv.Options, name, source, to string, move bool) bool {
	switch {
	case !c.Typed && move && shell.Known(source+to) && c.IsCode(source) == c.IsCode(to):
		c.Moves(c.Disk.Real(source), c.Disk.Real(to)) // a task authors nothing, but it carries standings
	case !c.Typed:
	case move && o.Has("-n --no-clobber") && c.Disk.IsFile(source) && c.Disk.IsFile(to):
	case !shell.Known(to) || !shell.Known(source) && !c.IsCode(to) || isSpentGlob(c, source):
		return false
	case move && shell.Known(source) && (c.IsCode(source) || !c.IsCode(to)):
		c.Moves(c.Disk.Real(source), c.Disk.Real(to))
		leaveIgnored(c, c.Disk.Real(source), c.Disk.Real(to))
	case !move && c.Disk.IsDir(source):
		copyFolder(c, source, to)
	case !move && !c.Disk.Exists(source) && c.Disk.IsDir(to): // a folder that has since been removed
		copiesUnseen(c, to)
	default:
		refused := c.Said(c.Name+": cannot", c.Name+": "+name)
		copyFile(c, source, tool.Write{File: to, Certain: !refused && !o.Has("-n -u --no-clobber")})
	}
	return true
}

// movesToUnknown follows a move to a name that only the real shell knew.
// Text that was prepared under another name, as by sed "$f" > "$f.tmp", is the agent's.
func movesToUnknown(c *tool.Call, dir, source string) {
	c.MovesUnseen(dir)
	if argv.Words(".tmp .new .out").Has(path.Ext(source)) || shell.Known(source) {
		c.MayRewrite([]string{shell.Unknown}, false)
	}
	if shell.Known(source) && !c.IsCode(c.Path(source)) && !c.Disk.IsDir(c.Path(source)) {
		c.WritesUnknownFile()
	}
}

// goesInside reports whether a source goes into the destination, instead of taking its name.
func goesInside(c *tool.Call, source, destination string, endsInSlash bool) bool {
	isFile := c.Disk.IsFile(source) || !c.Disk.Exists(source) && path.Ext(source) != ""
	switch hasRun := !c.Outcome.Started.IsZero(); {
	case isFile && endsInSlash:
		return true
	case isFile || !hasRun:
		return c.Disk.IsDir(destination)
	}
	// Afterwards the destination is a folder either way.
	return c.Disk.Exists(path.Join(destination, path.Base(source)))
}

// isSpentGlob reports whether a name is a glob whose files are no longer there to match it.
func isSpentGlob(c *tool.Call, name string) bool {
	return strings.ContainsAny(name, "*?") && !c.Disk.Exists(name)
}

// leaveIgnored authors the code that a moved folder brings out of an ignored place, as moving each file would.
func leaveIgnored(c *tool.Call, source, to string) {
	files, _ := c.Disk.Walk(to, tool.MaxSearched)
	for _, file := range files {
		if path.Ext(file) != "" && c.IsCode(file) && !c.IsCode(source+file[len(to):]) {
			c.Writes(tool.Write{File: file, Certain: !c.Disk.Exists(source)})
		}
	}
}

func copyFolder(c *tool.Call, source, to string) {
	files, _ := c.Disk.Walk(source, tool.MaxSearched)
	for _, file := range files {
		inside, _ := c.Disk.Rel(source, file)
		copyFile(c, file, tool.Write{File: path.Join(to, inside), Likely: true})
	}
}

// copyFile authors the copy, unless it is of the project's own code and lies outside.
func copyFile(c *tool.Call, source string, w tool.Write) {
	if c.InProject(source) && !c.InProject(w.File) && (c.IsCode(source) || disk.Ext(source) == disk.Ext(w.File)) {
		c.CopiesOut(source, w.File)
	} else {
		c.Writes(w)
	}
}

// copiesUnseen leaves it to the disk to say which files a copy of unknown sources wrote.
func copiesUnseen(c *tool.Call, to string) {
	c.MayChange()
	if c.InProject(to) {
		c.MayRewrite([]string{to}, false)
	}
}
