package python

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file follows modules that are loaded, or started, by a name in a string.

// load imports files from inside a function.
func (p *Python) load(files ...string) {
	p.FollowFor(evidence.ImportedInFunction, files, p.scan)
}

// dynamicImport reads import_module("a.b"), and import_module(f"a.{name}"), which may load any module of a.
func (p *Python) dynamicImport(r *calls.Reader, i int) int {
	if r.Tokens.Spells(i, "importlib", ".", "import_module") {
		i += 2
	}
	name := r.Tokens.At(i + 2)
	if name.Is("f") {
		name = r.Tokens.At(i + 3)
	}
	module, isPrefix := strings.CutSuffix(calls.FixedStart(name.Text), ".")
	file := p.moduleFile(r.File.Path, cmp.Or(module, "."))
	switch {
	case name.Kind != scan.Literal && name.Kind != scan.Template || name.Text == "":
		r.Shares("import by a variable", p.importListed)
		r.Shares("a search from "+r.Symbol.Name+strconv.Itoa(r.Symbol.First), func(search *calls.Reader) {
			search.Tokens = r.Tokens
			p.importAny(search, p.searchedModules(search))
		})
	case file == "":
	case isPrefix:
		p.importAny(r, p.Disk.Files(path.Dir(file)))
	default:
		r.Loads(func() { p.load(p.importedFiles(r.File.Path, binding{module: module})...) })
		r.UsesMembersOf(file)
	}
	return i + 1
}

// importAny says that any of some files may be loaded.
func (p *Python) importAny(r *calls.Reader, files []string) {
	modules := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isSource(file) })
	r.LoadsAny(modules, func(file string) { p.load(p.withPackages(file)...) })
}

// maxPlugins bounds the files that a search through nested packages yields.
const maxPlugins = 2000

// searchedModules returns the files among which the code in hand looks for plugins. They are those of the package
// that it names in a string, or whose __path__, __name__ or __file__ it uses, or else those beside it.
func (p *Python) searchedModules(r *calls.Reader) []string {
	dir, usesPackage := path.Dir(r.File.Path), false
	for i, t := range r.Tokens {
		switch {
		case t.Kind == scan.Literal || t.Kind == scan.Template:
			module, isPrefix := strings.CutSuffix(calls.FixedStart(t.Text), ".")
			if !isPrefix || module == "" || strings.ContainsAny(module, " /\n") {
				continue
			}
			if file := p.moduleFile(r.File.Path, module); file != "" {
				dir, usesPackage = path.Dir(file), true
			}
		case t.Kind != scan.Word || !packageAttributes.Has(t.Text):
		case !r.Tokens.At(i - 1).Is("."):
			usesPackage = usesPackage || t.Text != "__file__" && r.Tokens.At(i-2).Kind == scan.Template
		default:
			if s := moduleEndingAt(r, i-2); s != nil && isSource(s.Name) {
				dir, usesPackage = path.Dir(s.Name), true
			}
		}
	}
	switch {
	case strings.Contains(r.File.Source, "walk_packages("):
		files, _ := p.Disk.Walk(dir, maxPlugins)
		return files
	case usesPackage || strings.Contains(r.File.Source, "iter_modules("):
		return p.Disk.Files(dir)
	}
	return nil
}

// moduleEndingAt returns the module that "a.b" names, whose last word is at i, or nil.
func moduleEndingAt(r *calls.Reader, i int) *calls.Symbol {
	find := r.File.Find
	if r.Tokens.At(i - 1).Is(".") {
		parent := moduleEndingAt(r, i-2)
		if parent == nil {
			return nil
		}
		find = parent.Lookup
	}
	if s := find(r.Tokens.At(i).Text); s != nil && s.Lookup != nil {
		return s
	}
	return nil
}

// packageAttributes tell a program what a package is called, or where it is.
const packageAttributes argv.Words = "__path__ __name__ __package__ __file__"

// importListed reads an import by a variable. It may load the modules that the file lists at its top level.
func (p *Python) importListed(r *calls.Reader) {
	tokens := r.File.Tokens
	for i, t := range tokens {
		if t.Kind != scan.Literal || !strings.Contains(t.Text, ".") || strings.ContainsAny(t.Text, " /\n") {
			continue
		}
		module, _, _ := strings.Cut(t.Text, ":")
		file := p.moduleFile(r.File.Path, module)
		if dot := strings.LastIndex(module, "."); file == "" && dot > 0 { // it ends in a class
			file = p.moduleFile(r.File.Path, module[:dot])
		}
		if file == "" {
			continue
		}
		key := disk.Stem(file)
		if tokens.At(i - 1).Is(":") {
			key = tokens.At(i - 2).Text
		}
		r.LoadsIfNamed(key, file, func() { p.load(p.withPackages(file)...) })
	}
}

// program finds the script, module or installed command that a string in a test names.
func (p *Python) program(r *calls.Reader, i int) (load func(), main []*calls.Symbol) {
	name, file, function := r.Tokens[i].Text, "", ""
	switch {
	case r.Tokens.At(i-2).Text == "-m" || r.Tokens.At(i-2).Is("run_module"):
		file = cmp.Or(p.moduleFile("", name+".__main__"), p.moduleFile("", name))
	case r.Tokens.At(i-1).Is("[") && !strings.ContainsAny(name, "./"):
		module, callable, _ := strings.Cut(declaredScript(p.Disk, p.Dir, name), ":")
		if module != "" {
			file, function = p.moduleFile("", module), callable
		}
	default:
		file = r.NamedFile(i, p.Dir, isSource, func(file string) string { return imports.WithSuffix(p.Disk, file, "") })
	}
	if file == "" {
		return nil, nil
	}
	main = []*calls.Symbol{r.AsMain(file)}
	if function != "" {
		main = []*calls.Symbol{cmp.Or(p.graph.File(file).Find(function), main[0])}
	}
	return func() {
		p.Path = append(p.Path, path.Dir(file))
		p.FollowFor(evidence.StartedByTest, p.withPackages(file), p.scan)
	}, main
}
