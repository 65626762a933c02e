package javascript

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/scan"
)

// testConfig is what a test runner's config says, as far as it says it in literals.
type testConfig struct {
	dir, name string
	setup     []string    // files that load before each test
	aliases   [][2]string // for Resolver

	roots            []string // folders that hold its tests; none means dir
	specs            []string // Mocha's files and patterns
	include, exclude []func(file string) bool
	recursive        bool

	projects  []*testConfig // those that it spells out
	delegates bool          // it also names folders, which have configs of their own
}

// configFiles returns the runner's config files in a folder.
func (t *testRunner) configFiles(view *disk.View, dir string) []string {
	return slices.DeleteFunc(view.Files(path.Join(dir, t.configDir)), func(file string) bool { return !disk.Match(t.configs, path.Base(file)) })
}

// readTestConfig reads a runner's config files in a folder, or with none its key in package.json.
func readTestConfig(view *disk.View, runner *testRunner, dir string, files []string) *testConfig {
	config := &testConfig{dir: dir}
	if len(files) == 0 && runner.configs != "" && runner.Runner != "" {
		config.readObject(scan.Split(ReadPackage(view, dir).Get(runner.Runner).Raw, dialect), "", runner)
	}
	// Vite's config counts if Vitest has none, or if that takes it in.
	if own := slices.IndexFunc(files, func(file string) bool { return disk.Stem(file) == "vitest.config" }); own >= 0 {
		if source, _ := view.Text(files[own]); !strings.Contains(source, "vite.config") {
			files = slices.DeleteFunc(files, func(file string) bool { return disk.Stem(file) == "vite.config" })
		}
	}
	for _, file := range files {
		switch path.Ext(file) {
		case ".toml":
			root, _ := manifest.TOML(view, file)
			config.readValues(root.Get("test"))
		case ".yml", ".yaml":
			root, _ := manifest.YAML(view, file)
			config.readValues(root)
		default:
			source, _ := manifest.Text(view, file)
			key := ""
			if disk.Stem(file) == "vitest.workspace" {
				key, config.delegates = "projects", true
			}
			config.readObject(scan.Split(source, dialect), key, runner)
		}
		if isSource(file) {
			config.setup = append(config.setup, file)
		}
	}
	return config
}

func (c *testConfig) readValues(table manifest.Value) {
	for _, key := range table.Keys() {
		if !table.Get(key).Is(false) {
			c.set(key, table.Get(key).Strings(), false)
		}
	}
}

// readObject reads the settings among some tokens, which are the value of a key.
// It goes down only into the sections that are the runner's, so that coverage's "include" is not taken for that of tests.
func (c *testConfig) readObject(tokens scan.Tokens, within string, runner *testRunner) {
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		isKey := tokens.At(i+1).Is(":") && (tokens.At(i-1).Is("{") || tokens.At(i-1).Is(","))
		switch {
		case within == "projects" && t.Is("{") && !tokens.At(i-1).Is("import"):
			project := &testConfig{dir: c.dir, roots: c.roots}
			if runner == &playwright {
				project.include, project.exclude = c.include, c.exclude
			}
			end := tokens.Closer(i)
			project.readObject(tokens[i:end+1], "project", runner)
			c.projects, c.aliases, i = append(c.projects, project), append(c.aliases, project.aliases...), end
		case within == "projects" && t.Kind == scan.Literal && !tokens.At(i-1).Is("from"):
			c.delegates = true
		case isKey:
			end := endOfValue(tokens, i+2)
			c.readKey(t.Text, tokens[min(i+2, end):end], within, runner)
			i = end - 1
		}
	}
}

