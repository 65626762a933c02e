package python

import (
	"cmp"
	"path"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// A migration's tool loads them all, and runs only those that it applies. Its output says which.

// applyMigrations follows those of a Django site's migrations that a command applied or took back.
// A new test database gets them all.
func (s *djangoSite) applyMigrations(all bool) {
	r := s.run
	for _, file := range r.Unsettled() {
		if path.Base(path.Dir(file)) != "migrations" {
			continue
		}
		name := path.Base(path.Dir(path.Dir(file))) + "." + disk.Stem(file) + "..."
		applied := r.Said("Applying "+name, "Unapplying "+name) && !r.Said(name+" FAKED")
		if applied || all && r.Disk.Within(s.Dir, file) || disk.Stem(file) == "__init__" {
			s.runWhole(file)
		} else {
			r.Miss(file, evidence.NotApplied)
		}
	}
}

// runWhole runs a file all of whose functions its tool calls.
func (p *Python) runWhole(file string) {
	if p.launch(file) {
		p.run.Ran(file, evidence.ByConvention, "")
	}
}

func alembic(c *tool.Call) {
	o := argv.Grammar{Valued: "-c --config -n --name -x -m --message --tag"}.Parse(c.Arguments)
	if o.Has(argv.Informational + " -h") {
		return
	}
	config := c.Path(cmp.Or(o.Value("-c --config"), "alembic.ini"))
	text, _ := c.Disk.Text(config)
	location := "alembic"
	for line := range strings.Lines(text) {
		if key, value, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "script_location" {
			location = strings.ReplaceAll(strings.TrimSpace(value), "%(here)s", path.Dir(config))
		}
	}
	verb := argv.At(o.Operands, 0)
	if argv.Words("upgrade downgrade current stamp check").Has(verb) || o.Has("--autogenerate") {
		migrate(c, c.Path(location), verb)
	}
}

var alembicSigns = tool.Signs{
	Runner: "alembic",
	Hints:  tool.Marks{"Context impl ", "Running upgrade ", "Running downgrade ", "env.py\", line %d"},
	Open:   true,
}

// migrate describes Alembic's run of env.py in a folder, and of the revisions that the verb applies.
func migrate(c *tool.Call, dir, verb string) {
	c.MustShow(&alembicSigns)
	c.Runs(func(r *tool.Run) {
		p := newPython(r, r.Walk(evidence.ByConvention), c.Dir, c.Dir)
		p.runWhole(dir + "/env.py")
		for _, file := range r.Unsettled() {
			switch {
			case !r.Disk.Within(r.Disk.Real(dir+"/versions"), file):
			case isApplied(r, file, verb) && p.launch(file):
				p.Enter(file, verb)
			default:
				r.Miss(file, evidence.NotApplied)
			}
		}
	})
}

// isApplied reports whether Alembic logged a revision's step. With its log switched off, a success stands for all of them.
func isApplied(r *tool.Run, file, verb string) bool {
	if !r.Said("Context impl ", "Running upgrade ", "Running downgrade ") {
		return verb == "upgrade" && r.Trace.Succeeded(r.Step) == shell.Yes
	}
	source, _ := r.Disk.Text(file)
	_, rest, _ := strings.Cut("\n"+source, "\nrevision")
	quoted := strings.FieldsFunc(rest, func(r rune) bool { return r == '"' || r == '\'' })
	id := argv.At(quoted, 1)
	return id != "" && r.Shows(tool.Marks{"Running upgrade %s-> " + id + ",", "Running upgrade %s-> " + id + "$", "Running downgrade " + id + " ->"})
}
