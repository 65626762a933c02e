package rust

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// inertAttributes do not hand a function to anything that may call it.
const inertAttributes argv.Words = "allow warn deny expect cfg cfg_attr doc inline cold must_use track_caller deprecated ignore should_panic"

// entry is what starts a program: its main, or some of its tests.
type entry struct {
	isMain bool
	// testsIn is the files whose tests run, and filters the names that choose among those.
	testsIn, filters []string
	examples         []string // the names that its documentation's tests use
}

// byName follows the functions of a program from its entry.
func (e entry) byName() tool.ByName {
	return tool.ByName{Dialect: dialect, Functions: change.BracedFunctions, Implicit: e.examples, Starts: e.starts}
}

func (e entry) starts(file string, outside scan.Tokens) (names []string) {
	var attributes []string
	var inTraitImpl []bool // for each open brace
	modules, itemStart := file, 0
	for i := 0; i < len(outside); i++ {
		switch t := outside[i]; {
		case outside.Spells(i, "#", "["):
			attributes = append(attributes, attributeName(outside[i+2:]))
		case t.Is("use"): // which runs nothing, though what it renames is taken to run
			for ; i < len(outside)-1 && !outside[i+1].Is(";"); i++ {
				if outside[i+1].Is("as") {
					names = append(names, outside[i].Text)
				}
			}
		case t.Is("mod"):
			i++
			modules = scan.Extend(modules, "/"+outside.At(i).Text)
		case t.Is("fn") && outside.At(i+1).Kind == scan.Word:
			i++
			isImplementation := len(inTraitImpl) > 0 && inTraitImpl[len(inTraitImpl)-1]
			if isImplementation || e.calls(file, modules, outside[i].Text, attributes) {
				names = append(names, outside[i].Text)
			}
			attributes = nil
		case t.IsMark("{};"):
			if t.Is("{") {
				inTraitImpl = append(inTraitImpl, implementsTrait(outside[itemStart:i]))
			} else if t.Is("}") {
				inTraitImpl = inTraitImpl[:max(len(inTraitImpl)-1, 0)]
			}
			attributes, itemStart = nil, i+1
		case !outside.Spells(i+1, ":") || outside.Spells(i+1, ":", ":"): // not a field or a parameter
			names = append(names, tool.NamesIn(t)...)
		}
	}
	return names
}

// calls reports whether a function runs by its name or its attributes alone. The modules are those that may be around it.
func (e entry) calls(file, modules, name string, attributes []string) bool {
	switch {
	case name == "main":
		return e.isMain || path.Base(file) == "build.rs"
	case slices.ContainsFunc(attributes, isTestAttribute):
		return slices.Contains(e.testsIn, file) && e.selects(modules+"/"+name)
	}
	return slices.ContainsFunc(attributes, func(attribute string) bool { return !inertAttributes.Has(attribute) })
}

// selects reports whether the filters may choose a test, given a text that has the parts of its path.
func (e entry) selects(parts string) bool {
	return len(e.filters) == 0 || slices.ContainsFunc(e.filters, func(filter string) bool {
		return strings.Contains(parts, filter[strings.LastIndex(filter, ":")+1:])
	})
}

func isTestAttribute(name string) bool { return strings.Contains(name, "test") || name == "bench" }

// attributeName returns the last part of the path that some tokens start with, such as "test" in tokio::test.
func attributeName(tokens scan.Tokens) string {
	for len(tokens) > 3 && tokens.Spells(1, ":", ":") {
		tokens = tokens[3:]
	}
	return tokens.At(0).Text
}

// implementsTrait reports whether an item's header is "impl Trait for Type", whose methods a library may call.
func implementsTrait(header scan.Tokens) bool {
	has := func(word string) bool {
		return slices.ContainsFunc(header, func(t scan.Token) bool { return t.Is(word) })
	}
	return has("impl") && has("for")
}
