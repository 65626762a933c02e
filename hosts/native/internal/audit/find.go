package audit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Find returns the transcripts at the paths, each a file or a folder to search, oldest first.
// A Claude Code transcript brings its subagents' along. Files that cannot be read are left out and named.
func Find(paths []string) (found []Transcript, unreadable []string, err error) {
	seen := map[string]bool{}
	add := func(name string) {
		info, err := os.Stat(name)
		if err == nil && (seen[name] || !info.Mode().IsRegular()) {
			return
		}
		var t Transcript
		seen[name] = true
		if err == nil {
			t, err = readHead(name, info.Size())
		}
		if err != nil {
			unreadable = append(unreadable, name)
		} else {
			found = append(found, t)
		}
	}
	search := func(dir string) {
		_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error { // never fails
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				unreadable = append(unreadable, name)
			} else if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".jsonl") {
				add(name)
			}
			return nil
		})
	}
	for _, given := range paths {
		info, err := os.Stat(given)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", given, errors.Unwrap(err))
		}
		if !info.IsDir() && !info.Mode().IsRegular() {
			return nil, nil, fmt.Errorf("%s is neither a file nor a folder", given)
		}
		name, err := filepath.Abs(given)
		if err == nil {
			name, err = filepath.EvalSymlinks(name)
		}
		if err != nil {
			return nil, nil, err
		}
		if info.IsDir() {
			search(name)
			continue
		}
		add(name)
		if strings.HasSuffix(name, ".jsonl") {
			search(filepath.Join(strings.TrimSuffix(name, ".jsonl"), "subagents"))
		}
	}
	slices.SortStableFunc(found, func(a, b Transcript) int { return a.Started.Compare(b.Started) })
	return found, unreadable, nil
}

// Sessions groups each main transcript with its subagents', oldest first.
// A subagent's whose parent is not among them is left out: it has no turns of its own.
func Sessions(transcripts []Transcript) (sessions [][]Transcript, orphans int) {
	index := map[string]int{}
	for _, t := range transcripts {
		if !t.Subagent {
			index[t.Session], index[t.Path] = len(sessions), len(sessions)
			sessions = append(sessions, []Transcript{t})
		}
	}
	for _, t := range transcripts {
		if !t.Subagent {
			continue
		}
		parent, _, _ := strings.Cut(t.Path, string(filepath.Separator)+"subagents"+string(filepath.Separator))
		i, ok := index[parent+".jsonl"]
		if !ok {
			i, ok = index[cmp.Or(t.Session, parent+".jsonl")]
		}
		if ok {
			sessions[i] = append(sessions[i], t)
		} else {
			orphans++
		}
	}
	// A fork repeats a session's first turns without their subagents, so the original must come first.
	slices.SortStableFunc(sessions, func(a, b []Transcript) int {
		if order := a[0].Started.Compare(b[0].Started); order != 0 || len(a) == 1 || len(b) == 1 {
			return cmp.Or(order, len(b)-len(a))
		}
		return a[1].Started.Compare(b[1].Started)
	})
	return sessions, orphans
}
