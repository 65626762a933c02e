package setup

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"github.com/tidwall/gjson"
)

// Options is what an agent's files say about hooks, apart from registering them.
type Options struct {
	files []optionsFile // each overrides those before it
	agent *Agent
}

type optionsFile struct {
	path string
	json gjson.Result
}

// Option is a setting, and the file that has it.
type Option struct{ Setting, Path string }

// ReadOptions reads the user's files and a project's. One that cannot be read or parsed says nothing.
func (a *Agent) ReadOptions(root string) Options {
	var paths []string
	if home, err := a.Home(); err == nil {
		for _, name := range slices.Concat([]string{a.UserFile}, a.UserOptions) {
			paths = append(paths, filepath.Join(home, name))
		}
	}
	for _, target := range a.InProject(root).WithLocal() {
		paths = append(paths, target.Path)
	}
	for _, name := range a.ProjectOptions {
		paths = append(paths, filepath.Join(root, name))
	}
	options := Options{agent: a}
	for _, path := range paths {
		options.files = append(options.files, optionsFile{path, gjson.ParseBytes(asJSON(path))})
	}
	return options
}

// asJSON returns a file of TOML, or of JSON with comments, as plain JSON; nil if it is neither.
func asJSON(path string) []byte {
	text, _, _ := readFile(path)
	data := []byte(strings.TrimPrefix(text, byteOrderMark) + "\n")
	if tooManyContainers(text) {
		return nil
	}
	var err error
	if filepath.Ext(path) == ".toml" {
		var table map[string]any
		if toml.Unmarshal(data, &table) != nil {
			return nil
		}
		data, err = json.Marshal(table)
	} else {
		data, err = hujson.Standardize(data)
	}
	if err != nil {
		return nil
	}
	return data
}

// SwitchedOff returns the settings in force that keep some hooks from running.
func (o Options) SwitchedOff(hooks []Hook) (off []Option) {
	for _, s := range o.agent.Switches {
		isOff := func(value gjson.Result) bool {
			isLine := slices.ContainsFunc(hooks, func(h Hook) bool { return h.Line == value.Str })
			return isLine || strings.EqualFold(value.String(), s.Off)
		}
		for _, file := range slices.Backward(o.files) {
			value := file.json.Get(s.Setting)
			if slices.ContainsFunc(value.Array(), isOff) {
				off = append(off, Option{s.Setting, file.path})
				break
			}
			if value.Exists() && !value.IsArray() {
				break // it overrides the other files, whereas lists add up
			}
		}
	}
	return off
}

// Plugin returns the setting in force that enables the gate as a plugin, from any marketplace.
func (o Options) Plugin() (Option, bool) {
	if o.agent.Plugins == "" {
		return Option{}, false
	}
	for _, file := range slices.Backward(o.files) {
		if enabled := file.json.Get(o.agent.Plugins + `.portao\@*`); enabled.Exists() {
			return Option{o.agent.Plugins, file.path}, enabled.Bool()
		}
	}
	return Option{}, false
}
