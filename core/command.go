package core

import (
	"slices"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/lang"
	"github.com/portao-gate/portao/core/internal/serve"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

func (g *Gate) project() *tool.Project {
	config := g.Config()
	return &tool.Project{
		Catalog: lang.Catalog, Disk: g.Disk, Root: g.Root, OS: g.Env.OS, Arch: g.Env.Arch, IsCode: g.isCode,
		Strict: config.Strict, NeedsProof: config.Coverage, Runners: config.Runners, Replay: g.Env.Replay,
	}
}

func (g *Gate) analyse(ev *agent.Event, dir string, outcome shell.Outcome) *tool.Analysis {
	env := map[string]string{}
	if g.Disk.Home != "" {
		env["HOME"] = g.Disk.Home
	}
	for _, name := range []string{"TMPDIR", "SHELL"} {
		if value := g.Env.Getenv(name); value != "" {
			env[name] = value
		}
	}
	return tool.Analyse(g.project(), shell.Command{
		Text: ev.Command, PowerShell: ev.PowerShell, Dir: dir, Env: env, Outcome: outcome, Disk: g.Disk,
	})
}

func commandKey(ev *agent.Event) string { return callKey(ev, ev.Command, ev.WorkDir) }

// namesConfig reports whether a command may touch the config, by whatever program.
func namesConfig(ev *agent.Event) bool {
	return substr.ContainsAny(ev.Command, "mentor.", "*.json")
}

// worthRemembering reports whether the end of a command is judged better for knowing how things stood at its start.
func worthRemembering(ev *agent.Event, a *tool.Analysis) bool {
	return a.Executes() || a.Changes() || a.Trace.Err != nil || namesConfig(ev) || serve.Kills(a)
}

// beforeCommand asks for a prediction, and notes where the command starts and what it may change.
func (g *Gate) beforeCommand(ev *agent.Event, at Moment) Decision {
	analysis := g.analyse(ev, g.dir(ev), shell.Outcome{})
	if analysis.Executes() && g.Config().Prediction {
		switch g.predicted(ev, at.Waited) {
		case askAgain:
			return Decision{AskAgain: true}
		case deny:
			return Decision{Verdict: agent.Verdict{Deny: g.denialMessage()}}
		}
	}
	key := commandKey(ev)
	if key == "" || !worthRemembering(ev, analysis) {
		return Decision{}
	}
	files := analysis.Writes()
	if namesConfig(ev) {
		files = slices.Insert(files, 0, g.configFile())
	}
	call := g.newCall(ev, at.Now, files)
	call.RunsFirst, call.WritesLater = analysis.RunsFirst(), analysis.WritesLater()
	if !analysis.HasMoves() {
		return g.announce(key, call, nil)
	}
	for to, from := range analysis.MoveSources() {
		if call.Before[to] == noFile && g.isCode(from) { // a file that is moved and then edited is not new
			call.Code[to] = g.codeOnDisk(from)
		}
	}
	return g.announce(key, call, analysis.PlannedMoves)
}
