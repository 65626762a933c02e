package javascript

import (
	"testing"

	"github.com/portao-gate/portao/core/internal/lang/langtest"
)

func TestComponent(t *testing.T) { vueTexts.Check(t) }

func FuzzComponent(f *testing.F) { vueTexts.Fuzz(f) }

var vueTexts = langtest.Texts{
	Language: &Language,
	File:     "a.vue",
	Same: [][2]string{
		{"", "<!-- soon -->\n"},
		{"<template>\n<p>it's</p>\n</template>\n<script>f()</script>", "<template>\n  <!-- a -->\n\n  <p>it's</p>\n</template>\n<script>\n// b\nf();\n</script>\n"},
		{"<p />\n<style>\np { color: red }\n</style>\n", "<p />\n<style scoped>\np { color: blue }\n</style>\n"},
	},
	Different: [][2]string{
		{"<template><p>{{ a }}</p></template>", "<template><p>{{ b }}</p></template>"},
		{"<script>f()</script>\n<a>http://b</a>", "<script>f()</script>\n<a>http://c</a>"},
		{"<pre>\n a\n</pre>", "<pre>\na\n</pre>"},
		{"<script>f()</script>", "<script setup>f()</script>"},
	},
	Functions: [][2]string{
		{"<template><p @click=\"f\">{{ g(1) }} {</p></template>\n<script setup lang=\"ts\">\nfunction f() {}\nconst g = (n: number) => n\n</script>", "f g"},
	},
}
