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
