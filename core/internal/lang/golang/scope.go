package golang

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file finds what the names of a package stand for.

func (p *process) parse(f *calls.File) {
	f.Tokens = p.run.Tokens.Split(f.Source, folded)
	f.Symbols = declarations(f.Tokens)
	header := f.Tokens
	if len(f.Symbols) > 0 {
		header = f.Tokens[:f.Symbols[0].First]
	}
	specs := readImports(header)
	uses := func(path string) bool {
		return slices.ContainsFunc(specs, func(spec importSpec) bool { return spec.path == path })
	}
	f.Spawns, f.IsTest = uses("os/exec"), isTest(f.Path) || uses("testing") && strings.Contains(f.Source, "*testing.T")
	imported, own := sync.OnceValue(func() []importedPackage { return p.named(specs) }), path.Dir(f.Path)
	f.Lookup = func(name string) *calls.Symbol {
		for _, pkg := range imported() {
			if pkg.name == name {
				return p.imported(pkg.dir)
			} else if pkg.name == "." && pkg.dir != "" && p.scope(pkg.dir)[name] != nil {
				return p.scope(pkg.dir)[name]
			}
		}
		return p.scope(own)[name]
	}
	for _, s := range f.Symbols {
		switch {
		case s.Kind != calls.Function:
		case s.Receiver == "":
			s.AtLoad = s.Name == "init"
		case implicitMethods.Has(s.Name) || substr.HasAnyPrefix(s.Name, "Marshal", "Unmarshal"):
			s.Unasked = new(calls.ByLanguage)
		case frameworkMethods.Has(s.Name):
			s.Unasked = new(calls.ByFramework)
		}
	}
}

// importedPackage is the name by which a file knows a package, and its folder if it is a local one.
type importedPackage struct{ name, dir string }

func (p *process) named(specs []importSpec) []importedPackage {
	packages := make([]importedPackage, len(specs))
	for i, spec := range specs {
		packages[i] = importedPackage{spec.name, p.Dir(spec.path)}
		if spec.name == "" {
			packages[i].name = p.packageName(spec.path, packages[i].dir)
		}
	}
	return packages
}

// packageName returns the name of an imported package. That of a local one is written in its files.
func (p *process) packageName(importPath, dir string) string {
	if dir != "" {
		return p.Package(dir).name
	}
	name := path.Base(importPath)
	if strings.Trim(name, "0123456789") == "v" {
		name = path.Base(path.Dir(importPath))
	}
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "go-"), ".")
	return name
}

func (p *process) imported(dir string) *calls.Symbol {
	if dir == "" {
		return calls.External
	}
	return &calls.Symbol{Kind: calls.Package, Lookup: func(name string) *calls.Symbol { return p.scope(dir)[name] }}
}

// scope returns what a package declares. It reads the package when first asked.
func (p *process) scope(dir string) map[string]*calls.Symbol {
	if p.scopes[dir] == nil {
		p.scopes[dir] = map[string]*calls.Symbol{}
		p.declare(dir, p.Package(dir).Files)
	}
	return p.scopes[dir]
}

// declare adds files to a package's scope, and joins their methods to their types.
func (p *process) declare(dir string, files []string) (symbols []*calls.Symbol) {
	scope := p.scopes[dir]
	for _, file := range files {
		symbols = append(symbols, p.graph.File(file).Symbols...)
	}
	for _, s := range symbols {
		if s.Receiver == "" && s.Name != "" {
			scope[s.Name] = s
		}
	}
	for _, s := range symbols {
		if owner := scope[s.Receiver]; owner != nil && s.Owner == nil {
			owner.AddMember(s)
		}
	}
	return symbols
}

// Methods that the standard library calls through an interface: often, and at times.
const (
	implicitMethods  argv.Words = "String Len Less Swap ServeHTTP RoundTrip"
	frameworkMethods argv.Words = "Error Unwrap Is Read Write Close Push Pop Scan Value Set Format Handle Enabled Visit"
)
