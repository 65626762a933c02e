package imports

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/disk"
)

// Failures is what a command's output says about files that failed.
type Failures struct {
	disk        *disk.View
	broken      map[string][]site // failed to compile; by base name
	crashed     map[string][]site // raised an error while loading
	outermost   []site            // the script at the bottom of each stack trace
	missing     map[string]bool   // imports that were not found, as written
	inlineCrash int
}

// site is a place that the output names, by a path that may be relative.
type site struct {
	file string
	line int
}

// parseSite reads "file:12", "file:12:3: …" or "file(12,3): …" at the start of text.
func parseSite(text string) (s site, rest string, ok bool) {
	text = strings.TrimPrefix(text, "file://")
	for i := 2; i < min(len(text)-1, 1024); i++ {
		if text[i] != ':' && text[i] != '(' || path.Ext(text[:i]) == "" {
			continue
		}
		digits := strings.TrimPrefix(text[i+1:], "[")
		rest = strings.TrimLeft(digits, "0123456789")
		if line, err := strconv.Atoi(digits[:len(digits)-len(rest)]); err == nil {
			return site{text[:i], line}, strings.TrimLeft(rest, "0123456789:,)] -"), true
		}
	}
	return site{}, "", false
}

// ReadFailures reads the compile errors and stack traces of the supported languages.
func ReadFailures(view *disk.View, output string) *Failures {
	f := &Failures{disk: view}
	if !strings.Contains(output, "rror") && !strings.Contains(output, "ERROR") && !strings.Contains(output, "Traceback") {
		return f
	}
	f.broken, f.crashed, f.missing = map[string][]site{}, map[string][]site{}, map[string]bool{}
	// tsc reports errors and still emits; ts-node and ts-jest stop at them.
	typeErrorsStop := strings.Contains(output, "TSError") || strings.Contains(output, "Test suite failed to run")
	lines := strings.Split(output, "\n")
	opening := false
	for i, line := range lines {
		line = strings.TrimSpace(strings.TrimPrefix(line, "E "))
		syntaxErrorFollows := func() bool {
			return slices.ContainsFunc(lines[i+1:min(i+6, len(lines))], func(l string) bool {
				return HasAnyPrefix(strings.TrimSpace(strings.TrimPrefix(l, "E ")), "SyntaxError", "IndentationError", "TabError")
			})
		}
		f.readMissing(line)
		if strings.HasPrefix(line, "Traceback (most recent") {
			opening = true
		} else if frame, ok := strings.CutPrefix(line, `File "`); ok {
			file, rest, _ := strings.Cut(frame, `", line `)
			number, function, inFunction := strings.Cut(rest, ", in ")
			s := site{file: file}
			s.line, _ = strconv.Atoi(number)
			switch {
			case !inFunction && syntaxErrorFollows():
				f.add(f.broken, s)
			case function == "<module>" && (file == "<string>" || file == "<stdin>"):
				if opening {
					f.inlineCrash = s.line
				}
			case function == "<module>":
				if f.add(f.crashed, s); opening {
					f.outermost = append(f.outermost, s)
				}
			}
			opening = opening && strings.Contains(file, "runpy")
		} else if frame, ok := cutAnyPrefix(line, "at Object.<anonymous> (", "at <anonymous> (", "at file://"); ok {
			if s, _, ok := parseSite(frame); ok && i+1 < len(lines) && isLoaderFrame(lines[i+1]) {
				f.add(f.crashed, s)
				f.outermost = append(f.outermost, s)
			}
		} else {
			text, blamed := cutAnyPrefix(line, "SyntaxError: ", "[ERROR] ")
			text, _ = cutAnyPrefix(text, "from ", "at ")
			// Bun gives its parser's complaint, and then the place.
			blamed = blamed || i > 0 && strings.HasPrefix(line, "at ") &&
				HasAnyPrefix(lines[i-1], "error: Expected ", "error: Unexpected ", "error: Unterminated ", "error: Syntax ")
			if file, _, ok := strings.Cut(text, ": "); ok && blamed && path.IsAbs(file) && !strings.Contains(file, ":") {
				f.add(f.broken, site{file: file})
			}
			s, rest, ok := parseSite(text)
			switch {
			case !ok:
			case strings.HasPrefix(rest, "error TS"):
				if typeErrorsStop {
					f.add(f.broken, s)
				}
			case blamed, HasAnyPrefix(rest, "error:", "fatal error:", "ERROR:", "syntax error"), rest == "" && syntaxErrorFollows():
				f.add(f.broken, s)
			case HasAnyPrefix(rest, "in <module>", "in `<top (required)>", "in '<top (required)>"):
				f.add(f.crashed, s)
			case HasAnyPrefix(rest, "in `<main>", "in '<main>"):
				f.add(f.crashed, s)
				f.outermost = append(f.outermost, s)
			}
		}
	}
	return f
}

func isLoaderFrame(line string) bool {
	return strings.Contains(line, "Module._compile") || strings.Contains(line, "ModuleJob.run")
}

func (f *Failures) readMissing(line string) {
	for _, lead := range []string{"Cannot find module '", "Cannot find package '", `Failed to resolve import "`, "Failed to load url ", "cannot load such file -- ", "No module named '"} {
		if _, name, ok := strings.Cut(line, lead); ok && !strings.Contains(line, "error TS") {
			if end := strings.IndexAny(name, `'" `); end >= 0 {
				name = name[:end]
			}
			f.missing[name] = true
		}
	}
}

func (f *Failures) add(sites map[string][]site, s site) {
	if f.disk.IsAbs(s.file) {
		s.file = f.disk.Real(f.disk.Abs("/", s.file))
	} else {
		s.file = f.disk.Abs("/", s.file) // only its end is known
	}
	if base := f.disk.Key(path.Base(s.file)); len(sites[base]) < 100 {
		sites[base] = append(sites[base], s)
	}
}

func (f *Failures) find(sites map[string][]site, file string) (site, bool) {
	for _, s := range sites[f.disk.Key(path.Base(file))] {
		if strings.HasSuffix(f.disk.Key(file), f.disk.Key(s.file)) {
			return s, true
		}
	}
	return site{}, false
}

// Broke reports whether a file failed to compile.
func (f *Failures) Broke(file string) bool {
	_, ok := f.find(f.broken, file)
	return ok
}

// Missing reports whether an import, as written, was not found.
func (f *Failures) Missing(name string) bool { return f.missing[name] }

// Crashed reports whether the output has the stack trace of a run of this very script.
func (f *Failures) Crashed(file string) bool {
	return f.crashLine(file) > 0 && slices.ContainsFunc(f.outermost, func(s site) bool { return path.Base(f.disk.Abs("/", s.file)) == path.Base(file) })
}

func (f *Failures) crashLine(file string) int {
	s, _ := f.find(f.crashed, file)
	return s.line
}

// HasAnyPrefix reports whether text starts with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	_, ok := cutAnyPrefix(text, prefixes...)
	return ok
}

func cutAnyPrefix(text string, prefixes ...string) (string, bool) {
	for _, prefix := range prefixes {
		if rest, ok := strings.CutPrefix(text, prefix); ok {
			return rest, true
		}
	}
	return text, false
}
