package calls

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file uses the name of a test file, which says what its tests are meant to run.

// isSubject reports whether the tests in hand are named after a symbol's file, and so mean to run all that is in it.
func (g *Graph) isSubject(s *Symbol) bool {
	return g.testing && s.File != nil && s.File.subject == g.subject
}

// SubjectOf returns a file's name without the marks of a test: "cart" for cart.go, cart_test.go, test_cart.py and Cart.spec.ts.
func SubjectOf(file string) string {
	name, _, _ := strings.Cut(strings.ToLower(disk.Stem(file)), ".")
	return strings.TrimSuffix(strings.TrimPrefix(name, "test_"), "_test")
}

// givenToTester reads an object that the tests named after it pass at i to a library, which is then there to call its methods.
func (r *Reader) givenToTester(object *Symbol, i int) {
	if object.Kind != Value || object.File.subject != r.File.subject {
		return
	}
	open, _ := r.enclosing(i)
	if !r.Tokens.At(open).Is("(") || r.Tokens.At(open-1).Kind != scan.Word {
		return
	}
	if callee, _ := r.resolve(r.chainStart(open - 1)); !isFunction(callee) || callee.isTestCode() {
		for _, m := range object.Members {
			r.Link(m, byHookName)
		}
	}
}

// throughProject is how many of the project's functions show that tests went through some machinery of its own.
const throughProject = 4

// enterMissedSubjects is for tests that went through the project, and came to nothing in a loaded file that they are named after.
// The project then finds that file's code in a way that the walk does not know, so its functions are taken to be called.
func (g *Graph) enterMissedSubjects() {
	if g.functions < throughProject || len(g.tests) == 0 || g.Done() {
		return
	}
	missed := g.Awaiting(g.subject)
	isInSubject := func(s *Symbol) bool { return s.Kind != Module && g.isSubject(s) && !s.isTestCode() }
	if len(missed) == 0 || slices.ContainsFunc(g.byTests, isInSubject) {
		return
	}
	roots := g.tests[len(g.tests)-1]
	for _, file := range missed {
		for _, s := range g.File(file).Symbols {
			if !s.isTestCode() {
				g.reach(s, fromSubject, roots[len(roots)-1])
			}
		}
	}
	g.settle()
}
