package core

import (
	"time"

	"github.com/portao-gate/portao/core/agent"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

// editChanges returns the files that an edit tool names, resolved, and the key of its call.
func (g *Gate) editChanges(ev *agent.Event) (changes []tool.Change, key string) {
	changes = tool.ReadPatch(ev.Patch)
	if ev.File != "" {
		changes = append(changes, tool.Change{File: ev.File})
	}
	var subject []string
	for i, c := range changes {
		changes[i].File = g.Disk.Real(g.Disk.Abs(g.dir(ev), c.File))
		if c.From != "" {
			changes[i].From = g.Disk.Real(g.Disk.Abs(g.dir(ev), c.From))
		}
		subject = append(subject, changes[i].File)
	}
	return changes, callKey(ev, subject...)
}

// beforeEdit notes the code that an edit is about to change, which most clients do not report afterwards.
func (g *Gate) beforeEdit(ev *agent.Event, now time.Time) Decision {
	changes, key := g.editChanges(ev)
	var files []string
	for _, c := range changes {
		if !c.Deleted && g.isCode(c.File) {
			files = append(files, c.File)
		}
	}
	if key == "" || len(files) == 0 {
		return Decision{}
	}
	call := g.newCall(ev, now, files)
	for _, c := range changes {
		if c.From != "" && g.isCode(c.From) {
			call.Code[c.File] = g.codeOnDisk(c.From)
		}
	}
	return g.announce(key, call, nil)
}

// edited marks the files of an edit tool's call.
func (g *Gate) edited(ev *agent.Event, now time.Time) Decision {
	changes, key := g.editChanges(ev)
	d := deed{call: key, author: ev.Subagent, started: now, ended: now}
	editsConfig := false
	for _, c := range changes {
		editsConfig = editsConfig || g.isConfig(c.File) || g.isConfig(c.From)
		d.effects = append(d.effects, g.editEffects(c)...)
	}
	if len(d.effects) == 0 && !editsConfig {
		return Decision{}
	}
	if ev.File != "" && !ev.Clipped {
		file := changes[len(changes)-1].File
		d.before, d.after = g.reportedCode(file, ev.Before), g.reportedCode(file, ev.After)
	}
	apply := func(s *State) agent.Verdict {
		d, call := d, s.Calls[key]
		_, d.since = callTimes(ev, call, now)
		if call != nil {
			d.before = call.Code
		}
		// With neither an id nor an announcement, a second edit of a file looks just like the first arriving again.
		repeatable := call != nil || ev.Call != "" || s.LastCall == key
		g.conclude(key, func(s *State) {
			g.apply(s, d)
			s.ConfigEdited = s.ConfigEdited || editsConfig
		})(s)
		if !repeatable {
			s.LastCall = ""
		}
		return agent.Verdict{}
	}
	return Decision{Edits: len(authored(d.effects)) > 0, Apply: apply}
}

func (g *Gate) editEffects(c tool.Change) (effects []evidence.Effect) {
	if !g.isCode(c.File) {
		if c.From != "" {
			effects = append(effects, evidence.Effect{Kind: evidence.Moved, File: c.From})
		}
		return effects
	}
	if c.From != "" && c.From != c.File {
		effects = append(effects, evidence.Effect{Kind: evidence.Moved, File: c.From, To: c.File})
	}
	if c.Deleted {
		return append(effects, evidence.Effect{Kind: evidence.Removed, File: c.File})
	}
	return append(effects, evidence.Effect{Kind: evidence.Authored, File: c.File, Absent: g.Disk.Gone(c.File)})
}

// reportedCode returns the code in a text that an event gives for a file, if it gives one.
func (g *Gate) reportedCode(file string, text *string) map[string]change.Fingerprint {
	if text == nil {
		return nil
	}
	return map[string]change.Fingerprint{file: g.project().Fingerprint(file, *text)}
}
