package php

import (
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/tool"
)

// failures is what the output says went wrong, by real path.
type failures struct {
	broken map[string]bool  // files that failed to compile
	stack  map[string][]int // the lines of each file that an uncaught error passed through
}

// The marks of errors, as the interpreter and PHPUnit print them.
var (
	compileErrors = tool.Marks{"Parse error: %s on line %d", "Fatal error: %s on line %d", "syntax error%s in %s.php:%d"}
	frames        = tool.Marks{"^#%s(%d): ", "^thrown in %s on line %d"}
)

func readFailures(r *tool.Run) failures {
	f := failures{broken: map[string]bool{}, stack: map[string][]int{}}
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
