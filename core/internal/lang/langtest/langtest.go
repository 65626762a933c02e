// Package langtest checks how a language reads its sources. Only tests import it.
package langtest

import (
	"strings"
	"testing"

	"github.com/portao-gate/portao/core/internal/tool"
)

// Texts is examples of one kind of file.
type Texts struct {
	Language *tool.Language
	File     string

	Same      [][2]string // pairs that differ only in comments and layout
	Different [][2]string // pairs that look alike, and differ in code
	Functions [][2]string // a text, and the names of its functions
}

// Check tests each example.
func (x Texts) Check(t *testing.T) {
	sameCode := func(pair [2]string) bool {
		return x.Language.Outline(x.File, pair[0]).Code == x.Language.Outline(x.File, pair[1]).Code
	}
	for _, pair := range x.Same {
		if !sameCode(pair) {
			t.Errorf("%q and %q count as different", pair[0], pair[1])
		}
	}
	for _, pair := range x.Different {
		if sameCode(pair) {
			t.Errorf("%q and %q count as the same", pair[0], pair[1])
		}
	}
	for _, pair := range x.Functions {
		var names []string
		for _, f := range x.Language.Outline(x.File, pair[0]).Functions {
			names = append(names, f.Name)
		}
		if got := strings.Join(names, " "); got != pair[1] {
			t.Errorf("%q\nhas functions %q, want %q", pair[0], got, pair[1])
		}
	}
}

// Fuzz starts from the examples. No text may panic, or give a function that is not within it.
func (x Texts) Fuzz(f *testing.F) {
	for _, pairs := range [][][2]string{x.Same, x.Different, x.Functions} {
		for _, pair := range pairs {
			f.Add(pair[0])
			f.Add(pair[1])
		}
	}
	f.Fuzz(func(t *testing.T, source string) {
		lines := strings.Count(source, "\n") + 1
		for _, function := range x.Language.Outline(x.File, source).Functions {
			if function.Line < 1 || function.Line > function.BodyLine || function.BodyLine > lines {
				t.Errorf("%s is at lines %d and %d, of %d", function.Name, function.Line, function.BodyLine, lines)
			}
		}
	})
}
