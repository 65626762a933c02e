package shell

import (
	"io/fs"
	"slices"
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

// doubt returns when a step gets past a refusal of name that the output shows. Any step that names it may be the cause.
func (r *run) doubt(name string, when cond) cond {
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

func (r *run) touch(p string) {
	if r.touched == nil {
		r.touched = map[string]bool{}
	}
	if len(r.touched) > 256 {
		p = Unknown // too many to compare with each test
	}
	r.touched[p] = true
}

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
		learn(r.atLeast(min(s.times, len(s.causes), 8), s.causes))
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

// refusals are how shells and wrappers end the line that says they could not start something.
var refusals = []string{
	": command not found", ": not found", ": No such file or directory", ": Permission denied",
	": Is a directory", ": Not a directory", ": cannot execute", ": Directory nonexistent", ": Read-only file system",
	": cannot overwrite existing file", ": bad interpreter", "' is not recognized as",
}

// refused reports whether the output says that the shell could not start or open name.
func (r *run) refused(name string) bool {
	output := r.cmd.Outcome.Output
	if name == "" || !strings.Contains(output, name) {
		return false
	}
	for line := range strings.Lines(output) {
		line = strings.TrimSpace(line)
		if !strings.Contains(line, name) {
			continue
		}
		if strings.HasPrefix(line, "(eval):") || strings.HasPrefix(line, "zsh:") {
			if strings.HasSuffix(line, ": "+name) {
				return true
			}
		}
		for _, refusal := range refusals {
			if before, _, ok := strings.Cut(line, refusal); ok && blames(before, name) {
				return true
			}
		}
	}
	return false
}

// blames reports whether text is a shell's or wrapper's name, and then name.
// "cat: x: No such file" blames cat's argument, and so does not count.
func blames(text, name string) bool {
	fields := strings.Split(text, ": ")
	last := strings.TrimRight(fields[len(fields)-1], "'’`\"")
	if len(fields) > 2 && strings.HasSuffix(fields[len(fields)-2], name) && strings.HasPrefix(last, "/") {
		last = name // "./x.py: /usr/bin/python: bad interpreter"
	}
	lead, ok := strings.CutSuffix(last, name)
	if !ok || lead != "" && lead == strings.TrimRight(lead, " '`\"‘") {
		return false
	}
	speaker := fields[0][strings.LastIndexAny(fields[0], "/ ")+1:]
	fromShell := strings.HasSuffix(speaker, "sh") || strings.Contains(text, ": line ") || strings.Contains(last, "The term")
	fromWrapper := strings.HasPrefix(speaker, "make") ||
		slices.Contains([]string{"env", "timeout", "nohup", "nice", "xargs", "sudo", "stdbuf", "time"}, speaker)
	return len(fields) == 1 || fromShell || fromWrapper
}
