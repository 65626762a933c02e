package javascript

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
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

	// For following calls. A bundler has none of these.
	run        *tool.Run
	graph      *calls.Graph
	scopes     map[*calls.File]*scope
	tests      map[string]bool
	setUp      []string // files that run before each test
	nameFilter func() *regexp.Regexp
}

// newJavaScript returns a process whose entry points run for the given reason.
func newJavaScript(r *tool.Run, why evidence.Reason) *JavaScript {
	j := &JavaScript{Resolver: &Resolver{View: r.Disk}, Walk: r.Walk(why), run: r, scopes: map[*calls.File]*scope{}, tests: map[string]bool{}}
	j.Loaded, j.graph = j.loaded, r.Graph(j.grammar())
	j.nameFilter = sync.OnceValue(func() *regexp.Regexp { return readNameFilter(r.Step.Args) })
	return j
}

// loaded is told of each file whose top level runs.
// A source that stands in for a compiled file counts only if that was built since its edit.
func (j *JavaScript) loaded(file string, why evidence.Reason, via string) {
	j.graph.Loaded(file)
	built, direct := j.Built(file), why == evidence.RunDirectly
	if built != "" {
		why, via = evidence.BuiltInto, built
	}
	switch {
	case built != "" && !j.run.IsBuilt(file, transpiled, built):
	case direct:
		j.run.Ran(file, why, via)
	default:
		j.run.Loaded(file, why, via)
	}
}

// Script runs files in order, as one program. They are tests, or their set-up, if j.Why says so.
func (j *JavaScript) Script(files ...string) bool {
	j.useMocks(j.mocksOf(j.setUp...))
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

// tested follows the tests of a file that loaded. Unless a dirty file waits for a call, that is put off, since imports alone may do.
func (j *JavaScript) tested(file string) {
	j.tests[file] = true
	aliases := j.Aliases
	follow := func() {
		j.Aliases = aliases
		j.useMocks(j.mocksOf(append(slices.Clip(j.setUp), file)...))
		var roots []*calls.Symbol
		for _, each := range append(slices.Clip(j.setUp), file) {
			f := j.graph.File(each)
			f.Top.Replaces = j.replaced(f)
			roots = append(roots, f.Top)
			if each != file { // a global set-up is a function
				roots = append(roots, slices.DeleteFunc([]*calls.Symbol{j.export(each, ""), j.export(each, "setup")}, func(s *calls.Symbol) bool { return s == nil })...)
			}
		}
		j.graph.Run(roots...)
		j.graph.RunLoaded()
	}
	if j.run.AwaitsCall() {
		follow()
	} else {
		j.run.Finally(follow)
	}
}

// replaced returns the files whose functions a test file mocks, with or without a factory.
func (j *JavaScript) replaced(f *calls.File) (files []string) {
	for i := range f.Tokens {
		if isMockCall(f.Tokens, i) && !keepsOriginal(f.Tokens, i) {
			files = append(files, j.Disk.Real(j.Resolve(f.Path, f.Tokens[i+4].Text)))
		}
	}
	return files
}

// isMockCall recognises vi.mock("x" and jest.mock("x" at i.
func isMockCall(tokens scan.Tokens, i int) bool {
	return (tokens[i].Is("vi") || tokens[i].Is("jest")) && tokens.Spells(i+1, ".", "mock", "(") && tokens.At(i+4).Kind == scan.Literal
}

// keepsOriginal reports whether the mock at i passes on some of the real module.
func keepsOriginal(tokens scan.Tokens, i int) bool {
	return slices.ContainsFunc(tokens[i:tokens.Closer(i+3)+1], func(t scan.Token) bool {
		return t.Is("importOriginal") || t.Is("importActual") || t.Is("requireActual") || t.Is("spy")
	})
}

// testMarks are in the path of a file that runners usually take for a test.
var testMarks = []string{".test.", ".spec.", "_test.", "_spec.", "-test.", "-spec.", "/__tests__/"}

func isJSTest(file string) bool {
	return slices.ContainsFunc(testMarks, func(mark string) bool { return strings.Contains(file, mark) })
}

// factoryMocks returns the modules that a test replaces with a factory, and so never loads.
func (j *JavaScript) factoryMocks(file string, tokens scan.Tokens) (files []string) {
	const maxMocks = 256
	for i := range tokens {
		if isMockCall(tokens, i) && tokens.At(i+5).Is(",") && !keepsOriginal(tokens, i) && len(files) < maxMocks {
			files = append(files, j.Resolve(file, tokens[i+4].Text))
		}
	}
	return files
}

// isMocked reports whether the test in hand keeps a file from loading.
func (j *JavaScript) isMocked(file string) bool {
	mocked := file != "" && slices.Contains(j.mocked, file)
	j.mockedOut = j.mockedOut || mocked
	return mocked
}

// useMocks starts a test with some mocks. What an earlier test loaded without some of its imports is loaded afresh.
func (j *JavaScript) useMocks(files []string) {
	if j.mockedOut {
		j.Forget()
	}
	j.mocked, j.mockedOut = files, false
}

// mocksOf returns the factory mocks of some files that have loaded.
func (j *JavaScript) mocksOf(files ...string) (mocks []string) {
	for _, file := range files {
		mocks = append(mocks, j.modules[file].mocks...)
	}
	return mocks
}
