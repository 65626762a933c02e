package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts/native/internal/audit"
	"github.com/portao-gate/portao/hosts/native/internal/setup"
)

const (
	maxListed = 20
	auditNote = "Judged by today's files and config: imports, tasks and folders may have changed since."
)

func auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit [PATH...]",
		Short: "Count the past turns that ended on unrun code",
		Long: `Replays past Claude Code and Codex transcripts through the gate, and reports the
turns that it would have blocked. A PATH is a transcript or a folder of them;
with none, it reads this project's. It changes nothing and needs no init.`,
		Example: `  portao audit
  portao audit ~/.claude/projects ~/.codex/sessions --json`,
	}
	asJSON := jsonFlag(cmd)
	all := cmd.Flags().Bool("all", false, fmt.Sprintf("list every file, not the first %d", maxListed))
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		gate, own := projectGate(), len(paths) == 0
		if own {
			paths = transcriptFolders()
		}
		transcripts, unreadable, err := audit.Find(paths)
		if err != nil {
			return failure{err, "Give a transcript (.jsonl) or a folder that holds some."}
		}
		sessions, orphans := audit.Sessions(transcripts)
		if own {
			sessions = slices.DeleteFunc(sessions, func(s []audit.Transcript) bool {
				return s[0].Root == "" || !gate.Disk.Within(gate.Root, gate.Disk.Real(gate.Disk.Abs("/", s[0].Root)))
			})
		}
		bar := newProgress(newPrinter(cmd.ErrOrStderr()), sessions)
		report := audit.Run(sessions, bar.update)
		bar.clear()
		if !own {
			report.Orphans = orphans
		}
		report.Unread = append(report.Unread, unreadable...)
		if report.Sessions == 0 && !own {
			return noSessions(report)
		}
		return show(cmd, *asJSON, struct {
			audit.Report
			Note string `json:"note"`
		}{report, auditNote}, func(p printer) { printAudit(p, gate, report, *all) })
	}
	return cmd
}

func transcriptFolders() (folders []string) {
	for _, a := range setup.Agents() {
		for _, name := range a.Transcripts {
			home, homeErr := a.Home()
			if _, err := os.Stat(filepath.Join(home, name)); homeErr == nil && err == nil {
				folders = append(folders, filepath.Join(home, name))
			}
		}
	}
	return folders
}

func noSessions(report audit.Report) error {
	switch {
	case report.Orphans > 0:
		return failure{errors.New("there are only subagents' transcripts there"), "Give their session's transcript too, or the folder that holds both."}
	case len(report.Unread) > 0:
		return failure{fmt.Errorf("%s is not a transcript that audit can read", report.Unread[0]),
			"It reads the UTF-8 .jsonl files that Claude Code and Codex write."}
	}
	return failure{errors.New("there is no .jsonl file with a message there"), "Transcripts are in ~/.claude/projects and ~/.codex/sessions."}
}

func printAudit(p printer, gate *core.Gate, r audit.Report, all bool) {
	if r.Sessions == 0 {
		p.line("No Claude Code or Codex session started in %s.", gate.Disk.Native(gate.Root))
		p.line("Name the transcripts to read, as in `portao audit ~/.claude/projects`.")
	} else {
		p.line("%s, %s, %.1f MB of transcripts.", count(r.Sessions, "session"), count(r.Turns, "turn"), float64(r.Bytes)/1e6)
	}
	if r.EditingTurns > 0 {
		p.line("%s ended with unrun code (%.0f%%).", bold(fmt.Sprintf("%d of %s", r.UnrunTurns, count(r.EditingTurns, "editing turn"))),
			100*float64(r.UnrunTurns)/float64(r.EditingTurns))
	} else if r.Sessions > 0 {
		p.line("No finished turn edited code.")
	}
	for i, reason := range r.Reasons {
		if i == 0 {
			p.line("\nTurns  Why")
		}
		p.line("%5d  %s", reason.Turns, reason.Why)
	}
	printUnrunFiles(p, gate, r.Files, all)
	if r.Sessions > 0 {
		p.line("\n%s", auditNote)
	}
	if r.SkippedLines > 0 {
		p.line("Skipped %s: not JSON, or over %d MiB.", count(r.SkippedLines, "line"), audit.MaxLine>>20)
	}
	if r.Orphans > 0 {
		p.line("Left out %s of subagents whose session is not there.", count(r.Orphans, "transcript"))
	}
	if r.SkippedCalls > 0 {
		p.line("Skipped %s that a script made in a way that audit cannot follow.", count(r.SkippedCalls, "tool call"))
	}
	if len(r.Unread) > 0 {
		p.line("Left out %s that audit cannot read, such as %s.", count(len(r.Unread), "file"), r.Unread[0])
	}
}

func printUnrunFiles(p printer, gate *core.Gate, files []audit.File, all bool) {
	for i, file := range files {
		if i == 0 {
			p.line("\nTurns  Last        File")
		} else if i == maxListed && !all {
			p.line("       and %d more; --all lists them", len(files)-i)
			break
		}
		var notes []string
		if file.Why != "" {
			notes = append(notes, file.Why)
		}
		if file.Gone {
			notes = append(notes, "no longer on disk")
		}
		name := gate.Name(gate.Disk.Abs("/", file.Path))
		if len(notes) > 0 {
			name += "  (" + strings.Join(notes, "; ") + ")"
		}
		p.line("%5d  %s  %s", file.Turns, file.Last.Local().Format(time.DateOnly), name)
	}
}

// progress shows how far a long audit is: in place on a terminal, and in a rare line elsewhere.
type progress struct {
	printer
	total, checked int64
	next           time.Time
	shown          bool
}

func newProgress(p printer, sessions [][]audit.Transcript) *progress {
	bar := &progress{printer: p, next: time.Now().Add(time.Second / 2)}
	for _, t := range slices.Concat(sessions...) {
		bar.total += t.Size
	}
	return bar
}

func (b *progress) update(done int64) {
	if done-b.checked < 1<<20 {
		return
	}
	b.checked = done
	if time.Now().Before(b.next) {
		return
	}
	text := fmt.Sprintf("Read %d of %d MB", done/1e6, b.total/1e6)
	if b.terminal {
		fmt.Fprint(b.out, "\r"+text)
		b.next, b.shown = time.Now().Add(time.Second/10), true
	} else {
		b.line("%s", text)
		b.next = time.Now().Add(5 * time.Second)
	}
}

func (b *progress) clear() {
	if b.shown {
		fmt.Fprintf(b.out, "\r%40s\r", "")
	}
}
