package php

import (
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// This file is Laravel's console, and what its application loads by convention.

// artisan handles Laravel's console. Any command boots the application; only its own code runs beyond that.
func artisan(c *tool.Call, file string, args []string) {
	o := argv.Grammar{Valued: "--class --seeder --execute --env --database --path"}.Parse(args)
	command := argv.At(o.Operands, 0)
	if command == "test" {
		c.As("pest", slices.Delete(slices.Clone(args), slices.Index(args, command), slices.Index(args, command)+1))
		c.Runs(func(r *tool.Run) { r.Ran(file, evidence.RunDirectly, "") })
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

// laravel returns what the application loads, given what has been loaded so far.
func (p *process) laravel() []string {
	view, root, all := p.run.Disk, p.project, p.run.Lang.Has
	isAskedPolicy := func(file string) bool {
		return p.classes["App/Models/"+strings.TrimSuffix(disk.Stem(file), "Policy")] && p.namesAny("authorize can cannot allows denies")
	}
	files := slices.Concat(
		[]string{view.First(root, "bootstrap/app.php"), view.First(root, "bootstrap/providers.php")}, p.under("config", all),
		p.under("app/Console/Commands", p.isCalledCommand), p.under("app/Policies", isAskedPolicy), p.under("app/Listeners", p.listensToNamedEvent),
	)
	p.registered = append(p.registered, p.under("app/Console/Commands", all)...)
	if view.First(root, "config/app.php", "bootstrap/providers.php") == "" { // its list of providers has been moved
		files = append(files, p.under("app", hasSuffix("ServiceProvider.php"))...)
	}
	if p.calls.Requests.Any() {
		p.waiting, p.forRequests = append(p.waiting, p.forRequests...), nil
		files = append(files, p.autoloaded()...)
	}
	if p.tests != nil && p.namesAny(migrators) {
		files = append(files, p.under("database/migrations", all)...)
	}
	if p.seeds || p.tests != nil && (p.calls.Named("$seed") || p.calls.Asked("db:seed")) {
		files = append(files, view.First(root, "database/seeders/DatabaseSeeder.php"))
	}
	return files
}

// waitsForRequest reports whether a name, which ends before a token, only registers a kernel or a middleware as the application boots.
func (p *process) waitsForRequest(s *source, name string, next int) bool {
	return s.file == p.project+"/bootstrap/app.php" && s.tokens.Spells(next, ":", ":", "class") && strings.HasPrefix(s.class(name), "App/Http/")
}

// listensToNamedEvent reports whether the event of a file's handle(Event $event) has been named.
func (p *process) listensToNamedEvent(file string) bool {
	return p.anyToken(file, func(tokens scan.Tokens, i int) bool {
		return tokens.Spells(i-2, "handle", "(") && p.classes["App/Events/"+tokens[i].Text]
	})
}
