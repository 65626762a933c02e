package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
)

// This file tells package calls how Python writes names and blocks.

func (p *Python) grammar() calls.Grammar {
	return calls.Grammar{Dialect: folded, Parse: p.parse, Self: "self cls", Block: block, Closure: closure, Special: p.special, Program: p.program}
}

func (p *Python) parse(f *calls.File) {
	f.Tokens = scan.Split(f.Source, folded)
	f.Symbols, f.Crash = declarations(f.Tokens), p.CrashLine(f.Path)
	f.IsTest = f.Path == inlineFile || p.tests[f.Path] || isTestCode(f.Path) || p.run.InTestFolder(f.Path)
	f.Spawns = f.IsTest && slices.ContainsFunc(spawningModules, func(name string) bool { return strings.Contains(f.Source, name) })
	imported := map[string]binding{}
	var starred []string
	for i, t := range f.Tokens {
		if t.Column > 0 && f.Tokens[i-1].Kind == scan.Word || !t.Is("import") && !t.Is("from") {
			continue
		}
		for _, b := range readImport(f.Tokens[i:lineEnd(f.Tokens, i)]) {
			name, b := b.named()
			if _, taken := imported[name]; name == "*" {
				starred = append(starred, b.module)
			} else if !taken && !(t.Is("import") && f.Tokens.At(i-1).Is(".")) {
				imported[name] = b
			}
		}
	}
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

var spawningModules = []string{"subprocess", "pexpect", "runpy", "import sh\n"}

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
		return nil
	}
	return p.module(file, submodule)
}

// module returns a module as a name for its members.
func (p *Python) module(file, name string) *calls.Symbol {
	top, _, _ := strings.Cut(name, ".")
	isNamespace := slices.ContainsFunc(p.Path, func(root string) bool { return p.Disk.IsDir(root + "/" + strings.ReplaceAll(name, ".", "/")) })
	if top != "" && p.moduleFile(file, name) == "" && !isNamespace {
		return calls.External
	}
	return &calls.Symbol{Kind: calls.Package, Lookup: func(member string) *calls.Symbol {
		if member == "" {
			return nil
		}
		return p.bound(file, binding{module: name, member: member})
	}}
}

// moduleFile returns the file of a module as a file names it, or "".
func (p *Python) moduleFile(file, module string) string {
	name := strings.TrimLeft(module, ".")
	var files []string
	whole := false
	if name == module {
		files, whole = p.find(name)
	} else if dir := path.Join(file, strings.Repeat("../", len(module)-len(name))); name == "" {
		return p.Disk.First(dir, "__init__.py")
	} else {
		files, whole = p.findIn(dir, name)
	}
	if !whole {
		return ""
	}
	return files[len(files)-1]
}

// plainBases are classes of the standard library that call no method of a subclass by themselves.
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
		case s.Name == "__init__" || s.Name == "__new__" || s.Name == "__post_init__" || s.Name == "model_post_init":
			s.Unasked = &calls.Certain
		case strings.HasPrefix(s.Name, "__") && s.Name != "__repr__",
			header.At(0).Is("@") && slices.ContainsFunc(header, func(t scan.Token) bool { return strings.HasSuffix(t.Text, "validator") }):
			s.Unasked = &calls.Doubts.Implicit
		}
	}
}

func block(tokens scan.Tokens, keyword int) (first, last int) {
	if previous := tokens.At(keyword - 1); previous.Kind != scan.Layout && !previous.Is("async") && keyword > 0 {
		return 0, 0 // it is part of an expression
	}
	colon := tokens.Find(keyword, ":;")
	if !tokens.At(colon).Is(":") || tokens[keyword].Is("default") {
		return 0, 0
	}
	return colon + 1, statementEnd(tokens, colon+1)
}

