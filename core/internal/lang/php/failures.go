package php

import (
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

// failures is what the output says went wrong, by real path.
type failures struct {
	broken  map[string]bool  // files that failed to compile
	stack   map[string][]int // the lines of each file that an uncaught error passed through; Symfony's console gives only its name
	missing []string         // classes that no autoloader found
}

// The marks of errors, as the interpreter and PHPUnit print them.
var (
	compileErrors = tool.Marks{"Parse error: %s on line %d", "Fatal error: %s on line %d", "syntax error%s in %s.php:%d"}
	frames        = tool.Marks{"^#%s(%d): ", "^thrown in %s on line %d"}
)

func readFailures(r *tool.Run) failures {
	f := failures{broken: map[string]bool{}, stack: map[string][]int{}}
	for line := range r.Lines("^In %s.php line %d:") {
		name, digits, _ := strings.Cut(strings.TrimPrefix(line, "In "), " line ")
		number, _ := strconv.Atoi(strings.TrimSuffix(digits, ":"))
		f.stack[name] = append(f.stack[name], number)
	}
	for line := range r.Lines(`Class "%s" not found`) {
		_, name, _ := strings.Cut(line, `Class "`)
		name, _, _ = strings.Cut(name, `"`)
		f.missing = append(f.missing, strings.ReplaceAll(name, `\`, "/"))
	}
	if !r.Said("rror") {
		return f
	}
	// PHPUnit gives the place of a parse error on a line of its own, after the message.
	placeFollows := false
	for line := range strings.Lines(r.Outcome.Output) {
		line = strings.TrimSpace(line)
		file, number := place(line)
		if file != "" {
			file = r.Disk.Real(r.Disk.Abs(r.Step.Dir, file))
		}
		switch {
		case file == "":
			placeFollows = placeFollows || strings.HasPrefix(line, "ParseError")
		case placeFollows, compileErrors.Match(line) && !isRunTime(line):
			f.broken[file], placeFollows = true, false
		case frames.Match(line):
			f.stack[file] = append(f.stack[file], number)
		}
	}
	return f
}

// isRunTime tells the fatal errors of running code from those of compiling it.
func isRunTime(line string) bool {
	return tool.Marks{"Uncaught", "Allowed memory size", "Maximum execution time"}.Match(line) && !strings.Contains(line, "ParseError")
}

// place returns the file and line that a line of output names: "in FILE on line 3", "#0 FILE(3): …" or "FILE:3".
func place(line string) (file string, number int) {
	digits := ""
	if before, after, found := strings.Cut(line, " on line "); found {
		file, digits = before, after
	} else if frame, _, found := strings.Cut(line, "): "); found && strings.HasPrefix(line, "#") {
		_, frame, _ = strings.Cut(frame, " ")
		open := max(strings.LastIndexByte(frame, '('), 0)
		file, digits = frame[:open], strings.TrimPrefix(frame[open:], "(")
	} else if before, after, found := strings.Cut(line, ".php:"); found {
		file, digits = before+".php", after
	}
	if at := strings.LastIndex(file, " in "); at >= 0 {
		file = file[at+len(" in "):]
	}
	number, err := strconv.Atoi(digits)
	if err != nil {
		return "", 0
	}
	return file, number
}

// noteExpectation reads a token of a test, which may expect an error by its status, its message or a class that it derives from.
func (p *process) noteExpectation(tokens scan.Tokens, i int) {
	word := tokens[i].Text
	if at := slices.Index([]string{"assertForbidden", "assertNotFound", "assertConflict", "assertUnprocessable"}, word); at >= 0 {
		word = [...]string{"403", "404", "409", "422"}[at]
	}
	isStatus := len(word) == 3 && word >= "400" && word <= "599"
	if isStatus || substr.HasAnyPrefix(tokens.At(i-2).Text, "expectException", "toThrow", "throws") && len(word) > 1 {
		p.expected = append(p.expected, word)
	}
}

// expectedErrors returns the classes that running code may throw, if a test or a request expects what the class
// or a handler says of it, or the output has one of its messages.
func (p *process) expectedErrors() (files []string) {
	const near = 60 // tokens after its name
	isExpected := func(tokens scan.Tokens, i int) bool {
		t := tokens[i]
		isIn := func(text string) bool { return t.Text == text || t.Kind != scan.Word && strings.Contains(t.Text, text) }
		return slices.ContainsFunc(p.expected, isIn) || t.Text == strconv.Itoa(p.served) && p.served >= 400 || p.calls.IsPrinted(t)
	}
	handlers := append(p.catchers, p.run.Disk.First(p.project, "app/Exceptions/Handler.php", "bootstrap/app.php"))
	for file, names := range p.calls.Thrown {
		for _, name := range names {
			class, named := p.sources[file].class(name), -near
			followsName := func(tokens scan.Tokens, i int) bool {
				if i == 0 || tokens[i].Is("catch") {
					named = -near
				}
				if tokens[i].Is(name) && !tokens.At(i+1).IsMark(";:(") {
					named = i
				}
				return i-named < near && isExpected(tokens, i)
			}
			handles := func(handler string) bool { return p.anyToken(handler, followsName) }
			if own := p.autoloader.find(class); own != "" && !p.classes[class] && (p.anyToken(own, isExpected) || slices.ContainsFunc(handlers, handles)) {
				files = append(files, p.class(class)...)
			}
		}
	}
	clear(p.calls.Thrown)
	slices.Sort(files)
	return files
}
