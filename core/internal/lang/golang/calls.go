package golang

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

// process is a program or a run of tests, whose calls are followed.
type process struct {
	*Go
	run    *tool.Run
	graph  *calls.Graph
	scopes map[string]map[string]*calls.Symbol // what each folder's package declares
	linked map[string]bool                     // folders
}

func newProcess(r *tool.Run, g *Go) *process {
	p := &process{Go: g, run: r, scopes: map[string]map[string]*calls.Symbol{}, linked: map[string]bool{}}
	p.graph = r.Graph(calls.Grammar{Dialect: folded, Parse: p.parse, Exact: true, Block: block, Closure: closure, Special: special, Program: p.program})
	return p
}

func (p *process) parse(f *calls.File) {
	f.Tokens = scan.Split(f.Source, folded)
	f.Symbols, f.IsTest = declarations(f.Tokens), isTest(f.Path)
	header := f.Tokens
	if len(f.Symbols) > 0 {
		header = f.Tokens[:f.Symbols[0].First]
	}
	specs := readImports(header)
	f.Spawns = slices.ContainsFunc(specs, func(spec importSpec) bool { return spec.path == "os/exec" })
	f.Lookup = func(name string) *calls.Symbol {
		for _, spec := range specs {
			if dir := p.Dir(spec.path); spec.name == "." && dir != "" && p.scope(dir)[name] != nil {
				return p.scope(dir)[name]
			} else if name == spec.name || spec.name == "" && name == p.packageName(spec.path, dir) {
				return p.imported(dir)
			}
		}
		return p.scope(path.Dir(f.Path))[name]
	}
	for _, s := range f.Symbols {
		switch {
		case s.Kind != calls.Function:
		case s.Receiver == "":
			s.AtLoad = s.Name == "init"
		case implicitMethods.Has(s.Name):
			s.Unasked = &calls.Doubts.Implicit
		case frameworkMethods.Has(s.Name):
			s.Unasked = &calls.Doubts.Framework
		}
	}
}

// Methods that the standard library calls through an interface: often, and at times.
const (
	implicitMethods  argv.Words = "String Len Less Swap MarshalJSON UnmarshalJSON MarshalText UnmarshalText MarshalYAML UnmarshalYAML ServeHTTP RoundTrip"
	frameworkMethods argv.Words = "Error Unwrap Is Read Write Close Push Pop Scan Value Set Format Handle Enabled Visit"
)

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
			s.Owner, owner.Members = owner, append(owner.Members, s)
		}
	}
	return symbols
}

// link says that a package and what it imports are in the program. Why is the reason for its own files.
func (p *process) link(root *GoPackage, withTests bool, why evidence.Reason) {
	p.Closure(root, withTests, p.linked, func(pkg, via *GoPackage) bool {
		files, reason, importer := pkg.Files, why, ""
		if via != nil {
			reason, importer = evidence.ImportedBy, via.Dir
		} else if why == evidence.BuiltInto {
			importer = pkg.Dir
		} else if withTests {
			files = slices.Concat(files, pkg.Tests)
		}
		for _, file := range files {
			p.run.Loaded(file, reason, importer)
			p.graph.Loaded(file)
		}
		return !p.run.Done()
	})
}

// test follows the tests of a package that the command's flags select.
func (p *process) test(pkg *GoPackage) {
	p.link(pkg, true, evidence.TestedPackage)
	follow := func() {
		flags := argv.Grammar{Valued: goValued + " --run"}.Parse(p.run.Step.Args)
		p.scopes[pkg.Dir] = p.scope(pkg.Dir)
		for _, s := range p.declare(pkg.Dir, pkg.Tests) {
			if s.Kind == calls.Function && s.Receiver == "" && isSelected(s, flags) && !p.run.Done() {
				p.graph.Run(s)
			}
		}
		p.graph.RunLoaded()
	}
	if p.run.AwaitsCall() {
		follow()
	} else if p.startsPrograms(pkg) {
		p.run.Finally(follow)
	} else {
		p.run.Finally(func() {
			if p.run.AwaitsCall() {
				follow()
			}
		})
	}
}

func (p *process) startsPrograms(pkg *GoPackage) bool {
	return slices.Contains(pkg.testImports, "os/exec")
}