func closure(tokens scan.Tokens, i int) (change.Span, bool) {
	switch tokens[i].Text {
	case "def":
		return change.Span{Name: tokens.At(i + 1).Text, First: i, Body: min(tokens.Find(i, ":")+1, len(tokens)-1), Last: statementEnd(tokens, i)}, true
	case "lambda":
		return lambdaAt(tokens, i), true
	}
	return change.Span{}, false
}

func (p *Python) special(r *calls.Reader, i int) int {
	tokens := r.Tokens
	switch tokens[i].Text {
	case "import", "from":
		end := lineEnd(tokens, i)
		if bindings := readImport(tokens[i:end]); len(bindings) > 0 {
			for _, b := range bindings {
				name, b := b.named()
				r.Binds(name, func() *calls.Symbol { return p.bound(r.File.Path, b) })
			}
			r.Loads(func() {
				for _, b := range bindings {
					p.load(p.importedFiles(r.File.Path, b)...)
				}
			})
			return end
		}
	case "if":
		first, last := block(tokens, i)
		if isMainGuard(tokens, i) {
			main := r.Branch(first, last)
			main.AtLoad = false
			r.LinkIf(r.AsMain(r.File.Path), main, 0)
			return last + 1
		} else if tokens.At(first - 2).Is("TYPE_CHECKING") {
			return last + 1
		}
	case "class":
		return i + 2
	case "isinstance", "issubclass", "callable", "hasattr":
		return tokens.Find(i+2, ",")
	case "importlib", "import_module", "__import__":
		return p.dynamicImport(r, i)
	case "patch", "mocker", "monkeypatch", "mock":
		if r.File.IsTest {
			return readMock(r, i)
		}
	}
	return i
}

// load imports files from inside a function.
func (p *Python) load(files ...string) {
	why := p.Why
	p.Why = evidence.ImportedInFunction
	p.Follow(imports.Entries(files...), p.scan)
	p.Why = why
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
	module, isPrefix := strings.CutSuffix(name.Text, ".")
	file := p.moduleFile(r.File.Path, cmp.Or(module, "."))
	switch {
	case name.Kind != scan.Literal && name.Kind != scan.Template || file == "":
	case isPrefix:
		for _, each := range p.Disk.Glob(path.Dir(file) + "/*.py") {
			r.LoadsIfNamed(disk.Stem(each), each, func() { p.load(each) })
		}
	default:
		r.Loads(func() { p.load(p.importedFiles(r.File.Path, binding{module: module})...) })
		r.UsesMembersOf(file)
	}
	return i + 1
}

// readMock notes what patch("a.b"), patch.object(a, "b") or monkeypatch.setattr(a, "b", c) replaces.
func readMock(r *calls.Reader, i int) int {
	open := r.Tokens.Find(i, "(;,")
	verb := r.Tokens.At(open - 1)
	if !r.Tokens.At(open).Is("(") || !verb.Is("patch") && !verb.Is("object") && !verb.Is("setattr") {
		return i
	}
	end := r.Tokens.Closer(open)
	target := open + 1
	if r.Tokens.At(target).Kind != scan.Literal {
		target = r.Tokens.Find(target, ",") + 1
	}
	if target >= end || r.Tokens[target].Kind != scan.Literal {
		return i
	}
	callsThrough := slices.ContainsFunc(r.Tokens[target:end], func(t scan.Token) bool { return t.Is("wraps") })
	parts := strings.Split(r.Tokens.At(target-2).Text+"."+r.Tokens[target].Text, ".")
	owner, name := parts[len(parts)-2], parts[len(parts)-1]
	if owner != strings.ToLower(owner) { // a class
		name = "." + name
	}
	if !callsThrough && name != "" {
		r.Mocks(name)
	}
	return target + 1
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
		file = r.NamedFile(i, p.Dir, isSource)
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
		why := p.Why
		p.Why = evidence.StartedByTest
		p.Follow(imports.Entries(p.withPackages(file)...), p.scan)
		p.Why = why
	}, main
}
