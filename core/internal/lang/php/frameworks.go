package php

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/substr"
	"github.com/portao-gate/portao/core/internal/symbols"
	"github.com/portao-gate/portao/core/internal/tool"
)

// This file is what Laravel and Symfony load without any code naming it.

// framework is what a process asks of one.
type framework struct {
	tests    []string          // the files of those that run
	seeds    bool              // the command runs the default seeder
	bindings map[string]string // the class that the container builds for each of the project's interfaces

	registered  []string // files that are loaded only to be listed, as every console command is
	injectable  []string // the types of parameters, which a container builds once there is one
	forRequests []string // classes that are loaded at the first request
}

// artisan handles Laravel's console. Any command boots the application; only its own code runs beyond that.
func artisan(c *tool.Call, file string, args []string) {
	o := argv.Grammar{Valued: "--class --seeder --execute --env --database --path"}.Parse(args)
	command := argv.At(o.Operands, 0)
	if command == "test" {
		c.As("pest", slices.Delete(slices.Clone(args), slices.Index(args, command), slices.Index(args, command)+1))
		return
	}
	if o.Has(argv.Informational + " -h -V") {
		return
	}
	starts(c, file)
	if command == "serve" {
		serveLaravel(c, path.Dir(file), args)
	}
	c.VetoIf(evidence.NotStarted, "Could not open input file: artisan", "vendor/autoload.php): Failed to open")
	c.Runs(func(r *tool.Run) {
		p := newProcess(r, path.Dir(file), evidence.RunDirectly)
		if r.Said(`" is not defined`, `" option does not exist`, "Not enough arguments") {
			args = nil
		}
		p.calls.Start(args)
		seeder := strings.ReplaceAll(o.Value("--class --seeder"), `\`, "/")
		p.seeds = seeder == "" && (p.calls.Asked("db:seed") || o.Has("--seed"))
		if seeder != "" {
			p.waiting = append(p.waiting, seeder, "Database/Seeders/"+seeder)
		}
		p.load(file)
		if strings.HasPrefix(command, "migrate") && command != "migrate:status" && !o.Has("--pretend") {
			// It names each migration that it runs.
			p.load(r.TestFiles(p.project+"/database/migrations", func(file string) bool { return r.Said(disk.Stem(file)) })...)
		}
		if code, _ := c.Stdin(); command == "tinker" {
			p.evaluate("<?php " + o.Value("--execute") + ";" + code)
		}
	})
}

// migrators are the traits by which a test runs all migrations.
const migrators argv.Words = "RefreshDatabase LazilyRefreshDatabase DatabaseMigrations DatabaseTruncation"

// conventional returns the files that a framework loads, given what has been loaded so far.
func (p *process) conventional() (files []string) {
	view, root := p.run.Disk, p.project
	under := func(dir string, wanted func(file string) bool) {
		files = append(files, p.run.TestFiles(root+"/"+dir, func(file string) bool { return !p.calls.Loaded(file) && wanted(file) })...)
	}
	all := func(string) bool { return true }
	switch {
	case p.calls.Loaded(root+"/bootstrap/app.php") && view.IsFile(root+"/artisan"), p.classes["Illuminate/Foundation/Testing/TestCase"]:
		files = p.startContainer()
		files = append(files, view.First(root, "bootstrap/app.php"), view.First(root, "bootstrap/providers.php"))
		under("config", all)
		if view.First(root, "config/app.php", "bootstrap/providers.php") == "" { // its list of providers has been moved
			under("app", hasSuffix("ServiceProvider.php"))
		}
		under("app/Console/Commands", p.isCalledCommand)
		p.registered = append(p.registered, p.run.TestFiles(root+"/app/Console/Commands", all)...)
		if p.calls.Requests.Any() {
			p.waiting, p.forRequests = append(p.waiting, p.forRequests...), nil
			files = append(files, p.autoloaded()...)
		}
		under("app/Policies", func(file string) bool {
			return p.classes["App/Models/"+strings.TrimSuffix(disk.Stem(file), "Policy")] && p.namesAny("authorize can cannot allows denies")
		})
		under("app/Listeners", p.listensToNamedEvent)
		if p.tests != nil && p.namesAny(migrators) {
			under("database/migrations", all)
		}
		if p.seeds || p.tests != nil && (p.calls.Named("seed") || p.calls.Asked("db:seed")) {
			files = append(files, view.First(root, "database/seeders/DatabaseSeeder.php"))
		}
	case p.calls.Loaded(root+"/bin/console") && view.IsFile(root+"/config/bundles.php"), p.namesAny("KernelTestCase WebTestCase"):
		files = p.startContainer()
		files = append(files, view.First(root, "src/Kernel.php"), view.First(root, "config/bundles.php"))
		under("src/Command", p.isCalledCommand)
		under("src/Controller", p.isRequestedController)
		if p.calls.Requests.Any() {
			under("src", p.isCalledOnRequests)
		}
	}
	return files
}

// container is named once a framework's container is running.
const container = "(container)"

// startContainer returns the classes that a container builds for the functions that have been entered.
func (p *process) startContainer() (files []string) {
	p.calls.Name(container)
	for _, class := range p.injectable {
		files = append(files, p.class(class)...)
	}
	p.injectable = nil
	return files
}

// waitsForRequest reports whether a name, which ends before a token, only registers a kernel or a middleware as the application boots.
func (p *process) waitsForRequest(s *source, name string, next int) bool {
	return s.file == p.project+"/bootstrap/app.php" && s.tokens.Spells(next, ":", ":", "class") && strings.HasPrefix(s.class(name), "App/Http/")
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

// isRequestedController reports whether a test asks for one of a file's #[Route('/path')].
func (p *process) isRequestedController(file string) bool {
	return p.anyToken(file, func(tokens scan.Tokens, i int) bool {
		isRoute := tokens.Spells(i-2, "Route", "(") || tokens.Spells(i-4, "Route", "(", "path", ":")
		return isRoute && tokens[i].Kind == scan.Literal && p.calls.Requests.Reach(tokens[i].Text)
	})
}

// isCalledOnRequests reports whether a file is one of the services that Symfony finds by their types: a listener to the kernel
// or to an event that has been named, a voter, or an extension of Twig.
func (p *process) isCalledOnRequests(file string) bool {
	text, _ := p.run.Disk.Text(file)
	if !substr.ContainsAny(text, "EventSubscriberInterface", "AsEventListener") {
		isVoter := strings.Contains(text, "extends Voter") && p.namesAny("IsGranted isGranted denyAccessUnlessGranted")
		return isVoter || substr.ContainsAny(text, "extends AbstractExtension", "#[AsTwigF") && p.calls.Named("render")
	}
	return strings.Contains(text, `HttpKernel\`) || p.anyToken(file, func(tokens scan.Tokens, i int) bool {
		return strings.HasSuffix(tokens[i].Text, "Event") && p.calls.Named(tokens[i].Text)
	})
}

// listensToNamedEvent reports whether the event of a file's handle(Event $event) has been named.
func (p *process) listensToNamedEvent(file string) bool {
	return p.anyToken(file, func(tokens scan.Tokens, i int) bool {
		return tokens.Spells(i-2, "handle", "(") && p.classes["App/Events/"+tokens[i].Text]
	})
}

// namedByString notes the string at a token as a command or a request, and returns the view or class that it names, if any.
func (p *process) namedByString(s *source, i int) []string {
	text, function := s.tokens[i].Text, ""
	if s.tokens.At(i - 1).Is("(") {
		function = s.tokens.At(i - 2).Text
	}
	// A string may name a method, as in [Cart::class, 'total'] or 'CartController@show'.
	p.calls.Name(text[strings.LastIndexAny(text, "@:")+1:])
	switch {
	case function == "view" || function == "markdown" || s.tokens.Spells(i-2, "view", ":"):
		return p.view(text)
	case function == "call" || function == "setDefaultCommand":
		p.calls.Ask(argv.At(strings.Fields(text), 0))
	case className(text) != "" && !mockers.Has(function):
		return p.class(className(text))
	case function == "route" && p.tests != nil && p.run.InTestFolder(s.file):
		p.calls.Requests.Add(text)
	}
	return nil
}

// className returns the class that a text such as App\Models\User spells in full, or "".
func className(text string) string {
	if !strings.Contains(text, `\`) || strings.ContainsFunc(text, func(r rune) bool { return r != '\\' && !isInWord(r) }) {
		return ""
	}
	return strings.Trim(strings.ReplaceAll(strings.ReplaceAll(text, `\\`, "/"), `\`, "/"), "/")
}

func isInWord(r rune) bool { return r >= 0x80 || scan.IsWordByte(byte(r)) }
