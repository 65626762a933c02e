package javascript

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/substr"
)

// readFailures reads the stack traces and syntax errors of Node, Bun, Babel, Vite and TypeScript.
func readFailures(f *imports.Failures, lines []string) {
	// tsc reports errors and still emits; ts-node and ts-jest stop at them.
	typeErrorsStop := slices.ContainsFunc(lines, func(line string) bool {
		return substr.ContainsAny(line, "TSError", "Test suite failed to run")
	})
	previous := ""
	if slices.Contains(lines, "TAP version 13") { // node --test passes on what a test file printed as comments
		lines = slices.Clone(lines)
		for i, line := range lines {
			lines[i] = strings.TrimSpace(strings.TrimPrefix(line, "#"))
		}
	}
	for i, line := range lines {
		frame, isTopLevel := substr.CutAnyPrefix(line, "at Object.<anonymous> (", "at <anonymous> (", "at ")
		switch {
		case strings.Contains(line, "error TS"):
			if site, _, ok := imports.ParseSite(line); ok && typeErrorsStop {
				f.AddBroken(site)
			}
		case isTopLevel && substr.HasAnyPrefix(previous, "error: Expected ", "error: Unexpected ", "error: Unterminated ", "error: Syntax "):
			addBroken(f, frame) // Bun gives its parser's complaint, and then the place
		case isTopLevel && i+1 < len(lines) && isLoaderFrame(lines[i+1]):
			if site, _, ok := imports.ParseSite(frame); ok {
				f.AddCrash(site, true)
			}
		case strings.HasPrefix(line, "SyntaxError: "):
			addBroken(f, strings.TrimPrefix(line, "SyntaxError: "))
		case strings.HasPrefix(line, "File: ") && strings.HasPrefix(previous, "Plugin: vite:"):
			addBroken(f, strings.TrimPrefix(line, "File: ")+": ")
		case imports.Follows(lines, i, "SyntaxError"):
			if site, rest, ok := imports.ParseSite(line); ok && rest == "" {
				f.AddBroken(site)
			}
		default:
			f.AddMissing(line, "Cannot find module '", "Cannot find package '", `Failed to resolve import "`, "Failed to load url ")
		}
		previous = line
	}
}

// addBroken takes a text that starts with a place, or with a full path and a colon.
func addBroken(f *imports.Failures, text string) {
	if file, _, found := strings.Cut(text, ": "); found && path.IsAbs(file) && !strings.Contains(file, ":") {
		f.AddBroken(imports.Site{File: file})
	} else if site, _, ok := imports.ParseSite(text); ok {
		f.AddBroken(site)
	}
}

func isLoaderFrame(line string) bool {
	return substr.ContainsAny(line, "Module._compile", "ModuleJob.run")
}
