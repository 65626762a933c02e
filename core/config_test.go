package core_test

import (
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/portao-gate/portao/core"
	"github.com/portao-gate/portao/hosts/hosttest"
)

func configured(t *testing.T, section string) *hosttest.Project {
	return hosttest.New(t, map[string]string{"mentor.config.json": `{"slug": "x", "portao": ` + section + "}"})
}

func TestConfigAsPeopleWriteIt(t *testing.T) {
	for _, text := range []string{
		`{"portao": {"extensoes_codigo": [".lua"], "pastas_ignoradas": ["out"]}}`,
		"\ufeff{\r\n\t\"portao\": {\r\n\t\"extensoes_codigo\": [\"LUA\"], \"pastas_ignoradas\": [\"./out/\"]}}\r\n",
		`{"Portao": {"Extensoes_Codigo": ["*.lua"], "pastas_ignoradas": ["OUT\\"]}}`,
		`{"portao": {"extensoes_codigo": [" lua "], "pastas_ignoradas": ["/project/out/**"]}}`,
	} {
		p := hosttest.New(t, map[string]string{"mentor.config.json": text})
		for _, name := range []string{"a.py", "out/a.lua", "out2/a.lua", "docs/a.lua"} {
			p.Edit(name)
		}
		p.Holds("docs/a.lua out2/a.lua")
		p.Ran("lua docs/a.lua")
		p.Holds("out2/a.lua")
	}
}

func TestBrokenConfigKeepsTheGateOnAndSaysWhy(t *testing.T) {
	for section, why := range map[string]string{
		"{\n\"previsao\": true,}":                  "line 2, column 18",
		`{"extensoes_codigo": 7}`:                  `"extensoes_codigo" must be`,
		`{"pastas_ignoradas": [""]}`:               `"pastas_ignoradas" must be`,
		`{"previsao": "no"}`:                       "true or false",
		`{"executores_teste": {".py": ["a | b"]}}`: "simple commands",
		`[]`: `"portao" object`,
	} {
		p := configured(t, section)
		p.Edit("calc.py")
		answer := p.Send("Stop")
		expect(t, answer.Get("reason").Str, calcBlock)
		contains(t, answer.Get("systemMessage").Str, "mentor.config.json", why)
	}
}

func TestLanguage(t *testing.T) {
	for _, c := range []struct{ section, flag, want string }{
		{"{}", "--lang=en", "You wrote"}, {`{"idioma": "EN"}`, "--lang=pt", "You wrote"},
		{`{"idioma": "pt-BR"}`, "--lang=en", "Você"}, {"{}", "--lang=xx", "Você"}, {"{}", "--nonsense", "Você"},
	} {
		p := configured(t, c.section)
		p.Flags = []string{c.flag}
		p.Edit("calc.py")
		contains(t, p.Stop(), c.want)
	}
}

func TestConfiguredRunner(t *testing.T) {
	p := configured(t, `{"executores_teste": {"py": ["./ci\u00a0verify"]}}`)
	p.Edit("a.py")
	p.Edit("a.go")
	p.Ran("./ci lint; ./ci verify --help")
	p.Holds("a.go a.py")
	p.Ran("timeout 9 ./ci verify -v | tail")
	p.Holds("a.go")
}

func TestStrictSuiteClearsOnlyWhatTestsReach(t *testing.T) {
	p := configured(t, `{"rigoroso": true}`)
	p.Write("tests/test_a.py", "import a\n")
	p.Write("a.test.ts", "import { f } from './a'\nf()\n")
	for _, name := range []string{"a.py", "b.py", "a.ts", "b.ts"} {
		p.Edit(name)
	}
	p.Ran("pytest && npm test")
	p.Holds("b.py b.ts")
}

func TestIgnorePatterns(t *testing.T) {
	p := configured(t, `{"ignored_folders": ["**/migrations", "ops/drop-*.sh", "out", "app/[id]", "*.gen.go", "**/{fixtures,Samples}/**"]}`)
	for _, name := range strings.Fields(`migrations/a.py shop/migrations/sub/a.py ops/drop-db.sh out/a.py app/[id]/a.js a.gen.go t/samples/a.py
		.claude/worktrees/w/x/migrations/a.py ops/up.sh shop/out/a.py x/ops/drop-db.sh x/a.gen.go /tmp/migrations/a.py`) {
		p.Edit(name)
	}
	p.Holds("ops/up.sh shop/out/a.py x/a.gen.go x/ops/drop-db.sh /tmp/migrations/a.py")
	contains(t, configured(t, `{"pastas_ignoradas": ["a/[b"]}`).Send("Stop").Get("systemMessage").Str, "folders or patterns")
}

func TestEachKeyHasAnEnglishName(t *testing.T) {
	values := map[string]string{
		"extensoes_codigo": `[".lua"]`, "pastas_ignoradas": `["out"]`, "previsao": "false", "rigoroso": "false",
		"cobertura": "true", "idioma": `"en"`, "executores_teste": `{".py": ["ci all"]}`,
	}
	read := func(members string) *core.Config { return configured(t, "{"+members+"}").Host.Gate(nil).Config() }
	for _, key := range core.ConfigKeys() {
		portuguese, english := `"`+key.Name+`": `+values[key.Name], `"`+key.English+`": `+values[key.Name]
		if !reflect.DeepEqual(read(portuguese), read(english)) || reflect.DeepEqual(read(english), read("")) || read(english).Problems != nil {
			t.Errorf("%s gives %+v, and %s gives %+v", portuguese, read(portuguese), english, read(english))
		}
		contains(t, strings.Join(read(portuguese+", "+english).Problems, ""), "repeats")
	}
}

var update = flag.Bool("update", false, "rewrite the config's JSON Schema")

func TestSchemaAndDocsHaveEveryKey(t *testing.T) {
	const schemaFile = "../docs/config.schema.json"
	page, _ := os.ReadFile("../docs/config.md")
	keys := fields{}
	for _, key := range core.ConfigKeys() {
		schema := fields{"description": key.Meaning}
		if err := json.Unmarshal([]byte(key.Schema), &schema); err != nil {
			t.Fatal(key.Name, err)
		}
		keys[key.English], keys[key.Name] = schema, fields{"$ref": "#/properties/portao/properties/" + key.English}
		contains(t, string(page), "| `"+key.English+"` | `"+key.Name+"` |")
	}
	want, _ := json.MarshalIndent(fields{
		"$schema": "http://json-schema.org/draft-07/schema#", "title": core.ConfigName, "type": "object",
		"properties": fields{"portao": fields{"type": "object", "properties": keys, "additionalProperties": false}},
	}, "", "  ")
	want = append(want, '\n')
	if *update {
		os.WriteFile(schemaFile, want, 0o666)
	}
	if got, _ := os.ReadFile(schemaFile); string(got) != string(want) {
		t.Errorf("%s is out of date; run go test ./core -run Schema -update", schemaFile)
	}
}
