package dart

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

const (
	help argv.Words = argv.Informational + " -h"
	// runOptions take a value. The virtual machine's others all join theirs with "=".
	runOptions argv.Words = "-D --define --packages --verbosity --enable-experiment --resident-compiler-info-file"
	snapshots  argv.Words = ".dill .jit .aot .snapshot"
)

// compileErrors is how the compiler reports one. A program with any is not started.
var compileErrors = tool.Marks{
	".dart:%d:%d: Error: ", "^Error: Couldn't resolve the package",
	"^Error when reading '", "^Error: AOT compilation failed",
}

// refusals is what dart says in place of starting a program.
var refusals = tool.Marks{
	"^Could not find file ", "^Could not find package ", "^Could not find `bin",
	"^Setting VM flags failed", "^Usage: dart %s[vm-options]", "^Usage: dart <command", "must have a 'main' function", "does not have a 'main' method", "version solving failed",
}

func dart(c *tool.Call) {
	o := argv.Grammar{Valued: runOptions, Leading: true}.Parse(c.Arguments)
	command, args := argv.At(o.Operands, 0), argv.From(o.Operands, 1)
	switch {
	case o.Has(help):
	case command == "run":
		run(c, args)
	case command == "pub" && argv.At(args, 0) == "run":
		run(c, args[1:])
	case command == "test":
		test(c, args)
	case command == "compile":
		compile(c, args)
	case argv.Words("analyze format fix doc").Has(command):
		c.Spares(evidence.OnlyChecked)
	case strings.ContainsAny(command, "./"):
		run(c, c.Arguments)
	}
}

func run(c *tool.Call, args []string) {
	o := argv.Grammar{Valued: runOptions, Leading: true}.Parse(args)
	name := argv.At(o.Operands, 0)
	isFile := strings.ContainsAny(name, "./")
	switch {
	case o.Has(help):
		return
	case name == "test" || name == "test:test":
		test(c, o.Operands[1:])
		return
	case name == "coverage:test_with_coverage":
		test(c, argv.From(o.Operands, slices.Index(append(o.Operands, "--"), "--")+1))
		return
	case isFile:
		c.NoteScript(c.Path(name))
	case name != "" && readPackages(c.Disk, c.Dir).program(c.Disk, name) == "":
		return // a dependency's tool, such as build_runner
	}
	if c.Shows(compileErrors) {
		c.Veto(evidence.FailedToLoad)
	} else if c.Shows(refusals) {
		c.Veto(evidence.NotStarted)
	}
	c.Showed("dart", c.LinesWith("Unhandled exception:"))
	c.Runs(func(r *tool.Run) {
		file := c.Path(name)
		if !isFile {
			file = readPackages(r.Disk, c.Dir).program(r.Disk, name)
		}
		if snapshots.Has(disk.Ext(file)) {
			r.RanArtefact(file)
		} else if file != "" {
			inPackage := file
			if o.Has("--packages") {
				inPackage = c.Path(o.Value("--packages"))
			}
			l := newLinker(r, r.Walk(evidence.RunDirectly), path.Dir(inPackage), false)
			l.Start(argv.From(o.Operands, 1))
			l.Load(file)
		}
	})
}

var appSigns = tool.Signs{
	Runner:  "flutter run",
	Counted: tool.Marks{"Flutter run key commands", "Dart VM Service on ", "^flutter: ", "^I/flutter", "Application finished"},
	Stopped: compileErrors,
	Empty:   tool.Marks{"No supported devices", "No devices found", "More than one device"},
}

func flutter(c *tool.Call) {
	o := argv.Grammar{Valued: "-d --device-id -t --target --flavor --dart-define --dart-define-from-file --web-port --web-hostname"}.Parse(c.Arguments)
	command := argv.At(o.Operands, 0)
	args := argv.From(c.Arguments, slices.Index(c.Arguments, command)+1)
	device := o.Value("-d --device-id")
	switch {
	case o.Has(help):
	case command == "test":
		test(c, args)
	case command == "pub" && argv.At(args, 0) == "run":
		run(c, args[1:])
	case command == "analyze":
		c.Spares(evidence.OnlyChecked)
	case command == "build":
		c.Checks(evidence.OnlyCompiled, c.ProjectDir(c.Dir))
	case command == "run" && device == "web-server":
		c.MayExecute() // it only hands the program out
	case command == "run":
		c.MustShow(&appSigns)
		c.Runs(func(r *tool.Run) {
			main := c.Path(cmp.Or(o.Value("-t --target"), argv.At(o.Operands, 1), r.ProjectDir(c.Dir)+"/lib/main.dart"))
			newLinker(r, r.Walk(evidence.RunDirectly), c.Dir, browsers.Has(device)).Load(main)
		})
	}
}
