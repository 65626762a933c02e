package php

import (
	"testing"

	"github.com/portao-gate/portao/core/internal/lang/langtest"
)

func TestOutline(t *testing.T) { texts.Check(t) }

func FuzzOutline(f *testing.F) { texts.Fuzz(f) }

var texts = langtest.Texts{
	Language: &Language,
	File:     "a.php",
	Same: [][2]string{
		{"", "<?php\n// soon\n"},
		{"<?php f(1,2);", "<?PHP\n# it's\n/** Docs. @param int $a */\nf(\n  1,\n  2,\n) ?>\n"},
		{"<p><?= $a ?></p>", "<p><?php echo $a; /* ?> */ ?></p>"},
		{"<?php $a = <<<A\n  it's\n  A; // b", "<?php $a = <<<A\n  it's\n  A;"},
		{`<?php $a = "{$b["c"]}"; // d`, `<?php $a = "{$b["c"]}";`},
	},
	Different: [][2]string{
		{"<p>a b</p>", "<p>a  b</p>"},
		{"// a\n<?php f();", "// b\n<?php f();"},
		{"<?php // a ?> b", "<?php // a ?> c"},
		{"<?php f(); ?>\n\n", "<?php f(); ?>\n"},
		{"<?phpf();", "<?php f();"},
		{"<?php #[A] function f() {}", "<?php #[B] function f() {}"},
		{"<?php $a = <<<A\nAB // c\nA;", "<?php $a = <<<A\nAB // d\nA;"},
		{"<?php $a = <<<A\n$b\nA;", "<?php $a = <<<'A'\n$b\nA;"},
		{`<?php $a = "{$b["//c"]}";`, `<?php $a = "{$b["//d"]}";`},
		{`<?php $a = "$b";`, `<?php $a = '$b';`},
		{"<?php $a = 'b\n# c';", "<?php $a = 'b\n# d';"},
		{"<?php `ls # a`;", "<?php `ls # b`;"},
		{"<?php /** @dataProvider a */ f();", "<?php /** @dataProvider b */ f();"},
		{"<?php __halt_compiler(); // a", "<?php __halt_compiler(); // b"},
		{"<?php $a = <<<A\n// b", "<?php $a = <<<A\n// c"},
	},
	Functions: [][2]string{
		{"<?php uses(A::class); it('adds', function () {})->skip(); function b() {}", "it b"},
		{"<?php namespace A\\B; use function c; function f(): ?int { return fn() => 1; } g(function () {});", "f"},
		{"<?php if (!function_exists('f')) { function &f($a = []) {} }", "f"},
		{"<?php abstract class A { const B = [1]; abstract function f(); #[C(1)] static function list() { A::class; } }", "list"},
		{"<?php class A { function lock() {} function for() {} } return function () use ($a) {};", "lock for function"},
		{"<?php return new class extends A { public function up() {} };", "up"},
		{"<?php enum A: string { case B = 'b'; function f() { ?>}<?php } }", "f"},
	},
}
