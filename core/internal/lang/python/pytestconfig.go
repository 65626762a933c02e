package python

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// pytestConfig is the settings of one run of pytest.
type pytestConfig struct {
	dir       string // of its file; "" if there is none
	settings  manifest.Value
	overrides map[string]string   // given with -o
	declared  map[string][]string // what conftest.py files were found to assign
}

// pytestConfigFiles is in pytest's order of precedence.
const pytestConfigFiles argv.Words = "pytest.toml .pytest.toml pytest.ini .pytest.ini pyproject.toml tox.ini setup.cfg"

// readPytestConfig reads the file that -c names, or else the nearest one at or above the first target.
// Unlike pytest, it looks no higher than the project's repository: a file above that is nobody's settings for it.
func readPytestConfig(p *tool.Project, target, workDir string, o argv.Options) pytestConfig {
	view := p.Disk
	config := pytestConfig{declared: map[string][]string{}}
	config.overrides, _ = argv.Assignments(o.Values("-o --override-ini"))
	if name := o.Value("-c --config-file"); name != "" {
		file := shell.Resolve(view, workDir, name)
		config.dir, config.settings = path.Dir(file), pytestSection(view, file)
		return config
	}
	if !shell.Known(target) {
		target = workDir
	}
	for dir := range disk.Up(target) {
		for _, name := range pytestConfigFiles.List() {
			file := view.First(dir, name)
			if file == "" {
				continue
			}
			if section := pytestSection(view, file); section.Exists() || strings.Contains(name, "pytest") {
				config.dir, config.settings = dir, section
				return config
			}
		}
		if p.IsOutermost(dir) {
			break
		}
	}
	return config
}

func pytestSection(view *disk.View, file string) manifest.Value {
	switch path.Ext(file) {
	case ".cfg":
		return manifest.INI(view, file).Get("tool:pytest")
	case ".toml":
		root, _ := manifest.TOML(view, file)
		for _, section := range []manifest.Value{root.Get("tool", "pytest", "ini_options"), root.Get("tool", "pytest")} {
			if section.Exists() {
				return section
			}
		}
		return root.Get("pytest")
	}
	return manifest.INI(view, file).Get("pytest")
}

// words returns a setting, which may be a list or a string of words.
func (c pytestConfig) words(key string) []string {
	if text, overridden := c.overrides[key]; overridden {
		return argv.SplitWords(text)
	}
	if text := c.settings.Get(key).Str(); text != "" {
		return argv.SplitWords(text)
	}
	return c.settings.Get(key).Strings()
}

// testPaths returns where pytest looks when it is given no target. The setting holds only in the config's own folder.
func (c pytestConfig) testPaths(view *disk.View, workDir string) (targets []string) {
	if c.dir == workDir {
		for _, pattern := range c.words("testpaths") {
			targets = append(targets, view.Glob(view.Abs(c.dir, pattern))...)
		}
	}
	if len(targets) == 0 {
		return []string{workDir}
	}
	return targets
}

func (c pytestConfig) isTest(file string) bool {
	return c.matches("python_files", "test_*.py *_test.py", file)
}

func (c pytestConfig) skipsFolder(dir string) bool {
	return c.matches("norecursedirs", "*.egg _darcs build CVS {arch}", dir)
}

// matches tests a path against a setting's patterns: by its name, or by its end for a pattern with a slash.
func (c pytestConfig) matches(key string, defaults argv.Words, file string) bool {
	patterns := c.words(key)
	if len(patterns) == 0 {
		patterns = defaults.List()
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if strings.Contains(pattern, "/") {
			return fnmatch("*/"+pattern, file)
		}
		return fnmatch(pattern, path.Base(file))
	})
}

// fnmatch is Python's, in which a star also spans folders.
func fnmatch(pattern, name string) bool {
	const inPlaceOfSlash = "\x00"
	return disk.Match(strings.ReplaceAll(pattern, "/", inPlaceOfSlash), strings.ReplaceAll(name, "/", inPlaceOfSlash))
}
