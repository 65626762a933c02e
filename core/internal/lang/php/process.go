package php

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// process is one run of the interpreter. It follows includes, and the classes that an autoloader would be asked for.
type process struct {
	run          *tool.Run
	walk         *imports.Walk
	dir, project string
	failures     failures
	autoloader   autoloader

	values  map[string]string // of constants and variables, where they are known strings
	classes map[string]bool   // that the loaded code names
	waiting []string          // those that no autoloader has found yet
	named   map[string]bool   // the words of the loaded code
	loaded  map[string]bool

	framework
}

func newProcess(r *tool.Run, dir string, why evidence.Reason) *process {
	return &process{
		run: r, walk: r.Walk(why), dir: dir, project: r.ProjectDir(dir), failures: readFailures(r),
		autoloader: autoloader{run: r, classes: map[string]string{}, projects: map[string]bool{}},
		values:     map[string]string{}, classes: map[string]bool{}, named: map[string]bool{}, loaded: map[string]bool{},
		framework: framework{commands: map[string]bool{}},
	}
}

// load runs files, and all that they lead to.
func (p *process) load(files ...string) {
	p.walk.Follow(p.edges(files...), p.visit)
	p.settle()
}

// evaluate runs code that is in no file.
func (p *process) evaluate(code string) {
	p.walk.Follow(p.visit(p.dir+"/"+imports.Inline, code), p.visit)
	p.settle()
}

// settle loads what depends on more than one file: classes that were named before their autoloader
// was registered, and what a framework finds by convention.
func (p *process) settle() {
	why := p.walk.Why
	p.walk.Why = evidence.ByConvention
	for before := -1; len(p.loaded) > before && !p.walk.Done(); {
		before = len(p.loaded)
		p.walk.Follow(p.edges(append(p.autoloaded(), p.conventional()...)...), p.visit)
	}
	p.walk.Why = why
	p.onlyLoads(p.registered...)
}

// onlyLoads says that files are loaded and none of their code is called, which is enough unless a function changed.
func (p *process) onlyLoads(files ...string) {
	for _, file := range files {
		if !p.failures.broken[p.run.Disk.Real(file)] {
			p.run.Loaded(file, evidence.ByConvention, "")
		}
	}
}

// autoloaded returns the files of the waiting classes that can now be found.
func (p *process) autoloaded() (files []string) {
	waiting := p.waiting
	p.waiting = nil
	for _, class := range waiting {
		if file := p.autoloader.find(class); file != "" {
			files = append(files, file)
		} else {
			p.waiting = append(p.waiting, class)
		}
	}
	return files
}

// edges returns files as imports, less those that failed to compile.
func (p *process) edges(files ...string) (m imports.Module) {
	for _, file := range files {
		if p.failures.broken[p.run.Disk.Real(file)] {
			p.run.Miss(file, evidence.FailedToLoad)
		} else if file != "" {
			m.Edges = append(m.Edges, imports.Edge{File: file})
		}
	}
	return m
}

// includes are the keywords that load a file.
const includes argv.Words = "require require_once include include_once"

