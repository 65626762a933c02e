package javascript

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/coverage"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

var istanbul = tool.Coverage{Counting: coverage.Enclosed, Describe: describeCoverage, Advise: adviseCoverage}

// How Jest, Vitest, Bun, c8 and nyc are told the folder of their reports.
const (
	folderOptions argv.Words = "--coverageDirectory --coverage.reportsDirectory --coverage-dir --reports-dir --report-dir -o"
	folderKeys    argv.Words = "coverageDirectory reportsDirectory reports-dir report-dir reportsDir reportDir"
	toolConfigs   argv.Words = "package.json .nycrc .nycrc.json .c8rc .c8rc.json nyc.config.js"
)

func describeCoverage(c *tool.Call) {
	o := argv.Grammar{Valued: folderOptions + " -c --config --root --rootDir --test-reporter-destination"}.Parse(c.Arguments)
	measure := func(m tool.Measure) func() tool.Measure {
		return func() tool.Measure {
			m.Reports = reportsOf(c, o)
			return m
		}
	}
	isCounter := c.Name == "c8" || c.Name == "nyc"
	switch {
	case c.Name == "jest" || c.Name == "vitest":
		c.Measures(measure(tool.Measure{FromSource: true}))
	case isCounter && argv.At(o.Operands, 0) == "report":
		c.Converts(measure(tool.Measure{}))
	case isCounter:
		c.Measures(measure(tool.Measure{Asked: true, Cumulative: o.Has("--no-clean") || o.Value("--clean") == "false"}))
	case o.Has("--test --coverage-dir"):
		c.Measures(measure(tool.Measure{}))
	}
}

// reportsOf returns the places that a call's options and its tool's config give for reports.
func reportsOf(c *tool.Call, o argv.Options) []string {
	root := c.ProjectDir(c.Folder(o.Value("--root --rootDir")))
	folders := append(c.Paths(c.Dir, o.Values(folderOptions)), c.Folder(o.Value("--root --rootDir"))+"/coverage")
	configs := append(c.Paths(c.Dir, o.Values("-c --config")), c.Paths(root, toolConfigs.List())...)
	for _, runner := range []*testRunner{&jest, &vitest} {
		if runner.Runner == c.Name {
			configs = append(configs, runner.configFiles(c.Disk, root)...)
		}
	}
	for _, file := range configs {
		text, _ := manifest.Text(c.Disk, file)
		if !substr.ContainsAny(text, folderKeys.List()...) {
			continue
		}
		tokens := scan.Split(text, dialectOf(file))
		for i, token := range tokens {
			if !folderKeys.Has(token.Text) || !tokens.At(i+1).Is(":") {
				continue
			}
			for _, value := range literalsOfValue(tokens, i+2) {
				// Jest's folder starts from its rootDir, which is often src.
				folder := strings.TrimPrefix(value.Text, "<rootDir>/")
				folders = append(folders, c.Disk.Abs(path.Dir(file), folder), c.Disk.Abs(root, folder), c.Disk.Abs(root+"/src", folder))
			}
		}
	}
	reports := c.Paths(c.Dir, o.Values("--test-reporter-destination"))
	for _, folder := range folders {
		reports = append(reports, tool.ReportsUnder(folder)...)
	}
	return reports
}

// reportFlags gives the options with which each runner writes a report, even if a test fails.
// A test file may follow them, so Jest's do not end in its list of reporters, which would take the file in.
var reportFlags = []struct{ runner, command, flags string }{
	{"vitest", "npx vitest run", "--coverage --coverage.reporter=json --coverage.reportOnFailure"},
	{"react-scripts", "npx react-scripts test --watchAll=false", "--coverageReporters=json --coverage"},
	{"jest", "npx jest", "--coverageReporters=json --coverage"},
	{"bun", "bun test", "--coverage --coverage-reporter=lcov"},
}

// nodeWithReport keeps the usual output, which a lone lcov reporter would replace.
const nodeWithReport = "node --test --experimental-test-coverage --test-reporter=spec --test-reporter-destination=stdout " +
	"--test-reporter=lcov --test-reporter-destination=lcov.info"

func adviseCoverage(p *tool.Project, dir string) tool.Advice {
	pkg := ReadPackage(p.Disk, dir)
	has := func(name string) bool {
		for folder := range disk.Up(dir) {
			if p.Disk.IsDir(folder+"/node_modules/"+name) || p.Disk.Within(p.Root, folder) && ReadPackage(p.Disk, folder).DependsOn(name) {
				return true
			}
		}
		return false
	}
	missing := func(names ...string) string { return strings.Join(slices.DeleteFunc(names, has), ", ") }
	script := pkg.Script("test")
	words := strings.Fields(script)
	for _, row := range reportFlags {
		// A script may give the runner's path, as in node --experimental-vm-modules node_modules/jest/bin/jest.js.
		inScript := slices.ContainsFunc(words, func(word string) bool {
			return word == row.runner || strings.Contains(word, "node_modules/") && disk.Stem(word) == row.runner
		})
		if !inScript && (slices.Contains(words, "--test") || !pkg.DependsOn(row.runner)) {
			continue
		}
		advice := tool.Advice{Runner: row.runner, Command: row.command + " " + row.flags}
		// The script may set variables or name a config. Arguments reach its last command only.
		if inScript && !strings.ContainsAny(script, ";&|") {
			advice.Command = "npm test -- " + row.flags
		}
		switch {
		case row.runner != "vitest":
		case has("@vitest/coverage-istanbul") && !has("@vitest/coverage-v8"):
			advice.Command += " --coverage.provider=istanbul"
		case testsStartProgram(p, pkg):
			// Vitest does not measure the programs that tests start. c8 does, and V8's provider keeps it out of Vitest's own workers.
			advice.Command = "npx c8 -o coverage/programs -r json " + advice.Command
			advice.Missing = missing("@vitest/coverage-v8", "c8")
		default:
			advice.Missing = missing("@vitest/coverage-v8")
		}
		return advice
	}
	switch {
	case script == "" && p.Disk.First(dir, "deno.json", "deno.jsonc") != "":
		return tool.Advice{Runner: "deno", Command: "deno test --coverage"}
	case script == "" || script == "node --test" || strings.Contains(script, "no test specified"):
		return tool.Advice{Runner: "node --test", Command: nodeWithReport}
	case has("nyc") && !has("c8"):
		return tool.Advice{Runner: "nyc", Command: "npx nyc --reporter=json npm test"}
	}
	return tool.Advice{Runner: "c8", Command: "npx c8 --reporter=json npm test", Missing: missing("c8")}
}

// testsStartProgram reports whether a package is a program, and has a test that starts a process.
func testsStartProgram(p *tool.Project, pkg Package) bool {
	if !pkg.Get("bin").Exists() {
		return false
	}
	files, _ := p.Disk.Walk(pkg.Dir, tool.MaxSearched)
	return slices.ContainsFunc(files, func(file string) bool {
		if !isSource(file) || !isTestCode(file) {
			return false
		}
		source, _ := p.Disk.Text(file)
		return substr.ContainsAny(source, "child_process", "execa")
	})
}
