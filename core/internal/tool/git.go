package tool

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
)

// git's own changes author nothing, but they can take an edit away, or put it back.
func git(c *call) {
	c.spares(OnlyRead)
	global := grammar{valued: "-C -c --git-dir --work-tree", leading: true}.parse(c.args)
	dir, verb := c.in(global.value("-C")), at(global.operands, 0)
	o := grammar{valued: "-m -F -b -B -s --source --message --author --directory -p", cluster: verb != "apply"}.parse(from(global.operands, 1))
	if !o.has("--exit-code --quiet") && verb != "grep" {
		c.Complains("fatal: ", "error: ", "CONFLICT", "nothing to commit", "no changes added", "No stash")
	}
	g := gitCall{c, dir, o}
	switch verb {
	case "add":
		if !o.has("-n --dry-run") {
			g.each(o.operands, Staged, func(r *resolver, t *tracked) bool { return r.start != shell.No })
		}
	case "commit":
		g.each(o.operands, Staged, func(r *resolver, t *tracked) bool {
			return r.start != shell.No && (o.has("-a --all") || len(o.operands) > 0) && g.tracked(t.File)
		})
		g.each(nil, Committed, func(r *resolver, _ *tracked) bool { return r.start != shell.No })
	case "checkout", "restore", "reset", "switch":
		g.restore(verb)
	case "stash":
		g.stash()
	case "mv":
		c.transfer(dir, o, true)
	case "rm":
		c.remove(c.paths(dir, o.operands))
	case "clean":
		c.remove([]string{shell.Unknown})
	case "apply":
		if !o.has("--check --stat --numstat --summary --cached") || o.has("--apply") {
			c.patches(c.Disk.Abs(dir, o.value("--directory")), c.patchText(at(o.operands, 0)), g.top())
		}
	case "rev-parse":
		if o.has("--show-toplevel") {
			c.Succeeds()
			c.Print(g.top() + "\n")
		}
	case "grep", "ls-files", "diff":
		c.listed = append(c.listed, dir)
	}
}

type gitCall struct {
	*call
	dir string
	options
}

// top returns the root of the working tree.
func (g gitCall) top() string { return g.projectDir(g.dir, nil) }

// each gives an effect to the dirty files that pathspecs select, or all in the tree for none, and that pass a test.
func (g gitCall) each(specs []string, kind Kind, test func(*resolver, *tracked) bool) {
	g.then(func(r *resolver) {
		top, paths := g.top(), r.paths(r.Disk.Real(g.dir), specs)
		for _, file := range paths {
			if r.Disk.IsFile(file) {
				r.dirty(file) // a report lists the named files
			}
		}
		for _, t := range r.all() {
			selected := len(specs) == 0 || slices.ContainsFunc(paths, func(spec string) bool {
				matched, _ := path.Match(path.Base(spec), path.Base(t.File))
				return r.Disk.Within(spec, t.File) || matched && r.Disk.Within(path.Dir(spec), t.File) && strings.Contains(spec, "*") ||
					!shell.Known(spec) && kind == Staged
			})
			if selected && r.owns(top, t.File) && test(r, t) {
				r.emit(Effect{Kind: kind, File: t.File, Reason: ByGit})
			}
		}
	})
}

// tracked reports whether git's index may list a file. Its paths are plain text, except in version 4.
func (g gitCall) tracked(file string) bool {
	top := g.top()
	inside, _ := g.Disk.Rel(top, file)
	store := top + "/.git"
	if link, ok := g.Disk.Text(store); ok {
		store = g.Disk.Abs(top, strings.TrimSpace(strings.TrimPrefix(link, "gitdir:")))
	}
	index, ok := g.Disk.Head(store+"/index", disk.MaxFileSize)
	return !ok || len(index) < 8 || index[7] == 4 || len(index) == disk.MaxFileSize || strings.Contains(index, inside+"\x00")
}

func (g gitCall) restore(verb string) {
	specs, source := g.operands, g.value("-s --source")
	if first := g.Disk.Abs(g.dir, at(specs, 0)); verb != "restore" && len(specs) > 0 && g.dashes != 0 &&
		(g.dashes > 0 || !g.Disk.Exists(first) && !g.IsCode(first)) {
		specs, source = specs[1:], specs[0]
	}
	kind := RestoredFromIndex
	if source != "" || g.has("--hard -f --force --discard-changes -S --staged") && len(specs) == 0 || g.has("-S --staged") {
		kind = RestoredFromCommit
	}
	switch {
	case g.has("-p --patch -b -B --ours --theirs --soft -m --merge"):
		return
	case verb == "reset" && !g.has("--hard"), g.has("-S --staged") && !g.has("-W --worktree"):
		g.each(specs, Unstaged, func(r *resolver, _ *tracked) bool { return r.start == shell.Yes })
		return
	case len(specs) == 0 && !g.has("--hard -f --force --discard-changes"):
		return
	}
	g.act.changes = true
	g.each(specs, kind, func(r *resolver, t *tracked) bool {
		if r.start == shell.No || r.Trace.Succeeded(r.step) == shell.No || r.said("did not match any file") {
			return false
		}
		if t.own || r.Replay || r.reporting {
			return r.start == shell.Yes && g.tracked(t.File)
		}
		return r.changed(t.File) && r.Disk.ModTime(t.File).After(t.Edited) && (r.start == shell.Yes || !r.Executes())
	})
}

func (g gitCall) stash() {
	specs := from(g.operands, 1)
	switch verb := cmp.Or(at(g.own(), 0), "push"); verb {
	case "push", "save":
		if len(g.own()) == 0 {
			specs = g.operands
		} else if verb == "save" {
			specs = nil
		}
		g.each(specs, Stashed, func(r *resolver, t *tracked) bool {
			return r.start != shell.No && !r.said("No local changes to save") && (g.has("-u --include-untracked -a --all") || g.tracked(t.File))
		})
	case "pop", "apply":
		g.each(nil, Unstashed, func(r *resolver, t *tracked) bool {
			t.cleared, t.maybe = false, nil
			if r.start == shell.Maybe {
				// No run in this command counts on it, but the stop must not take the edit for gone.
				r.deferred = append(r.deferred, Effect{Kind: Unstashed, File: t.File})
			}
			return r.start == shell.Yes
		})
	}
}
