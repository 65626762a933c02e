package unix

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// git reads a git command. What git changes is not the agent's work, but it can take an edit away, or put it back.
func git(c *tool.Call) {
	c.Spares(evidence.OnlyRead)
	global := argv.Grammar{Valued: "-C -c --git-dir --work-tree", Leading: true}.Parse(c.Arguments)
	dir, verb := c.Folder(global.Value("-C")), argv.At(global.Operands, 0)
	o := argv.Grammar{Valued: "-m -F -b -B -s --source --message --author --directory -p", Cluster: verb != "apply"}.Parse(argv.From(global.Operands, 1))
	if !o.Has("--exit-code --quiet") && verb != "grep" {
		c.Complains("fatal: ", "error: ", "CONFLICT", "nothing to commit", "no changes added", "No stash")
	}
	g := gitCall{Call: c, Options: o, dir: dir}
	g.index = sync.OnceValue(func() map[string]bool { return readIndex(c.Disk, g.top()) })
	switch verb {
	case "add":
		if !o.Has("-n --dry-run") {
			g.each(o.Operands, evidence.Staged, func(r *tool.Run, t *tool.Tracked) bool { return r.Start != shell.No })
		}
	case "commit":
		g.each(o.Operands, evidence.Staged, func(r *tool.Run, t *tool.Tracked) bool {
			return r.Start != shell.No && (o.Has("-a --all") || len(o.Operands) > 0) && g.tracked(t.File)
		})
		g.each(nil, evidence.Committed, func(r *tool.Run, _ *tool.Tracked) bool { return r.Start != shell.No })
	case "checkout", "restore", "reset", "switch":
		g.restore(verb)
	case "stash":
		if o.Has("-a --all") {
			c.MayChange() // as "git clean" does
		}
		g.stash()
	case "mv":
		transfer(c, dir, o, true)
	case "rm":
		c.Removes(c.Paths(dir, o.Operands))
	case "clean":
		c.MayChange() // it may take the state folder with it
		c.Removes([]string{shell.Unknown})
	case "apply":
		if !o.Has("--check --stat --numstat --summary --cached") || o.Has("--apply") {
			for i := range max(len(o.Operands), 1) {
				patches(c, c.Disk.Abs(dir, o.Value("--directory")), patchText(c, argv.At(o.Operands, i)), g.top())
			}
		}
	case "rev-parse":
		if o.Has("--show-toplevel") {
			c.Succeeds()
			c.Print(g.top() + "\n")
		}
	case "grep", "ls-files", "diff":
		c.Searches(dir)
	}
}

type gitCall struct {
	*tool.Call
	argv.Options
	dir   string
	index func() map[string]bool // read once
}

// top returns the root of the working tree.
func (g gitCall) top() string { return g.WorkTree(g.dir) }

// each gives an effect to the dirty files that pathspecs select, or all in the tree for none, and that pass a test.
func (g gitCall) each(specs []string, kind evidence.Kind, test func(*tool.Run, *tool.Tracked) bool) {
	g.Then(func(r *tool.Run) {
		top, seen := g.top(), map[*tool.Tracked]bool{}
		paths := r.Paths(r.Disk.Real(g.dir), specs)
		// In doubt an edit counts as staged, since git cannot then take it away unseen.
		if len(specs) == 0 || kind == evidence.Staged && !shell.Known(strings.Join(paths, "")) {
			paths = []string{top}
		}
		for _, spec := range paths {
			for _, t := range selectedBy(r, spec) {
				if !seen[t] && r.Owns(top, t.File) && test(r, t) {
					r.Emit(evidence.Effect{Kind: kind, File: t.File, Reason: evidence.ByGit})
				}
				seen[t] = true
			}
		}
	})
}

// selectedBy returns the dirty files that a pathspec selects. Its last part may be a glob, which matches at any depth.
func selectedBy(r *tool.Run, spec string) []*tool.Tracked {
	if r.Disk.IsFile(spec) {
		r.Tracked(spec) // an explanation lists the named files
	}
	if !strings.Contains(path.Base(spec), "*") {
		return r.TrackedBelow(spec)
	}
	return slices.DeleteFunc(r.TrackedBelow(path.Dir(spec)), func(t *tool.Tracked) bool {
		return !disk.Match(path.Base(spec), path.Base(t.File))
	})
}

// tracked reports whether git's index may list a file.
func (g gitCall) tracked(file string) bool {
	inside, _ := g.Disk.Rel(g.top(), file)
	return g.index() == nil || g.index()[inside]
}

func (g gitCall) restore(verb string) {
	specs, source := g.Operands, g.Value("-s --source")
	first := g.Disk.Abs(g.dir, argv.At(specs, 0))
	startsWithCommit := g.Dashes > 0 || g.Dashes < 0 && !g.Disk.Exists(first) && !g.IsCode(first)
	if verb != "restore" && len(specs) > 0 && startsWithCommit {
		specs, source = specs[1:], specs[0]
	}
	kind := evidence.RestoredFromIndex
	discardsAll := g.Has("--hard -f --force --discard-changes") && len(specs) == 0
	if source != "" || discardsAll || g.Has("-S --staged") {
		kind = evidence.RestoredFromCommit
	}
	switch {
	case g.Has("-p --patch -b -B --ours --theirs --soft -m --merge"):
		return
	case verb == "reset" && !g.Has("--hard"), g.Has("-S --staged") && !g.Has("-W --worktree"):
		g.each(specs, evidence.Unstaged, func(r *tool.Run, _ *tool.Tracked) bool { return r.Start == shell.Yes })
		return
	case len(specs) == 0 && !g.Has("--hard -f --force --discard-changes"):
		return
	}
	g.MayChange()
	g.each(specs, kind, func(r *tool.Run, t *tool.Tracked) bool {
		if r.Start == shell.No || r.Trace.Succeeded(r.Step) == shell.No || r.Said("did not match any file") {
			return false
		}
		// If the command also writes the file, the disk cannot show what git did.
		if t.Own || r.HasAuthored(t.File) || r.Replay || r.Explaining {
			return r.Start == shell.Yes && g.tracked(t.File)
		}
		return r.Changed(t.File) && r.Disk.ModTime(t.File).After(t.Edited) && (r.Start == shell.Yes || !r.Executes())
	})
}

func (g gitCall) stash() {
	specs := argv.From(g.Operands, 1)
	switch verb := cmp.Or(argv.At(g.Own(), 0), "push"); verb {
	case "push", "save":
		if len(g.Own()) == 0 {
			specs = g.Operands
		} else if verb == "save" {
			specs = nil
		}
		g.each(specs, evidence.Stashed, func(r *tool.Run, t *tool.Tracked) bool {
			return r.Start != shell.No && !r.Said("No local changes to save") && (g.Has("-u --include-untracked -a --all") || g.tracked(t.File))
		})
	case "pop", "apply":
		g.each(nil, evidence.Unstashed, func(r *tool.Run, t *tool.Tracked) bool {
			t.Reopen()
			if r.Start == shell.Maybe {
				// No run in this command counts on it, but the stop must not take the edit for gone.
				r.EmitLast(evidence.Effect{Kind: evidence.Unstashed, File: t.File})
			}
			return r.Start == shell.Yes
		})
	}
}
