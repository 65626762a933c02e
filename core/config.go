package core

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"
	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/tool"
)

// ConfigName is the file, at the project's root, whose "portao" object configures the gate.
const ConfigName = "mentor.config.json"

// ConfigKeys returns the keys of the "portao" object.
func ConfigKeys() []string {
	return []string{"extensoes_codigo", "pastas_ignoradas", "previsao", "rigoroso", "idioma", "executores_teste"}
}

// Config is the settings in force.
type Config struct {
	Extensions []string // lower case, with the dot
	Ignored    []string // relative to the root
	Prediction bool
	Strict     bool
	Lang       string
	Runners    []tool.Runner

	// Problems says what is wrong with the file. Each affected key has its default.
	Problems []string
	// Unknown lists keys of the "portao" object that mean nothing.
	Unknown []string

	typedIgnored bool
}

// Config reads the project's config.
func (g *Gate) Config() *Config {
	if g.config != nil {
		return g.config
	}
	c := &Config{
		Extensions: strings.Fields(".py .js .mjs .cjs .jsx .ts .tsx .sh .go .rs .rb .c .cpp .java"),
		Ignored:    []string{"raw", "wiki", "docs", ".claude", ".mentor"},
		Prediction: true,
		Lang:       cmp.Or(Language(g.Env.Lang), "pt"),
	}
	if file := path.Join(g.Root, ConfigName); !g.Disk.Gone(file) {
		if text, ok := g.Disk.Text(file); ok {
			c.read(text, g)
		} else {
			c.Problems = []string{fmt.Sprintf("it is not a readable file of at most %d MiB", disk.MaxFileSize>>20)}
		}
	}
	c.Prediction = c.Prediction && !g.Env.NoPrediction
	g.config = c
	return c
}

// Language returns "pt" or "en" for a tag such as "pt-BR", or else "".
func Language(tag string) string {
	tag, _, _ = strings.Cut(strings.ReplaceAll(strings.ToLower(strings.TrimSpace(tag)), "_", "-"), "-")
	if tag == "pt" || tag == "en" {
		return tag
	}
	return ""
}

// Position names the place in a file that follows some text.
func Position(before string) string {
	column := len([]rune(before[strings.LastIndex(before, "\n")+1:])) + 1
	return fmt.Sprintf("line %d, column %d", strings.Count(before, "\n")+1, column)
}

// checkJSON says where text stops being JSON. Unlike gjson's check, it bounds nesting.
func checkJSON(text string) error {
	if json.Valid([]byte(text)) {
		return nil
	}
	if strings.Contains(text, "\x00") {
		return errors.New("it is not UTF-8 text; save it as UTF-8")
	}
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s: %w", Position(text[:max(syntax.Offset-1, 0)]), err)
	}
	return err
}

func (c *Config) read(text string, g *Gate) {
	if err := checkJSON(text); err != nil {
		c.Problems = append(c.Problems, err.Error())
		return
	}
	root, section := gjson.Parse(text), gjson.Result{}
	root.ForEach(func(key, value gjson.Result) bool {
		if name := strings.ToLower(key.Str); name == "portao" || name == "portão" {
			section = value
		}
		return true
	})
	if !root.IsObject() || section.Type != gjson.Null && !section.IsObject() {
		c.Problems = append(c.Problems, `it must be an object with a "portao" object inside`)
		return
	}
	section.ForEach(func(key, value gjson.Result) bool {
		name := strings.ToLower(strings.TrimSpace(key.Str))
		if !slices.Contains(ConfigKeys(), name) {
			c.Unknown = append(c.Unknown, key.Str)
		} else if want := c.set(name, value, g); want != "" {
			c.Problems = append(c.Problems, fmt.Sprintf("%q must be %s", name, want))
		}
		return true
	})
}

// set applies one key. If the value will not do, it returns what would.
func (c *Config) set(key string, value gjson.Result, g *Gate) (want string) {
	switch key {
	case "previsao", "rigoroso":
		if !value.IsBool() {
			return "true or false"
		}
		if key == "previsao" {
			c.Prediction = value.Bool()
		} else {
			c.Strict = value.Bool()
		}
	case "idioma":
		if Language(value.Str) == "" {
			return `"pt" or "en"`
		}
		c.Lang = Language(value.Str)
	case "extensoes_codigo":
		extensions, ok := stringList(value, extension)
		if !ok {
			return `a list of extensions, such as [".py"]`
		}
		c.Extensions = extensions
	case "pastas_ignoradas":
		folders, ok := stringList(value, g.ignoredFolder)
		if !ok {
			return `a list of folders in the project, such as ["docs"]`
		}
		c.Ignored, c.typedIgnored = folders, true
	case "executores_teste":
		runners, ok := readRunners(value)
		if !ok {
			return `lists of simple commands by extension, such as {".py": ["make check"]}`
		}
		c.Runners = runners
	}
	return ""
}

// stringList reads a list of strings, none of which may be empty once cleaned.
func stringList(value gjson.Result, clean func(string) string) ([]string, bool) {
	list := []string{}
	for _, item := range value.Array() {
		list = append(list, clean(strings.TrimSpace(item.Str)))
	}
	return list, value.IsArray() && !slices.Contains(list, "")
}

func extension(text string) string {
	if text = strings.TrimLeft(text, "*."); text == "" {
		return ""
	}
	return "." + strings.ToLower(text)
}

func (g *Gate) ignoredFolder(text string) string {
	text = strings.TrimSuffix(strings.TrimSuffix(strings.ReplaceAll(text, `\`, "/"), "/**"), "/*")
	if g.Disk.IsAbs(text) {
		if inside, ok := g.Disk.Rel(g.Root, g.Disk.Real(g.Disk.Abs("/", text))); ok {
			return inside
		}
	}
	return strings.TrimPrefix(path.Clean("/"+text), "/")
}

func readRunners(value gjson.Result) (runners []tool.Runner, ok bool) {
	if !value.IsObject() {
		return nil, false
	}
	ok = true
	value.ForEach(func(key, list gjson.Result) bool {
		var commands []string
		commands, ok = stringList(list, strings.TrimSpace)
		for _, command := range commands {
			parser := &shellwords.Parser{}
			words, err := parser.Parse(command)
			ok = ok && err == nil && parser.Position < 0 && len(words) > 0
			runners = append(runners, tool.Runner{Extension: extension(key.Str), Words: words})
		}
		return ok
	})
	return runners, ok
}

// Skips says why edits of a file are not tracked, or returns "" if they are.
func (g *Gate) Skips(file string) string {
	config := g.Config()
	name := strings.ToLower(file)
	if !slices.ContainsFunc(config.Extensions, func(ext string) bool { return strings.HasSuffix(name, ext) }) {
		return "its extension is not in extensoes_codigo"
	}
	root := tool.Checkout(g.Disk.Style, g.Root, file)
	for _, folder := range config.Ignored {
		// A folder that the person typed in another letter case is still that folder, unless both exist.
		dir := path.Join(root, folder)
		if g.Disk.Within(dir, file) || config.typedIgnored && (disk.Style{FoldCase: true}).Within(dir, file) && !g.Disk.Exists(dir) {
			return fmt.Sprintf("the folder %q is in pastas_ignoradas", folder)
		}
	}
	return ""
}

func (g *Gate) isCode(file string) bool { return g.Skips(file) == "" }
