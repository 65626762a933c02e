package serve

import (
	"path"
	"slices"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// This file works out which servers the person may have started, from the project's own files.

// usualStarts is how people start a project whose folder has a file, whatever its language.
var usualStarts = []tool.UsualStart{
	{Files: "Makefile", Command: "make dev"},
	{Files: "Makefile", Command: "make run"},
	{Files: "Makefile", Command: "make serve"},
	{Files: "justfile Justfile", Command: "just dev"},
	{Files: "Taskfile.yml Taskfile.yaml", Command: "task dev"},
	{Files: "mise.toml .mise.toml", Command: "mise run dev"},
	{Files: "Procfile", Command: "foreman start"},
	{Files: "Procfile.dev", Command: "foreman start -f Procfile.dev"},
	{Files: "compose.yaml compose.yml docker-compose.yaml docker-compose.yml", Command: "docker compose up"},
}

// maxFolders bounds the folders in which a server of the person's is looked for.
const maxFolders = 32

// personsServers returns the servers that the person would have started, by the manifests above the dirty files.
// It leaves out those that the agent runs itself, and those whose ports clash.
func personsServers(r *tool.Run, known []*server) []*server {
	var records []*web.Server
	starts := slices.Clone(usualStarts)
	for _, lang := range r.Languages {
		starts = append(starts, lang.UsualStarts...)
	}
	for _, dir := range foldersAbove(r) {
		for _, start := range starts {
			if r.Disk.First(dir, start.Files.List()...) != "" {
				records = append(records, serversOf(r, start.Command, dir)...)
			}
		}
	}
	servers := withRows(r, records)
	return slices.DeleteFunc(slices.Clone(servers), func(s *server) bool {
		agents := func(other *server) bool { return other.Dir == s.Dir && other.lang == s.lang && !other.MaybeKilled }
		rival := func(other *server) bool { return other.Dir != s.Dir && other.port() == s.port() && s.port() != 0 }
		return slices.ContainsFunc(known, agents) || slices.ContainsFunc(servers, rival)
	})
}

// foldersAbove returns the step's folder and those of the dirty files, each with its parents in the main working tree.
func foldersAbove(r *tool.Run) (dirs []string) {
	for _, file := range append(r.In(nil).Unsettled(), r.Step.Dir+"/x") {
		if tool.Checkout(r.Disk.Style, r.Root, file) != r.Root {
			continue // the person's server does not serve an agent's worktree
		}
		for dir := range disk.Up(path.Dir(file)) {
			if !r.Disk.Within(r.Root, dir) || slices.Contains(dirs, dir) || len(dirs) == maxFolders {
				break
			}
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// serversOf returns the servers that a command would leave running.
func serversOf(r *tool.Run, command, dir string) []*web.Server {
	project := *r.Project
	project.Web = web.Scene{Call: "of the person"}
	a := tool.Analyse(&project, shell.Command{Text: command, Dir: dir, Disk: r.Disk, Outcome: shell.Outcome{Ending: shell.Background}})
	a.Effects(nil, func(string) bool { return false })
	return project.Web.Started
}
