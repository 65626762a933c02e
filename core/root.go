package core

import (
	"cmp"
	"path"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/disk"
)

// findRoot sets the root: the folder that the agent names, else the nearest
// project at or above the hook's own directory, else that directory.
func (g *Gate) findRoot(from *agent.Agent) {
	named := g.Env.Getenv("CLAUDE_PROJECT_DIR")
	if from != nil && from.RootVar != "" {
		named = cmp.Or(g.Env.Getenv(from.RootVar), named)
	}
	g.rootIsNamed = named != ""
	g.Start = g.Disk.Abs(g.Disk.Abs("/", g.Env.Dir), named)
	root := g.Start
	if !g.rootIsNamed {
		root = g.nearest(func(dir string) bool { return g.Disk.Exists(dir+"/"+ConfigName) || HasGit(g.Disk, dir) }, root)
	}
	g.Root = g.Disk.Real(root)
}

// KeepRoot returns to the root under which a session already has state, so that a
// "git init" or a new config does not move it. Call it before anything reads the config.
func (g *Gate) KeepRoot(session string) {
	if g.rootIsNamed {
		return
	}
	state := path.Join(StateDir, StateName(session)+".json")
	g.Root = g.Disk.Real(g.nearest(func(dir string) bool { return g.Disk.Exists(path.Join(dir, state)) }, g.Root))
}

// nearest returns the first folder at or above the start that passes a test.
func (g *Gate) nearest(test func(dir string) bool, otherwise string) string {
	for dir := range disk.Up(g.Start) {
		if test(dir) {
			return dir
		}
	}
	return otherwise
}

// HasGit reports whether dir is the top of a working tree. An empty .git, which sandboxes leave behind, is not one.
func HasGit(view *disk.View, dir string) bool {
	git := path.Join(dir, ".git")
	info, err := view.Stat(git)
	switch {
	case err != nil:
		return false
	case !info.IsDir():
		return info.Size() > 0
	case view.Exists(git + "/HEAD"):
		return true
	}
	entries, _ := view.ReadDir(git)
	return len(entries) > 0
}
