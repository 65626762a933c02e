package javascript

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

const jsTestValued argv.Words = "-t --testNamePattern --test-name-pattern -g --grep -f --fgrep -c --config --reporter --reporters -R " +
	"--testPathPattern --testPathPatterns --testPathIgnorePatterns --maxWorkers -w --workers --timeout --testTimeout --project " +
	"--selectProjects --rootDir --root --dir --environment --env --pool --mode --shard --outputFile --coverageDirectory " +
	"--collectCoverageFrom --coverageReporters -r --require --preload --import --file --exclude --ignore --extension --ui --retries --retry"

func jsTests(c *tool.Call) {
	o := argv.Grammar{Valued: jsTestValued}.Parse(c.Arguments)
	if c.Name == "vitest" {
		o.Operands = o.Own() // it ignores what follows "--"
	}
	verb := argv.At(o.Operands, 0)
	switch {
	case c.Name == "playwright" && verb != "test", c.Name == "vitest" && argv.Words("list init").Has(verb):
		return
	case c.Name == "playwright", c.Name == "vitest" && argv.Words("run watch dev related bench").Has(verb):
		o.Operands = o.Operands[1:]
		if verb == "related" {
			o.Flags = append(o.Flags, [2]string{"--findRelatedTests", ""})
		}
	}
	jsSuite(c, c.Name, c.Folder(o.Value("--rootDir --root")), o, o.Values("-r --require --import --file"))
}

// jsSummaries is what each runner prints once, at its end.
var jsSummaries = [][]string{
	{"jest", "Test Suites: "}, {"vitest", "Test Files "}, {"mocha", " passing ("}, {"mocha", " failing"},
	{"node", " duration_ms "},
	{"bun", "Ran ", " across "}, {"deno", " passed | "}, {"playwright", "Running ", " using "},
}

func jsSuite(c *tool.Call, runner, dir string, o argv.Options, preloads []string) {
	if o.Has(argv.Informational + " -h -v --listTests --list --showConfig --clearCache --init --dry-run --typecheck.only") {
		return
	}
	summaries := 0
	for _, row := range jsSummaries {
		if row[0] == runner {
			summaries = max(summaries, c.LinesWith(row[1:]...))
		}
	}
	c.Summarised(runner, max(summaries, min(c.LinesWith("PASS ", ".test.")+c.LinesWith("FAIL ", ".test."), 1)))
	if summaries == 0 {
		c.VetoIf(evidence.NoTests, "No tests found", "No test files found", "did not match any test files", "Could not find '", "No test modules found",
			"Validation Error", "Unrecognized option", "CACError", "Startup Error")
	}
	filters := append(slices.Clone(o.Operands), o.Values("--testPathPattern --testPathPatterns --dir")...)
	partial := o.Has("--changed --onlyChanged -o --changedSince --shard")
	projects := o.Values("--project --selectProjects")
	if runner == "playwright" { // its projects are browsers
		projects = nil
	}
	excluded := o.Values("--testPathIgnorePatterns --exclude --ignore")
	c.Runs(func(r *tool.Run) {
		project := r.ProjectDir(dir)
		tests := func() {
			files := selectJS(r, runner, dir, project, filters)
			if o.Has("--findRelatedTests") {
				files = r.Paths(dir, filters)
			}
			files = slices.DeleteFunc(files, func(file string) bool {
				return slices.ContainsFunc(excluded, func(pattern string) bool { return strings.Contains(file, strings.Trim(pattern, "*/")) }) ||
					partial && !r.Said(path.Base(file)) ||
					len(projects) > 0 && !r.Said(path.Base(file)) && !slices.ContainsFunc(projects, func(name string) bool { return inTestProject(r, file, project, runner, name) })
			})
			jsTestFiles(r, project, runner, preloads, files)
		}
		if len(filters) == 0 && len(excluded) == 0 && !partial && len(projects) == 0 {
			r.WholeSuite(project, tests)
		} else {
			tests()
		}
	})
}

