package python

import (
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/imports"
)

// readFailures reads tracebacks, in Python's own form and in pytest's.
func readFailures(f *imports.Failures, lines []string) {
	opening := false // the next frame is the outermost one
	for i, line := range lines {
		line = strings.TrimSpace(strings.TrimPrefix(line, "E "))
		f.AddMissing(line, "No module named '")
		frame, isFrame := strings.CutPrefix(line, `File "`)
		switch {
		case strings.HasPrefix(line, "Traceback (most recent"):
			opening = true
		case strings.HasPrefix(line, "SyntaxError: Non-UTF-8 code"):
			_, place, _ := strings.Cut(line, " in file ")
			file, _, _ := strings.Cut(place, " on line ")
			f.AddBroken(imports.Site{File: file})
		case strings.HasSuffix(line, ": in <module>"):
			if site, _, ok := imports.ParseSite(line); ok {
				f.AddCrash(site, false)
			}
		case isFrame:
			file, rest, _ := strings.Cut(frame, `", line `)
			number, function, inFunction := strings.Cut(rest, ", in ")
			site := imports.Site{File: file}
			site.Line, _ = strconv.Atoi(number)
			switch isInline := file == "<string>" || file == "<stdin>"; {
			case !inFunction && imports.Follows(lines, i, compileErrors...):
				f.AddBroken(site)
			case function == "<module>" && isInline && opening:
				f.AddInlineCrash(site.Line)
			case function == "<module>" && !isInline:
				f.AddCrash(site, opening)
			}
			opening = opening && strings.Contains(file, "runpy")
		}
	}
}

var compileErrors = []string{"SyntaxError", "IndentationError", "TabError", "E   SyntaxError", "E   IndentationError", "E   TabError"}
