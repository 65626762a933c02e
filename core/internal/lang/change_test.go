package lang_test

import (
	"strings"
	"testing"

	"github.com/portao-gate/portao/core/internal/lang"
)

func TestWhatIsNotCode(t *testing.T) {
	for _, c := range [][3]string{
		{"a.py", "", "# soon\n\n\"\"\"Docs.\"\"\"\n"},
		{"a.py", "def f(a):\n    '''Old.'''\n    return a  # x\n", "def f(a):\n\n\t# y\n\treturn a\n"},
		{"a.py", "x = f('a', [1, 2])\n", "\ufeffx = f(\r\n    \"a\",\r\n    [1, 2,],\r\n)\r\n"},
		{"a.py", "f(k=a if b else c, m={'n': d or e})\n", "f(\n    k=(\n        a if b else c\n    ),\n    m={'n': (d or e)},\n)\n"},
		{"a.py", "x = 'a{}b'.format(y)\n", "x = (\n    'a{}'\n    'b'\n).format(y)\n"},
		{"a.py", "x = a and b\n", "x = (\n    a\n    and b\n)\n"},
		{"a.py", "class A():\n    def f():\n        return a, b\n", "class A:\n    def f():\n        return (\n            a,\n            b,\n        )\n"},
		{"a.py", "def f():\n    a()\n", "def f():\n\n    # x\n    a()  # (\n# y\n\n"},
		{"a.go", "package a\nfunc F() {}\n", "package a\nfunc F() {\n\t// }\n}\n"},
		{"a.py", "x = a + \\\n    b\n", "x = a + b"},
		{"a.py", "x = 'it\\'s ok'\n", "x = (\n \"it's \"\n \"ok\"\n)\n"},
		{"a.py", "import b, a\nfrom c import e, d\n", "from c import (\n    d,\n    e,\n)\nimport a\nimport b\n"},
		{"a.py", "x = f'{a+1} {b:#x}' # c\n", "x = f\"{a+1} {b:#x}\"\n"},
		{"a.py", "if (a == b) and (not c):\n    x = (d + 1) if (e) else [(f), 2]\n", "if a == b and not c:\n    x = d + 1 if e else [f, 2]\n"},
		{"a.py", "x = u'a', r'\\d', f'{{b}}'\n", "x = 'a', '\\\\d', '{b}'\n"},
		{"a.py", "with a as b, c as d:\n    pass\n", "with (\n    a as b,\n    c as d,\n):\n    pass\n"},
		{"a.js", "x = { 'a': (b > 1) ? (c + d) : (e && f) }\n", "x = { a: b > 1 ? c + d : e && f }\n"},
		{"a.ts", "let a: 'x' | 'y' = b\n", "let a:\n  | 'x'\n  | 'y' = b\n"},
		{"a.go", "//go:build linux\n// +build linux\n\npackage a\nfunc A() {}\n", "//go:build linux\n\npackage a\nfunc A() {}\n"},
		{"a.go", "", "// Package a is soon.\npackage a\n"},
		{"a.go", "package a\nimport (\n\"b\"\n\"a\"\n)\nfunc F() { g(a+b) }\n", "package a\nimport \"a\"\nimport \"b\"\n// F is.\nfunc F() {\n\tg(\n\t\ta + b,\n\t)\n}\n"},
		{"a.js", "const a = 'x'\nf(a, x => x)\n", "/** Docs. */\nconst a = \"x\";\nf(\n  a,\n  (x) => x,\n);\n"},
		{"a.js", "if (a) { b() } else c()\n", "if (a) {\n  b();\n}\nelse\n  c();\n"},
		{"a.js", "import { b, a } from 'x'\nimport c from 'c'\nf()\n", "import c from 'c';\nimport { a, b } from 'x';\n\nf();\n"},
		{"a.jsx", "function A() { return <p>it's {n}</p> }\n", "function A() {\n  return (\n    <p>\n      {/* x */}\n      it's {n}\n    </p>\n  );\n}\n"},
		{"a.ts", "const r = /\\/*'/g // a\nconst b = <T>c\n", "const r = /\\/*'/g; // b\nconst b = <T>c;\n"},
	} {
		if !lang.Catalog.Fingerprint(c[0], c[1]).SameCode(lang.Catalog.Fingerprint(c[0], c[2])) {
			t.Errorf("%s: %q and %q count as different", c[0], c[1], c[2])
		}
	}
}

