package javascript

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/manifest"
)

// TSConfig is a tsconfig.json with what it extends. Its folders are absolute, or "".
type TSConfig struct {
	Dir, OutDir, RootDir string
	NoEmit               bool
	References           []string

	baseURL, pathsDir string
	paths             gjson.Result
	verbatim          bool

	// Files and patterns that choose its sources. They are nil where the config does not have the key.
	files, include, exclude []string
}

// includes reports whether a config names a source, which it then compiles whether or not anything imports it.
func (c *TSConfig) includes(file string) bool {
	matches := func(pattern string) bool { return disk.Match(pattern, file) || disk.Match(pattern+"/**", file) }
	listsNothing := c.include == nil && c.files == nil
	included := slices.ContainsFunc(c.include, matches) || listsNothing && strings.HasPrefix(file, c.Dir+"/")
	return slices.Contains(c.files, file) || included && !slices.ContainsFunc(c.exclude, matches)
}

// Config returns the config that governs a folder, or nil.
func (r *Resolver) Config(dir string) *TSConfig {
	config, cached := r.configs[dir]
	if cached {
		return config
	}
	if file := r.View.First(dir, "tsconfig.json", "jsconfig.json"); file != "" {
		config = r.readConfig(file)
		// Vite's and Nest's layouts keep aliases and the output folder in a second file.
		for _, name := range []string{"tsconfig.app.json", "tsconfig.build.json"} {
			if other := r.View.First(dir, name); other != "" {
				second := r.readConfig(other)
				config.OutDir, config.RootDir = cmp.Or(second.OutDir, config.OutDir), cmp.Or(second.RootDir, config.RootDir)
				if !config.paths.Exists() {
					config.paths, config.pathsDir, config.baseURL = second.paths, second.pathsDir, second.baseURL
				}
			}
		}
	} else if dir != "/" && path.IsAbs(dir) {
		config = r.Config(path.Dir(dir))
	}
	if r.configs == nil {
		r.configs = map[string]*TSConfig{}
	}
	r.configs[dir] = config
	return config
}

// readConfig reads one tsconfig file.
func (r *Resolver) readConfig(file string) *TSConfig {
	config := &TSConfig{Dir: path.Dir(file)}
	budget := 16
	r.extend(config, file, &budget)
	return config
}

func (r *Resolver) extend(config *TSConfig, file string, budget *int) {
	text, ok := manifest.Text(r.View, file)
	*budget--
	if !ok || *budget < 0 {
		return
	}
	dir, root := path.Dir(file), manifest.JSONC(text)
	for _, parent := range root.Get("extends").Array() {
		if *budget <= 0 {
			break
		}
		base := path.Join(dir, parent.Str)
		for _, pkg := range r.packages(dir) {
			if rest, ok := strings.CutPrefix(parent.Str, pkg.Name+"/"); ok {
				base = path.Join(pkg.Dir, rest)
			}
		}
		r.extend(config, imports.WithSuffix(r.View, base, "", ".json"), budget)
	}
	config.References = nil
	for _, reference := range root.Get("references.#.path").Array() {
		config.References = append(config.References, path.Join(dir, reference.Str))
	}
	resolve := func(name gjson.Result) string {
		return r.View.Abs(dir, strings.ReplaceAll(name.Str, "${configDir}", config.Dir))
	}
	for key, list := range map[string]*[]string{"files": &config.files, "include": &config.include, "exclude": &config.exclude} {
		if names := root.Get(key); names.Exists() {
			*list = []string{}
			for _, name := range names.Array() {
				*list = append(*list, resolve(name))
			}
		}
	}
	root.Get("compilerOptions").ForEach(func(key, value gjson.Result) bool {
		folder := resolve(value)
		switch key.Str {
		case "outDir":
			config.OutDir = folder
		case "rootDir":
			config.RootDir = folder
		case "baseUrl":
			config.baseURL = folder
		case "paths":
			config.paths, config.pathsDir = value, dir
		case "noEmit", "emitDeclarationOnly":
			config.NoEmit = value.Bool()
		case "verbatimModuleSyntax":
			config.verbatim = value.Bool()
		}
		return true
	})
}

func (r *Resolver) keepsImports(file string) bool {
	config := r.Config(path.Dir(file))
	return config != nil && config.verbatim
}
