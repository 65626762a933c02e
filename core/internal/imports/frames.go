package imports

import (
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/substr"
)

// Frame reads a line of a stack trace, as Python, pytest, Node or Go prints it. The file's path may be relative.
func Frame(line string) (file string, number int, ok bool) {
	text := strings.TrimSpace(line)
	if frame, isPython := strings.CutPrefix(text, `File "`); isPython {
		file, rest, _ := strings.Cut(frame, `", line `)
		digits, _, inFunction := strings.Cut(rest, ", in ")
		number, err := strconv.Atoi(digits)
		return file, number, inFunction && err == nil
	}
	isPytest := strings.Contains(text, ".py:") && strings.Contains(text, ": in ")
	isGo := strings.Contains(text, " +0x")
	isFrame := substr.HasAnyPrefix(text, "at ", "❯ ") || isPytest || isGo
	for _, field := range strings.Fields(text) {
		if place, rest, found := strings.Cut(strings.TrimPrefix(strings.Trim(field, "()"), "file://"), ":"); isFrame && found {
			digits, _, _ := strings.Cut(rest, ":")
			number, err := strconv.Atoi(digits)
			return place, number, err == nil
		}
	}
	return "", 0, false
}
