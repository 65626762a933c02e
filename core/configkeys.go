package core

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/mattn/go-shellwords"
	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/internal/tool"
)

// ConfigKey is one key of the "portao" object.
type ConfigKey struct {
	Name    string // in the kit's Portuguese
	English string
	Meaning string
	Schema  string // the JSON Schema of its value

	want string // what a value must be, for an error
	// set applies a value, or reports that it will not do.
	set func(*Gate, *Config, gjson.Result) bool
}

const (
	booleanSchema = `{"type": "boolean"}`
	listSchema    = `{"type": "array", "items": {"type": "string", "minLength": 1}}`
)

// ConfigKeys returns the keys of the "portao" object.
func ConfigKeys() []ConfigKey {
	return []ConfigKey{{
		Name: "extensoes_codigo", English: "code_extensions", Schema: listSchema,
		Meaning: "Files that count as code. The list replaces the default one.",
		want:    `a list of extensions, such as [".py"]`, set: setExtensions,
	}, {
		Name: "pastas_ignoradas", English: "ignored_folders", Schema: listSchema,
		Meaning: "Paths from the project's top folder, or patterns such as **/migrations, whose files never count. The list replaces the default one.",
		want:    `a list of folders or patterns in the project, such as ["docs", "**/migrations"]`, set: setIgnored,
	},
		booleanKey("previsao", "prediction", "Deny a command that runs code until the agent has made a prediction in this turn.",
			func(c *Config) *bool { return &c.Prediction }),
		booleanKey("rigoroso", "strict", "A whole suite clears only the files that its tests reach.",
			func(c *Config) *bool { return &c.Strict }),
		booleanKey("cobertura", "coverage", "A test run clears a changed function only by a coverage report.",
			func(c *Config) *bool { return &c.Coverage }),
		{
			Name: "idioma", English: "language", Schema: `{"type": "string", "examples": ["en", "pt"], "pattern": "^([Ee][Nn]|[Pp][Tt])([-_].*)?$"}`,
			Meaning: "The language of messages to the agent.",
			want:    `"pt" or "en"`, set: setLanguage,
		}, {
			Name: "executores_teste", English: "test_runners", Schema: `{"type": "object", "additionalProperties": ` + listSchema + `}`,
			Meaning: "By extension, simple commands that run a whole suite. They add to those that portao knows.",
			want:    `lists of simple commands by extension, such as {".py": ["make check"]}`, set: setRunners,
		}}
}

// FindConfigKey returns the key that has this name in either language, in any letter case.
func FindConfigKey(name string) (ConfigKey, bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	for _, key := range ConfigKeys() {
		if name == key.Name || name == key.English {
			return key, true
		}
	}
	return ConfigKey{}, false
}

func booleanKey(name, english, meaning string, field func(*Config) *bool) ConfigKey {
	set := func(_ *Gate, c *Config, value gjson.Result) bool {
		if value.IsBool() {
			*field(c) = value.Bool()
		}
		return value.IsBool()
	}
	return ConfigKey{Name: name, English: english, Meaning: meaning, Schema: booleanSchema, want: "true or false", set: set}
}

func setLanguage(_ *Gate, c *Config, value gjson.Result) bool {
	lang := Language(value.Str)
	if lang != "" {
		c.Lang = lang
	}
	return lang != ""
}

func setExtensions(_ *Gate, c *Config, value gjson.Result) bool {
	extensions, ok := stringList(value, extension)
	if ok {
		c.Extensions, c.typedExtensions = extensions, true
	}
	return ok
}

func setIgnored(g *Gate, c *Config, value gjson.Result) bool {
	entries, ok := stringList(value, g.ignoredEntry)
	if ok {
		c.Ignored, c.typedIgnored = entries, true
	}
	return ok
}

func setRunners(_ *Gate, c *Config, value gjson.Result) bool {
	var runners []tool.Runner
	for key, list := range value.ForEach {
		commands, ok := stringList(list, strings.TrimSpace)
		if !ok {
			return false
		}
		for _, command := range commands {
			parser := &shellwords.Parser{}
			words, err := parser.Parse(strings.ReplaceAll(command, "\u00a0", " ")) // text copied from a page has no-break spaces
			stoppedAtOperator := parser.Position >= 0
			if err != nil || stoppedAtOperator || len(words) == 0 {
				return false
			}
			runners = append(runners, tool.Runner{Extension: extension(key.Str), Words: words})
		}
	}
	if value.IsObject() {
		c.Runners = runners
	}
	return value.IsObject()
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
	text = strings.TrimLeft(text, "*.")
	if text == "" {
		return ""
	}
	return "." + strings.ToLower(text)
}

// ignoredEntry spells an ignored path or pattern from the root. It returns "" for a broken pattern.
func (g *Gate) ignoredEntry(text string) string {
	text = strings.ReplaceAll(text, `\`, "/")
	text = strings.TrimSuffix(strings.TrimSuffix(text, "/**"), "/*")
	if g.Disk.IsAbs(text) {
		if inside, ok := g.Disk.Rel(g.Root, g.Disk.Real(g.Disk.Abs("/", text))); ok {
			return inside
		}
	}
	entry := strings.TrimPrefix(path.Clean("/"+text), "/")
	if !doublestar.ValidatePattern(entry) && !g.Disk.Exists(path.Join(g.Root, entry)) {
		return ""
	}
	return entry
}