func TestWhatIsCode(t *testing.T) {
	for _, c := range [][3]string{
		{"a.py", "if a:\n    b()\n    c()\n", "if a:\n    b()\nc()\n"},
		{"a.py", "a()\n", " a()\n"},
		{"a.py", "x = (a,)\n", "x = (a)\n"},
		{"a.py", "def f():\n    return (a,)\n", "def f():\n    return a\n"},
		{"a.py", "def f():\n    x = '''\na\n'''\n", "def f():\n    x = '''\nb\n'''\n"},
		{"a.py", "x[a,]\n", "x[a]\n"},
		{"a.py", "x = (a + b) * c\n", "x = a + b * c\n"},
		{"a.py", "x = (a or b) and c\n", "x = a or b and c\n"},
		{"a.py", "x = (a < b) == c\n", "x = a < b == c\n"},
		{"a.py", "x = (not a) == b\n", "x = not a == b\n"},
		{"a.py", "x = r'\\n'\n", "x = '\\n'\n"},
		{"a.py", "x = b'a'\n", "x = 'a'\n"},
		{"a.py", "x = f'{a}'\n", "x = '{a}'\n"},
		{"a.js", "x = (a & b) == c\n", "x = a & b == c\n"},
		{"a.js", "x = new (a())\n", "x = new a()\n"},
		{"a.js", "x = (a?.b).c\n", "x = a?.b.c\n"},
		{"a.js", "x = { 'a-b': 1 }\n", "x = { a-b: 1 }\n"},
		{"a.py", "assert (a, 'b')\n", "assert a, 'b'\n"},
		{"a.py", "x = '# a'\n", "x = '# b'\n"},
		{"a.py", "x = '''a\n  b'''\n", "x = '''a\nb'''\n"},
		{"a.py", "x = a ** b\n", "x = a * * b\n"},
		{"a.py", "f'{a()}'\n", "f'{b()}'\n"},
		{"a.py", "x = f'{a=}'\n", "x = f'{a = }'\n"},
		{"a.py", "#!/usr/bin/python2\nf()\n", "#!/usr/bin/python3\nf()\n"},
		{"a.py", "import a\nf()\n", "f()\nimport a\n"},
		{"a.py", "x = 'a\n# b\n", "x = 'a\n# c\n"},
		{"a.go", "//go:build linux\npackage a\nfunc A() {}\n", "//go:build windows\npackage a\nfunc A() {}\n"},
		{"a.go", "package a\nvar s = `a\n// b`\n", "package a\nvar s = `a\n// c`\n"},
		{"a.go", "package a\nvar s = 'a'\n", "package a\nvar s = \"a\"\n"},
		{"a.go", "package a\nvar s = []int{\n1,\n}\n", "package a\nvar s = []int{\n1\n}\n"},
		{"a.go", "package a\n// int f();\nimport \"C\"\n", "package a\n// int g();\nimport \"C\"\n"},
		{"a_test.go", "package a\nfunc Example() {\n// Output: 1\n}\n", "package a\nfunc Example() {\n// Output: 2\n}\n"},
		{"a.js", "function f() { return a }\n", "function f() { return\na }\n"},
		{"a.js", "a;\n(b)()\n", "a\n(b)()\n"},
		{"a.js", "if (a);\nb()\n", "if (a)\nb()\n"},
		{"a.js", "x = a + +b\n", "x = a++ b\n"},
		{"a.js", "x = `${a ? `//b` : c}`\n", "x = `${a ? `//d` : c}`\n"},
		{"a.js", "f = s => /a b/.test(s)\n", "f = s => /a  b/.test(s)\n"},
		{"a.js", "f = () => ({})\n", "f = () => {}\n"},
		{"a.js", "import 'a'\nimport 'b'\n", "import 'b'\nimport 'a'\n"},
		{"a.jsx", "x = <a>http://b</a>\n", "x = <a>http://c</a>\n"},
		{"a.sql", "select 1 -- a\n", "select 1 -- b\n"},
	} {
		if lang.Catalog.Fingerprint(c[0], c[1]).SameCode(lang.Catalog.Fingerprint(c[0], c[2])) {
			t.Errorf("%s: %q and %q count as the same", c[0], c[1], c[2])
		}
	}
}

// TestChangedFunctions replaces each OLD in a text, and expects those functions to have changed.
func TestChangedFunctions(t *testing.T) {
	for _, c := range [][3]string{
		{"a.py", "X = OLD\ndef f():\n    pass\n", ""},
		{"a.py", "def f():\n    def g(): OLD\ndef h(): pass\nOLD\n", "f"},
		{"a.py", "class A:\n    x = OLD\n    def f(self): pass\n    @OLD\n    async def g(self):\n        pass\n", "A.g"},
		{"a.py", "try:\n    def f(a=OLD): pass\nexcept E:\n    g = lambda: OLD\n", "f, line 4"},
		{"a.go", "package a\nfunc (b *B[T]) F(x interface{}) struct{} { OLD }\nfunc G() {}\nvar x = OLD\n", "B.F"},
		{"a.go", "package a\nvar m = map[string]func() int{OLD: nil}\nvar c = &C{Run: func() error { OLD }}\n", "line 3"},
		{"a.js", "export async function f() { OLD }\nconst g = x => OLD\nconst h = () => 1\nOLD\n", "f, g"},
		{"a.js", "module.exports = { a() { OLD }, b: function () { OLD }, c: OLD }\nif (OLD) { OLD }\n", "default.a, default.b"},
		{"a.js", "A.prototype.b = function () { OLD }\napp.get('/', (q, r) => { OLD })\n", "A.b, line 2"},
		{"a.ts", "type F = (a: OLD) => void\ninterface I { f(): OLD }\nconst f: (a: A) => B = (a): C<D, E> => { OLD }\n", "f"},
		{"a.ts", "class A<T> extends B<{ a: 1 }> {\n x: () => OLD\n @D(OLD) f(): { a: 1 } { }\n g = <T>(a: T) => OLD\n get h() { return 1 }\n}\n", "A.f, A.g"},
		{"a.tsx", "export const A = memo(<T,>(p: P) => <b onClick={() => OLD}>'</b>)\nexport default function B() { return OLD }\n", "A, B"},
	} {
		var names []string
		before := lang.Catalog.Fingerprint(c[0], c[1])
		for _, f := range lang.Catalog.Outline(c[0], strings.ReplaceAll(c[1], "OLD", "NEW")).ChangedSince(before) {
			names = append(names, f.Name)
		}
		if got := strings.Join(names, ", "); got != c[2] {
			t.Errorf("%s: %q\nchanged %q, want %q", c[0], c[1], got, c[2])
		}
	}
}
