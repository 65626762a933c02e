package lang_test

import (
	"testing"

	"github.com/portao-gate/portao/core/internal/lang"
)

// TestExactLexing gives pairs of texts that differ in comments and layout alone, and pairs that only seem to.
func TestExactLexing(t *testing.T) {
	const same, differs = true, false
	for _, tc := range []struct {
		file, before, after string
		same                bool
	}{
		{"a.rs", "fn f<'a>(x: &'a str) { g('\"') } // a", "fn f<'a>(x: &'a str) {\n    g('\"')\n} /* b /* c */ d */", same},
		{"a.rs", "fn f() { g(a, b) }", "/// Docs.\nfn f() {\n    g(\n        a,\n        b,\n    )\n}", same},
		{"a.rs", "const A: T = (1);", "const A: T = (1,);", differs},
		{"a.rs", `const A: &str = r#"a" // b"#;`, `const A: &str = r#"a" // c"#;`, differs},
		{"a.rs", `const A: &[u8] = br"\"; // a`, `const A: &[u8] = br"\"; // b`, same},
		{"a.rs", "const A: &str = \"a\n// b\";", "const A: &str = \"a\n// c\";", differs},

		{"a.c", "#define A 1 // a\nint f(){return A;}", "# define A  1 /* b */\n\nint f() {\n  return A;\n}", same},
		{"a.c", "#define F(x) x\n", "#define F (x) x\n", differs},
		{"a.c", "#define A\nint b;", "#define A int b;", differs},
		{"a.c", "#define A \\\n 1\n", "#define A\n 1\n", differs},
		{"a.c", "#define A /*\n*/ 1\n", "#define A\n1\n", differs},
		{"a.c", "#include <a//b.h>\n", "#include <a//c.h>\n", differs},
		{"a.c", "#error don't\nint a; // b", "#error don't\nint a; // c", same},
		{"a.c", "// a\nint b;", "// a \\\nint b;", differs},
		{"a.cpp", `auto a = R"x()" // b)x";`, `auto a = R"x()" // c)x";`, differs},
		{"a.cpp", "int a = 1'000; // b", "int a = 1'000; // c", same},

		{"A.java", "class A { String s = \"\"\"\n// a\n\"\"\"; }", "class A { String s = \"\"\"\n// b\n\"\"\"; }", differs},
		{"A.java", "class A { char c = '\"'; /** a */ }", "class A {\n  char c = '\"';\n}", same},

		{"a.rb", "def f(a) # b\n  a+1\nend\n", "# c\n=begin\nd'\n=end\ndef f(a)\n\n    a + 1\nend\n", same},
		{"a.rb", "f - 1", "f -1", differs},
		{"a.rb", "f[1]", "f [1]", differs},
		{"a.rb", "a\nb", "a b", differs},
		{"a.rb", "# a\np 1", "# frozen_string_literal: true\np 1", differs},
		{"a.rb", "f(<<~A, <<B)\n  it's\n  A\n# a\nB\n", "f(<<~A, <<B)\n  it's\n  A\n# b\nB\n", differs},
		{"a.rb", "f(<<~A) # a\n  it's\nA\np 1 # a\n", "f(<<~A) # b\n  it's\nA\np 1 # b\n", same},
		{"a.rb", "x = <<A\n b\nA\n", "x = <<A\n  b\nA\n", differs},
		{"a.rb", "x =~ /# a/", "x =~ /# b/", differs},
		{"a.rb", "x.match? /# a/", "x.match? /# b/", differs},
		{"a.rb", "x = a / 2 # a /", "x = a / 2 # b /", same},
		{"a.rb", "x = %w[a #b]", "x = %w[a #c]", differs},
		{"a.rb", `x = "#{f("#a")}"`, `x = "#{f("#b")}"`, differs},
		{"a.rb", "x = [?#, 1]", "x = [?#, 2]", differs},
		{"a.rb", "p $' # a", "p $' # b", same},
		{"a.rb", "p 1\n__END__\n# a", "p 1\n__END__\n# b", differs},

		{"a.sh", "#!/bin/sh\nif a; then b; fi # c\n", "#!/bin/sh\n# d\nif a; then\n  b\nfi\n", same},
		{"a.sh", "#!/bin/sh\na\n", "#!/bin/bash\na\n", differs},
		{"a.sh", "cat <<A\n# a\nA\n", "cat <<A\n# b\nA\n", differs},
		{"a.sh", "echo a#b ${#c}", "echo a#d ${#c}", differs},
		{"a.sh", "a=1", "a= 1", differs},
		{"a.sh", "if # a", "if # b", differs},
		{"a.bats", "@test \"a\" {\n  b # c\n}\n", "@test \"a\" {\n  b\n}\n", same},
	} {
		got := lang.Catalog.Outline(tc.file, tc.before).Code == lang.Catalog.Outline(tc.file, tc.after).Code
		if got != tc.same {
			t.Errorf("%s: same code is %v for\n%s\nand\n%s", tc.file, got, tc.before, tc.after)
		}
	}
}
