package imports

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/substr"
)

// Failures is what a command's output says about files that failed. Each language reads its own errors into it.
type Failures struct {
	disk        *disk.View
	broken      map[string][]Site // failed to compile; by base name
	crashed     map[string][]Site // raised an error while loading
	outermost   []Site            // the script at the bottom of each stack trace
	missing     map[string]bool   // imports that were not found, as written
	inlineCrash int
}

// Site is a place that the output names, by a path that may be relative.
type Site struct {
	File string
	Line int
}

// ParseSite reads "file:12", "file:12:3: …" or "file(12,3): …" at the start of text.
func ParseSite(text string) (s Site, rest string, ok bool) {
	for i := 2; i < min(len(text)-1, 1024); i++ {
		// A script may have no extension, and is then known by its full path.
		if text[i] != ':' && text[i] != '(' || path.Ext(text[:i]) == "" && !path.IsAbs(text) {
			continue
		}
		digits := strings.TrimPrefix(text[i+1:], "[")
		rest = strings.TrimLeft(digits, "0123456789")
		if line, err := strconv.Atoi(digits[:len(digits)-len(rest)]); err == nil {
			file := text[:i]
			if address, isURL := strings.CutPrefix(file, "file://"); isURL {
				file = disk.UnescapeURL(address)
			}
			return Site{file, line}, strings.TrimLeft(rest, "0123456789:,)] -"), true
		}
	}
	return Site{}, "", false
}

// A FailureReader adds what one language's tools say in an output, whose lines have lost their indentation.
type FailureReader func(f *Failures, lines []string)

// ReadFailures reads the errors that compilers write alike, as "file:12: error: …", and lets each reader add its own.
func ReadFailures(view *disk.View, output string, readers []FailureReader) *Failures {
	f := &Failures{disk: view}
	if !strings.Contains(output, "rror") && !strings.Contains(output, "ERROR") && !strings.Contains(output, "Traceback") {
		return f
	}
	f.broken, f.crashed, f.missing = map[string][]Site{}, map[string][]Site{}, map[string]bool{}
	lines := strings.Split(output, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
		if !strings.Contains(line, "rror") && !strings.Contains(line, "ERROR") {
			continue
		}
		if site, rest, ok := ParseSite(lines[i]); ok && substr.HasAnyPrefix(rest, "error:", "fatal error:", "ERROR:", "syntax error") {
			f.AddBroken(site)
		}
	}
	for _, read := range readers {
		read(f, lines)
	}
	return f
}

// AddBroken notes a file that failed to compile.
func (f *Failures) AddBroken(s Site) { f.add(f.broken, s) }

// AddCrash notes a frame of a file's top level. The outermost one is that of the script that was started.
func (f *Failures) AddCrash(s Site, outermost bool) {
	f.add(f.crashed, s)
	if outermost {
		f.outermost = append(f.outermost, s)
	}
}

// AddInlineCrash notes the line at which code on the command line raised an error.
func (f *Failures) AddInlineCrash(line int) { f.inlineCrash = line }

// AddMissing notes the import that a line names after one of the leads, up to a quote or a space.
func (f *Failures) AddMissing(line string, leads ...string) {
	for _, lead := range leads {
		if _, name, found := strings.Cut(line, lead); found {
			f.missing[name[:strings.IndexAny(name+" ", `'" `)]] = true
		}
	}
}

// Follows reports whether one of the few lines after line i, which may quote the source, starts with one of the prefixes.
func Follows(lines []string, i int, prefixes ...string) bool {
	const quoted = 5
	return slices.ContainsFunc(lines[i+1:min(i+1+quoted, len(lines))], func(line string) bool { return substr.HasAnyPrefix(line, prefixes...) })
}

func (f *Failures) add(sites map[string][]Site, s Site) {
	if f.disk.Windows && strings.Index(s.File, ":") == 2 { // a URL has a slash before the drive
		s.File = s.File[1:]
	}
	if f.disk.IsAbs(s.File) {
		s.File = f.disk.Real(f.disk.Abs("/", s.File))
	} else {
		s.File = f.disk.Abs("/", s.File) // only its end is known
	}
	if base := f.disk.Key(path.Base(s.File)); len(sites[base]) < 100 {
		sites[base] = append(sites[base], s)
	}
}

func (f *Failures) find(sites map[string][]Site, file string) (Site, bool) {
	for _, s := range sites[f.disk.Key(path.Base(file))] {
		if strings.HasSuffix(f.disk.Key(file), f.disk.Key(s.File)) {
			return s, true
		}
	}
	return Site{}, false
}

// Broke reports whether a file failed to compile.
func (f *Failures) Broke(file string) bool {
	_, ok := f.find(f.broken, file)
	return ok
}

// Any reports whether the output names a file that did not compile, an import that was not found, or a crash.
func (f *Failures) Any() bool { return len(f.broken)+len(f.missing)+len(f.crashed) > 0 }

// Missing reports whether an import, as written, was not found.
func (f *Failures) Missing(name string) bool { return f.missing[name] }

// Crashed reports whether the output has the stack trace of a run of this very script.
func (f *Failures) Crashed(file string) bool {
	return f.crashLine(file) > 0 && slices.ContainsFunc(f.outermost, func(s Site) bool { return path.Base(f.disk.Abs("/", s.File)) == path.Base(file) })
}

func (f *Failures) crashLine(file string) int {
	s, _ := f.find(f.crashed, file)
	return s.Line
}
