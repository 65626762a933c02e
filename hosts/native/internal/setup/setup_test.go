package setup

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
)

var standard = Command{Program: "portao", Lang: "pt"}

const kitEntry = `{"type": "command", "command": "python3 \"$CLAUDE_PROJECT_DIR/.claude/hooks/portao-execucao.py\""}`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(err error) { must(0, err) }

func install(t Target, c Command) { check(must(must(Read(t)).Install(c)).Apply()) }
func uninstall(t Target)          { check(must(must(Read(t)).Uninstall()).Apply()) }
func content(t Target) string     { return string(must(os.ReadFile(t.Path))) }

func saved(t *testing.T, a *Agent, text string) Target {
	target := a.InProject(t.TempDir())
	check(os.MkdirAll(filepath.Dir(target.Path), 0o777))
	check(os.WriteFile(target.Path, []byte(text), 0o640))
	return target
}

// tree returns everything below a folder: each name with its mode and content.
func tree(root string) map[string]string {
	found := map[string]string{}
	check(filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		data, _ := os.ReadFile(name)
		found[name] = must(entry.Info()).Mode().String() + string(data)
		return err
	}))
	return found
}

// roundTrip checks that an install registers every event, is stable, and is undone to the byte.
func roundTrip(t *testing.T, target Target) (installed string) {
	t.Helper()
	before := tree(target.base)
	install(target, standard)
	installed = content(target)
	own, kit := must(Read(target)).Hooks()
	if missing := target.Agent.Missing(own); len(missing) > 0 || len(kit) > 0 || len(own) != len(target.Agent.Events) {
		t.Errorf("missing %v, with %d hooks and %d of the kit's, in\n%s", missing, len(own), len(kit), installed)
	}
	if !must(must(Read(target)).Install(standard)).Empty() {
		t.Errorf("a second install changes\n%s", installed)
	}
	install(target, Command{Program: "portao-py", Lang: "en", NoPrediction: true})
	uninstall(target)
	if after := tree(target.base); !maps.Equal(before, after) {
		t.Errorf("before: %q\nafter:  %q", before, after)
	}
	return installed
}

func TestUninstallRemovesOnlyTheFoldersThatInstallMade(t *testing.T) {
	for _, a := range Agents() {
		for _, existing := range []string{".", strings.Split(a.ProjectFile, "/")[0], filepath.Dir(a.ProjectFile)} {
			root := t.TempDir()
			check(os.MkdirAll(filepath.Join(root, existing), 0o777))
			roundTrip(t, a.InProject(root))
		}
	}
}

func TestEveryLayoutComesBack(t *testing.T) {
	for _, text := range []string{
		"", " \n", "\ufeff", "{}", "{}\n", "{ }", "{\n}\n", "{\r\n}", `{"a":1}`, `{ "a": 1 }`, `{"a":"\u00e9 \/ <", "n": 1.50e3}`,
		`{"hooks":{}}`, "{\n  \"hooks\": {\n    \"Stop\": []\n  },\n  \"a\": 1\n}\n", `{"hooks":{"Stop":[{"hooks":[]}, 3, null]}}`,
		`{"hooks":{"Stop":[]},"hooks":{"Other":[]}}`, "{\"a\": 1\n,\"b\": 2\n}", "{\"a\": \"\xe9\"}",
		`{"hooks":{"Stop":[{"hooks":[` + kitEntry + `]}]}}`,
		"{\n\t\"hooks\": {\n\t\t\"Stop\": [{\"hooks\": [" + kitEntry + " , {\"command\": \"mine\"} ," + kitEntry + "]}]\n\t}\n}",
	} {
		roundTrip(t, saved(t, Agents()[0], text))
	}
}

