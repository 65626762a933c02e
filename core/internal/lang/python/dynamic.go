package python

import (
	"cmp"
	"path"
	"strconv"
	"strings"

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
	name, takesPath := r.Tokens.At(i+2), r.Tokens[i].Is("spec_from_file_location")
	if name.Is("f") {
		name = r.Tokens.At(i + 3)
	}
	module, isPrefix := strings.CutSuffix(calls.FixedStart(name.Text), ".")
	file := p.moduleFile(r.File.Path, cmp.Or(module, "."))
	if takesPath && r.File.IsTest && p.loadNamedScripts(r) {
		return i + 1
	}
	switch {
	case takesPath || !name.IsString() || name.Text == "":
		r.Shares("import by a variable", p.importListed)
		r.Shares("a search from "+r.Symbol.Name+strconv.Itoa(r.Symbol.First), func(search *calls.Reader) {
			search.Tokens = r.Tokens
			search.LoadsAny(modulesAmong(p.searchedModules(search)))
		})
		if !takesPath && !r.ListsFolder() {
			r.Shares("import of any module", p.importAnyNamed)
		}
	case file == "":
	case isPrefix:
		r.LoadsAny(modulesAmong(p.Disk.Files(path.Dir(file))))
	default:
		r.Loads(func() { p.load(p.importedFiles(r.File.Path, binding{module: module})...) })
		r.UsesMembersOf(file)
	}
	return i + 1
}

// loadNamedScripts reads a test's import by a path. It takes the sources that strings name in the code in hand,
// or else at the file's top level, and reports whether there are any.
func (p *Python) loadNamedScripts(r *calls.Reader) (found bool) {
	for _, tokens := range []scan.Tokens{r.Tokens, r.File.Tokens} {
		in := *r
		in.Tokens = tokens
		for i, t := range tokens {
			if t.Kind != scan.Literal {
				continue
			}
			if file := p.namedSource(&in, i); file != "" {
				r.Loads(func() { p.load(file) })
				r.UsesMembersOf(file)
				found = true
			}
		}
		if found {
			break
		}
	}
	return found
}

func (p *Python) namedSource(r *calls.Reader, i int) string {
	return r.NamedFile(i, p.Dir, isSource, func(file string) string { return imports.WithSuffix(p.Disk, file, "") })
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
		file = p.namedSource(r, i)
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
		p.FollowFor(evidence.StartedByTest, p.asEntry(file), p.scan)
	}, main
}
