package javascript

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
)

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matchGlob(pattern, name) })
}

// maxGroups bounds the choices in a pattern, each of which may double the work of matching it.
const maxGroups = 8

// matchGlob matches a path against a pattern, in which ?(a|b), +(a|b) and the like stand for their choices.
func matchGlob(pattern, name string) bool { return disk.Match(withoutGroups(pattern), name) }

// withoutGroups writes such choices with braces. Past the limit it returns a pattern that matches nothing.
func withoutGroups(pattern string) string {
	if strings.Count(pattern, "(")+strings.Count(pattern, "{") > maxGroups {
		return ""
	}
	for strings.Contains(pattern, "(") {
		before, rest, _ := strings.Cut(pattern, "(")
		choices, after, _ := strings.Cut(rest, ")")
		if strings.HasSuffix(before, "?") {
			choices += "|"
		}
		pattern = strings.TrimRight(before, "?+@") + "{" + strings.ReplaceAll(choices, "|", ",") + "}" + after
	}
	return pattern
}
