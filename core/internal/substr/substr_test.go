package substr

import (
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for name, want := range map[string]string{
		"write_file":    "write file",
		"writeFile":     "write file",
		"WriteJSONFile": "write json file",
		"IS_WIN":        "is win",
		"win32":         "win",
		"TWINE_TOKEN":   "twine token",
		"42":            "",
	} {
		if got := strings.Join(Words(name), " "); got != want {
			t.Errorf("Words(%q) = %q, want %q", name, got, want)
		}
	}
}
