package python

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file follows the ways in which a program finds its own modules as it runs: searches, tables and entry points.

// importAnyNamed reads an import by a variable. It may load any module of the file's top package whose name running code gives.
func (p *Python) importAnyNamed(r *calls.Reader) {
	packages := p.withPackages(r.File.Path)
	if len(packages) == 1 || r.File.IsTest {
		return
	}
	files, _ := p.Disk.Walk(path.Dir(packages[0]), maxPlugins)
	for _, file := range modulesAmong(files) {
		if !p.isTest(file) {
			r.LoadsIfNamed(disk.Stem(strings.TrimSuffix(file, "/__init__.py")), file)
		}
	}
}

func modulesAmong(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isSource(file) })
}

// maxPlugins bounds the files that a search through nested packages yields.
const maxPlugins = 2000

// searchedModules returns the files among which the code in hand looks for plugins. They are those of the package
// that it names in a string, or whose __path__, __name__ or __file__ it uses, or else those beside it.
func (p *Python) searchedModules(r *calls.Reader) []string {
	dir, usesPackage := path.Dir(r.File.Path), false
	for i, t := range r.Tokens {
		switch {
		case t.IsString():
			module, isPrefix := strings.CutSuffix(calls.FixedStart(t.Text), ".")
			if !isPrefix || module == "" || strings.ContainsAny(module, " /\n") {
				continue
			}
			if file := p.moduleFile(r.File.Path, module); file != "" {
				dir, usesPackage = path.Dir(file), true
			}
		case t.Kind == scan.Word && r.Tokens.At(i-2).Kind == scan.Template && !packageAttributes.Has(t.Text): // f"{PACKAGE}.{name}"
			if name := constantString(r.File.Find(t.Text)); name != "" && p.packageFolder(name) != "" {
				dir, usesPackage = p.packageFolder(name), true
			}
		case t.Kind != scan.Word || !packageAttributes.Has(t.Text):
		case !r.Tokens.At(i - 1).Is("."):
			usesPackage = usesPackage || t.Text != "__file__" && r.Tokens.At(i-2).Kind == scan.Template
			if folder := folderAfter(r.Tokens, i); t.Is("__file__") && r.ListsFolder() && p.Disk.IsDir(path.Join(dir, folder)) {
				dir, usesPackage = path.Join(dir, folder), true
			}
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

// constantString returns the string that a top-level variable is set to, or "".
func constantString(s *calls.Symbol) string {
	if s == nil || s.Kind != calls.Value || s.File.Tokens[s.Body].Kind != scan.Literal {
		return ""
	}
	return s.File.Tokens[s.Body].Text
}

// folderAfter returns the first string that follows on the line of the token at i, as in Path(__file__).parent / "plugins", or "".
func folderAfter(tokens scan.Tokens, i int) string {
	for _, t := range tokens[i:] {
		if t.Line > tokens[i].Line {
			break
		}
		if t.Kind == scan.Literal && !strings.Contains(t.Text, "*") {
			return t.Text
		}
	}
	return ""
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
		file, _ := p.spelledOut(r.File.Path, t.Text)
		if file == "" {
			continue
		}
		key := disk.Stem(file)
		if tokens.At(i - 1).Is(":") {
			key = tokens.At(i - 2).Text
		}
		r.LoadsListed(key, file)
	}
}

// spelledOut returns the module that "a.b", "a.b.C" or "a.b:C" names in a file, and the member if there is one.
func (p *Python) spelledOut(from, text string) (file, member string) {
	module, member, _ := strings.Cut(text, ":")
	file = p.moduleFile(from, module)
	if dot := strings.LastIndex(module, "."); file == "" && dot > 0 {
		return p.moduleFile(from, module[:dot]), module[dot+1:]
	}
	return file, member
}

// spelledClass reads a string such as "app.filters.Upper", from which a library may import the class.
func (p *Python) spelledClass(r *calls.Reader, text string) {
	last := strings.LastIndexAny(text, ".:")
	if last <= 0 || !substr.IsCapitalised(text[last+1:]) || strings.ContainsAny(text, " /\n") {
		return
	}
	if file, class := p.spelledOut(r.File.Path, text); file != "" && class != "" && !strings.Contains(r.File.Source, "import_module(") {
		r.LoadsPart(file, class, calls.ByDottedName)
	}
}

// loadEntryPoints reads a search for entry points, which finds those of the project's groups that the file names.
func (p *Python) loadEntryPoints(r *calls.Reader) {
	for _, point := range entryPoints(p.Disk, nearestProject(p.Disk, path.Dir(r.File.Path)), "") {
		if file, member := p.spelledOut("", point.target); file != "" && point.group != commandGroup && strings.Contains(r.File.Source, point.group) {
			r.LoadsPart(file, member, calls.ByEntryPoint)
		}
	}
}
