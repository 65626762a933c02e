package php

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/symbols"
)

// This file reads code for the files that it includes and the classes that it needs.

// includes are the keywords that load a file.
const includes argv.Words = "require require_once include include_once"

// unit describes a file that has been loaded.
func (p *process) unit(file, text string) symbols.Unit {
	if isComposers(text) {
		project := path.Dir(p.run.Disk.Nearest(path.Dir(file), "composer.json"))
		return symbols.Unit{Syntax: &syntax, Loads: func(scan.Tokens) []string { return p.compiled(p.autoloader.addComposer(project)) }}
	}
	s := readSource(file, text)
	p.hasEnded = p.hasEnded || p.failures.broken[file]
	s.isTest, s.survey = p.tests != nil && p.run.InTestFolder(file), surveyOf(s.tokens)
	p.sources[file] = s
	p.computesNames[file] = callsByComputedName(s.tokens)
	return symbols.Unit{Syntax: &syntax, Code: s.tokens, Declarations: syntax.Declarations(s.tokens), Loads: func(code scan.Tokens) []string {
		s.tokens = code
		files := append(p.templates(file, text), p.loads(s)...)
		text = "" // a template is read once
		return p.compiled(files)
	}}
}

// loads returns the files that the tokens of a source load.
func (p *process) loads(s *source) (files []string) {
	if s.isTest && asserts(s.tokens) {
		p.testsIn[s.file]++
	}
	hasRoutes := p.isRoutes(s.file)
	conditional := conditionals(s.tokens)
	depth, topDepth := 0, 0 // open braces, and how many a namespace accounts for
	for i := 0; i < len(s.tokens); i++ {
		if hasRoutes && s.tokens.Spells(i, "Route", ":") { // by now its imports have been read
			p.blankRoutes(s, i, len(s.tokens), "", 0)
			hasRoutes = false
		}
		t := s.tokens[i]
		depth += t.Nesting()
		if dispatches(s.tokens, i) {
			p.calls.Name(symbols.Dispatch)
		}
		switch {
		case t.Kind == scan.Mark && !t.Is(`\`), p.deferRegistered(s, i):
		case t.Kind == scan.Literal || t.Kind == scan.Template:
			files = append(files, p.namedByString(s, i)...)
		case t.Kind != scan.Word && !t.Is(`\`):
		case isProperty(s.tokens, i):
			p.calls.Name(property + t.Text)
			s.tokens[i] = scan.Token{}
		case t.Is("namespace") && depth == 0:
			var next int
			s.namespace, next = s.name(i + 1)
			i, topDepth = next-1, s.tokens.At(next).Nesting()
		case t.Is("use") && depth == topDepth && !s.tokens.At(i+1).Is("("):
			i = s.use(i + 1)
		case includes.Has(t.Text):
			isAutoloader := func(t scan.Token) bool { return strings.Contains(t.Text, "autoload") }
			if !conditional[i] || slices.ContainsFunc(s.tokens[i:s.tokens.Find(i, ";")], isAutoloader) {
				files = append(files, p.included(s, i+1)...)
			}
		case p.isForOtherTests(s, i):
			base, _ := s.name(i + 2)
			p.registered = append(p.registered, p.autoloader.find(s.class(base)))
			i = s.tokens.Find(i, ";")
		case s.tokens.Spells(i, "Schema", ":", ":"):
			s.tokens[min(i+3, len(s.tokens)-1)] = scan.Token{} // its create is no model's
		case substr.HasAnyPrefix(t.Text, "$dontReport", "dontReport", "assertRedirect", "assertNotPushed", "assertNotSent", "assertNotDispatched"):
			clear(s.tokens[i:s.tokens.Find(i+1, ";-")]) // these neither load a class nor ask for a page
		case t.Is("catch") && !slices.Contains(p.catchers, s.file):
			p.catchers = append(p.catchers, s.file)
		case s.tokens.Spells(i, "glob", "("):
			p.noteGlob(s, i)
		case s.tokens.Spells(i, "mergeConfigFrom", "("): // as a package for Laravel loads its config
			files = append(files, p.included(s, i+2)...)
		case t.Is("hasConfigFile"):
			files = append(files, p.under("config", p.run.Lang.Has)...)
		case t.Is("foreach"):
			p.noteListing(s, i+2)
		default:
			var found []string
			found, i = p.word(s, i)
			files = append(files, found...)
		}
	}
	return files
}

// included returns the files that the path at a token loads. In `$this->root . '/config/a.php'`, the start is taken
// for the nearest folder around the source that has the rest.
func (p *process) included(s *source, i int) []string {
	if target, _ := p.value(s, i, 0); target != "" {
		return p.include(s, target)
	}
	const maxStart = 8 // tokens
	dot := s.tokens[:min(i+maxStart, len(s.tokens))].Find(i, ".;")
	if rest, _ := p.value(s, dot+1, 0); s.tokens.At(dot).Is(".") && strings.HasPrefix(rest, "/") {
		if file := p.run.Disk.Nearest(path.Dir(s.file), rest[1:]); p.run.Disk.Within(p.project, file) {
			return p.include(s, file)
		}
	}
	// A program looks for Composer's autoloader in several places, since it may itself be installed as a package.
	if s.namesAutoloader && !p.autoloader.projects[p.project] {
		return p.autoloader.addComposer(p.project)
	}
	p.noteComputedInclude(s.tokens[i:s.tokens.Find(i, ";")])
	return nil
}

// include returns the files that including a path loads. A relative one is looked for in the working folder, and then beside the source.
func (p *process) include(s *source, target string) []string {
	view := p.run.Disk
	if vendor, ok := strings.CutSuffix(strings.Replace(target, "autoload_runtime", "autoload", 1), "vendor/autoload.php"); ok {
		for _, dir := range []string{p.dir, path.Dir(s.file)} {
			if project := view.Abs(dir, vendor+"."); view.IsFile(project + "/composer.json") {
				return p.autoloader.addComposer(view.Real(project))
			}
		}
		return nil
	}
	if strings.Contains(target, "*") {
		return view.Glob(view.Abs(p.dir, target))
	}
	for _, dir := range []string{p.dir, path.Dir(s.file)} {
		if file := view.Abs(dir, target); view.IsFile(file) {
			return []string{file}
		}
	}
	return nil
}

// noteListing reads "glob(PATTERN) as $file" at a token. The variable then stands for every file that matches.
func (p *process) noteListing(s *source, i int) {
	if !s.tokens.Spells(i, "glob", "(") {
		return
	}
	if pattern, next := p.value(s, i+2, 0); s.tokens.Spells(next, ")", "as") {
		p.values[s.tokens.At(next+2).Text] = pattern
	}
}

// word reads a name or a variable, and returns the files that it loads and the index of its last token.
func (p *process) word(s *source, i int) (files []string, last int) {
	t, tokens := s.tokens[i], s.tokens
	name, next := s.name(i)
	if name != "" && tokens.At(next).Is("(") {
		p.calls.Name("scope" + studly(path.Base(name))) // as Eloquent calls it
		p.seeds = p.seeds || name == "seed" && tokens.At(next+1).Is(")")
	}
	switch {
	case name == "" || tokens.At(i-1).Is("const"):
		if tokens.At(i+1).Is("=") && !tokens.At(i+2).Is("=") {
			p.values[t.Text], _ = p.value(s, i+2, 0)
			p.noteClassPattern(s, i)
		}
	case path.Base(name) == "define" && tokens.At(next+2).Is(","):
		p.values[tokens.At(next+1).Text], _ = p.value(s, next+3, 0)
	case path.Base(name) == "spl_autoload_register" && !p.autoloader.projects[""]:
		// A loader of the project's own may find any class in it.
		p.autoloader.projects[""] = true
		p.autoloader.unread = append(p.autoloader.unread, p.project)
	case s.file == p.project+"/bootstrap/app.php" && tokens.Spells(next, ":", ":", "class") && p.isIdleKernel(s.class(name)):
		p.calls.Defer(tokens[i:next+3], func() bool { return !p.isIdleKernel(s.class(name)) })
	case tokens.At(next).Kind == scan.Word && tokens[next].Text[0] == '$' && !tokens.At(i-2).Is("catch"):
		p.injectable = append(p.injectable, s.class(name))
		if s.constructorParameters[tokens[next].Text] {
			p.built = append(p.built, s.class(name))
		}
	case tokens.At(i-1).Is("(") && mockers.Has(tokens.At(i-2).Text):
		p.registered = append(p.registered, p.autoloader.find(s.class(name)))
	case loadsClass(s, i, next):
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
	if p.classes[name] || slices.Contains(p.failures.missing, name) {
		return nil
	}
	p.classes[name] = true
	return p.findOrAwait(name)
}

// mockers make a stand-in for the class that they are given, which is loaded while none of its code runs.
const mockers argv.Words = "createMock createStub createConfiguredMock getMockBuilder mock spy prophesize"

// loadsClass reports whether the name between two tokens is that of a class that has to be loaded.
func loadsClass(s *source, start, next int) bool {
	before := s.tokens.At(start - 1)
	if s.tokens.Spells(next, ":", ":") {
		return true
	}
	// In a list such as "implements A, B\C", the keyword comes before the first name.
	for at := start - 1; at >= max(start-maxListTokens, 0); at-- {
		t := s.tokens[at]
		opensList := t.Is("extends") || t.Is("implements") || t.Is("use")
		if opensList || t.Is("new") && at == start-1 {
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
