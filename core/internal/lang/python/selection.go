package python

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
)

// This file says which tests of a file ran: those that the command selects, less those that were skipped.

// selects reports whether the command's -k, its -m and its names of single tests let a test run.
func (p *Python) selects(test *calls.Symbol) bool {
	if p.keywords != "" {
		folder, file := path.Split(test.File.Path)
		described := strings.ToLower(path.Base(folder) + " " + file + " " + test.Title() + textOf(marksOf(test)))
		if !holds(strings.ToLower(p.keywords), func(word string) bool { return strings.Contains(described, word) }) {
			return false
		}
	}
	if p.marks != "" {
		written := textOf(marksOf(test)) + " "
		if !holds(p.marks, func(name string) bool { return strings.Contains(written, "mark . "+name+" ") }) {
			return false
		}
	}
	return p.isNamed(test)
}

// isNamed reports whether the command names the test or its class, or else no single test of its file.
// They are written file.py::Class::test[case] for pytest, and module.Class.test for unittest.
func (p *Python) isNamed(test *calls.Symbol) bool {
	args, namesOthers := p.run.Step.Args, false
	for i, arg := range args {
		dotted, _, _ := strings.Cut(strings.Replace(strings.ReplaceAll(arg, "::", "."), ".py.", ".", 1), "[")
		_, inFile, found := strings.Cut(dotted, disk.Stem(test.File.Path)+".")
		if !found || argv.At(args, i-1) == "--deselect" {
			continue
		}
		isInherited := test.Receiver != "" && !strings.Contains(test.Receiver, "Test") && test.File.Find(inFile) != nil
		if inFile == "py" || inFile == test.Receiver || isInherited || slices.Contains(strings.Split(inFile, "."), test.Name) {
			return true
		}
		namesOthers = true
	}
	return !namesOthers
}

// holds evaluates an expression such as "cart and not slow". One with brackets is taken to hold.
func holds(expression string, has func(word string) bool) bool {
	if strings.Contains(expression, "(") || !shell.Known(expression) {
		return true
	}
	fails := func(term string) bool {
		word, negated := strings.CutPrefix(strings.TrimSpace(term), "not ")
		return has(strings.Trim(word, " *")) == negated
	}
	return slices.ContainsFunc(strings.Split(expression, " or "), func(alternative string) bool {
		return !slices.ContainsFunc(strings.Split(alternative, " and "), fails)
	})
}

// marksOf returns the decorators of a test and its class, and its module's pytestmark.
func marksOf(test *calls.Symbol) (marks scan.Tokens) {
	for _, s := range []*calls.Symbol{test, test.Owner} {
		if s != nil {
			header := s.File.Tokens[s.First:s.Body]
			keyword := slices.IndexFunc(header, func(t scan.Token) bool { return t.Is("def") || t.Is("class") })
			marks = append(marks, header[:max(keyword, 0)]...)
		}
	}
	if s := test.File.Find("pytestmark"); s != nil && s.Kind == calls.Value {
		marks = append(marks, s.File.Tokens[s.Body:s.Last+1]...)
	}
	return marks
}

func textOf(tokens scan.Tokens) string {
	var text strings.Builder
	for _, t := range tokens {
		text.WriteString(" " + t.Text)
	}
	return text.String()
}

// skipLog is what a runner's output says of skipped tests.
type skipLog struct {
	any   bool
	tests map[string]bool // by name, for those that it lists: true if every case was skipped
	files map[string]bool // by base name, where it shows that all were skipped, or none
}

func readSkipLog(output string) skipLog {
	log := skipLog{any: strings.Contains(output, "skipped"), tests: map[string]bool{}, files: map[string]bool{}}
	if !log.any && !strings.Contains(output, "SKIPPED") {
		return log
	}
	for line := range strings.Lines(output) {
		file, rest, _ := strings.Cut(line, ".py")
		if strings.HasPrefix(rest, "::") { // a.py::Class::test[case] SKIPPED (reason)
			id := rest[:strings.IndexAny(rest+" ", " [")]
			name := id[strings.LastIndex(id, ":")+1:]
			skippedSoFar, listed := log.tests[name]
			log.tests[name] = strings.Contains(rest, " SKIPPED") && (skippedSoFar || !listed)
		} else if progress := strings.Fields(rest); len(progress) > 1 && strings.HasSuffix(rest, "%]\n") { // a.py ..ss [ 50%]
			if all := strings.Trim(progress[0], "s") == ""; all || !strings.Contains(progress[0], "s") {
				log.files[path.Base(file)+".py"] = all
			}
		}
	}
	return log
}

// skips reports whether a test was skipped. Where the output only counts some, it is those that depend on more than the platform.
func (p *Python) skips(test *calls.Symbol) bool {
	if p.skipped == nil {
		p.skipped = new(readSkipLog(p.run.Outcome.Output))
	}
	log := p.skipped
	if skipped, listed := log.tests[test.Name]; listed {
		return skipped
	}
	all, listed := log.files[path.Base(test.File.Path)]
	if all {
		return true
	}
	marks := marksOf(test)
	for i, t := range marks {
		switch t.Text {
		case "skip":
			if marks.At(i-1).Is("@") || marks.At(i-2).Is("mark") || marks.At(i-2).Is("unittest") {
				return true
			}
		case "skipif", "skipIf", "skipUnless":
			condition := marks[i:marks.Find(i+2, ",")]
			if log.any && !listed && !calls.DependsOnPlatform(condition) {
				return true
			}
		}
	}
	return false
}
