package javascript

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/scan"
)

// TestConfig is what a JavaScript test runner's config says, as far as it says it in literals.
type TestConfig struct {
	Setup   []string    // absolute, or the names of packages
	Aliases [][2]string // for Resolver
	// Projects gives the patterns of each named project's test files; none means any.
	Projects map[string][]string
}

// ReadTestConfig reads a config in JavaScript, JSON or the like.
func ReadTestConfig(source, dir string) (config TestConfig) {
	tokens := scan.Split(source, dialect)
	folder := func(text string) string { return path.Join(dir, strings.TrimPrefix(text, "<rootDir>")) }
	config.Projects = map[string][]string{}
	name := ""
	for i, t := range tokens {
		if !tokens.At(i + 1).Is(":") {
			continue
		}
		switch t.Text {
		case "name", "displayName":
			name = tokens.At(i + 2).Text
			config.Projects[name] = nil
		case "include", "testMatch":
			for _, value := range literalsOfValue(tokens, i+2) {
				config.Projects[name] = append(config.Projects[name], strings.TrimPrefix(strings.TrimPrefix(value.Text, "<rootDir>/"), "./"))
			}
		case "rootDir":
			if value := literalsOfValue(tokens, i+2); len(value) == 1 {
				dir = folder(value[0].Text)
			}
		case "setupFiles", "setupFilesAfterEnv", "globalSetup", "require", "file":
			for _, value := range literalsOfValue(tokens, i+2) {
				config.Setup = append(config.Setup, folder(value.Text))
			}
		case "alias", "moduleNameMapper":
			values := literalsOfValue(tokens, i+2)
			for n := 0; n+1 < len(values); n += 2 {
				prefix, _, _ := strings.Cut(strings.Trim(values[n].Text, "^$"), "(")
				target, _, _ := strings.Cut(values[n+1].Text, "$1")
				if prefix != "" {
					config.Aliases = append(config.Aliases, [2]string{prefix, folder(cmp.Or(target, "."))})
				}
			}
		}
	}
	return config
}

// literalsOfValue returns the strings in the value that starts at token i.
func literalsOfValue(tokens scan.Tokens, i int) []scan.Token {
	end := endOfValue(tokens, i)
	return slices.DeleteFunc(slices.Clone(tokens[min(i, end):end]), func(t scan.Token) bool { return t.Kind != scan.Literal })
}

// endOfValue returns the index of the comma or bracket that ends the expression at token i.
func endOfValue(tokens scan.Tokens, i int) int {
	end := min(i, len(tokens))
	for depth := 0; end < min(len(tokens), i+1000); end++ {
		if depth += tokens[end].Nesting(); depth < 0 || depth == 0 && tokens[end].Is(",") {
			break
		}
	}
	return end
}

// MatchGlob matches a relative path against a pattern with *, ** and {a,b}.
func MatchGlob(glob, name string) bool {
	expr := strings.NewReplacer(`\*\*/`, "(.*/)?", `\*\*`, ".*", `\*`, "[^/]*", `\{`, "(", `\}`, ")", ",", "|").Replace(regexp.QuoteMeta(glob))
	matched, _ := regexp.MatchString("^"+expr+"$", name)
	return matched
}
