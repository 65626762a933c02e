package serve

import (
	"path"
	"slices"
	"strconv"
	"strings"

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
		framework, lang := r.Framework(record.Kind)
		if framework == nil {
			continue
		}
		s := &server{new(*record), framework, lang, r.ReadLog(record.Log, 0)}
		if len(s.Watches) == 0 && !s.Published && s.log.Has(s.Watching...) {
			s.Watches = []string{s.Dir}
		}
		servers = append(servers, s)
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
		claimsPort := func() bool { return s.Published || slices.Contains(s.log.Ports(), port) }
		takesOver := best == nil || claimsPort() || best.MaybeKilled || Kills(r.Analysis)
		onlySharesLog := claim < bestClaim && s.Log == best.Log
		if takesOver && claim >= min(bestClaim, announced) && !onlySharesLog {
			best, bestClaim = s, claim
		}
	}
	return best
}

// claim weighs what the server's log, command and files say of a port. A busy port makes some servers take the next.
func (s *server) claim(r *tool.Run, port int) int {
	own, logged := s.port(), s.log.Ports()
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
	var files []string
	if r.LanguageOf(s.Entry) != nil {
		files = append(files, s.Entry)
	} else { // a built program
		files = r.Disk.Glob(s.Dir + "/cmd/*/main.go")
	}
	for _, dir := range []string{s.Dir, path.Dir(s.Entry)} {
		for _, pattern := range []string{".env", "main.go", "{config,settings}.*", "config/*", "internal/config/*"} {
			files = append(files, r.Disk.Glob(dir+"/"+pattern)...)
		}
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
func Kills(a *tool.Analysis) bool { return KillsAfter(a, 0) }

// KillsAfter is Kills for the steps from an index on.
func KillsAfter(a *tool.Analysis, first int) bool {
	return slices.ContainsFunc(a.Trace.Steps[first:], func(step *shell.Step) bool { return killers.Has(argv.At(step.Args, 0)) })
}
