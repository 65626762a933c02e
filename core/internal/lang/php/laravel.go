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
	"github.com/portao-gate/portao/core/internal/tool"
)

// This file is Laravel's console, and what its application loads by convention.

// artisan handles Laravel's console. Any command boots the application; only its own code runs beyond that.
func artisan(c *tool.Call, file string, args []string) {
	o := argv.Grammar{Valued: "--class --seeder --execute --env --database --path"}.Parse(args)
	command := argv.At(o.Operands, 0)
	if command == "test" {
		c.As("pest", slices.Delete(slices.Clone(args), slices.Index(args, command), slices.Index(args, command)+1))
		c.Runs(func(r *tool.Run) { // it boots, and then starts the runner
			p := newProcess(r, path.Dir(file), evidence.RunDirectly)
			p.calls.Start([]string{command})
			p.load(file)
		})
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
		p.start(args)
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

// authorizers ask a policy.
const authorizers argv.Words = "authorize authorizeResource can cannot canAny allows denies"

// laravel returns what the application loads, given what has been loaded so far.
func (p *process) laravel() []string {
	view, root, all := p.run.Disk, p.project, p.run.Lang.Has
	isAskedPolicy := func(file string) bool {
		return p.classes["App/Models/"+strings.TrimSuffix(disk.Stem(file), "Policy")] && p.namesAny(authorizers)
	}
	files := slices.Concat(
		[]string{view.First(root, "bootstrap/app.php"), view.First(root, "bootstrap/providers.php")}, p.under("config", all),
		p.under("app/Policies", isAskedPolicy), p.under("app/Listeners", p.listensToNamedEvent),
	)
	if p.calls.Loaded(root+"/artisan") || p.namesAny(migrators+" artisan Artisan seed") { // it builds every command as it starts
		files = append(files, p.under("app/Console/Commands", all)...)
	} else if p.served == 0 {
		p.registered = append(p.registered, p.under("app/Console/Commands", all)...)
	}
	if view.First(root, "config/app.php", "bootstrap/providers.php") == "" { // its list of providers has been moved
		files = append(files, p.under("app", hasSuffix("ServiceProvider.php"))...)
	}
	if p.tests != nil && p.namesAny(migrators) {
		files = append(files, p.under("database/migrations", all)...)
	}
	if p.seeds || p.tests != nil && (p.calls.Named("$seed") || p.calls.Asked("db:seed")) {
		files = append(files, view.First(root, "database/seeders/DatabaseSeeder.php"))
	}
	return files
}

// ownProviders returns those that a package offers to Laravel, which Testbench's workbench starts for its tests.
func (p *process) ownProviders() (files []string) {
	for _, provider := range readComposer(p.run.Disk, p.project).Get("extra.laravel.providers").Array() {
		files = append(files, p.class(className(provider.Str))...)
	}
	return files
}

// isIdleKernel reports whether bootstrap/app.php names a kernel, a middleware or the handler of errors that this run has no work for.
func (p *process) isIdleKernel(class string) bool {
	return strings.HasPrefix(class, "App/Http/") && !p.calls.Requests.Any() ||
		strings.HasPrefix(class, "App/Console/") && p.served != 0 || strings.HasPrefix(class, "App/Exceptions/") && p.served != 0 && p.served < 400
}

// countFake notes a stand-in for a facade or a class in the function in hand. One in a function that asserts nothing serves all its tests.
func (p *process) countFake(s *source, name string) {
	const allTests = 1 << 20
	if asserts(s.tokens) {
		p.fakes[fake{name, s.file}]++
	} else {
		p.fakes[fake{name, s.file}] = allTests
	}
}

func asserts(code scan.Tokens) bool {
	return slices.ContainsFunc(code, func(t scan.Token) bool { return substr.HasAnyPrefix(t.Text, "assert", "expect") })
}

// isFaked reports whether all the tests that run have such a stand-in, apart from unit tests.
func (p *process) isFaked(name string) bool {
	count := func(file string) int { return p.fakes[fake{name, file}] }
	lacksIt := func(test string) bool { return !strings.Contains(test, "/Unit/") && count(test) < p.testsIn[test] }
	isShared := count(p.project+"/tests/TestCase.php")+count(p.project+"/tests/Pest.php") > 0
	return isShared || slices.ContainsFunc(p.tests, func(test string) bool { return count(test) > 0 }) && !slices.ContainsFunc(p.tests, lacksIt)
}

// failedToBoot reports whether Laravel did so for every test, and registers what it had loaded. The trace names the step.
func (p *process) failedToBoot() bool {
	failed := p.run.Said("/Foundation/Bootstrap/") && p.run.Said("Assertions: 0, Errors: ")
	if failed && p.run.Said("/Bootstrap/BootProviders.php") {
		p.registered = slices.Concat(p.under("bootstrap", hasSuffix("/app.php")), p.under("config", p.run.Lang.Has), p.under("app/Providers", p.run.Lang.Has))
	}
	return failed
}

// listensToNamedEvent reports whether the event of a file's handle(Event $event) has been named.
func (p *process) listensToNamedEvent(file string) bool {
	return !p.isFaked("Event") && p.anyToken(file, func(tokens scan.Tokens, i int) bool {
		return tokens.Spells(i-2, "handle", "(") && p.classes["App/Events/"+tokens[i].Text]
	})
}