func isSelected(s *calls.Symbol, flags argv.Options) bool {
	matches := func(pattern string) bool {
		pattern, _, _ = strings.Cut(pattern, "/")
		if pattern == "" || !shell.Known(pattern) {
			return true
		}
		matched, err := regexp.MatchString(pattern, s.Name)
		return matched || err != nil
	}
	switch {
	case strings.HasPrefix(s.File.Tokens[s.Body].Text, "t.Skip("):
		return false
	case s.Name == "TestMain":
		return true
	case strings.HasPrefix(s.Name, "Benchmark"):
		return flags.Has("-bench") && matches(flags.Value("-bench"))
	case strings.HasPrefix(s.Name, "Example") && !strings.Contains(strings.ToLower(s.File.Source), "output:"):
		return false
	}
	skip := flags.Value("-skip")
	skipped := skip != "" && !strings.Contains(skip, "/") && matches(skip)
	return imports.HasAnyPrefix(s.Name, "Test", "Example", "Fuzz") && matches(flags.Value("-run --run")) && !skipped
}

// main returns a program's main function, or nil.
func (p *process) main(root *GoPackage) *calls.Symbol {
	p.scopes[root.Dir] = map[string]*calls.Symbol{}
	p.declare(root.Dir, root.Files)
	return p.scopes[root.Dir]["main"]
}

// start follows a program from its main function, whose file is run directly.
func (p *process) start(root *GoPackage) {
	main := p.main(root)
	if main != nil {
		p.run.Ran(main.File.Path, evidence.RunDirectly, "")
	}
	p.link(root, false, evidence.BuiltInto)
	if main != nil {
		p.graph.Start(main)
	}
}

// called returns those of a program's files whose change a later run of it would reach.
func called(r *tool.Run, g *Go, root *GoPackage, files []string) []string {
	uncalled := map[string]bool{}
	for _, file := range files {
		if t := r.Tracked(file); t != nil && len(r.ChangedIn(t)) > 0 {
			uncalled[t.File] = true
		}
	}
	p := newProcess(r, g)
	p.graph.Done = func() bool { return len(uncalled) == 0 }
	p.graph.Entered = func(s *calls.Symbol) {
		if r.IsChanged(s) {
			delete(uncalled, s.File.Path)
		}
	}
	if len(uncalled) == 0 || slices.ContainsFunc(files, isTest) {
		return files
	}
	main := p.main(root)
	if main == nil {
		return files
	}
	delete(uncalled, main.File.Path)
	for _, file := range files {
		p.graph.Loaded(file)
	}
	p.graph.Start(main)
	return slices.DeleteFunc(files, func(file string) bool {
		if uncalled[file] {
			r.Miss(file, evidence.NotCalled)
		}
		return uncalled[file]
	})
}

// program finds the package that a test gives to "go run" or "go build".
func (p *process) program(r *calls.Reader, i int) (load func(), main []*calls.Symbol) {
	name, here := r.Tokens[i].Text, path.Dir(r.File.Path)
	recent := r.Tokens[max(i-12, 0):i]
	if !slices.ContainsFunc(recent, func(t scan.Token) bool { return t.Kind == scan.Literal && argv.Words("run build install").Has(t.Text) }) {
		return nil, nil
	}
	dirs := []string{p.Dir(name)}
	if strings.HasPrefix(name, ".") || isSource(name) {
		name = strings.TrimSuffix(name, "main.go")
		dirs = []string{path.Join(here, name), path.Join(p.Module, name)}
	}
	for _, dir := range dirs {
		if dir != "" && p.Package(dir).IsMain && p.scope(dir)["main"] != nil {
			return func() { p.link(p.Package(dir), false, evidence.StartedByTest) }, []*calls.Symbol{p.scope(dir)["main"]}
		}
	}
	return nil, nil
}

func block(tokens scan.Tokens, keyword int) (first, last int) {
	switch tokens[keyword].Text {
	case "case", "default":
		return calls.CaseBlock(tokens, keyword)
	case "if", "else", "for":
		// A composite literal in the header touches its type, and the block's brace does not.
		for first = tokens.Find(keyword, "{"); tokens.At(first).Is("{"); first = tokens.Find(last+1, "{") {
			last = tokens.Closer(first)
			if after := tokens.At(last + 1); !tokens[first].Glued && !after.Is("(") || after.Kind == scan.Layout {
				return first, last
			}
		}
	}
	return 0, 0
}

func closure(tokens scan.Tokens, i int) (change.Span, bool) {
	if !tokens[i].Is("func") {
		return change.Span{}, false
	}
	body := literalBody(tokens, i)
	return change.Span{First: i, Body: body + 1, Last: tokens.Closer(body)}, body > 0
}

func special(r *calls.Reader, i int) int {
	t, next := r.Tokens[i], r.Tokens.At(i+1)
	switch {
	case r.Symbol.Kind == calls.Module && (t.Is("import") || t.Is("type") || t.Is("package") || t.Is("const")):
		return r.Tokens.Find(i, ";")
	case r.Symbol.Kind == calls.Type && r.Tokens.At(i-1).Kind == scan.Layout && next.Kind != scan.Layout && !next.Is("."):
		return i + 1 // the name of a field or method
	}
	return i
}
