package tool

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
)

// What a command is about to do. Its globs, loops and searches match other files once it has run,
// and its end may never be reported, so the gate notes this beforehand and later asks the disk.

// Writes returns the code files that the command may author.
func (a *Analysis) Writes() []string {
	files := a.unfollowed()
	for step, act := range a.actions {
		if len(act.writes) > 0 && a.Trace.Started(step) != shell.No {
			for _, w := range act.writes {
				files = append(files, w.File)
				if to := a.movedTo[a.Disk.Key(w.File)]; to != "" && a.IsCode(to) {
					files = append(files, to)
				}
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// HasMoves reports whether the command moves any file or folder by name.
func (a *Analysis) HasMoves() bool { return len(a.moves) > 0 }

// MovesPath reports whether the command moves a file, or a folder above it.
func (a *Analysis) MovesPath(file string) bool {
	for source := range disk.Up(file) {
		if a.movedTo[a.Disk.Key(source)] != "" {
			return true
		}
	}
	return false
}

// PlannedMoves returns, in order, the old and new names of the files among these that the command would move.
func (a *Analysis) PlannedMoves(files []string) (moves [][2]string) {
	r := &resolver{Analysis: a, files: map[string]*Tracked{}}
	for _, file := range files {
		r.put(&Tracked{Dirty: Dirty{File: file}})
	}
	for _, move := range a.moves {
		r.carry(move[0], move[1])
	}
	for _, e := range r.effects {
		moves = append(moves, [2]string{e.File, e.To})
	}
	return moves
}

// MoveSources returns, by each new name that the command gives, the old one.
func (a *Analysis) MoveSources() map[string]string {
	sources := map[string]string{}
	for _, move := range a.moves {
		sources[move[1]] = move[0]
	}
	return sources
}

// RunsFirst reports whether a step that may execute code comes before one that changes files.
func (a *Analysis) RunsFirst() bool {
	ran := false
	for _, step := range a.Trace.Steps {
		if act := a.actions[step]; act != nil {
			if ran && step.Typed && (act.changes || len(act.writes) > 0) {
				return true
			}
			ran = ran || act.executes
		}
	}
	return false
}

// wordEnds separate the words of a command that could not be parsed.
const wordEnds = " \t\r\n'\"`;&|<>()=,"

// unfollowed returns the code files that a command names, if it could not be followed to its end. It may have written any.
func (a *Analysis) unfollowed() (files []string) {
	if a.Trace.Err == nil || a.Replay {
		return nil
	}
	dirs, previous, seen := []string{a.command.Dir}, "", map[string]bool{}
	for word := range strings.FieldsFuncSeq(a.command.Text, func(r rune) bool { return strings.ContainsRune(wordEnds, r) }) {
		if len(word) > disk.MaxPath || len(seen) > MaxListed || len(files) > MaxSearched {
			continue
		}
		if previous == "cd" && len(dirs) < maxHops {
			dirs = append(dirs, a.Disk.Abs(dirs[len(dirs)-1], word))
			clear(seen)
		}
		previous = word
		if path.Ext(word) == "" || seen[word] || a.LanguageOf(word) == nil && !a.IsCode(a.Disk.Abs(a.Root, word)) {
			continue
		}
		seen[word] = true
		if strings.Contains(word, "$") || word == path.Ext(word) { // as in $name.py and "$name".py
			folder, _, _ := strings.Cut(word, "$")
			word = path.Join(folderOf(folder), "*"+path.Ext(word))
		}
		for _, dir := range dirs {
			matches := []string{a.Disk.Abs(dir, word)}
			if strings.Contains(word, "*") && !strings.Contains(word, "{") {
				matches = a.Disk.Glob(matches[0])
			}
			for _, file := range matches {
				if a.IsCode(a.Disk.Real(file)) {
					files = append(files, a.Disk.Real(file))
				}
			}
		}
	}
	return files
}

// findUnfollowed adds the moves and edits that the disk shows, if the command could not be followed to its end.
func (r *resolver) findUnfollowed() {
	if r.Trace.Err != nil && !r.Replay && strings.Contains(r.command.Text, "mv ") {
		r.findMoved([]string{r.command.Dir})
	}
	for _, file := range r.unfollowed() {
		t := r.files[r.Disk.Key(file)]
		if (t == nil || !t.Own) && r.Disk.Exists(file) && r.Changed(file) {
			r.track(file).Own = true
			r.Emit(evidence.Effect{Kind: evidence.Authored, File: file, Reason: evidence.Written})
		}
	}
}
