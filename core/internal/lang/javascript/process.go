package javascript

import (
	"regexp"
	"slices"
	"sync"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

// JavaScript is one process of Node, Bun or Deno, or one test runner.
type JavaScript struct {
	*imports.Walk
	*Resolver
	mocked    []string // files that the test in hand replaces, and so never loads
	mockedOut bool     // that has kept one from loading
	modules   map[string]scanned
	reexports map[string][]declaration

	metStaleBuild bool // of a dirty file, in the test in hand
	freshStarts   int  // see forgetBuilds

	// For following calls. A bundler has none of these.
	run        *tool.Run
	graph      *calls.Graph
	scopes     map[*calls.File]*scope
	tests      map[string]bool
	setUp      []string    // files that run before each test
	started    *JavaScript // see child
	describes  []describe  // around the test that is being read
	nameFilter func() *regexp.Regexp
}

// newJavaScript returns a process whose entry points run for the given reason.
func newJavaScript(r *tool.Run, why evidence.Reason) *JavaScript {
	j := &JavaScript{Resolver: &Resolver{View: r.Disk}, Walk: r.Walk(why), run: r, scopes: map[*calls.File]*scope{}, tests: map[string]bool{}}
	j.needsNoBuild = why == evidence.NamedTest && !r.Said(notFound...)
	j.Loaded, j.graph = j.loaded, r.Graph(j.grammar())
	j.nameFilter = sync.OnceValue(func() *regexp.Regexp { return readNameFilter(r.Step.Args) })
	return j
}

// notFound is what runtimes and test runners say of a module that is not there.
var notFound = []string{"Cannot find module", "Cannot find package", "MODULE_NOT_FOUND", "Failed to resolve", "Failed to load", "Could not resolve"}

// loaded is told of each file whose top level runs.
// A source that stands in for a compiled file counts only if that was built since its edit.
func (j *JavaScript) loaded(file string, why evidence.Reason, via string) {
	if why != evidence.NamedTest { // a test's top level is followed with its mocks in place
		j.graph.Loaded(file)
	}
	built, direct := j.Built(file), why == evidence.RunDirectly
	if built != "" {
		why, via = evidence.BuiltInto, built
	}
	switch {
	case built != "" && !j.run.IsBuilt(file, transpiled, built):
		j.metStaleBuild = j.metStaleBuild || j.run.IsDirty(file)
	case direct:
		j.run.Ran(file, why, via)
	default:
		j.run.Loaded(file, why, via)
	}
}

// Script runs files in order, as one program. They are tests, or their set-up, if j.Why says so.
func (j *JavaScript) Script(files ...string) bool {
	j.useMocks(j.mocksOf(j.setUp...))
	j.forgetBuilds()
	loaded := j.Follow(imports.Entries(files...), j.scan)
	last := j.Disk.Real(argv.At(files, len(files)-1))
	switch {
	case j.run == nil || last == "":
	case j.Why == evidence.TestSetup:
		if !j.tests[last] {
			j.tests[last], j.setUp = true, append(j.setUp, last)
		}
	case j.Why == evidence.NamedTest || isJSTest(last):
		if loaded {
			j.tested(last)
		}
	default:
		j.run.Finally(func() { j.graph.Start(j.graph.AsMain(last)) })
	}
	return loaded
}

// maxFreshStarts is enough for the tests that are named after the dirty files, which come first.
const maxFreshStarts = 16

// forgetBuilds lets a test import a source itself, after an earlier one came to it only through a stale build.
func (j *JavaScript) forgetBuilds() {
	if !j.metStaleBuild || j.freshStarts == maxFreshStarts {
		return
	}
	for source := range j.built {
		delete(j.modules, source)
	}
	j.Forget()
	j.built, j.scripts, j.metStaleBuild = nil, nil, false
	j.freshStarts++
}

// Code runs inline code in a folder.
func (j *JavaScript) Code(source, dir string) {
	file := dir + "/[eval].js"
	j.tests[file] = true
	j.Follow(j.scan(file, source), j.scan)
	j.run.Finally(func() { j.graph.Start(j.graph.Source(file, source).Top) })
}

// Enter says that a framework calls the named exports of a file.
func (j *JavaScript) Enter(file string, names ...string) {
	j.run.Finally(func() {
		for _, name := range names {
			j.graph.Call(j.export(file, name))
		}
	})
}

// tested follows the tests of a file that loaded.
func (j *JavaScript) tested(file string) {
	j.tests[file] = true
	aliases := j.Aliases
	j.run.FollowLater(file, func() {
		j.Aliases = aliases
		j.useMocks(j.mocksOf(append(slices.Clip(j.setUp), file)...))
		var roots []*calls.Symbol
		for _, each := range append(slices.Clip(j.setUp), file) {
			f := j.graph.File(each)
			j.graph.Replace(f.Top, j.replaced(f)...)
			roots = append(roots, f.Top)
			for _, name := range []string{"default", "setup"} { // a global set-up is a function
				if s := j.export(each, name); s != nil && each != file {
					roots = append(roots, s)
				}
			}
		}
		j.graph.Together(func() { j.graph.Run(roots...) })
		j.graph.RunLoaded()
	})
}

// testMarks are in the path of a file that runners usually take for a test.
var testMarks = []string{".test.", ".spec.", "_test.", "_spec.", "-test.", "-spec.", "/__tests__/"}

func isJSTest(file string) bool {
	return substr.ContainsAny(file, testMarks...)
}
