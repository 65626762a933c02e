package golang

import (
	"strings"
	"testing"
)

func TestGoHeader(t *testing.T) {
	for source, want := range map[string]string{
		"package main\nimport \"a\"\nfunc main() { println(\"b\") }":                    "main a",
		"\ufeff// import \"no\"\r\npackage p // \"no\"\r\n\r\nimport `a`\r\n":           "p a",
		"package p; import (main \"a\"; . \"b\"\n_ \"c\" /* \"no\" */\n)\nimport \"d\"": "p a b c d",
		"package p\n/*\n#include \"no.h\"\n*/\nimport \"C\"\nconst s = \"no\"":          "p C",
		"package p\nimport (\n\"a\"\n\"cut sho":                                         "p a",
		"{{ template \"no\" }}":                                                         "",
	} {
		name, imports := goHeader(source)
		if got := strings.Join(append([]string{name}, imports...), " "); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
