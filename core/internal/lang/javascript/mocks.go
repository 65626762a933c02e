package javascript

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file follows the modules that Jest and Vitest replace.

// replaced returns the files whose functions a test file mocks, with or without a factory.
func (j *JavaScript) replaced(f *calls.File) (files []string) {
	for i := range f.Tokens {
		if isMockCall(f.Tokens, i) && !keepsOriginal(f.Tokens, i) {
			files = append(files, j.Disk.Real(j.Resolve(f.Path, f.Tokens[i+4].Text)))
		}
	}
	return append(files, j.stubbedImports(f.Path, f.Tokens)...)
}

// stubbedImports returns the files that a test keeps from a module that it loads, as in t.mockRequire("../a", {"./b": stub}).
// Left out are those that it also loads itself, and proxyquire's unless it is told not to call through to them.
func (j *JavaScript) stubbedImports(test string, tokens scan.Tokens) (files []string) {
	var own []string
	callsThrough := !slices.ContainsFunc(tokens, func(t scan.Token) bool { return t.Is("noCallThru") })
	for i := range tokens {
		l, isLoad := loadAt(tokens, i)
		if !isLoad || l.name == "" || len(own) >= maxMocks {
			continue
		}
		loaded := j.Resolve(test, l.name)
		own = append(own, loaded)
		comma := tokens.Find(l.open+1, ",")
		if loaded == "" || !tokens.Spells(comma, ",", "{") || tokens[i].Is("proxyquire") && callsThrough || tokens[i].Is("esmock") {
			continue
		}
		for _, stub := range destructured(tokens, comma+1) {
			files = append(files, j.Resolve(loaded, stub.exported), j.Resolve(test, stub.exported))
		}
	}
	return slices.DeleteFunc(files, func(file string) bool { return file == "" || slices.Contains(own, file) })
}

// maxMocks bounds the modules that one test file replaces.
const maxMocks = 256

// isMockCall recognises vi.mock("x" and jest.mock("x" at i, and Jest's form for ES modules.
func isMockCall(tokens scan.Tokens, i int) bool {
	if !tokens[i].Is("vi") && !tokens[i].Is("jest") {
		return false
	}
	mocks := tokens.Spells(i+1, ".", "mock", "(") || tokens.Spells(i+1, ".", "unstable_mockModule", "(")
	return mocks && tokens.At(i+4).Kind == scan.Literal
}

// keepsOriginal reports whether the mock at i passes on some of the real module.
func keepsOriginal(tokens scan.Tokens, i int) bool {
	return slices.ContainsFunc(tokens[i:tokens.Closer(i+3)+1], func(t scan.Token) bool {
		return t.Is("importOriginal") || t.Is("importActual") || t.Is("requireActual") || t.Is("spy")
	})
}

// factoryMocks returns the modules that a test replaces with a factory, and so never loads.
func (j *JavaScript) factoryMocks(file string, tokens scan.Tokens) (files []string) {
	for i := range tokens {
		if isMockCall(tokens, i) && tokens.At(i+5).Is(",") && !keepsOriginal(tokens, i) && len(files) < maxMocks {
			files = append(files, j.Resolve(file, tokens[i+4].Text))
		}
	}
	return append(files, j.stubbedImports(file, tokens)...)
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

// mockedName returns the function that the call at i stands in for, as in "{send: vi.fn()}" or vi.spyOn(a, "send").mockReturnValue(b).
func mockedName(tokens scan.Tokens, i int) string {
	end := tokens.Closer(i + 3)
	switch member := tokens.At(i + 2); {
	case member.Is("fn") && tokens.At(i-1).Is(":"):
		return tokens.At(i - 2).Text
	case member.Is("spyOn") && strings.HasPrefix(tokens.At(end+2).Text, "mock"):
		return tokens.At(end - 1).Text
	}
	return ""
}

// stubbedName returns the function that sinon.stub(a, "send") at i stands in for, unless the stub calls it.
func stubbedName(tokens scan.Tokens, i int) string {
	end := tokens.Closer(i + 3)
	if !tokens.Spells(i+1, ".", "stub", "(") || tokens[end-1].Kind != scan.Literal || tokens.At(end+2).Is("callThrough") {
		return ""
	}
	return tokens[end-1].Text
}
