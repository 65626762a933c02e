package dart

import (
	"testing"

	"github.com/portao-gate/portao/core/internal/lang/langtest"
)

func TestOutline(t *testing.T) { texts.Check(t) }

func FuzzOutline(f *testing.F) { texts.Fuzz(f) }

var texts = langtest.Texts{
	Language: &Language,
	File:     "a.dart",
	Same: [][2]string{
		{"", "/// Soon.\n/* a /* b */ it's */"},
		{"var a = f(b, [c]);", "var a = f(\n  b, // b\n  [\n    c,\n  ],\n);"},
		{"T f<T>(T a) => g((b, c) => 1);", "T f<T>(T a,) => g((b, c,) => 1);"},
		{`var a = r'\'; // b`, `var a = r'\';`},
		{`var a = '${f('}')}'; // b`, `var a = '${f('}')}';`},
	},
	Different: [][2]string{
		{"var a = (b,);", "var a = (b);"},
		{"f() { return (b,); }", "f() { return (b); }"},
		{`var a = '${f('//b')}';`, `var a = '${f('//c')}';`},
		{"var a = '''it's\n// b''';", "var a = '''it's\n// c''';"},
		{`var a = r'$b';`, `var a = '$b';`},
		{"// @dart = 2.19\nvar a;", "// @dart = 3.0\nvar a;"},
	},
	Functions: [][2]string{
		{"T? least<T extends Comparable<T>>(List<T> all) => all.first;", "least"},
		{"import 'a.dart' if (dart.library.io) 'b.dart'; Future<void> main() async { f(() {}); } final g = () {};", "main"},
		{"class A<T> extends B { A(this.c) : d = {}, super() { } A.named(); @override int get e => 1; void Function() f; bool operator ==(o) => true; }", "A e operator"},
		{"enum A { b(1), c(2); const A(this.n); T f<T>() => n; } extension on int { set g(v) {} }", "f g"},
	},
}
