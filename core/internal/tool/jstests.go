package tool

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool/imports"
	"github.com/portao-gate/portao/core/internal/tool/manifest"
)

const jsTestValued words = "-t --testNamePattern --test-name-pattern -g --grep -f --fgrep -c --config --reporter --reporters -R " +
	"--testPathPattern --testPathPatterns --testPathIgnorePatterns --maxWorkers -w --workers --timeout --testTimeout --project " +
	"--selectProjects --rootDir --root --dir --environment --env --pool --mode --shard --outputFile --coverageDirectory " +
	"--collectCoverageFrom --coverageReporters -r --require --preload --import --file --exclude --ignore --extension --ui --retries --retry"

func jsTests(c *call) {
	o := grammar{valued: jsTestValued}.parse(c.args)
	if c.name == "vitest" {
		o.operands = o.own() // it ignores what follows "--"
	}
	verb := at(o.operands, 0)
	switch {
	case c.name == "playwright" && verb != "test", c.name == "vitest" && words("list init").has(verb):
		return
	case c.name == "playwright", c.name == "vitest" && words("run watch dev related bench").has(verb):
		o.operands = o.operands[1:]
		if verb == "related" {
			o.flags = append(o.flags, [2]string{"--findRelatedTests", ""})
		}
	}
	c.jsSuite(c.name, c.in(o.value("--rootDir --root")), o, o.values("-r --require --import --file"))
}

// jsSummaries is what each runner prints once, at its end.
var jsSummaries = [][]string{
	{"jest", "Test Suites: "}, {"vitest", "Test Files "}, {"mocha", " passing ("}, {"mocha", " failing"},
	{"node", " duration_ms "},
	{"bun", "Ran ", " across "}, {"deno", " passed | "}, {"playwright", "Running ", " using "},
}

func (c *call) jsSuite(runner, dir string, o options, preloads []string) {
	if o.has(informational + " -h -v --listTests --list --showConfig --clearCache --init --dry-run --typecheck.only") {
		return
	}
	summaries := 0
	for _, row := range jsSummaries {
		if row[0] == runner {
			summaries = max(summaries, c.linesWith(row[1:]...))
		}
	}
	c.summarised(runner, max(summaries, min(c.linesWith("PASS ", ".test.")+c.linesWith("FAIL ", ".test."), 1)))
	if summaries == 0 {
		c.vetoIf(NoTests, "No tests found", "No test files found", "did not match any test files", "Could not find '", "No test modules found",
			"Validation Error", "Unrecognized option", "CACError", "Startup Error")
	}
	filters := append(slices.Clone(o.operands), o.values("--testPathPattern --testPathPatterns --dir")...)
	partial := o.has("--changed --onlyChanged -o --changedSince --shard")
	projects := o.values("--project --selectProjects")
	if runner == "playwright" { // its projects are browsers
		projects = nil
	}
	excluded := o.values("--testPathIgnorePatterns --exclude --ignore")
	c.runs(jsLang, func(r *resolver) {
		project := r.projectDir(dir, jsLang)
		tests := func() {
			files := r.selectJS(runner, dir, project, filters)
			if o.has("--findRelatedTests") {
				files = r.paths(dir, filters)
			}
			files = slices.DeleteFunc(files, func(file string) bool {
				return slices.ContainsFunc(excluded, func(pattern string) bool { return strings.Contains(file, strings.Trim(pattern, "*/")) }) ||
					partial && !r.said(path.Base(file)) ||
					len(projects) > 0 && !r.said(path.Base(file)) && !slices.ContainsFunc(projects, func(name string) bool { return r.inTestProject(file, project, runner, name) })
			})
			r.jsTestFiles(project, runner, preloads, files)
		}
		if len(filters) == 0 && len(excluded) == 0 && !partial && len(projects) == 0 {
			r.wholeSuite(project, tests)
		} else {
			tests()
		}
	})
}

// selectJS returns the test files that a runner's operands select.
func (r *resolver) selectJS(runner, dir, project string, filters []string) (files []string) {
	if words("node mocha deno ava tap jasmine").has(runner) {
		// These take paths, and any script in a folder called test.
		if len(filters) == 0 {
			filters = []string{"."}
		}
		return r.selected(r.paths(dir, filters), func(file string) bool { return isJSTest(file) || path.Base(path.Dir(file)) == "test" })
	}
	all := r.testFiles(project, isJSTest)
	for _, filter := range filters {
		if !shell.Known(filter) { // the output may name them
			files = append(files, slices.DeleteFunc(slices.Clone(all), func(file string) bool {
				inside, _ := r.Disk.Rel(project, file)
				return !r.said(" "+inside, "\n"+inside+":")
			})...)
			continue
		}
		if file := r.Disk.Abs(dir, filter); jsLang.has(file) && (isJSTest(file) || runner == "bun") && r.Disk.IsFile(file) {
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
func (r *resolver) jsTestFiles(project, runner string, preloads, tests []string) {
	j := r.newJavaScript(NamedTest)
	configs := map[string]imports.TestConfig{}
	for _, test := range tests {
		dir := cmp.Or(r.nearestTestConfig(path.Dir(test), project, runner), project)
		config, known := configs[dir]
		if !known {
			config = r.testConfig(dir, runner)
			configs[dir] = config
		}
		j.Aliases, r.entry = config.Aliases, TestSetup
		for _, name := range slices.Concat(preloads, config.Setup) {
			if file := j.File(r.Disk.Abs(project, name)); file != "" {
				j.Script(file)
			}
		}
		r.entry = NamedTest
		j.Script(test)
	}
}

// inTestProject reports whether a test file belongs to a runner's named project:
// a package or folder of that name, or one that a config declares.
func (r *resolver) inTestProject(file, root, runner, name string) bool {
	for dir := range disk.Up(path.Dir(file)) {
		inside, _ := r.Disk.Rel(dir, file)
		if patterns, declared := r.testConfig(dir, runner).Projects[name]; declared {
			return len(patterns) == 0 || slices.ContainsFunc(patterns, func(glob string) bool { return imports.MatchGlob(glob, inside) })
		}
		if r.Disk.Real(dir) == root {
			break
		}
		if pkg := manifest.ReadPackage(r.Disk, dir); pkg.Name == name || pkg.Exists() && path.Base(dir) == name {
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

func (r *resolver) nearestTestConfig(dir, project, runner string) string {
	if file := r.Disk.Nearest(dir, testConfigNames(runner)...); file != "" && r.Disk.Within(project, r.Disk.Real(file)) {
		return path.Dir(file)
	}
	return ""
}

func (r *resolver) testConfig(dir, runner string) imports.TestConfig {
	file, source := "", ""
	for _, name := range testConfigNames(runner) {
		if text, ok := r.Disk.Text(dir + "/" + name); ok && !(strings.HasPrefix(name, "vite.") && strings.Contains(file, "vitest.config") && !strings.Contains(source, "vite.config")) {
			file, source = dir+"/"+name, source+text
		}
	}
	if runner == "bun" {
		bunfig, _ := manifest.TOML(r.Disk, dir+"/bunfig.toml")
		return imports.TestConfig{Setup: r.paths(dir, bunfig.Get("test", "preload").Strings())}
	}
	if file == "" && runner != "" {
		source = manifest.ReadPackage(r.Disk, dir).Get(runner).Raw
	}
	config := imports.ReadTestConfig(source, dir)
	if jsLang.has(file) {
		config.Setup = append(config.Setup, file)
	}
	return config
}
