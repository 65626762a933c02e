// Package php knows PHP's interpreter, Composer, PHPUnit, Pest, Laravel and Symfony, and the files that a source loads.
package php

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
)

const (
	testRunners argv.Words = "phpunit pest paratest simple-phpunit"
	checkers    argv.Words = "phpstan psalm phpcs phpcbf php-cs-fixer pint rector phpmd parallel-lint"
)

// Language is PHP.
var Language = tool.Language{
	Name:          "PHP",
	Extensions:    ".php .phtml",
	Manifests:     "composer.json phpunit.xml phpunit.xml.dist phpunit.dist.xml",
	Dialect:       dialect,
	Outline:       outline,
	Interpreters:  "php",
	Versioned:     "php",
	ProjectCopies: testRunners + " artisan composer.phar phpunit.phar",
	Servers:       []*tool.Framework{&builtInServer},
	UsualStarts:   usualStarts,
	Programs:      programs,
	Coverage:      clover,
	Tests:         anyTests,
}

var programs = []tool.Program{
	{Names: "php", Tool: tool.Does(php)},
	{Names: "composer composer.phar", Tool: tool.Does(composer)},
	{Names: testRunners + " phpunit.phar", Tool: tool.Does(phpunit)},
	{Names: "artisan", Tool: tool.Does(func(c *tool.Call) { artisan(c, c.Path(c.Args[0]), c.Arguments) })},
	{Names: checkers, Tool: tool.Spares(evidence.OnlyChecked)},
}

// The interpreter's options.
const (
	inlineCode argv.Words = "-r --run -R --process-code"
	valued                = inlineCode + " -c --php-ini -d --define -f --file -S --server -t --docroot -z -B -E -F --rf --rc --re --ri"
	runNothing            = argv.Informational + " -v -h -? -i --info -m --modules --ini -s -w --rf --rc --re --ri"
)

func php(c *tool.Call) {
	o := argv.Grammar{Valued: valued, Final: "-f --file", Cluster: true, Leading: true}.Parse(c.Arguments)
	name, args := argv.At(o.Operands, 0), argv.From(o.Operands, 1)
	if o.Has("-f --file") {
		name, args = o.Value("-f --file"), o.Operands
	}
	stdin, stdinFile := c.Stdin()
	switch program := c.ProgramName(name); {
	case o.Has(runNothing):
	case o.Has("-l --syntax-check"):
		c.Complains("rror", "Could not open")
		c.Spares(evidence.OnlyChecked)
	case o.Has("-S --server"):
		serveFolder(c, o)
	case o.Has(inlineCode):
		inline(c, "<?php "+o.Value(inlineCode))
	case program == "artisan":
		artisan(c, c.Path(name), args)
	case (testRunners + " " + checkers + " composer composer.phar phpunit.phar").Has(program):
		c.VetoIf(evidence.NotStarted, "Could not open input file: "+name)
		c.As(program, args)
	case name != "":
		script(c, name, args)
	case stdinFile != "":
		script(c, stdinFile, nil)
	case strings.TrimSpace(stdin) == shell.Unknown:
		c.PipedIn()
	default:
		inline(c, stdin)
	}
}

func script(c *tool.Call, name string, args []string) {
	file := c.Path(name)
	starts(c, name)
	c.Runs(func(r *tool.Run) {
		p := newProcess(r, c.Dir, evidence.RunDirectly)
		p.start(args)
		p.load(file)
	})
}

// starts notes what the disk and the output say about the script that the interpreter is given.
func starts(c *tool.Call, name string) {
	c.NoteScript(c.Path(name))
	c.VetoIf(evidence.NotStarted, "Could not open input file: "+name)
	if base := path.Base(name); c.Shows(tool.Marks{"Parse error: %s" + base + " on line %d", "thrown in %s" + base + " on line %d"}) {
		c.Failed(c.Path(name))
	}
}

func inline(c *tool.Call, code string) {
	if c.Shows(tool.Marks{"Parse error: %s code on line %d"}) {
		c.Veto(evidence.FailedToLoad)
	}
	c.Runs(func(r *tool.Run) {
		p := newProcess(r, c.Dir, evidence.RunDirectly)
		p.calls.Start(nil)
		p.evaluate(code)
	})
}