func (c *testConfig) readKey(key string, value scan.Tokens, within string, runner *testRunner) {
	isVitestWorkspace := key == "workspace" && runner == &vitest && within == "test"
	switch {
	case key == "projects" && within != "project", isVitestWorkspace:
		c.readObject(value, "projects", runner)
	case (key == "test" || key == "resolve") && within != "test" && within != "resolve":
		c.readObject(value, key, runner)
	case runner == &vitest && within != "test" && key != "alias" && key != "root",
		runner == &denoTest && within != "test" && key != "exclude":
	case value.At(0).Kind == scan.Word && slices.ContainsFunc(value, func(t scan.Token) bool { return t.Is("?") }): // it depends on a condition
	case value.At(0).Is("false"):
	default:
		var texts []string
		for _, t := range value {
			if t.Kind == scan.Literal {
				texts = append(texts, strings.ReplaceAll(t.Text, `\\`, `\`))
			} else if t.Kind == scan.Other && strings.HasPrefix(t.Text, "/") {
				texts = append(texts, regexpLead+t.Text[1:max(strings.LastIndex(t.Text, "/"), 1)])
			}
		}
		c.set(runner.key(key), texts, false)
	}
}

// regexpLead marks a regular expression where a glob would do too.
const regexpLead = "(?:)"

const setupKeys argv.Words = "setupFiles setupFilesAfterEnv globalSetup globalTeardown testEnvironment require import file preload"

// set applies one setting, of whichever runner. Patterns given on the command line replace those of the file.
func (c *testConfig) set(key string, values []string, fromCommand bool) {
	folders := make([]string, len(values))
	for i, value := range values {
		folders[i] = c.path(value)
	}
	if fromCommand && (key == "testMatch" || key == "testRegex") {
		c.include = nil
	}
	switch {
	case key == "name" || key == "displayName":
		c.name = argv.At(values, 0)
	case (key == "rootDir" || key == "root") && len(values) == 1:
		c.dir = folders[0]
	case key == "roots" || key == "testDir" || key == "dir":
		c.roots = folders
	case key == "spec":
		c.specs = append(c.specs, folders...)
	case key == "helpers": // Jasmine's, which are in the folder of its specs
		for _, value := range values {
			c.setup = append(c.setup, path.Join(cmp.Or(argv.At(c.roots, 0), c.dir), value))
		}
	case key == "recursive":
		c.recursive = true
	case setupKeys.Has(key):
		c.setup = append(c.setup, folders...)
	case key == "alias" || key == "moduleNameMapper":
		for n := 0; n+1 < len(values); n += 2 {
			prefix, _, _ := strings.Cut(strings.Trim(strings.TrimPrefix(values[n], regexpLead), "^$"), "(")
			target, _, _ := strings.Cut(values[n+1], "$1")
			if prefix != "" {
				folder := path.Join(c.dir, strings.TrimPrefix(cmp.Or(target, "."), "<rootDir>"))
				c.aliases = append(c.aliases, [2]string{strings.ReplaceAll(prefix, `\`, ""), folder})
			}
		}
	default:
		for _, value := range values {
			c.addPattern(key, value)
		}
	}
}

// path resolves a name in the config.
func (c *testConfig) path(name string) string {
	if path.IsAbs(name) && strings.HasPrefix(name, c.dir) {
		return name
	}
	return path.Join(c.dir, strings.TrimPrefix(name, "<rootDir>"))
}

func (c *testConfig) addPattern(key, pattern string) {
	switch negated, isNegated := strings.CutPrefix(pattern, "!"); key {
	case "include", "testMatch":
		if isNegated {
			c.exclude = append(c.exclude, c.globMatcher(negated, false))
		} else {
			c.include = append(c.include, c.globMatcher(pattern, key == "testMatch"))
		}
	case "exclude", "ignore", "testIgnore":
		c.exclude = append(c.exclude, c.globMatcher(pattern, key == "testIgnore"))
	case "testRegex":
		c.include = append(c.include, c.regexpMatcher(withoutLookarounds(pattern)))
	case "testPathIgnorePatterns", "modulePathIgnorePatterns":
		c.exclude = append(c.exclude, c.regexpMatcher(pattern))
	}
}

// globMatcher matches the files that a pattern names, and those in the folders that it names.
func (c *testConfig) globMatcher(pattern string, atAnyDepth bool) func(string) bool {
	if strings.HasPrefix(pattern, regexpLead) {
		return c.regexpMatcher(pattern)
	}
	if atAnyDepth && !strings.HasPrefix(pattern, "<rootDir>") {
		pattern = "**/" + pattern
	}
	pattern = path.Clean(strings.TrimPrefix(pattern, "<rootDir>/"))
	return func(file string) bool {
		return slices.ContainsFunc(append(slices.Clip(c.roots), c.dir), func(dir string) bool {
			inside, found := strings.CutPrefix(file, dir+"/")
			return found && (matchGlob(pattern, inside) || matchGlob(pattern+"/**", inside))
		})
	}
}

func (c *testConfig) regexpMatcher(pattern string) func(string) bool {
	matcher, err := regexp.Compile(strings.ReplaceAll(pattern, "<rootDir>", regexp.QuoteMeta(c.dir)))
	return func(file string) bool { return err == nil && matcher.MatchString(file) }
}

// withoutLookarounds drops the assertions that Go cannot read, which leaves a pattern that matches a little more.
func withoutLookarounds(pattern string) string {
	return regexp.MustCompile(`\(\?<?[=!][^()]*\)`).ReplaceAllString(pattern, "")
}

func (c *testConfig) ignores(file string) bool {
	return slices.ContainsFunc(c.exclude, func(matches func(string) bool) bool { return matches(file) })
}

// takes reports whether a file is one of the config's tests.
func (c *testConfig) takes(file string, runner *testRunner) bool {
	roots := c.roots
	if len(roots) == 0 {
		roots = []string{c.dir}
	}
	root := slices.IndexFunc(roots, func(root string) bool { return strings.HasPrefix(file, root+"/") })
	switch {
	case root < 0 || c.ignores(file) || strings.HasSuffix(file, ".d.ts"):
		return false
	case matchesAny(runner.exclude.List(), strings.TrimPrefix(file, roots[root])):
		return false
	case len(c.include) == 0:
		return matchesAny(runner.include.List(), strings.TrimPrefix(file, path.Dir(roots[root])))
	}
	return slices.ContainsFunc(c.include, func(matches func(string) bool) bool { return matches(file) })
}

// literalsOfValue returns the strings in the value that starts at token i.
func literalsOfValue(tokens scan.Tokens, i int) []scan.Token {
	end := endOfValue(tokens, i)
	return slices.DeleteFunc(slices.Clone(tokens[min(i, end):end]), func(t scan.Token) bool { return t.Kind != scan.Literal })
}

// endOfValue returns the index of the comma or bracket that ends the expression at token i.
func endOfValue(tokens scan.Tokens, i int) int {
	end := min(i, len(tokens))
	for depth := 0; end < min(len(tokens), i+1000); end++ {
		depth += tokens[end].Nesting()
		if depth < 0 || depth == 0 && tokens[end].Is(",") {
			break
		}
	}
	return end
}
