package manifest

import (
	"strings"

	"github.com/portao-gate/portao/core/disk"
)

// INI reads a file in the dialect of Python's tools, as a table of sections whose values are strings.
// An indented line continues the value above it.
func INI(view *disk.View, file string) Value {
	text, _ := Text(view, file)
	root, section, key := map[string]any{}, map[string]any{}, ""
	var value strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		content := strings.TrimSpace(line)
		switch {
		case content == "" || content[0] == '#' || content[0] == ';':
		case line[0] == '[':
			name, _, _ := strings.Cut(content[1:], "]")
			section, key = map[string]any{}, ""
			root[name] = section
		case key != "" && (line[0] == ' ' || line[0] == '\t'):
			value.WriteString("\n" + content)
			section[key] = value.String()
		case strings.ContainsAny(content, "=:"):
			end := strings.IndexAny(content, "=:")
			key = strings.TrimSpace(content[:end])
			value.Reset()
			value.WriteString(strings.TrimSpace(content[end+1:]))
			section[key] = value.String()
		}
	}
	return Value{root}
}
