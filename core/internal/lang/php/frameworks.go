package php

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/symbols"
)

// This file is what Laravel and Symfony share: both load files that no code names.

// framework is what a process asks of one.
type framework struct {
	tests     []string // the files of those that run
	started   []string // the programs that they start
	seeds     bool     // a command or a test runs the default seeder
	isLaravel bool
	served    int            // the status of the request that it answered, or -1 if that is not known; 0 if it is no server
	expected  []string       // the statuses, messages and classes of the errors that tests expect
	catchers  []string       // the files whose running code catches errors
	fakes     map[fake]int   // how many tests have each
	testsIn   map[string]int // how many a file has

	registered []string // files that are loaded and not used, as a console command that is only listed, or a mocked class
	injectable []string // the types of parameters, which a container builds once there is one
	built      []string // those of constructors alone
	injected   []string // those that it has just built
}

// fake is a stand-in for a facade or a class, in a file of tests.
type fake struct{ name, file string }

// conventional returns the files that a framework loads, given what has been loaded so far.
func (p *process) conventional() []string {
	view, root := p.run.Disk, p.project
	switch {
	case p.callsNothing:
	case p.calls.Loaded(root+"/bootstrap/app.php") && p.isLaravel, p.classes["Illuminate/Foundation/Testing/TestCase"]:
		return append(p.startContainer(), p.laravel()...)
	case p.calls.Loaded(root+"/src/Kernel.php") && view.IsFile(root+"/config/bundles.php"), p.namesAny("KernelTestCase WebTestCase"):
		return append(p.startContainer(), p.symfony()...)
	case p.classes["Orchestra/Testbench/Concerns/WithWorkbench"]:
		return append(p.startContainer(), p.ownProviders()...)
	case p.namesAny("getParameters ContainerBuilder ReflectionContainer autowire"): // a container of the project's own, PHP-DI or League's
		p.injectable = p.built
		return p.startContainer()
	}
	return nil
}

// under returns the files below a folder of the project that pass a test, and have not been loaded.
func (p *process) under(dir string, wanted func(file string) bool) []string {
	return p.run.TestFiles(p.project+"/"+dir, func(file string) bool { return !p.calls.Loaded(file) && wanted(file) })
}

// container is named once a framework's container is running.
const container = "(container)"

// startContainer returns the classes that a container builds for the functions that have been entered.
func (p *process) startContainer() (files []string) {
	p.calls.Name(container)
	for _, class := range p.injectable {
		if !p.isFaked(class) {
			files = append(files, p.class(class)...)
		}
	}
	p.injected, p.injectable = p.injectable, nil
	return files
}

func (p *process) namesAny(words argv.Words) bool {
	return slices.ContainsFunc(words.List(), p.calls.Named)
}

// anyToken reports whether a token of a file that has not been loaded passes a test.
func (p *process) anyToken(file string, test func(tokens scan.Tokens, i int) bool) bool {
	text, _ := p.run.Disk.Text(file)
	tokens := readSource(file, text).tokens
	for i := range tokens {
		if test(tokens, i) {
			return true
		}
	}
	return false
}

func (p *process) isCalledCommand(file string) bool {
	text, _ := p.run.Disk.Text(file)
	return slices.ContainsFunc(symbols.CommandNames(readSource(file, text).tokens), p.calls.Asked)
}

// namedByString notes the string at a token as a command or a request, and returns the view or class that it names, if any.
func (p *process) namedByString(s *source, i int) []string {
	text, function := s.tokens[i].Text, ""
	if s.tokens.At(i - 1).Is("(") {
		function = s.tokens.At(i - 2).Text
	}
	if function == "function_exists" { // it guards a declaration, and calls nothing
		return nil
	}
	p.nameMethods(s, i)
	p.noteName(s, i)
	p.notePrograms(s, i)
	switch {
	case function == "view" || function == "markdown" || s.tokens.Spells(i-2, "view", ":"):
		return p.view(text)
	case argv.Words("__ trans trans_choice").Has(function):
		name := "lang/en/" + argv.At(strings.Split(text, "."), 0) + ".php"
		return []string{p.run.Disk.First(p.project, name, "resources/"+name)}
	case function == "call" || function == "setDefaultCommand":
		p.calls.Ask(argv.At(strings.Fields(text), 0))
	case s.listsFiles && strings.HasSuffix(text, `\`) && className(text) != "": // it makes a class's name of each file's
		return p.autoloader.inNamespace(className(text))
	case className(text) != "" && !mockers.Has(function):
		return p.class(className(text))
	case function == "route" && s.isTest:
		p.calls.Requests.Add(text)
	}
	return nil
}

// nameMethods names those that the string at a token may, as in [Cart::class, 'total'], 'CartController@show' or with('lines.product:id').
func (p *process) nameMethods(s *source, i int) {
	tokens, text := s.tokens, s.tokens[i].Text
	// In Laravel, most keys and first arguments are the names of tables, columns and views, which relations share.
	callee := tokens.At(enclosingCall(tokens, i)).Text
	takesMethods := substr.HasAnyPrefix(callee, "with", "load", "has", "array_", "call", "middleware", "DataProvider") ||
		substr.ContainsAny(callee, "hereHas", "Have", "Relation") || authorizers.Has(callee)
	isKey := p.isLaravel && (tokens.At(i-1).Is("(") || tokens.Spells(i+1, "=", ">"))
	// So it is anywhere with the name of a command, a route or a setting, such as 'user:create'. Slim's 'Pages:home' is a method.
	isQualified := strings.ContainsAny(text, ":.") && !strings.Contains(text, "::") && (p.isLaravel || text[0] >= 'a')
	p.calls.Name(quoted + text)
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("@:.,", r) }) {
		p.calls.Name(quoted + word)
		if (takesMethods || !isKey && !isQualified && !p.isOnlyCompared(s, i)) && !strings.Contains(text, " ") {
			p.calls.Name(word)
		}
	}
}

// isOnlyCompared reports whether the string at a token is an item or a key of a list of strings, or the label of an arm.
func (p *process) isOnlyCompared(s *source, i int) bool {
	tokens := s.tokens
	isItem := tokens.At(i-1).Is(",") && tokens.At(i-2).IsString() && tokens.At(i-3).IsMark("[,") && className(tokens[i-2].Text) == "" ||
		tokens.At(i-1).Is("[") && tokens.At(i+1).IsMark(",]")
	return !p.computesNames[s.file] && !p.isLaravel && (isItem || tokens.Spells(i+1, "=", ">") || tokens.Spells(i-2, "=", "="))
}

// className returns the class that a text such as App\Models\User spells in full, or "".
func className(text string) string {
	if !strings.Contains(text, `\`) || strings.ContainsFunc(text, func(r rune) bool { return r != '\\' && !isInWord(r) }) {
		return ""
	}
	return strings.Trim(strings.ReplaceAll(strings.ReplaceAll(text, `\\`, "/"), `\`, "/"), "/")
}

func isInWord(r rune) bool { return r >= 0x80 || scan.IsWordByte(byte(r)) }
