// Package manifest reads projects' manifests and task files, within limits.
package manifest

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/shell"
)

// Value is part of a TOML or YAML document. Its methods return nothing where the shape is another.
type Value struct{ any }

// Text reads a manifest or task file, unless it is larger than any real one.
func Text(view *disk.View, file string) (string, bool) {
	if text, ok := view.Text(file); ok && len(text) <= maxManifest {
		return text, true
	}
	return "", false
}

// JSONC reads JSON that may have comments and trailing commas.
func JSONC(text string) gjson.Result { return gjson.ParseBytes(pretty.Spec([]byte(text))) }

// TOML reads a file, and reports whether it is there and valid.
func TOML(view *disk.View, file string) (Value, bool) {
	text, ok := Text(view, file)
	if !ok {
		return Value{}, false
	}
	return ParseTOML(text)
}

// ParseTOML reads a text, and reports whether it is valid.
func ParseTOML(text string) (Value, bool) {
	var root map[string]any
	if toml.Unmarshal([]byte(text), &root) != nil {
		return Value{}, false
	}
	return Value{root}, true
}

// Limits on a manifest. The YAML parser needs the last three to bound its recursion and time.
const (
	maxManifest  = 256 << 10
	maxYAMLLines = 4000
	maxYAMLLine  = 2000
	maxBrackets  = 2000
)

// YAML reads a file, and reports whether it is there and valid.
func YAML(view *disk.View, file string) (root Value, ok bool) {
	text, ok := Text(view, file)
	for line := range strings.Lines(text) {
		ok = ok && len(line) <= maxYAMLLine
	}
	brackets := strings.Count(text, "[") + strings.Count(text, "{") - 2*min(strings.Count(text, "{{."), maxBrackets/2)
	defer func() { ok = recover() == nil && ok }() // the parser panics on some malformed input
	ok = ok && strings.Count(text, "\n") <= maxYAMLLines && brackets <= maxBrackets && yaml.Unmarshal([]byte(text), &root.any) == nil
	return root, ok
}

// Get descends through keys.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		table, _ := v.any.(map[string]any)
		v = Value{table[key]}
	}
	return v
}

// Exists reports whether there is a value.
func (v Value) Exists() bool { return v.any != nil }

// Is reports whether the value is that Boolean.
func (v Value) Is(want bool) bool {
	b, ok := v.any.(bool)
	return ok && b == want
}

// Str returns a string.
func (v Value) Str() string {
	text, _ := v.any.(string)
	return text
}

// Number returns a number as it is written, or a string as it is.
func (v Value) Number() string {
	if _, isTable := v.any.(map[string]any); isTable || !v.Exists() {
		return ""
	}
	return fmt.Sprint(v.any)
}

// Keys returns a table's keys in order.
func (v Value) Keys() []string {
	table, _ := v.any.(map[string]any)
	return slices.Sorted(maps.Keys(table))
}

// List returns a list's items, or a single value as a list of one.
func (v Value) List() []Value {
	items, isList := v.any.([]any)
	if !isList && v.Exists() {
		return []Value{v}
	}
	values := make([]Value, len(items))
	for i, item := range items {
		values[i] = Value{item}
	}
	return values
}

// Strings returns the strings in List.
func (v Value) Strings() (texts []string) {
	for _, item := range v.List() {
		if item.Str() != "" {
			texts = append(texts, item.Str())
		}
	}
	return texts
}

// Table returns the string values of a table.
func (v Value) Table() map[string]string {
	texts := map[string]string{}
	for _, key := range v.Keys() {
		if text, ok := v.Get(key).any.(string); ok {
			texts[key] = text
		}
	}
	return texts
}

// MemberDirs returns the folders with a manifest that the patterns select. One after "!" deselects.
func MemberDirs(view *disk.View, root string, patterns []string, manifest string) (dirs []string) {
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		for _, dir := range view.Glob(path.Join(root, pattern)) {
			dirs = slices.DeleteFunc(dirs, func(d string) bool { return d == dir })
			if !negated && view.IsFile(dir+"/"+manifest) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

// MaxExpansion bounds the text that one variable or template may become.
const MaxExpansion = 1 << 20

// Substitute replaces each expression between open and end.
func Substitute(text, open, end string, value func(expression string) string) string {
	var out strings.Builder
	for out.Len() < MaxExpansion {
		before, rest, opened := strings.Cut(text, open)
		expression, after, closed := strings.Cut(rest, end)
		if !opened || !closed {
			return out.String() + text
		}
		out.WriteString(before + value(strings.TrimSpace(expression)))
		text = after
	}
	return shell.Unknown
}

// ValueOf makes a value of strings, slices of any, and maps from string to any.
func ValueOf(v any) Value { return Value{v} }
