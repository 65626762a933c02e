package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

var toxGrammar = argv.Grammar{
	Valued: "-e -c --conf --colored --stderr-color --exit-and-dump-after --workdir --root --runner --result-json --hashseed " +
		"--installpkg -x --override --skip-env",
	Lists:   "-m -f --discover",
	Cluster: true,
}

const (
	toxInert               = argv.Informational + " -h -l -a --listenvs --listenvs-all --notest -n --showconfig --pkg-only -b --sdistonly --devenv"
	toxRunVerbs argv.Words = "run r run-parallel p legacy le"
)

var toxLauncher = tool.Launcher{
	Errors: tool.Marks{"evaluation failed", ": SKIP", "tox: error: ", "HandledError|"},
	Passed: tool.Marks{": commands[", "+cmd[", "%d passed", "%d failed"},
}

// tox follows the commands of the selected environments: as it announced them, or else as its config has them.
func tox(c *tool.Call) {
	o := toxGrammar.Parse(c.Arguments)
	if o.Has(toxInert) || len(o.Own()) > 0 && !toxRunVerbs.Has(o.Own()[0]) {
		return
	}
	c.MustLaunch(toxLauncher)
	config := readToxConfig(c.Disk, c.Dir, o.Value("-c --conf"))
	if followAnnounced(c, config.dir, ": commands[", "]> ") {
		return
	}
	envs := config.selected(o, c.Getenv("TOXENV"))
	envs = slices.DeleteFunc(envs, func(env string) bool { return c.Said(" " + env + ": SKIP") })
	c.Each(len(envs), func(i int) {
		commands, readable := config.commands(envs[i], o.Operands[len(o.Own()):])
		followSession(c, tool.Task{Name: envs[i], Dir: config.dir, Args: o.Operands[len(o.Own()):]}, commands, readable)
	})
	if c.Said("congratulations :)") {
		c.Succeeded("tox")
	}
}

// followAnnounced follows the commands that tox or nox printed, and reports whether those are all that it ran.
func followAnnounced(c *tool.Call, dir, mark, lead string) bool {
	var commands [][]string
	for line := range c.Lines(mark) {
		_, command, _ := strings.Cut(line, lead)
		if words := argv.SplitWords(command); len(words) > 0 && c.Knows(c.ProgramName(words[0])) {
			commands = append(commands, words)
		}
	}
	if !c.AllHeard() || len(commands) == 0 {
		return false
	}
	c.Body(c.Name, tool.Task{}, func() {
		c.Each(len(commands), func(i int) { startInSession(c, dir, commands[i]) })
	})
	return true
}

// followSession follows the commands of a tox environment or a nox session. If they cannot be read, its name decides.
func followSession(c *tool.Call, t tool.Task, commands [][]string, readable bool) {
	version, _, _ := strings.Cut(t.Name, "-")
	runsTests := strings.Contains(t.Name, "test") || strings.HasPrefix(t.Name, "unit") || strings.Trim(version, "py0123456789.") == ""
	if !readable && runsTests {
		commands = [][]string{append([]string{"pytest"}, t.Args...)}
	}
	c.Body(c.Name+" "+t.Dir+" "+t.Name, t, func() {
		for _, command := range commands {
			startInSession(c, t.Dir, command)
		}
	})
}

func startInSession(c *tool.Call, dir string, command []string) {
	c.Exec(shell.Child{Args: command, Dir: dir, FromFile: true, Env: map[string]string{tool.InEnvironment: "1"}})
}

// toxConfig is tox's settings, from an INI or a TOML file.
type toxConfig struct {
	dir        string
	core, base manifest.Value
	envs       map[string]manifest.Value
}

