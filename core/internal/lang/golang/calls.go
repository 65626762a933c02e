package golang

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/calls"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/tool"
)

// process is a program or a run of tests, whose calls are followed.
type process struct {
	*Go
	run    *tool.Run
	graph  *calls.Graph
	scopes map[string]map[string]*calls.Symbol // what each folder's package declares
	linked map[string]bool                     // folders
	suites map[string]bool                     // whether each ran, by its folder and name
	// lastTests names those after which their packages ran no more.
	lastTests []string
}

func newProcess(r *tool.Run, g *Go) *process {
	p := &process{Go: g, run: r, scopes: map[string]map[string]*calls.Symbol{}, linked: map[string]bool{}, suites: map[string]bool{}}
	p.graph = r.Graph(calls.Grammar{
		Dialect: folded, Parse: p.parse, Exact: true, Block: block, Closure: closure, Special: special, Program: p.program,
		Parsers: "flag.Parse pflag.Parse", Refusals: refusals, Crashes: []string{"\n\ngoroutine "},
	})
	return p
}

// refusals are those of flag and Cobra.
var refusals = []string{
	"flag provided but not defined: ", "flag needs an argument: ",
	"unknown flag: --", "unknown shorthand flag: ", `Error: unknown command "`, "required flag(s) ", " arg(s), received ", " arg(s), only received ",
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

// test links a package with its tests, and follows them if they can lead to a dirty file.
// Unless one already waits for a call, that is put off, since linking the other packages may do.
func (p *process) test(pkg *GoPackage) {
	p.link(pkg, true, evidence.TestedPackage)
	if p.run.AwaitsCall() && p.linksUnsettled(pkg, true) {
		p.runTests(pkg)
		return
	}
	p.run.Finally(func() {
		if p.run.AwaitsCall() && p.linksUnsettled(pkg, true) || p.buildsUnsettled(pkg) {
			p.runTests(pkg)
		}
	})
}

func (p *process) runTests(pkg *GoPackage) {
	flags := argv.Grammar{Valued: goValued + " --run -testify.m"}.Parse(p.run.Step.Args)
	p.scope(pkg.Dir)
	p.declare(pkg.Dir, pkg.Tests)
	for file := range p.run.MostPromising(pkg.Tests) {
		runEach := func(wanted func(*calls.Symbol) bool) {
			f := p.graph.File(file)
			if strings.Contains(f.Source, "/ginkgo") && wanted(f.Top) { // its specs are declared as the package loads
				p.graph.Run(f.Top)
			}
			for _, s := range f.Symbols {
				if !p.run.Done() && p.ran(s, flags) && wanted(s) {
					p.runTest(s)
				}
			}
		}
		p.graph.Skim(func() { runEach(p.run.IsPromising) })
		p.graph.Together(func() { runEach(calls.Every) })
		p.graph.RunLoaded()
	}
	p.graph.RunLoaded()
}

func (p *process) runTest(test *calls.Symbol) {
	if test.Name == "TestMain" && strings.Contains(test.File.Tokens[test.Body].Text, "testscript.") { // scripts start its commands
		p.graph.RunOverData(test)
	} else {
		p.graph.Run(test)
	}
}

// linksUnsettled reports whether a package, or one that it imports, has a dirty file that the step has yet to settle.
func (p *process) linksUnsettled(root *GoPackage, withTests bool) (found bool) {
	dirs := map[string]bool{}
	for _, file := range p.run.Unsettled() {
		dirs[path.Dir(file)] = true
	}
	p.Closure(root, withTests, map[string]bool{}, func(pkg, _ *GoPackage) bool {
		found = dirs[p.Disk.Real(pkg.Dir)]
		return !found
	})
	return found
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

// called returns those of a program's files whose change the step's run of it would reach.
func called(r *tool.Run, g *Go, root *GoPackage, files []string) []string {
	uncalled := map[string]bool{}
	for _, file := range files {
		if t := r.Tracked(file); t != nil && len(r.ChangedIn(t)) > 0 {
			uncalled[t.File] = true
		}
	}
	p := newProcess(r, g)
	p.graph.Done = func() bool { return len(uncalled) == 0 }
	p.graph.AwaitsCall = func() bool { return true }
	p.graph.Entered = func(s *calls.Symbol) {
		if r.IsChanged(s) {
			delete(uncalled, s.File.Path)
		}
	}
	if len(uncalled) == 0 {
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
	switch t.Text {
	case "return", "range", "switch", "break", "continue", "defer", "go", "map", "struct", "nil", "true", "false", "int", "bool":
		return i + 1 // these are frequent, and name nothing
	}
	switch {
	case r.File.IsTest && opensWithSkip(r.Tokens, i):
		return r.Tokens.Closer(i-1) + 1
	case r.Symbol.Kind == calls.Module && argv.Words("package import type const").Has(t.Text):
		return r.Tokens.Find(i, ";")
	case r.Symbol.Kind == calls.Type && r.Tokens.At(i-1).IsMark(";{") && !next.IsMark(";}."):
		readCommandField(r, i)
		return i + 1 // the name of a field or method
	}
	return i
}

// readCommandField reads a field at i whose tag makes it a command, as in Kong and go-flags. They find its method by reflection.
func readCommandField(r *calls.Reader, i int) {
	tag := r.Tokens.Find(i, ";") - 1
	if r.Tokens.At(tag).Kind != scan.Literal || !substr.ContainsAny(r.Tokens[tag].Text, `cmd:"`, `command:"`) {
		return
	}
	name := i + 1
	if r.Tokens[name].Is("*") {
		name++
	}
	kind, _ := r.Through(r.File.Find(r.Tokens[name].Text), name+1)
	if kind == nil {
		return
	}
	for _, m := range kind.Members {
		if m.Name == "Run" || m.Name == "Execute" {
			r.Keeps(r.Tokens[i].Text, m)
		}
	}
}
