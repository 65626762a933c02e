package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/portao-gate/portao/core/internal/scan"
)

var (
	indented = &scan.Dialect{HashComments: true, TripleQuotes: true, Indented: true}
	braced   = &scan.Dialect{SlashComments: true, EndsStatement: func(t scan.Token) bool { return t.Kind != scan.Mark || t.Nesting() < 0 }}
)

// show writes tokens with spaces between, and strings and folded bodies in quotes.
func show(tokens scan.Tokens) string {
	var texts []string
	for _, t := range tokens {
		if t.Kind == scan.Literal || t.Kind == scan.Folded {
			t.Text = fmt.Sprintf("%q", t.Text)
		}
		texts = append(texts, t.Text)
	}
	return strings.Join(texts, " ")
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		dialect      *scan.Dialect
		source, want string
	}{
		{indented, "a = '# b' # c\n", `a = "# b" ;`},
		{indented, "if a:\n  b(\n1)\n\nc", "if a : { b ( 1 ) ; } c ;"},
		{indented, "a = \\\n  '''b\n'''", `a = "b\n" ;`},
		{braced, "a /* b\n */ c // d\n", "a ; c ;"},
		{braced, `a("\"", ção)`, `a ( "\\\"" , ção ) ;`},
		{&scan.CLike, "&'a b, 'c'", `& ' a b , "c"`},
		{indented.Folding("def"), "async def f():\n  a(\n1)\n# b\n  c\n\n# d\ne", `async def f ( ) : { "  a(\n1)\n# b\n  c" } e ;`},
		{indented.Folding("def"), "class A:\n  def f():\n    '''\n'''\n  b", `class A : { def f ( ) : { "    '''\n'''" } b ; }`},
		{braced.Folding("func"), "func f() {\n a('}') // }\n}\nvar b = T{c}", `func f ( ) { "a('}') // }\n" } ; var b = T { c } ;`},
	} {
		var s scan.Scanner
		if got := show(s.Scan(c.source, c.dialect)); got != c.want || s.Unsure {
			t.Errorf("%q\n got %s (unsure: %v)\nwant %s", c.source, got, s.Unsure, c.want)
		}
	}
}

func TestUnsure(t *testing.T) {
	for _, source := range []string{"a = 'b\n", "a(\n", "if a:\n    b\n  c\n", "def f():\n  a(\n", strings.Repeat("(", 300) + strings.Repeat(")", 300)} {
		var s scan.Scanner
		s.Scan(source, indented.Folding("def"))
		if !s.Unsure {
			t.Errorf("%.20q reads as code", source)
		}
	}
}

// FuzzFolding checks that unfolding every body gives the words, strings and lines of a scan without folding.
func FuzzFolding(f *testing.F) {
	f.Add("def f(a):\n  return '(' # )\n\n  b\nclass A:\n  def g():\n    c(\nd)\n", true)
	f.Add("func f() {\n\ta(\"}\") /* } */\n}\nfunc g() {}\n", false)
	f.Fuzz(func(t *testing.T, source string, isIndented bool) {
		plain, folding := braced, braced.Folding("func")
		if isIndented {
			plain, folding = indented, indented.Folding("def")
		}
		var whole, outer, inner scan.Scanner
		want, got := placed(whole.Scan(source, plain)), ""
		for _, token := range outer.Scan(source, folding) {
			if token.Kind == scan.Folded {
				got += placed(inner.Unfold(token, folding))
				outer.Unsure = outer.Unsure || inner.Unsure
			} else {
				got += placed(scan.Tokens{token})
			}
		}
		if !whole.Unsure && !outer.Unsure && got != want {
			t.Errorf("%q\n got %s\nwant %s", source, got, want)
		}
	})
}

func placed(tokens scan.Tokens) (text string) {
	for _, t := range tokens {
		if t.Kind == scan.Word || t.Kind == scan.Literal {
			text += fmt.Sprintf("%q@%d ", t.Text, t.Line)
		}
	}
	return text
}

func TestCacheKeepsTextsApart(t *testing.T) {
	var cache scan.Cache
	start := strings.Repeat("same ", 100)
	sources := []string{start + "a", start + "b", "", "def f():\n  c\n", strings.Repeat("d,", 20_000)}
	for _, dialect := range []*scan.Dialect{indented, indented.Folding("def")} {
		var kept []scan.Tokens
		for _, source := range sources {
			kept = append(kept, cache.Split(source, dialect))
		}
		for i, source := range sources {
			want := show(scan.Split(source, dialect))
			if show(kept[i]) != want || show(cache.Split(source, dialect)) != want {
				t.Errorf("%.20q: got %.40q", source, show(kept[i]))
			}
		}
	}
}
