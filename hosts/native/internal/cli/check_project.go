package cli

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/hosts"
)

// checkRoot says where the project is, and then what suggests that the hook and the person disagree on that.
func checkRoot(gate *core.Gate) []check {
	view, root := gate.Disk, gate.Disk.Native(gate.Root)
	here, named := currentFolder(gate), gate.Env.Getenv("CLAUDE_PROJECT_DIR") != ""
	source := "the current folder"
	if named {
		source = "from CLAUDE_PROJECT_DIR"
	} else if marker := view.First(gate.Root, core.ConfigName); marker != "" {
		source = "it has " + core.ConfigName
	} else if core.HasGit(view, gate.Root) {
		source = "it has .git"
	}
	checks := []check{{passed, "project", fmt.Sprintf("%s (%s)", root, source), ""}}
	const fix = "Unset it, or set it to the project's top folder."
	if !view.IsDir(gate.Root) {
		return append(checks, check{failed, "project", "wrong root: CLAUDE_PROJECT_DIR names a folder that does not exist", fix})
	}
	if !view.Within(gate.Root, here) {
		return append(checks, check{failed, "project", "wrong root: CLAUDE_PROJECT_DIR does not hold the current folder, " + view.Native(here), fix})
	}
	for dir := range disk.Up(here) {
		if dir != gate.Root && view.IsDir(path.Join(dir, core.StateDir)) && (view.Within(gate.Root, dir) || tracksInside(gate, dir)) {
			checks = append(checks, check{warning, "project", "another root: the hook has also kept state in " + view.Native(dir),
				"Edits recorded under one root are not seen from another. Start the agent, and portao, in one folder."})
		}
	}
	return checks
}

// tracksInside reports whether the state in a folder above the project holds any of the project's files.
func tracksInside(gate *core.Gate, above string) bool {
	outer := *gate
	outer.Root = above
	sessions, _ := readSessions(&outer) // state that cannot be read shows nothing
	return slices.ContainsFunc(sessions, func(s sessionReport) bool {
		return slices.ContainsFunc(s.Files, func(f dirtyFile) bool { return gate.Disk.Within(gate.Root, gate.Disk.Abs("/", f.Path)) })
	})
}

// checkIgnored names code that the gate does not track because of where it is.
func checkIgnored(gate *core.Gate) (checks []check) {
	const maxWalk = 2000
	for _, folder := range gate.Config().Ignored {
		files, _ := gate.Disk.Walk(path.Join(gate.Root, folder), maxWalk)
		files = slices.DeleteFunc(files, func(file string) bool {
			// An agent's own hooks and worktrees are no surprise.
			return !strings.Contains(gate.Skips(file), "pastas_ignoradas") || strings.HasPrefix(gate.Name(file), ".claude/hooks/") ||
				strings.HasPrefix(gate.Name(file), ".claude/worktrees/")
		})
		if len(files) == 0 {
			continue
		}
		newest := slices.MaxFunc(files, func(a, b string) int { return gate.Disk.ModTime(a).Compare(gate.Disk.ModTime(b)) })
		checks = append(checks, check{noted, "ignored", fmt.Sprintf("%s never blocks: %s", gate.Name(newest), gate.Skips(newest)),
			"To track code there, set pastas_ignoradas in " + core.ConfigName + "."})
	}
	return checks
}

func checkFiles(gate *core.Gate, names []string) (checks []check) {
	for _, name := range names {
		file := gate.Disk.Real(gate.Disk.Abs(currentFolder(gate), name))
		switch why := gate.Skips(file); {
		case gate.Disk.IsDir(file):
			checks = append(checks, check{failed, "file", name + " is a folder", "Name a file in it."})
		case why != "":
			checks = append(checks, check{failed, "file", gate.Name(file) + " is not tracked: " + why, "Set that key in " + core.ConfigName + "."})
		default:
			checks = append(checks, check{passed, "file", gate.Name(file) + " is tracked", ""})
		}
	}
	return checks
}

func checkState(gate *core.Gate) []check {
	sessions, err := readSessions(gate)
	if err == nil {
		err = tryWriting(gate, projectStore(gate).Dir)
	}
	if err != nil {
		return []check{{failed, "state", err.Error(), "The gate forgets every edit until it can write in " + core.StateDir + "."}}
	}
	checks := []check{{passed, "state", fmt.Sprintf("%s can be written; %s", core.StateDir, count(len(sessions), "session")), ""}}
	var waiting []string
	for _, s := range sessions {
		if s.Damage != "" {
			checks = append(checks, check{warning, "state", fmt.Sprintf("session %s: %s", s.ID, s.Damage),
				"The hook keeps what it can read; the file is safe to delete."})
		}
		if s.dirty() > 0 {
			waiting = append(waiting, s.ID)
		}
	}
	if len(waiting) > 0 {
		checks = append(checks, check{noted, "session", "dirty files wait in session " + brief(waiting),
			"A stop with another session_id does not see them. `portao status` lists them."})
	}
	return checks
}

// tryWriting creates and removes a file in dir or, if it is not there yet, where it would be made.
func tryWriting(gate *core.Gate, dir string) error {
	for dir != gate.Root && gate.Disk.Gone(dir) {
		dir = path.Dir(dir)
	}
	file, err := os.CreateTemp(gate.Disk.Native(dir), ".portao-doctor-")
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", gate.Disk.Native(dir), errors.Unwrap(err))
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

func checkFaults(gate *core.Gate) (checks []check) {
	const shown, recent = 5, 7 * 24 * time.Hour
	faults, err := projectStore(gate).Faults()
	if err != nil {
		return []check{{warning, "faults", "cannot read the log: " + err.Error(), ""}}
	}
	faults = slices.DeleteFunc(faults, func(f hosts.Fault) bool { return time.Since(f.At) > recent })
	if len(faults) == 0 {
		return []check{{passed, "faults", "none in the last 7 days", ""}}
	}
	for _, f := range faults[max(len(faults)-shown, 0):] {
		checks = append(checks, check{warning, "faults", f.At.Local().Format(time.DateTime) + " " + f.Message, ""})
	}
	var logs []string
	for _, f := range faults {
		logs = append(logs, gate.Name(f.Log))
	}
	slices.Sort(logs)
	checks[len(checks)-1].Fix = fmt.Sprintf("%s in the last 7 days; delete %s to start afresh.",
		count(len(faults), "fault"), strings.Join(slices.Compact(logs), " and "))
	return checks
}
