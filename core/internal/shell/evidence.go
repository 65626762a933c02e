package shell

import (
	"io/fs"
	"strings"
)

// evidence is what the walk gathers for conclude to weigh.
type evidence struct {
	signs     []*sign
	signed    []*sign // in the order that steps were found to explain them
	signIndex map[string]*sign
	fileTests []fileTest
	presumed  []cond          // what held unless firmer facts disagree
	touched   map[string]bool // paths that the command creates, changes or removes
	made      map[string]bool // folders that it has made so far
	lines     map[string]bool // of the output, once needed
}

// A sign is something in the output that only certain steps can have printed.
type sign struct {
	times  int
	causes []cond
}

// A fileTest is a question about a path, asked during the command and answered after it.
type fileTest struct {
	path  string
	holds cond
	check func(fs.FileInfo) bool
}

// sign records that the output holds something so many times, and one condition under which a step would print it.
func (r *run) sign(key string, times int, cause cond) {
	s := r.signIndex[key]
	if s == nil {
		if r.signIndex == nil {
			r.signIndex = map[string]*sign{}
		}
		s = &sign{times: times}
		r.signs, r.signIndex[key] = append(r.signs, s), s
	}
	r.signed = append(r.signed, s)
	if cause != never {
		s.causes = append(s.causes, cause)
	}
}

// notRefused is for a name that the output says could not be started or opened. Any step that uses the name may be
// the one that failed, so it returns a new unknown: that this step, which is reached under when, was not.
func (r *run) notRefused(name string, when cond) cond {
	passed := r.fresh()
	r.sign("refusal of "+name, 1, r.unless(when, passed))
	return passed
}

// printed reports whether the output has exactly this line.
func (r *run) printed(line string) bool {
	if r.lines == nil {
		r.lines = map[string]bool{}
		for l := range strings.Lines(r.cmd.Outcome.Output) {
			r.lines[strings.TrimSpace(l)] = true
		}
	}
	line = strings.TrimSpace(line)
	return line != "" && r.lines[line]
}

// maxTouched bounds the paths that each question about a file is compared with.
const maxTouched = 256

// touch records that the command creates, changes or removes a path.
func (r *run) touch(p string) {
	if r.touched == nil {
		r.touched = map[string]bool{}
	}
	if len(r.touched) > maxTouched {
		p = Unknown
	}
	r.touched[p] = true
}

// testFile returns an unknown for a question about a path, which the disk may answer once the command has been followed.
func (r *run) testFile(p string, check func(fs.FileInfo) bool) cond {
	holds := r.fresh()
	if Known(p) {
		r.fileTests = append(r.fileTests, fileTest{p, holds, check})
	}
	return holds
}

// settled reports whether a path is now as it was throughout the command.
func (r *run) settled(p string) bool {
	for touched := range r.touched {
		if !Known(touched) || r.cmd.Disk.Within(touched, p) || r.cmd.Disk.Within(p, touched) && !r.predates(p) {
			return false
		}
	}
	return r.cmd.Disk.IsDir(p) || r.predates(p)
}

func (r *run) predates(p string) bool {
	started := r.cmd.Outcome.Started
	return started.IsZero() || r.cmd.Disk.ModTime(p).Before(started)
}

// maxCauses bounds the steps that one sign can prove to have started, since the formula grows with each.
const maxCauses = 8

// conclude gathers the facts, firmest first. One that contradicts the firmer ones is dropped.
func (r *run) conclude(ok cond) {
	learn := func(fact cond) {
		if known := r.and(r.known, fact); known != never {
			r.known = known
		}
	}
	outcome := r.cmd.Outcome
	if outcome.Ending == Exited {
		learn(r.pick(ok, truth(outcome.Code == 0), truth(outcome.Code != 0)))
	}
	for _, s := range r.signs {
		learn(r.atLeast(min(s.times, len(s.causes), maxCauses), s.causes))
	}
	for _, t := range r.fileTests {
		if r.settled(t.path) {
			info, err := r.cmd.Disk.Stat(t.path)
			holds := err == nil && t.check(info)
			learn(r.pick(t.holds, truth(holds), truth(!holds)))
		}
	}
	r.proven = r.known
	if outcome.Whole && (outcome.Code == 0 || outcome.Output != "") {
		for _, fact := range r.presumed {
			learn(fact)
		}
	}
}
