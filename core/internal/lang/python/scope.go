package python

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
)

// This file finds what the names of a module stand for.

// isTrial reports whether a file is the script that the command runs, and tries an application through a test client.
func (p *Python) isTrial(f *calls.File) bool {
	return f.Path == p.main && substr.ContainsAny(f.Source, "test_client(", "TestClient(")
}

func (p *Python) parse(f *calls.File) {
	f.Tokens = p.Tokens.Split(f.Source, folded)
	f.Symbols, f.Crash = declarations(f.Tokens), p.CrashLine(f.Path)
	f.IsTest = p.isTest(f.Path) || p.isTrial(f)
	f.Spawns = f.IsTest && substr.ContainsAny(f.Source, spawningModules...)
	imported := map[string]binding{}
	var starred []string
	for i, t := range f.Tokens {
		if !t.Is("import") && !t.Is("from") || i > 0 && !f.Tokens[i-1].IsMark("{:;}") && f.Tokens[i-1].Kind != scan.Directive {
			continue
		}
		for _, b := range readImport(f.Tokens[i:lineEnd(f.Tokens, i)]) {
			name, b := b.named()
			if _, taken := imported[name]; name == "*" {
				starred = append(starred, b.module)
			} else if !taken {
				imported[name] = b
			}
		}
	}
	if path.Base(f.Path) == "__init__.py" {
		f.PassedOn = slices.Sorted(maps.Keys(imported))
	}
	f.Symbols = slices.DeleteFunc(f.Symbols, func(s *calls.Symbol) bool { // "name = None" stands by in case its import fails
		_, isImported := imported[s.Name]
		return isImported && s.Kind == calls.Value && f.Tokens[s.Body].Is("None")
	})
	f.Lookup = func(name string) *calls.Symbol {
		if b, ok := imported[name]; ok {
			return p.bound(f.Path, b)
		}
		for _, module := range starred {
			if s := p.bound(f.Path, binding{module: module, member: name}); s != nil && s != calls.External {
				return s
			}
		}
		return p.fixture(f, name)
	}
	markUnasked(f, imported)
}

var spawningModules = []string{"subprocess", "AppTest", "pexpect", "runpy", "import sh\n"}

func (p *Python) isTest(file string) bool {
	return file == inlineFile || p.tests[file] || isTestCode(file) || p.run.InTestFolder(file)
}

// isTestCode reports whether a file's name says that it only serves tests.
func isTestCode(file string) bool {
	name := path.Base(file)
	return name == "conftest.py" || name == "tests.py" || strings.HasPrefix(name, "test_")
}

// bound returns what an import in a file binds.
func (p *Python) bound(file string, b binding) *calls.Symbol {
	own := p.moduleFile(file, b.module)
	if b.member == "" {
		return p.module(file, b.module)
	}
	if own != "" {
		if s := p.graph.File(own).Find(b.member); s != nil {
			return s
		}
	}
	submodule := b.module + "." + b.member
	if strings.HasSuffix(b.module, ".") {
		submodule = b.module + b.member
	}
	if own != "" && p.moduleFile(file, submodule) == "" {
		return p.lazyMember(p.graph.File(own), b.member)
	}
	return p.module(file, submodule)
}

// module returns a module as a name for its members.
func (p *Python) module(file, name string) *calls.Symbol {
	top, _, _ := strings.Cut(name, ".")
	if top == "importlib" { // what it returns may be the project's own
		return nil
	}
	own := p.moduleFile(file, name)
	if top != "" && own == "" && p.packageFolder(name) == "" {
		return calls.External
	}
	return &calls.Symbol{Kind: calls.Package, Span: change.Span{Name: own}, Lookup: func(member string) *calls.Symbol {
		if member == "" {
			return nil
		}
		return p.bound(file, binding{module: name, member: member})
	}}
}

// packageFolder returns the folder of a package, which need have no __init__.py, or "".
func (p *Python) packageFolder(name string) string {
	for _, root := range slices.Concat(p.Path, p.Installed()) {
		if dir := root + "/" + strings.ReplaceAll(name, ".", "/"); p.Disk.IsDir(dir) {
			return dir
		}
	}
	return ""
}

// moduleFile returns the file of a module as a file names it, or "".
func (p *Python) moduleFile(file, module string) string {
	name := strings.TrimLeft(module, ".")
	var files []string
	whole := false
	if name == module {
		files, whole = p.find(name)
	} else if dir := above(file, len(module)-len(name)); name == "" {
		return p.Disk.First(dir, "__init__.py")
	} else {
		files, whole = p.findIn(dir, name)
	}
	if !whole {
		return ""
	}
	return files[len(files)-1]
}

// plainBases call no method of a subclass by themselves.
const plainBases argv.Words = "ABC ABCMeta Protocol Generic Enum IntEnum StrEnum NamedTuple TypedDict BaseModel BaseSettings Model"

// markUnasked marks the methods that Python or a framework calls.
func markUnasked(f *calls.File, imported map[string]binding) {
	for _, s := range f.Symbols {
		header := f.Tokens[s.First:s.Body]
		switch {
		case s.Kind == calls.Type:
			s.ExtendsImport = slices.ContainsFunc(header, func(t scan.Token) bool {
				_, isImported := imported[t.Text]
				return isImported && !plainBases.Has(t.Text)
			})
		case s.Receiver == "":
		case isStub(f.Tokens[s.Body], header):
			s.IsStub = true
		case s.Name == "__init__" || s.Name == "__new__" || s.Name == "__post_init__" || s.Name == "model_post_init":
			s.Unasked = new(calls.Certain)
		case strings.HasPrefix(s.Name, "__") && s.Name != "__repr__",
			header.At(0).Is("@") && slices.ContainsFunc(header, func(t scan.Token) bool { return strings.HasSuffix(t.Text, "validator") }):
			s.Unasked = new(calls.ByLanguage)
		}
	}
}

// isStub reports whether a method is abstract, or its body ends in "..." and so is a protocol's.
func isStub(body scan.Token, header scan.Tokens) bool {
	isAbstract := header.At(0).Is("@") && slices.ContainsFunc(header, func(t scan.Token) bool { return t.Is("abstractmethod") })
	return isAbstract || body.Is(".") || strings.HasSuffix(body.Text, "  ...")
}
