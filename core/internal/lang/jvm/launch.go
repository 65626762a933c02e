package jvm

import (
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// launch is what a run is told: the arguments of a program, or a filter of tests.
type launch struct {
	arguments []string
	filter    string
}

// reached returns the sources that run when some classes are started. A Kotlin function runs only if it is called.
func (l launch) reached(r *tool.Run, classes []string) []string {
	index := newIndex(r, classes)
	var loaded []string
	read := func(file, text string) symbols.Unit {
		loaded = append(loaded, file)
		source := readSource(file, text)
		loads := func(code scan.Tokens) []string { return named(index, file, &source, code) }
		return symbols.Unit{Code: source.Code, Declarations: source.Declarations, Loads: loads}
	}
	sources, _ := r.Sources(func(w *imports.Walk) {
		p := symbols.NewProcess(r, w, read, kotlinCaller)
		p.Arguments, p.Filter = l.arguments, l.filter
		p.Load(classes...)
		p.Load(springComponents(r, loaded)...)
	})
	return sources
}