// selectJS returns the test files that a runner's operands select.
func selectJS(r *tool.Run, runner, dir, project string, filters []string) (files []string) {
	if argv.Words("node mocha deno ava tap jasmine").Has(runner) {
		// These take paths, and any script in a folder called test.
		if len(filters) == 0 {
			filters = []string{"."}
		}
		return r.Selected(r.Paths(dir, filters), func(file string) bool { return isJSTest(file) || path.Base(path.Dir(file)) == "test" })
	}
	all := r.TestFiles(project, isJSTest)
	for _, filter := range filters {
		if !shell.Known(filter) { // the output may name them
			files = append(files, slices.DeleteFunc(slices.Clone(all), func(file string) bool {
				inside, _ := r.Disk.Rel(project, file)
				return !r.Said(" "+inside, "\n"+inside+":")
			})...)
			continue
		}
		if file := r.Disk.Abs(dir, filter); isSource(file) && (isJSTest(file) || runner == "bun") && r.Disk.IsFile(file) {
			files = append(files, file)
			continue
		}
		filter, _, _ = strings.Cut(strings.TrimPrefix(filter, "./"), ":")
		pattern := regexp.QuoteMeta(filter)
		if runner == "jest" || runner == "playwright" {
			pattern = filter
		}
		matcher, err := regexp.Compile("(?i)" + pattern)
		for _, file := range all {
			if inside, _ := r.Disk.Rel(project, file); err == nil && (matcher.MatchString("/"+inside) || r.Disk.Within(r.Disk.Abs(dir, filter), file)) {
				files = append(files, file)
			}
		}
	}
	if len(filters) == 0 {
		return all
	}
	return files
}

// jsTestFiles loads each test file after the set-up files of its project.
func jsTestFiles(r *tool.Run, project, runner string, preloads, tests []string) {
	j := newJavaScript(r, evidence.NamedTest)
	configs := map[string]TestConfig{}
	for _, test := range tests {
		dir := cmp.Or(nearestTestConfig(r, path.Dir(test), project, runner), project)
		config, known := configs[dir]
		if !known {
			config = testConfigIn(r, dir, runner)
			configs[dir] = config
		}
		j.Aliases, j.Why = config.Aliases, evidence.TestSetup
		for _, name := range slices.Concat(preloads, config.Setup) {
			if file := j.File(r.Disk.Abs(project, name)); file != "" {
				j.Script(file)
			}
		}
		j.Why = evidence.NamedTest
		j.Script(test)
	}
}

// inTestProject reports whether a test file belongs to a runner's named project:
// a package or folder of that name, or one that a config declares.
func inTestProject(r *tool.Run, file, root, runner, name string) bool {
	for dir := range disk.Up(path.Dir(file)) {
		inside, _ := r.Disk.Rel(dir, file)
		if patterns, declared := testConfigIn(r, dir, runner).Projects[name]; declared {
			return len(patterns) == 0 || slices.ContainsFunc(patterns, func(glob string) bool { return MatchGlob(glob, inside) })
		}
		if r.Disk.Real(dir) == root {
			break
		}
		if pkg := ReadPackage(r.Disk, dir); pkg.Name == name || pkg.Exists() && path.Base(dir) == name {
			return true
		}
	}
	return false
}

func testConfigNames(runner string) (names []string) {
	stems := map[string][]string{"jest": {"jest.config"}, "vitest": {"vitest.workspace", "vitest.config", "vite.config"}, "mocha": {".mocharc"}, "": {"vitest.config", "jest.config"}}[runner]
	for _, stem := range stems {
		for _, ext := range []string{".ts", ".js", ".mts", ".mjs", ".cjs", ".json"} {
			names = append(names, stem+ext)
		}
	}
	return names
}

func nearestTestConfig(r *tool.Run, dir, project, runner string) string {
	if file := r.Disk.Nearest(dir, testConfigNames(runner)...); file != "" && r.Disk.Within(project, r.Disk.Real(file)) {
		return path.Dir(file)
	}
	return ""
}

func testConfigIn(r *tool.Run, dir, runner string) TestConfig {
	file, source := "", ""
	for _, name := range testConfigNames(runner) {
		if text, ok := r.Disk.Text(dir + "/" + name); ok && !(strings.HasPrefix(name, "vite.") && strings.Contains(file, "vitest.config") && !strings.Contains(source, "vite.config")) {
			file, source = dir+"/"+name, source+text
		}
	}
	if runner == "bun" {
		bunfig, _ := manifest.TOML(r.Disk, dir+"/bunfig.toml")
		return TestConfig{Setup: r.Paths(dir, bunfig.Get("test", "preload").Strings())}
	}
	if file == "" && runner != "" {
		source = ReadPackage(r.Disk, dir).Get(runner).Raw
	}
	config := ReadTestConfig(source, dir)
	if isSource(file) {
		config.Setup = append(config.Setup, file)
	}
	return config
}
