package containers

import (
	"slices"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/tool"
)

const (
	composeValued argv.Words = "--ansi --env-file -f --file --parallel --profile --progress --project-directory -p --project-name"
	upValued      argv.Words = "--attach --exit-code-from --no-attach --pull --scale -t --timeout --wait-timeout " +
		"--build-arg --builder -m --memory --provenance --sbom --ssh"
)

func compose(c *tool.Call, args []string) {
	global := argv.Grammar{Valued: composeValued, Leading: true}.Parse(args)
	verb, args := argv.At(global.Operands, 0), argv.From(global.Operands, 1)
	o := parseRun(args)
	if verb != "run" && verb != "exec" {
		o = argv.Grammar{Valued: upValued}.Parse(args)
	}
	if !argv.Words("run exec up build restart watch").Has(verb) || o.Has("--help --dry-run --no-start") || global.Has("--help --dry-run") {
		return
	}
	p, name := readProject(c, global), argv.At(o.Operands, 0)
	switch verb {
	case "exec":
		box := p.running(c, name)
		box.entrypoint = nil
		box.take(c, o)
		box.run(c)
	case "run":
		box := p.container(c, name, p.imageName(name))
		if builds(c, o) {
			box.image.buildFirst(c, box.holds)
		}
		if !o.Has("-P --service-ports") {
			clear(box.ports)
		}
		box.take(c, o)
		box.run(c)
	case "build":
		for _, name := range p.chosen(o.Operands) {
			p.container(c, name, "").image.build(c, p.imageName(name))
		}
	default:
		p.up(c, o, verb)
	}
}

// builds reports whether "up" or "run" builds its images: when told to, or when it finds that there are none.
func builds(c *tool.Call, o argv.Options) bool {
	return o.Has("--build") || c.Shows(tool.Marks{" Built$"})
}

// chosen returns the named services, or else all that need no profile.
func (p *project) chosen(names []string) []string {
	if len(names) > 0 {
		return names
	}
	return slices.DeleteFunc(p.names(), func(name string) bool { return p.get(name, "profiles").Exists() })
}

// up starts services. Unless it only restarts them, each container is made anew from the present image.
func (p *project) up(c *tool.Call, o argv.Options, verb string) {
	c.MayExecute()
	restart := verb == "restart"
	names := p.chosen(o.Operands)
	c.Each(len(names), func(i int) {
		box := p.running(c, names[i])
		if builds(c, o) {
			box.image.buildFirst(c, p.imageName(names[i]))
		}
		if !restart && !o.Has("--no-recreate") {
			c.In(nil).Then(func(r *tool.Run) {
				if !r.Said(engineErrors...) {
					r.Built(box.holds, r.BuiltInto(p.imageName(names[i]))...)
				}
			})
		}
		if verb == "watch" || o.Has("-w --watch") {
			p.addSyncs(c, box, names[i])
		}
		box.take(c, argv.Options{})
		box.detached = restart || o.Has("-d --detach --wait")
		// A container that was up and is left as it is starts nothing.
		if !c.Shows(tool.Marks{"-" + names[i] + "-1%sRunning"}) {
			box.run(c)
		}
	})
}
