package core

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/lang"
	"github.com/portao-gate/portao/core/internal/tool"
)

// ConfigName is the file, at the project's root, whose "portao" object configures the gate.
const ConfigName = "mentor.config.json"

// Config is the settings in force.
type Config struct {
	Extensions []string // lower case, with the dot
	Ignored    []string // paths and patterns, relative to the root
	Prediction bool
	Strict     bool
	Coverage   bool // a test run clears a changed function only by a report
	Lang       string
	Runners    []tool.Runner

	// Problems says what is wrong with the file. Each affected key has its default.
	Problems []string
	// Unknown lists keys of the "portao" object that mean nothing.
	Unknown []string

	typedExtensions, typedIgnored bool // the list is the person's own
}

// Config reads the project's config.
func (g *Gate) Config() *Config {
	if g.config != nil {
		return g.config
	}
	c := &Config{
		Extensions: lang.Catalog.Extensions(),
		Ignored:    []string{"raw", "wiki", "docs", ".claude", ".mentor"},
		Prediction: true,
		Strict:     true,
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
	spellings := map[string]string{} // by a key's name, how the file spells it
	for name, value := range section.ForEach {
		key, known := FindConfigKey(name.Str)
		earlier := spellings[key.Name]
		switch {
		case !known:
			c.Unknown = append(c.Unknown, name.Str)
		case earlier != "" && !strings.EqualFold(earlier, name.Str):
			c.Problems = append(c.Problems, fmt.Sprintf("%q repeats %q, and has no effect", name.Str, earlier))
		case !key.set(g, c, value):
			c.Problems = append(c.Problems, fmt.Sprintf("%q must be %s", name.Str, key.want))
		default:
			spellings[key.Name] = name.Str
		}
	}
}
