package python

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/calls"
)

// lastTest is the one at which pytest gave up, as under -x. Later tests were collected, and did not run.
type lastTest struct {
	file       string
	names      []string // of its classes, and its own
	laterFiles map[string]bool
}

// lastTest reads it from the summary's "FAILED tests/test_a.py::Class::test[case] - …". The files are in the order of collection.
func (s *session) lastTest(files []string) (last lastTest) {
	if !s.r.Said("! stopping after ") || s.isReordered() {
		return last
	}
	for line := range s.r.Lines(".py::") {
		verdict, rest, _ := strings.Cut(line, " ")
		id := strings.Split(rest[:strings.IndexAny(rest+" ", " [")], "::")
		// The summary lists failures before errors, so the last line need not be of the last file.
		if at := slices.Index(files, s.r.Disk.Abs(s.dir, id[0])); at >= 0 && (verdict == "FAILED" || verdict == "ERROR") {
			files = files[at:]
			last.file, last.names = s.r.Disk.Real(files[0]), id[1:]
		}
	}
	if last.file != "" {
		last.laterFiles = map[string]bool{}
		for _, file := range files[1:] {
			last.laterFiles[s.r.Disk.Real(file)] = true
		}
	}
	return last
}

// isReordered reports whether tests may have run in another order than that of collection.
func (s *session) isReordered() bool {
	return s.Has("--ff --failed-first --nf --new-first --random-order") || s.r.Said("xdist.dsession", "Using --randomly-seed")
}

// cutoff returns the token of a file after which no test started.
func (last lastTest) cutoff(f *calls.File) int {
	if last.laterFiles[f.Path] {
		return -1
	}
	for i := 0; f.Path == last.file && i < len(f.Symbols); i++ {
		if s := f.Symbols[i]; slices.Equal(last.names, strings.Fields(s.Receiver+" "+s.Name)) {
			return s.First
		}
	}
	return len(f.Tokens)
}
