// Package c knows the compilers of C and C++, CMake, Meson, and includes.
package c

import (
	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

const (
	headers    argv.Words = ".h .hpp .hh .hxx .inl .ipp .tpp"
	extensions            = ".c .cpp .cc .cxx " + headers
)

// Language is C and C++.
var Language = tool.Language{
	Name:       "C and C++",
	Extensions: extensions,
	Manifests:  "CMakeLists.txt meson.build",
	Dialect:    &scan.CLike,
	Coverage:   gcov,
	Outline:    outline,
	Versioned:  "gcc g++ clang clang++",
	Sources:    programSources,
	Make:       generatedMake,
	Programs:   programs,
}

var programs = []tool.Program{
	{Names: "cc gcc g++ c++ clang clang++ ar", Tool: tool.Does(cc)},
	{Names: "cmake", Tool: tool.Does(cmake)},
	{Names: "ctest", Tool: tool.Does(ctest)},
	{Names: "meson", Tool: tool.Does(meson)},
	{Names: "ninja", Tool: tool.Does(ninja)},
	{Names: "gcovr lcov", Tool: tool.Does(collectCounters)},
	{Names: "clang-format clang-tidy cppcheck", Tool: tool.Spares(evidence.OnlyChecked)},
}

// isSource reports whether a file is in the language.
func isSource(file string) bool { return extensions.Has(disk.Ext(file)) }

// isHeader reports whether a file is only ever included.
func isHeader(file string) bool { return headers.Has(disk.Ext(file)) }
