package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/core/disk"
)

// maxSurveyed bounds the entries of a project that are looked at for their language.
const maxSurveyed = 50_000

// unguarded is the project's code that the gate does not track for its extension.
type unguarded struct {
	files      map[string]int                 // by language
	extensions map[string]core.SourceLanguage // those met
}

func findUnguarded(gate *core.Gate) unguarded {
	u := unguarded{files: map[string]int{}, extensions: map[string]core.SourceLanguage{}}
	// The walk has a gate of its own, so as not to use up what the other checks may read.
	files, _ := projectGate().Disk.Walk(gate.Root, maxSurveyed)
	for _, file := range files {
		language, isCode := core.LanguageOf(file)
		if isCode && !slices.Contains(gate.Config().Extensions, disk.Ext(file)) && gate.Ignores(file) == "" {
			u.files[language.Name]++
			u.extensions[disk.Ext(file)] = language
		}
	}
	return u
}

// languages returns their names, that with the most files first.
func (u unguarded) languages() []string {
	names := slices.Sorted(maps.Keys(u.files))
	slices.SortStableFunc(names, func(a, b string) int { return u.files[b] - u.files[a] })
	return names
}

// check names the languages, with the config that would guard them.
func (u unguarded) check(gate *core.Gate) []check {
	if len(u.files) == 0 {
		return nil
	}
	var counts []string
	for _, name := range u.languages() {
		counts = append(counts, fmt.Sprintf("%s (%s)", name, count(u.files[name], "file")))
	}
	// Each key replaces what is there, so it repeats that.
	config := effective(gate)
	keys := map[string]any{"extensoes_codigo": slices.Concat(config.Extensions, slices.Sorted(maps.Keys(u.extensions)))}
	advice := ""
	for extension, language := range u.extensions {
		if !language.Known && len(config.Runners[extension]) == 0 {
			config.Runners[extension] = []string{cmp.Or(language.Tests, "make test")}
			keys["executores_teste"], advice = config.Runners, ", with the commands that run your tests"
		}
	}
	text, _ := json.Marshal(map[string]any{"portao": keys}) // strings always encode
	return []check{{warning, "language", "the gate does not guard " + strings.Join(counts, ", "),
		fmt.Sprintf("To guard that too, put this in %s%s: %s", core.ConfigName, advice, text)}}
}

// checkCoverage says whether the project's test runners can write a report that the gate reads.
func checkCoverage(gate *core.Gate) (checks []check) {
	required := gate.Config().Coverage
	commands := gate.CoverageCommands()
	for _, c := range commands {
		runner := c.Runner
		if c.Dir != "" {
			runner += " in " + c.Dir
		}
		switch {
		case c.Missing == "":
			checks = append(checks, check{passed, "coverage", fmt.Sprintf("%s can write a report: `%s`", runner, c.Command), ""})
		case required:
			checks = append(checks, check{warning, "coverage", fmt.Sprintf("%s cannot write a report: %s does not seem to be installed", runner, c.Missing),
				fmt.Sprintf("Install it for `%s`. Until then, no test run clears a changed function.", c.Command)})
		default:
			checks = append(checks, check{noted, "coverage", fmt.Sprintf("%s could write a report with %s: `%s`", runner, c.Missing, c.Command), ""})
		}
	}
	if required && len(commands) == 0 {
		checks = append(checks, check{warning, "coverage", "cobertura is on, and no test runner that can write a report was found",
			"Have the tests write a Go profile, lcov, Cobertura, Istanbul JSON or JaCoCo, or switch cobertura off."})
	}
	return checks
}