func TestAdditionsFollowTheLayout(t *testing.T) {
	installed := roundTrip(t, saved(t, named("gemini"), "\ufeff// top\r\n{\r\n\t\"a\": 1 // why\r\n}\r\n// end"))
	const opening = "\ufeff// top\r\n{\r\n\t\"a\": 1, // why\r\n\t\"hooks\": {\r\n\t\t\"BeforeTool\": [\r\n\t\t\t{\r\n"
	if !strings.HasPrefix(installed, opening) || !strings.HasSuffix(installed, "\r\n\t}\r\n}\r\n// end") ||
		strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
		t.Errorf("got %q", installed)
	}
}

func TestOrdinarySettingsNeedNoUndoRecord(t *testing.T) {
	target := saved(t, Agents()[0], "{\n    \"hooks\": {\n        \"Stop\": [\n            {\"hooks\": [{\"command\": \"mine\"}]}\n        ]\n    }\n}")
	if install(target, standard); exists(target.undoPath()) {
		t.Error("a record was kept")
	}
}

// Comments and white space may stand between any two tokens.
func TestRandomLayoutsKeepTheirMeaningAndComments(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tokens := strings.Fields(`{ "a" : [ 1 ] , "hooks" : { "AfterAgent" : [ { "hooks" : [ { "command" : "mine" } , KIT ] } ] , "AfterTool" : [ ] , "Old" : [ { "hooks" : [ KIT ] } ] } }`)
	for range 60 {
		var text strings.Builder
		for i, token := range tokens {
			gaps := []string{"", "", " ", "\n", "\r\n\t", fmt.Sprintf("/* c%d. */", i), fmt.Sprintf(" // c%d.\n  ", i)}
			text.WriteString(gaps[random.IntN(len(gaps))] + strings.ReplaceAll(token, "KIT", kitEntry))
		}
		installed := roundTrip(t, saved(t, named("gemini"), text.String()))
		var meaning struct {
			A     []int
			Hooks map[string][]struct{ Hooks []struct{ Command string } }
		}
		check(json.Unmarshal(must(hujson.Standardize([]byte(installed))), &meaning))
		if len(meaning.A) != 1 || meaning.Hooks["AfterAgent"][0].Hooks[0].Command != "mine" {
			t.Fatalf("lost something in\n%s", installed)
		}
		for i := range 28 { // those before the event that only the kit used
			if comment := fmt.Sprintf(" c%d.", i); strings.Contains(text.String(), comment) && !strings.Contains(installed, comment) {
				t.Fatalf("lost%s in\n%s", comment, installed)
			}
		}
	}
}

func TestRefusalsSayWhere(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"a\": 1\n  \"b\": 2\n}":       "line 3, column 3",
		"\ufeff{\r\n\t\"é\": [1,]\r\n}":      "line 2, column 9: a comma after the last item",
		"{\n  // no\n}":                      "line 2, column 3: a comment",
		"[]":                                 "line 1, column 1: the settings must be an object",
		`{"hooks": null}`:                    `line 1, column 11: "hooks" must be an object`,
		`{"hooks": {"Stop": {}}}`:            `line 1, column 20: "Stop" must be a list`,
		"\xff\xfe{\x00}\x00":                 "not UTF-8",
		`{"a":` + strings.Repeat("[", 1<<20): "more than 50000",
	} {
		if _, err := Read(saved(t, Agents()[0], text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func named(name string) *Agent {
	all := Agents()
	return all[slices.IndexFunc(all, func(a *Agent) bool { return a.Name == name })]
}

// FuzzSettings demands that any settings which can be read take the hook, and come back to the byte.
func FuzzSettings(f *testing.F) {
	f.Add(uint8(0), `{"a": [1], "hooks": {"Stop": [{"hooks": [`+kitEntry+`]}]}}`)
	f.Add(uint8(2), `{"version": 1, "hooks": {"agentStop": [{"bash": "mine"}]}}`)
	f.Add(uint8(3), "\ufeff// top\r\n{\r\n\t\"hooks\": { /* none */ }\r\n}")
	f.Fuzz(func(t *testing.T, agent uint8, text string) {
		target := saved(t, Agents()[int(agent)%len(Agents())], text)
		if settings, err := Read(target); err == nil && settings.Unloadable() == nil {
			roundTrip(t, target)
		}
	})
}
