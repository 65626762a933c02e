package serve

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// This file finds the server that has a port.

// knownServers returns the servers that the agent has started, this command's included, oldest first.
func knownServers(r *tool.Run) []*server {
	return withRows(r, slices.Concat(r.Web.Servers, r.Web.Started))
}

func withRows(r *tool.Run, records []*web.Server) (servers []*server) {
	for _, record := range records {
		if framework, lang := r.Framework(record.Kind); framework != nil {
			servers = append(servers, &server{record, framework, lang, r.ReadLog(record.Log, 0)})
		}
	}
	return servers
}

// How well a server's claim to a port is founded.
const (
	noClaim = iota
	mentioned
	announced // in a log that may be shared with other servers
	configured
)

// listener returns the server with the best claim to a port, or nil.
func listener(r *tool.Run, servers []*server, port int) (best *server) {
	bestClaim := noClaim
	for _, s := range servers {
		claim := s.claim(r, port)
		if claim == noClaim || s.log.After(s.Reloaded...).PortTaken() {
			continue
		}
		// A newer server has the port only if the older one has let it go.
		takesOver := best == nil || s.Published || slices.Contains(s.log.Ports(), port) || best.MaybeKilled || Kills(r.Analysis)
		if takesOver && claim >= min(bestClaim, announced) && !(claim < bestClaim && s.Log == best.Log) {
			best, bestClaim = s, claim
		}
	}
	return best
}

// claim weighs what the server's log, command and files say of a port. A busy port makes some servers take the next.
func (s *server) claim(r *tool.Run, port int) int {
	own, logged := s.Server.Port, s.log.Ports()
	if own == 0 && !s.Published {
		own = s.Framework.Port
	}
	if s.Published {
		logged = nil
	}
	switch {
	case own == port && (len(logged) == 0 || slices.Contains(logged, port)):
		return configured
	case slices.Contains(logged, port) && !slices.Contains(logged, own):
		return announced
	case own == 0 && len(logged) == 0 && !s.Published && mentionsPort(r, s.Server, port):
		return mentioned
	}
	return noClaim
}

// mentionsPort reports whether a program's entry or its settings hold a port's number, other than in an address that it calls.
func mentionsPort(r *tool.Run, s *web.Server, port int) bool {
	files := []string{s.Entry}
	for _, dir := range []string{s.Dir, path.Dir(s.Entry)} {
		files = append(files, r.Paths(dir, []string{".env", "config.js", "config.ts", "config.py", "config.go", "main.go"})...)
	}
	for _, file := range files {
		text, _ := r.Disk.Text(file)
		for line := range strings.Lines(text) {
			words := strings.FieldsFunc(line, func(r rune) bool { return r > 0x7f || !scan.IsWordByte(byte(r)) })
			if slices.Contains(words, strconv.Itoa(port)) && !strings.Contains(line, "://") {
				return true
			}
		}
	}
	return false
}

// killers end processes.
const killers argv.Words = "kill pkill killall fuser kill-port taskkill Stop-Process"

// Kills reports whether a command may end a process.
func Kills(a *tool.Analysis) bool {
	return slices.ContainsFunc(a.Trace.Steps, func(step *shell.Step) bool { return killers.Has(argv.At(step.Args, 0)) })
}

// usualStarts is how people start a project whose folder has a file, whatever its language.
var usualStarts = []tool.UsualStart{
	{Files: "Makefile", Command: "make dev"},
	{Files: "justfile Justfile", Command: "just dev"},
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

func (s *server) port() int {
	if s.Server.Port != 0 {
		return s.Server.Port
	}
	return s.Framework.Port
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
