package tool

import "testing"

func TestMarks(t *testing.T) {
	for _, tc := range []struct {
		mark, line string
		want       bool
	}{
		{"%d passed", "== 1 failed, 20 passed in 0.1s ==", true},
		{"%d passed", "0 passed; 0 failed", false},
		{"%d passed", "100 passed", true},
		{"Tests:%s%d failed", "Tests:  0 failed, 3 failed", true},
		{"Tests:%s%d failed", "3 failed Tests:", false},
		{"^ok ", "  ok 1 - adds", true},
		{"^ok ", "not ok 1", false},
		{"^ok ", "web:test: ok 1", true},
		{"^ok ", "apps/web test: ok 1", true},
		{"^ok ", "[unit] ok 1", true},
		{"^ok ", "web-1  | ok 1", true},
		{"^error", "main.c: error", false},
		{"%d pass$", "3 pass, or 4 pass", true},
		{"%d pass$", "3 passengers", false},
		{"^%d%]$", "100%]", true},
	} {
		a := &Analysis{counts: map[string]int{}}
		a.Outcome.Output = "first\n" + tc.line + "\nlast"
		if got := a.Shows(Marks{tc.mark}); got != tc.want {
			t.Errorf("%q in %q: got %v", tc.mark, tc.line, got)
		}
	}
}
