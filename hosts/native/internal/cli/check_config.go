package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core"
)

// effectiveConfig is the config in force, under its keys in the file.
type effectiveConfig struct {
	Extensions []string            `json:"extensoes_codigo"`
	Ignored    []string            `json:"pastas_ignoradas"`
	Prediction bool                `json:"previsao"`
	Strict     bool                `json:"rigoroso"`
	Coverage   bool                `json:"cobertura"`
	Lang       string              `json:"idioma"`
	Runners    map[string][]string `json:"executores_teste"`
}

func effective(gate *core.Gate) effectiveConfig {
	c, runners := gate.Config(), map[string][]string{}
	for _, r := range c.Runners {
		runners[r.Extension] = append(runners[r.Extension], strings.Join(r.Words, " "))
	}
	return effectiveConfig{c.Extensions, c.Ignored, c.Prediction, c.Strict, c.Coverage, c.Lang, runners}
}

func checkConfig(gate *core.Gate) []check {
	c := gate.Config()
	switches := []string{setting("prediction", c.Prediction), setting("strict", c.Strict), setting("coverage", c.Coverage), setting("language", c.Lang)}
	checks := append(configFaults(gate),
		check{passed, "config", strings.Join(switches, ", "), ""},
		check{passed, "config", bothNames("code_extensions") + ": " + strings.Join(c.Extensions, " "), ""},
		check{passed, "config", bothNames("ignored_folders") + ": " + strings.Join(c.Ignored, " "), ""})
	for _, r := range c.Runners {
		runs := fmt.Sprintf("%s: `%s` runs every %s file", bothNames("test_runners"), strings.Join(r.Words, " "), r.Extension)
		checks = append(checks, check{passed, "config", runs, ""})
	}
	if len(c.Extensions) == 0 {
		checks = append(checks, check{warning, "config", bothNames("code_extensions") + " is empty, so no file is tracked",
			"Remove the key to get the default list."})
	}
	return checks
}

// bothNames spells a config key in English and in Portuguese, since the person may know either.
func bothNames(name string) string {
	key, _ := core.FindConfigKey(name)
	return key.English + "/" + key.Name
}

func setting(name string, value any) string { return fmt.Sprint(bothNames(name), " ", value) }

// configFaults lists what in the config file has no effect.
func configFaults(gate *core.Gate) (checks []check) {
	c := gate.Config()
	for _, problem := range c.Problems {
		checks = append(checks, check{failed, "config", core.ConfigName + ": " + problem, "Until that is fixed, the defaults stand in for it."})
	}
	for _, key := range c.Unknown {
		checks = append(checks, check{warning, "config", fmt.Sprintf("%s: unknown key %q", core.ConfigName, key),
			fmt.Sprintf("Did you mean %q?", nearestKey(key))})
	}
	text, _ := gate.Disk.Text(gate.Root + "/" + core.ConfigName)
	gjson.Parse(text).ForEach(func(key, _ gjson.Result) bool {
		// The kit has top-level keys of its own, and its language may be one.
		name := strings.ToLower(key.Str)
		if known, ok := core.FindConfigKey(name); ok && known.Name != "idioma" {
			checks = append(checks, check{warning, "config", fmt.Sprintf("%s: %q has no effect at the top level", core.ConfigName, key.Str),
				`Move it into the "portao" object.`})
		} else if name != "portao" && name != "portão" && len(name) >= len("portao") && distance(name, "portao") <= 2 {
			checks = append(checks, check{warning, "config", fmt.Sprintf("%s: portao does not read %q", core.ConfigName, key.Str), `Did you mean "portao"?`})
		}
		return true
	})
	return checks
}

// warnOfConfig keeps a report from resting on broken config unseen.
func warnOfConfig(cmd *cobra.Command, gate *core.Gate) {
	for _, c := range configFaults(gate) {
		c.print(newPrinter(cmd.ErrOrStderr()))
	}
}

// nearestKey returns the name of a config key, in either language, that a misspelt or shortened one most resembles.
func nearestKey(typed string) (nearest string) {
	typed = strings.ToLower(typed[:min(len(typed), 100)])
	best := math.MaxInt
	for _, key := range core.ConfigKeys() {
		for _, name := range []string{key.Name, key.English} {
			score := distance(typed, name)
			if len(typed) > 3 && strings.Contains(name, typed) {
				score = 0
			}
			if score < best {
				nearest, best = name, score
			}
		}
	}
	return nearest
}

// distance counts the letters to insert, delete or replace to turn a into b.
func distance(a, b string) int {
	letters := []rune(b)
	row := make([]int, len(letters)+1)
	for j := range row {
		row[j] = j
	}
	for _, x := range a {
		diagonal := row[0]
		row[0]++
		for j, y := range letters {
			if x != y {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(letters)]
}
