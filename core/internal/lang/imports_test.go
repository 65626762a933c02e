package lang_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/portao-gate/portao/hosts/hosttest"
)

// These tests draw random programs, and let the real interpreter say which of their imports are executed.
// The gate must clear no other module, and every one whose import is sure to run.

// grammar is the forms of one language's programs. In a form,
//
//	§ is the number of a new module, whose import runs whenever the form does
//	¿ is such a number, where the import is only text or may not run
//	¤ is a number for the form's own names
//	⊕ is more statements that run whenever the form does, and ⊖ more that may not
type grammar struct {
	command, extension string
	prologue           string
	module             string // the source of each module, with its number for %d
	imports, noise     []string
	blocks             []string
	topLevel           []string // forms that no block may hold, and calls, since a function's branches are not told apart
	// driver runs the programs in the folders that it is given, and prints a line of module numbers for each.
	driver []string
}

var javaScriptNoise = []string{
	`// require("./m¿.js")`, "/* require('./m¿.js')\n*/", `var s¤ = "require('./m¿.js')"`, `var s¤ = 'it\'s // require("./m¿.js")'`,
	"var s¤ = `${1 ? `require(\"./m¿.js\")` : \"\"}`", "var s¤ = `a ${{a: `}`}.a} \\` import('./m¿.js')`", "var s¤ = `\nimport './m¿.js'\n`",
	`var f¤ = s => /^\/*api/.test(s)`, `var r¤ = /["'\/]require("\.\/m¿.js")/`, "var r¤ = [/[/`]/g, 4 / 2, 1 / 2]", `var n¤ = (4) / 2 / 1`,
	`var p¤ = no || Number("3")`, `var p¤ = no ? 1 : 2`, `var p¤ = no?.x ?? 1`, `var n¤ = 1` + "\n" + `n¤++`, `if (no) /'/.test("")`,
	`var o¤ = { if: 1, class: 2, require: 3, import: 4 }`, `var s¤ = "ação \\"`, `var t¤ = typeof /'/`, `var g¤ = async x => x`,
	"var s¤ = 'a\\\nb'", `var o¤ = { require() {} }; o¤.require("./m¿.js")`, `var a¤ = 1 < 2, b¤ = 2 > 1`,
}

var javaScriptBlocks = []string{
	"⊕\n⊕", "⊕\n⊕", "⊕\n⊕\n⊕", ";{\n⊕\n}", "try {\n⊕\n} catch {\n⊖\n}", "try {\n⊕\n} finally {\n⊕\n}",
	"if (no) {\n⊖\n}", "if (yes) {\n⊖\n} else {\n⊖\n}", "if (no) {\n⊖\n} else if (no) {\n⊖\n}", "for (const x of []) {\n⊖\n}", "while (no) {\n⊖\n}",
	"switch (1) {\ncase 2:\n⊖\n}", "async function f¤() {\n⊖\n}", "var f¤ = async () => {\n⊖\n}", "class C¤ {\nasync m¤() {\n⊖\n}\n}",
	"var o¤ = { async m¤() {\n⊖\n} }",
}

var commonJS = grammar{
	command: "node main.js", extension: ".js", prologue: "var yes = true, no = null", module: "globalThis.loaded.push(%d)",
	imports: []string{
		`require("./m§.js")`, `var a¤ = require('./m§')`, `var { a¤ } = require("./m§.js");`, "var a¤ = require(\n  './m§.js'\n)", `var o¤ = { ...require("./m§.js") }`,
		"var s¤ = `${require(\"./m§.js\")}`", `exports.a¤ = require("./m§.js").a`, `no && require("./m¿.js")`, `yes || require("./m¿.js")`,
		`var a¤ = yes ? 1 : require("./m¿.js")`, `var a¤ = yes ?? require("./m¿.js")`, `if (no) require("./m¿.js")`, "if (no)\n  require('./m¿.js')",
		"if (yes) yes\nelse require('./m¿.js')", `var f¤ = () => require("./m¿.js")`, `require.resolve("./m¿.js")`, `no?.f(require("./m¿.js"))`,
		"var a¤ = no &&\n  require('./m¿.js')", `yes ||= require("./m¿.js")`,
	},
	noise:  javaScriptNoise,
	blocks: append([]string{"function* f¤() {\n⊖\n}"}, javaScriptBlocks...),
	topLevel: []string{
		";(function () {\nrequire('./m§.js')\n})()", ";(() => require('./m§.js'))()", "function f¤() {\nrequire('./m§.js')\n}\nf¤()",
	},
	driver: []string{"node", "-e", `for (const dir of process.argv.slice(1)) { loaded = []; require(dir + "/main.js"); console.log(loaded.join(" ")) }`},
}