// visit returns what a file loads.
func (p *process) visit(file, text string) imports.Module {
	p.loaded[file] = true
	s := readSource(file, text)
	files := p.templates(file, text)
	lastLine, crashed := p.failures.lastLines[file]
	skipped := p.unrouted(s)
	conditional := conditionals(s.tokens)
	depth, topDepth := 0, 0 // open braces, and how many a namespace accounts for
	for i := 0; i < len(s.tokens); i++ {
		t := s.tokens[i]
		depth += t.Nesting()
		switch {
		case crashed && depth == topDepth && t.Line > lastLine:
			return p.edges(files...)
		case skipped[i]:
		case t.Kind == scan.Literal || t.Kind == scan.Template:
			files = append(files, p.namedByString(s, i)...)
		case t.Kind != scan.Word && !t.Is(`\`):
		case t.Is("namespace") && depth == 0:
			var next int
			s.namespace, next = s.name(i + 1)
			i, topDepth = next-1, s.tokens.At(next).Nesting()
		case t.Is("use") && depth == topDepth && !s.tokens.At(i+1).Is("("):
			i = s.use(i + 1)
		case includes.Has(t.Text):
			if target, _ := p.value(s, i+1, 0); target != "" && !conditional[i] {
				files = append(files, p.include(s, target)...)
			}
		default:
			var found []string
			found, i = p.word(s, i)
			files = append(files, found...)
		}
	}
	return p.edges(files...)
}

// include returns the files that including a path loads. A relative one is looked for in the working folder, and then beside the source.
func (p *process) include(s *source, target string) []string {
	view := p.run.Disk
	if vendor, ok := strings.CutSuffix(target, "vendor/autoload.php"); ok {
		for _, dir := range []string{p.dir, path.Dir(s.file)} {
			if project := view.Abs(dir, vendor+"."); view.IsFile(project + "/composer.json") {
				return p.autoloader.addComposer(view.Real(project))
			}
		}
		return nil
	}
	for _, dir := range []string{p.dir, path.Dir(s.file)} {
		if file := view.Abs(dir, target); view.IsFile(file) {
			return []string{file}
		}
	}
	return nil
}

// word reads a name or a variable, and returns the files that it loads and the index of its last token.
func (p *process) word(s *source, i int) (files []string, last int) {
	t, tokens := s.tokens[i], s.tokens
	name, next := s.name(i)
	p.named[path.Base(name)] = true
	switch {
	case name == "" || tokens.At(i-1).Is("const"):
		if tokens.At(i+1).Is("=") && !tokens.At(i+2).Is("=") {
			p.values[t.Text], _ = p.value(s, i+2, 0)
		}
	case path.Base(name) == "define" && tokens.At(next+2).Is(","):
		p.values[tokens.At(next+1).Text], _ = p.value(s, next+3, 0)
	case path.Base(name) == "spl_autoload_register" && !p.autoloader.projects[""]:
		// A loader of the project's own may find any class in it.
		p.autoloader.projects[""] = true
		p.autoloader.unread = append(p.autoloader.unread, p.project)
	case p.waitsForRequest(s, name, next):
		p.forRequests = append(p.forRequests, s.class(name))
	case p.loadsClass(s, i, next):
		files = p.class(s.class(name))
		if tokens.Spells(next, ":", ":", "factory") {
			files = append(files, p.class("Database/Factories/"+path.Base(name)+"Factory")...)
		}
	case t.Is("__DIR__") || pathHelpers.Has(t.Text):
		files = p.routesAt(s, i)
	}
	return files, max(next-1, i)
}

// class returns the file of a class, the first time that it is named.
func (p *process) class(name string) []string {
	if p.classes[name] {
		return nil
	}
	p.classes[name] = true
	if file := p.autoloader.find(name); file != "" {
		return []string{file}
	}
	p.waiting = append(p.waiting, name)
	return nil
}

// mockers make a stand-in for the class that they are given, so that its code does not run.
const mockers argv.Words = "createMock createStub createConfiguredMock getMockBuilder mock spy prophesize"

// loadsClass reports whether the name between two tokens is that of a class that has to be loaded.
// A type is not, unless a container builds arguments by their types.
func (p *process) loadsClass(s *source, start, next int) bool {
	before, after := s.tokens.At(start-1), s.tokens.At(next)
	if s.tokens.Spells(next, ":", ":") {
		return !(before.Is("(") && mockers.Has(s.tokens.At(start-2).Text))
	}
	if after.Kind == scan.Word && after.Text[0] == '$' {
		return p.injects
	}
	// In a list such as "implements A, B\C", the keyword comes before the first name.
	for at := start - 1; at >= max(start-maxListTokens, 0); at-- {
		t := s.tokens[at]
		if t.Is("extends") || t.Is("implements") || t.Is("use") || t.Is("new") && at == start-1 {
			return true
		}
		if !before.Is(",") || t.Kind != scan.Word && !t.Is(",") && !t.Is(`\`) {
			break
		}
	}
	return false
}

// maxListTokens bounds a list of interfaces or traits.
const maxListTokens = 100
