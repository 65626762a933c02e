package csharp

import (
	"testing"

	"github.com/portao-gate/portao/core/internal/lang/langtest"
)

func TestOutline(t *testing.T) { texts.Check(t) }

func FuzzOutline(f *testing.F) { texts.Fuzz(f) }

var texts = langtest.Texts{
	Language: &Language,
	File:     "a.cs",
	Same: [][2]string{
		{"", "/// <summary>Soon.</summary>\n"},
		{"enum A { B, C }", "#region It's here\nenum A\n{\n    B, // b\n    C,\n}\n#endregion\n"},
		{`F(@"a\", '"'); // b`, `F(@"a\", '"');`},
		{`F($"{{{G("a")}}}"); // b`, `F($"{{{G("a")}}}");`},
		{`F($$"""{"a": {{b}}}"""); // c`, `F($$"""{"a": {{b}}}""");`},
		{`F("", @""""); // a`, `F("", @"""");`},
	},
	Different: [][2]string{
		{`F(@"a"" // b");`, `F(@"a"" // c");`},
		{`F(@"a\n");`, `F("a\n");`},
		{`F($"{a}");`, `F("{a}");`},
		{`F($"{G("//a")}");`, `F($"{G("//b")}");`},
		{`F($"{a:dd MM}");`, `F($"{a:dd  MM}");`},
		{"F(\"\"\"\"\n\"\"\" // a\n\"\"\"\");", "F(\"\"\"\"\n\"\"\" // b\n\"\"\"\");"},
		{"#if DEBUG\nF();\n#endif", "#if TRACE\nF();\n#endif"},
		{"#:package A@1\nF();", "#:package A@2\nF();"},
		{"int[,] a;", "int[] a;"},
	},
	Functions: [][2]string{
		{"try { Run(); } catch (E e) when (e.Soft) { } finally { } if (a) { } else { B(); } void Run() { }", "Run"},
		{"namespace A; class B(int c) : D(c) { B() : this(1) { } [E(1)] public (int, int) F<T>() where T : new() => (1, 2); }", "B F"},
		{"class A { int B { get; set; } = 1; int C => 1; int D { get { return 1; } } int e = F(() => { }); }", "C D"},
		{"namespace A { record B(int C); interface I { void F(); } struct S { public static bool operator ==(S a, S b) { } } }", "operator"},
		{"using var a = F(); if (a) { G(); } foreach (var b in a) { } app.Map(() => { }); static void H() { }", "H"},
	},
}