var esModules = grammar{
	command: "node main.mjs", extension: ".mjs", prologue: "var yes = true, no = null", module: "globalThis.loaded.push(%d); export default 1; export const a = 1",
	imports: []string{`await import("./m§.mjs")`, `var { a: a¤ } = await import('./m§.mjs')`, `no && await import("./m¿.mjs")`, `var f¤ = () => import("./m¿.mjs")`},
	topLevel: []string{
		`import "./m§.mjs"`, `import a¤ from './m§.mjs';`, "import {\n  a as a¤, // from './m¿.mjs'\n} from './m§.mjs'", `import * as a¤ from "./m§.mjs"`,
		`import b¤, { a as a¤ } from "./m§.mjs"`, `export * from "./m§.mjs"`, `export { a as a¤ } from "./m§.mjs"`, `export * as a¤ from "./m§.mjs"`,
		`import {} from "./m§.mjs"`, `import{a as a¤}from"./m§.mjs"`, `export const from¤ = "./m¿.mjs"`, `var u¤ = import.meta.url`,
	},
	noise:  javaScriptNoise,
	blocks: javaScriptBlocks,
	driver: []string{"node", "--input-type=module", "-e",
		`for (const dir of process.argv.slice(1)) { globalThis.loaded = []; await import("file://" + dir + "/main.mjs"); console.log(loaded.join(" ")) }`},
}

var pythonPrograms = grammar{
	command: "python3 main.py", extension: ".py", module: "import sys; sys.loaded.append('%d'); a = 1",
	prologue: "import contextlib, importlib\nfrom typing import TYPE_CHECKING\nyes, no = True, False",
	imports: []string{
		"import m§", "import os, m§ as a¤", "from m§ import a", "from m§ import (\n    a,  # import m¿\n)", "from m§ \\\n    import a", "x = 1; import m§",
		"importlib.import_module('m§')", `x = __import__("m§")`, "if no: import m¿", "if no: x = 1; import m¿", "f¤ = lambda: __import__('m¿')",
		"x = 1 if yes else __import__('m¿')", "x = __import__('m¿') if no else 1", "no and __import__('m¿')", "yes or importlib.import_module('m¿')",
		"x = [__import__('m¿') for _ in []]",
	},
	noise: []string{
		"pass  # import m¿", `x = "import m¿"`, "x = '''\nimport m¿\n'''", `x = """a\"""; import m¿ """`, `x = r'\'; import m¿'`, `x = f"{1:#x} {'#'}; import m¿"`,
		"x = [\n1,\n    2]", `x = {"if": 1, "b": (lambda: 1)}`, "x: int = 1", `x = "ação \\"`, "match = 1", "x = 1 + \\\n  2", `x = b'"' + b"'"`, "pass\n\n# comment\n  # another",
	},
	blocks: []string{
		"⊕\n⊕", "⊕\n⊕", "⊕\n⊕\n⊕", "try:\n    ⊕\nexcept ImportError:\n    ⊖", "try:\n    ⊕\nfinally:\n    ⊕", "with contextlib.nullcontext():\n    ⊕",
		"class C¤:\n    ⊕", "if __name__ == 'other':\n    ⊖", "if __name__ != '__main__':\n    ⊖", "if TYPE_CHECKING:\n    ⊖",
		"if no:\n    ⊖\nelif no:\n    ⊖\nelse:\n    ⊖", "for _ in []:\n    ⊖", "while no:\n    ⊖", "def f¤(a: dict = {1: 2}) -> None:\n    ⊖", "async def f¤():\n    ⊖",
		"match 1:\n    case 2:\n        ⊖", "if (no and\n        yes):\n    ⊖",
	},
	topLevel: []string{
		"def f¤():\n    import m§\nf¤()", "def f¤():\n    def g():\n        import m¿", "if __name__ == '__main__':\n    import m§\nelse:\n    import m¿",
	},
	driver: []string{"python3", "-B", "-c", `
import runpy, sys
for folder in sys.argv[1:]:
    sys.loaded, sys.path[0] = [], folder
    runpy.run_path(folder + "/main.py", run_name="__main__")
    print(*sys.loaded)
    for number in sys.loaded:
        del sys.modules["m" + number]
`},
}

