package jvm

import (
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Groovy is not guarded, but tests in it run Java. They are read as Kotlin with no functions, so all of a class that is used runs.

func isGroovy(file string) bool { return disk.Ext(file) == ".groovy" }

// classSources returns the sources below a folder that pass a test, those in Groovy among them.
func classSources(r *tool.Run, dir string, wanted func(file string) bool) []string {
	return r.FilesBelow(dir, func(file string) bool { return (r.Lang.Has(file) || isGroovy(file)) && wanted(file) })
}

// nameAccessors names the methods that Groovy calls for a property, as getTotal for cart.total.
func nameAccessors(p *symbols.Process, code scan.Tokens) {
	for i, t := range code {
		if t.Kind != scan.Word || !code.At(i-1).Is(".") || code.At(i+1).Is("(") {
			continue
		}
		property := strings.ToUpper(t.Text[:1]) + t.Text[1:]
		if code.At(i+1).Is("=") && !code.At(i+2).Is("=") {
			p.Name("set" + property)
		} else {
			p.Name("get" + property)
			p.Name("is" + property)
		}
	}
}
