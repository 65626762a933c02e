package jvm

import (
	"testing"

	"github.com/portao-gate/portao/core/internal/lang/langtest"
)

func TestKotlinOutline(t *testing.T) { kotlinTexts.Check(t) }

func FuzzKotlinOutline(f *testing.F) { kotlinTexts.Fuzz(f) }

var kotlinTexts = langtest.Texts{
	Language: &Language,
	File:     "a.kt",
	Same: [][2]string{
		{"", "/** Soon. /* a */ it's */\n"},
		{"val a = b.c(d, e) ?: f", "val a =\n    b // b\n        .c(\n            d,\n            e,\n        )\n        ?: f\n"},
		{"fun f() { if (a) { b() } else { c() } }", "fun f()\n{\n    if (a) {\n        b()\n    }\n\n    else {\n        c()\n    }\n}\n"},
		{`val a = """\""""; // b`, `val a = """\"""";`},
		{"class A<T> @Inject private constructor(b: B) { fun c() {} }", "class A<T>\n@Inject\nprivate\nconstructor(\n  b: B,\n) { fun c() {} }"},
		{"fun `it's`() = '\"' // a", "fun `it's`() = '\"'"},
	},
	Different: [][2]string{
		{"val a = b\n- c", "val a = b - c"},
		{"fun f() { return\na }", "fun f() { return a }"},
		{"val a = b\n(c)", "val a = b(c)"},
		{`val a = "${f("//b")}"`, `val a = "${f("//c")}"`},
		{`val a = """\n"""`, `val a = "\n"`},
		{"val a = \"\"\"\n// b\"\"\"", "val a = \"\"\"\n// c\"\"\""},
		{"fun `a b`() {}", "fun `a  b`() {}"},
	},
	Functions: [][2]string{
		{"fun <T : List<Item>> T.total(): Int = 1\nclass A { @[Test JsName(\"b\")] fun b() {} }", "total b"},
		{"package a\nimport b.C\nfun f() = 1\nfun <T> List<T>.g(): Map<T, Int> =\n  h()\n    .i()\nval j = k { }\n", "f g"},
		{"class A @Inject constructor(b: B) : C(b) {\n@Test(d = 1)\nfun `it works`() { }\nabstract fun e()\ncompanion object { fun f() { } } }", "`it works` f"},
		{"fun interface A { fun b(): Int }\nenum class C { D, E; fun f() = C::class }", "f"},
	},
}