// drawing is a program in the making.
type drawing struct {
	*grammar
	random *rand.Rand
	sure   []bool // by module
	names  int
}

func (d *drawing) statements(depth int, sure bool) string {
	forms := [][]string{d.imports, d.noise}[d.random.IntN(2)]
	if depth > 0 {
		forms = d.blocks
	}
	return d.fill(forms, depth, sure)
}

func (d *drawing) fill(forms []string, depth int, sure bool) string {
	d.names++
	name, text := d.names, ""
	for _, r := range forms[d.random.IntN(len(forms))] {
		switch r {
		case '§', '¿':
			text += strconv.Itoa(len(d.sure))
			d.sure = append(d.sure, sure && r == '§')
		case '¤':
			text += strconv.Itoa(name)
		case '⊕', '⊖':
			indentation := text[strings.LastIndexByte(text, '\n')+1:]
			text += strings.ReplaceAll(d.statements(d.random.IntN(depth), sure && r == '⊕'), "\n", "\n"+indentation)
		default:
			text += string(r)
		}
	}
	return text
}

// files returns a program and its modules, saved in one of the ways that editors save them.
func (d *drawing) files() map[string]string {
	parts := []string{d.prologue}
	for range 4 {
		if len(d.topLevel) > 0 {
			parts = append(parts, d.fill(d.topLevel, 0, true))
		}
		parts = append(parts, d.statements(d.random.IntN(4), true))
	}
	text := strings.Join(parts, "\n") + "\n"
	text = []string{text, text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n")}[d.random.IntN(4)]
	files := map[string]string{"main" + d.extension: text}
	for n := range d.sure {
		files[d.moduleName(n)] = fmt.Sprintf(d.module, n)
	}
	return files
}

func (g *grammar) moduleName(n int) string { return "m" + strconv.Itoa(n) + g.extension }

func TestImportsAgainstRealInterpreters(t *testing.T) {
	for name, g := range map[string]*grammar{"CommonJS": &commonJS, "ES modules": &esModules, "Python": &pythonPrograms} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g.check(t)
		})
	}
}

const programsDrawn = 150

func (g *grammar) check(t *testing.T) {
	if _, err := exec.LookPath(g.driver[0]); err != nil {
		t.Skip(g.driver[0], "is the oracle, and is not installed")
	}
	root, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	var programs []map[string]string
	var sure [][]bool
	arguments := slices.Clone(g.driver[1:])
	for i := range programsDrawn {
		d := drawing{grammar: g, random: random}
		files, dir := d.files(), filepath.Join(root, strconv.Itoa(i))
		programs, sure, arguments = append(programs, files), append(sure, d.sure), append(arguments, dir)
		save(t, dir, files)
	}
	output, err := exec.Command(g.driver[0], arguments...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for i, line := range strings.Split(string(output), "\n")[:programsDrawn] {
		g.compare(t, programs[i], strings.Fields(line), sure[i])
	}
}

func save(t *testing.T, dir string, files map[string]string) {
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(dir, 0o777), os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

// compare checks the gate's verdict on each module against the numbers of those that loaded.
func (g *grammar) compare(t *testing.T, files map[string]string, loaded []string, sure []bool) {
	p := hosttest.New(t, files)
	for n := range sure {
		p.Edited(g.moduleName(n))
	}
	p.Ran(g.command)
	held := strings.Fields(p.Held())
	for n := range sure {
		ran, cleared := slices.Contains(loaded, strconv.Itoa(n)), !slices.Contains(held, g.moduleName(n))
		if cleared && !ran || sure[n] && !cleared {
			t.Errorf("%s: ran is %t, and cleared is %t, after:\n%s", g.moduleName(n), ran, cleared, files["main"+g.extension])
		}
	}
}
