package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts"
	"github.com/portao-gate/portao/hosts/native"
)

type statusReport struct {
	Root    string          `json:"root"`
	Off     bool            `json:"off"`
	Session *sessionReport  `json:"session"`
	Others  []sessionReport `json:"other_sessions"` // those with dirty files
	Notes   []check         `json:"notes"`          // why a block may not come
}

type sessionReport struct {
	ID      string      `json:"id"`
	Changed time.Time   `json:"changed"`
	Files   []dirtyFile `json:"files"`
	Damage  string      `json:"damage,omitempty"`
}

type dirtyFile struct {
	Name     string `json:"name"`
	Path     string `json:"path"`
	Standing string `json:"standing"`           // dirty, warned or gone
	Subagent string `json:"subagent,omitempty"` // who wrote it, if not the main agent
	Why      string `json:"why,omitempty"`
	Report   string `json:"report,omitempty"` // the coverage report behind Why
	// Functions are those that have changed since the file last ran, if that is known.
	Functions []string `json:"functions,omitempty"`

	mark *core.Mark
}

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the files that a session wrote and nobody ran",
		Long: `Shows the latest session's files: "dirty" ones block its next stop, "warned" ones
have had their block, and "gone" ones are deleted or stashed. It says who wrote
each, which of its functions changed, and why a command that came close did not
count.`,
		Example: `  portao status
  portao status --session 98deb9d9 --json`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
	}
	asJSON := jsonFlag(cmd)
	wanted := cmd.Flags().String("session", "", "a session's id, or its start (default: the latest)")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("session", func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		sessions, _ := readSessions(projectGate())
		return sessionIDs(sessions), cobra.ShellCompDirectiveNoFileComp
	}))
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		gate := projectGate()
		sessions, err := readSessions(gate)
		if err != nil {
			return failure{err, "Run `portao doctor`."}
		}
		report := statusReport{Root: gate.Disk.Native(gate.Root), Off: gate.Env.Off(), Others: []sessionReport{}, Notes: []check{}}
		chosen := 0
		if cmd.Flags().Changed("session") {
			chosen, err = chooseSession(sessions, *wanted, report.Root)
			if err != nil {
				return err
			}
		}
		for i, s := range sessions {
			if i == chosen {
				report.Session = &s
				for j, file := range s.Files {
					s.Files[j].Functions = gate.ChangedFunctions(file.mark)
				}
			} else if s.dirty() > 0 {
				report.Others = append(report.Others, s)
			}
		}
		report.Notes = append(report.Notes, checkRoot(gate)[1:]...)
		if report.Session == nil || report.Session.dirty() == 0 {
			report.Notes = append(report.Notes, checkIgnored(gate)...)
		}
		warnOfConfig(cmd, gate)
		return show(cmd, *asJSON, report, report.print)
	}
	return cmd
}

func projectStore(gate *core.Gate) *hosts.Store { return native.Host().Store(gate) }

// readSessions returns the project's sessions, newest first.
func readSessions(gate *core.Gate) (reports []sessionReport, err error) {
	store := projectStore(gate)
	sessions, err := store.Sessions()
	for _, s := range sessions {
		report := sessionReport{ID: s.Name, Changed: s.Changed, Files: []dirtyFile{}}
		state, damage := store.LoadFile(s.Name)
		if damage != nil {
			report.Damage = damage.Error()
		}
		for _, m := range state.Marks() {
			file := dirtyFile{Name: gate.Name(m.File), Path: gate.Disk.Native(m.File), Standing: "dirty", Subagent: m.Author, Why: m.Why.In("en"), mark: m}
			if m.Report != "" {
				file.Report = gate.Name(m.Report)
			}
			if !gate.Runnable(m) {
				file.Standing = "gone"
			} else if m.Warned {
				file.Standing = "warned"
			}
			report.Files = append(report.Files, file)
		}
		reports = append(reports, report)
	}
	return reports, err
}

func (s sessionReport) dirty() (n int) {
	for _, file := range s.Files {
		if file.Standing == "dirty" {
			n++
		}
	}
	return n
}

func sessionIDs(sessions []sessionReport) (ids []string) {
	for _, s := range sessions {
		ids = append(ids, s.ID)
	}
	return ids
}

func chooseSession(sessions []sessionReport, wanted, root string) (int, error) {
	ids := sessionIDs(sessions)
	if i := slices.Index(ids, core.StateName(wanted)); i >= 0 {
		return i, nil
	}
	matches := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return wanted == "" || !strings.HasPrefix(id, wanted) })
	switch {
	case len(matches) == 1:
		return slices.Index(ids, matches[0]), nil
	case len(matches) > 1:
		return 0, failure{fmt.Errorf("several sessions start with %q", wanted), "Choose from: " + brief(matches) + "."}
	case len(ids) > 0:
		return 0, failure{fmt.Errorf("session %q has no state, so its stop passes", wanted),
			"A stop sees only edits made under the same session_id. These have state: " + brief(ids) + "."}
	}
	return 0, failure{fmt.Errorf("no session has state in %s", root), "Run `portao doctor` if an edit should have been recorded."}
}

// brief joins the first few of some names.
func brief(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func (r statusReport) print(p printer) {
	if r.Off {
		p.line("%s switches both gates off: nothing is recorded or blocked.", red("PORTAO=off"))
	}
	p.line("Project %s", r.Root)
	if s := r.Session; s == nil {
		p.line("No session has state here. If an edit should have been recorded, run `portao doctor`.")
	} else {
		p.line("Session %s, last changed %s", bold(s.ID), s.Changed.Format(time.DateTime))
		s.print(p)
	}
	if len(r.Others) > 0 {
		p.line("\nOther sessions with dirty files (a stop sees only its own session_id; see --session):")
	}
	for _, s := range r.Others[:min(len(r.Others), maxListed)] {
		p.line("  %s  %s", s.ID, count(s.dirty(), "file"))
	}
	if len(r.Notes) > 0 {
		p.line("")
	}
	for _, note := range r.Notes {
		note.print(p)
	}
}

func (s sessionReport) print(p printer) {
	if s.Damage != "" {
		p.line("%s", yellow(s.Damage))
	}
	for _, file := range s.Files {
		standing, author := yellow(fmt.Sprintf("%-6s", file.Standing)), "the main agent"
		if file.Standing == "dirty" {
			standing = red(standing.text)
		}
		if file.Subagent != "" {
			author = "subagent " + file.Subagent
		}
		p.line("  %s  %s  (written by %s)", standing, file.Name, author)
		if len(file.Functions) > 0 {
			p.line("          changed functions: %s", strings.Join(file.Functions, ", "))
		}
		if file.Why != "" {
			p.line("          what came close did not count: %s", file.Why)
		}
		if file.Report != "" {
			p.line("          report: %s", file.Report)
		}
	}
	if n := s.dirty(); n > 0 {
		p.line("Its next stop is blocked for %s. `portao explain 'COMMAND'` shows what a command would clear.", count(n, "file"))
	} else {
		p.line("Nothing blocks its next stop.")
	}
}
