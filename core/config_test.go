package core_test

import (
	"testing"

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
	p := configured(t, `{"executores_teste": {"py": ["./ci verify"]}}`)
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
