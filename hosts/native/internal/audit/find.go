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
	f := finder{seen: map[string]bool{}}
	for _, given := range paths {
		name, isDir, err := resolve(given)
		if err != nil {
			return nil, nil, err
		}
		if isDir {
			f.search(name)
			continue
		}
		f.add(name)
		if session, ok := strings.CutSuffix(name, ".jsonl"); ok {
			f.search(filepath.Join(session, "subagents"))
		}
	}
	slices.SortStableFunc(f.found, func(a, b Transcript) int { return a.Started.Compare(b.Started) })
	return f.found, f.unreadable, nil
}

// resolve returns the full path, with no links, of a file or folder that the person named.
func resolve(given string) (name string, isDir bool, err error) {
	info, err := os.Stat(given)
	if err != nil {
		return "", false, fmt.Errorf("%s: %w", given, errors.Unwrap(err))
	}
	if !info.IsDir() && !info.Mode().IsRegular() {
		return "", false, fmt.Errorf("%s is neither a file nor a folder", given)
	}
	name, err = filepath.Abs(given)
	if err == nil {
		name, err = filepath.EvalSymlinks(name)
	}
	return name, info.IsDir(), err
}

// finder gathers transcripts, each once.
type finder struct {
	seen       map[string]bool
	found      []Transcript
	unreadable []string
}

func (f *finder) add(name string) {
	info, err := os.Stat(name)
	if err == nil && (f.seen[name] || !info.Mode().IsRegular()) {
		return
	}
	var t Transcript
	f.seen[name] = true
	if err == nil {
		t, err = readHead(name, info.Size())
	}
	if err != nil {
		f.unreadable = append(f.unreadable, name)
	} else {
		f.found = append(f.found, t)
	}
}

func (f *finder) search(dir string) {
	_ = filepath.WalkDir(dir, func(name string, entry fs.DirEntry, err error) error { // never fails
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			f.unreadable = append(f.unreadable, name)
		} else if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".jsonl") {
			f.add(name)
		}
		return nil
	})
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