func readToxConfig(view *disk.View, dir, named string) toxConfig {
	file := view.Nearest(dir, "tox.ini", "tox.toml", "pyproject.toml")
	if named != "" {
		file = cmp.Or(view.First(view.Abs(dir, named), "tox.ini"), view.Abs(dir, named))
	}
	if file == "" {
		return toxConfig{dir: dir}
	}
	config := toxConfig{dir: path.Dir(file), envs: map[string]manifest.Value{}}
	if path.Ext(file) == ".toml" {
		config.core, _ = manifest.TOML(view, file)
		if path.Base(file) == "pyproject.toml" {
			config.core = config.core.Get("tool", "tox")
		}
		config.base = config.core.Get("env_run_base")
		for _, name := range config.core.Get("env").Keys() {
			config.envs[name] = config.core.Get("env", name)
		}
		return config
	}
	ini := manifest.INI(view, file)
	config.core, config.base = ini.Get("tox"), ini.Get("testenv")
	for _, section := range ini.Keys() {
		if name, isEnv := strings.CutPrefix(section, "testenv:"); isEnv {
			config.envs[name] = ini.Get(section)
		}
	}
	return config
}

// toxList splits a list of names. Of one with variants, such as py{311,312}, it keeps the stem.
func toxList(texts ...string) []string {
	return commaList(manifest.Substitute(strings.Join(texts, ","), "{", "}", func(string) string { return "" }))
}

// selected returns the environments that a command line chooses by name, label or factor, or else the default ones.
func (t toxConfig) selected(o argv.Options, fromEnvironment string) (envs []string) {
	defaults := toxList(append(t.core.Get("env_list").Strings(), t.core.Get("envlist").Str())...)
	switch {
	case o.Has("-e"):
		return toxList(o.Values("-e")...)
	case o.Has("-m -f"):
		known := slices.Clone(defaults)
		for name := range t.envs {
			known = append(known, name)
		}
		slices.Sort(known)
		return slices.DeleteFunc(slices.Compact(known), func(env string) bool {
			labelled := argv.AnyIn(toxList(t.setting(env, "labels").Strings()...), argv.Words(strings.Join(o.Values("-m"), " ")))
			return !labelled && !argv.AnyIn(strings.Split(env, "-"), argv.Words(strings.Join(o.Values("-f"), " ")))
		})
	case fromEnvironment != "":
		return toxList(fromEnvironment)
	case len(defaults) == 0:
		return []string{"py"}
	}
	return defaults
}

func (t toxConfig) setting(env, key string) manifest.Value {
	if own := t.envs[env].Get(key); own.Exists() {
		return own
	}
	return t.base.Get(key)
}

// commands returns those of an environment, and false if the config does not give them.
func (t toxConfig) commands(env string, posargs []string) (commands [][]string, readable bool) {
	setting := t.setting(env, "commands")
	if setting.Str() == "" {
		for _, command := range setting.List() {
			commands = append(commands, toxTOMLCommand(command, posargs))
		}
		return commands, setting.Exists()
	}
	for line := range strings.Lines(strings.ReplaceAll(setting.Str(), "\\\n", " ")) {
		// A line may be for some factors only, as in "lint: ruff check".
		if factors, rest, found := strings.Cut(line, ": "); found && !strings.ContainsAny(factors, " {") {
			if !argv.AnyIn(strings.Split(env, "-"), argv.Words(strings.ReplaceAll(factors, ",", " "))) {
				continue
			}
			line = rest
		}
		line = manifest.Substitute(strings.TrimPrefix(line, "- "), "{", "}", func(name string) string { return t.substitution(name, posargs) })
		commands = append(commands, argv.SplitWords(line))
	}
	return commands, !strings.Contains(setting.Str(), "]commands}")
}

func (t toxConfig) substitution(expression string, posargs []string) string {
	name, fallback, _ := strings.Cut(expression, ":")
	switch strings.ReplaceAll(name, "_", "") {
	case "posargs":
		return cmp.Or(shell.Join(posargs), fallback)
	case "envpython":
		return "python"
	case "toxinidir", "toxroot":
		return "."
	case "/":
		return "/"
	}
	return shell.Unknown
}

func toxTOMLCommand(command manifest.Value, posargs []string) (words []string) {
	for _, item := range command.List() {
		switch takesPosargs := item.Get("replace").Str() == "posargs" || item.Str() == "{posargs}"; {
		case takesPosargs && len(posargs) > 0:
			words = append(words, posargs...)
		case takesPosargs:
			words = append(words, item.Get("default").Strings()...)
		default:
			words = append(words, cmp.Or(item.Str(), shell.Unknown))
		}
	}
	return words
}
