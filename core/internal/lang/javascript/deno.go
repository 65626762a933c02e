package javascript

import (
	"cmp"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
)

const denoValued argv.Words = "-c --config --import-map --filter --cwd --cert --conditions --ext --location --preload --require " +
	"--seed --junit-path --reporter -L --log-level --minimum-dependency-age --port --host"

var denoRunSigns = tool.Signs{
	Runner:  "deno run",
	Counted: tool.Marks{"^error: Uncaught"},
	Stopped: tool.Marks{"^error: "},
	Open:    true,
}

func deno(c *tool.Call) {
	g := argv.Grammar{Valued: denoValued, Leading: true}
	o := g.Parse(c.Arguments)
	verb, args := argv.At(o.Operands, 0), argv.From(o.Operands, 1)
	if o.Has(argv.Informational + " -h -V") {
		return
	}
	if isSource(verb) {
		verb = "run"
	} else {
		o = g.Parse(args)
	}
	switch target := argv.At(o.Operands, 0); {
	case o.Has(argv.Informational + " -h"):
	case verb == "test" || verb == "bench":
		s := denoTest.suite(c.Dir, splitIgnored(args))
		s.Operands, s.benchmarks = s.Own(), verb == "bench"
		s.describe(c)
	case verb == "eval":
		jsCode(c, c.Dir, target, nil)
	case verb == "task" && target != "", verb == "run" && readDeno(c.Disk, c.Dir).Script(target) != "":
		denoTask(c, target, o.Operands[1:], map[string]bool{})
	case (verb == "run" || verb == "serve") && target != "":
		c.MustShow(&denoRunSigns)
		jsProgram(c, c.Dir, o.Values("--preload"), c.Path(target), o.Operands[1:])
	case verb == "check":
		c.Spares(evidence.OnlyChecked)
		checksTypesAt(c, c.Paths(c.Dir, append(o.Operands, cmp.Or(target, "."))))
	default:
		c.Spares(evidence.OnlyChecked)
	}
}

// splitIgnored gives each path in --ignore=a,b an option of its own.
func splitIgnored(args []string) (split []string) {
	for _, arg := range args {
		if strings.HasPrefix(arg, "--ignore=") {
			split = append(split, strings.Split(strings.ReplaceAll(arg, ",", ",--ignore="), ",")...)
		} else {
			split = append(split, arg)
		}
	}
	return split
}

// denoTask follows a task after those that it depends on. A package.json may have it instead.
func denoTask(c *tool.Call, name string, args []string, done map[string]bool) {
	pkg := readDeno(c.Disk, c.Dir)
	task := pkg.Get("scripts").Map()[name]
	if !task.Exists() {
		packageScript(c, c.Dir, name, args, false)
		return
	}
	done[name] = true
	for _, dependency := range task.Get("dependencies").Array() {
		if !done[dependency.Str] && c.CountTask() {
			denoTask(c, dependency.Str, nil, done)
		}
	}
	scriptBody(c, pkg, name, args)
}
