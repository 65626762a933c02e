package containers

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/tool"
)

const (
	composeValued argv.Words = "--ansi --env-file -f --file --parallel --profile --progress --project-directory -p --project-name"
	upValued      argv.Words = "--attach --exit-code-from --no-attach --pull --scale -t --timeout --wait-timeout " +
		"--build-arg --builder -m --memory --provenance --sbom --ssh"
)

// project is a compose file's services, with those of the files that override it.
type project struct {
	dir    string
	layers []manifest.Value // the services of each file, in order
}

func readProject(c *tool.Call, o argv.Options) *project {
	files := c.Paths(c.Dir, o.Values("-f --file"))
	if len(files) == 0 {
		file := c.Disk.Nearest(c.Folder(o.Value("--project-directory")), "compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
		files = []string{file, strings.TrimSuffix(file, path.Ext(file)) + ".override" + path.Ext(file)}
	}
	p := &project{dir: path.Dir(files[0])}
	if o.Has("--project-directory") {
		p.dir = c.Path(o.Value("--project-directory"))
	}
	for _, file := range files {
		root, _ := manifest.YAML(c.Disk, file)
		p.layers = append(p.layers, root.Get("services"))
	}
	return p
}

// names returns the services' names.
func (p *project) names() (names []string) {
	for _, layer := range p.layers {
		names = append(names, layer.Keys()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// get returns a service's setting from the last file that has it.
func (p *project) get(keys ...string) (value manifest.Value) {
	for _, layer := range p.layers {
		if found := layer.Get(keys...); found.Exists() {
			value = found
		}
	}
	return value
}

// all returns the items of a list that each file adds to.
func (p *project) all(service, key string) (items []manifest.Value) {
	for _, layer := range p.layers {
		items = append(items, layer.Get(service, key).List()...)
	}
	return items
}

func compose(c *tool.Call, args []string) {
	global := argv.Grammar{Valued: composeValued, Leading: true}.Parse(args)
	verb, args := argv.At(global.Operands, 0), argv.From(global.Operands, 1)
	o := parseRun(args)
	if verb != "run" && verb != "exec" {
		o = argv.Grammar{Valued: upValued}.Parse(args)
	}
	if !argv.Words("run exec up build restart").Has(verb) || o.Has("--help --dry-run --no-start") || global.Has("--help --dry-run") {
		return
	}
	p, name := readProject(c, global), argv.At(o.Operands, 0)
	switch verb {
	case "exec":
		k := p.running(c, name)
		k.entrypoint = nil
		k.take(c, o)
		k.run(c)
	case "run":
		k := p.container(c, name, p.imageName(name))
		if builds(c, o) {
			k.image.buildFirst(c, k.holds)
		}
		if !o.Has("-P --service-ports") {
			clear(k.ports)
		}
		k.take(c, o)
		k.run(c)
	case "build":
		for _, name := range p.chosen(o.Operands) {
			p.container(c, name, "").image.build(c, p.imageName(name))
		}
	default:
		p.up(c, o, verb == "restart")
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
func (p *project) up(c *tool.Call, o argv.Options, restart bool) {
	c.MayExecute()
	names := p.chosen(o.Operands)
	c.Each(len(names), func(i int) {
		k := p.running(c, names[i])
		if builds(c, o) {
			k.image.buildFirst(c, p.imageName(names[i]))
		}
		if !restart && !o.Has("--no-recreate") {
			c.In(nil).Then(func(r *tool.Run) {
				if !r.Said(engineErrors...) {
					r.Built(k.holds, r.BuiltInto(p.imageName(names[i]))...)
				}
			})
		}
		k.take(c, argv.Options{})
		k.detached = restart || o.Has("-d --detach --wait")
		// A container that was up and is left as it is starts nothing.
		if !c.Shows(tool.Marks{"-" + names[i] + "-1%sRunning"}) {
			k.run(c)
		}
	})
}

// imageName returns the name under which a service's build is recorded.
func (p *project) imageName(service string) string {
	if tag := p.get(service, "image").Str(); tag != "" {
		return recordName(tag)
	}
	return recordName("image", p.dir, service)
}

// running returns a service's own container, which has the image from which it was last made.
func (p *project) running(c *tool.Call, service string) *container {
	return p.container(c, service, recordName("service", p.dir, service))
}

func (p *project) container(c *tool.Call, service, holds string) *container {
	text := func(v manifest.Value) string { return p.interpolate(c, v.Str()) }
	var im image
	if build := p.get(service, "build"); build.Exists() {
		context, file := c.Disk.Abs(p.dir, cmp.Or(text(build.Get("context")), text(build))), text(build.Get("dockerfile"))
		if file != "" {
			file = c.Disk.Abs(context, file)
		}
		im = readImage(c.Project, context, file, text(build.Get("target")))
	}
	k := newContainer(im, holds)
	k.workDir = text(p.get(service, "working_dir"))
	for _, v := range p.all(service, "volumes") {
		if v.Get("target").Exists() {
			k.addMount(c, p.dir, text(v.Get("source")), text(v.Get("target")), v.Get("type").Str() == "bind")
		} else {
			k.addVolume(c, p.dir, text(v))
		}
	}
	for _, v := range p.all(service, "ports") {
		k.addPort(cmp.Or(text(v), p.interpolate(c, v.Get("published").Number())+":"+v.Get("target").Number()))
	}
	listed, _ := argv.Assignments(p.get(service, "environment").Strings())
	maps.Copy(k.env, listed)
	maps.Copy(k.env, p.get(service, "environment").Table())
	words := func(v manifest.Value) []string {
		if v.Str() != "" {
			return argv.SplitWords(text(v))
		}
		return v.Strings()
	}
	if entrypoint := p.get(service, "entrypoint"); entrypoint.Exists() {
		k.entrypoint, k.command = words(entrypoint), nil
	}
	if command := p.get(service, "command"); command.Exists() {
		k.command = words(command)
	}
	return k
}

// interpolate fills in "${NAME:-default}" from the command's variables and the project's .env.
func (p *project) interpolate(c *tool.Call, text string) string {
	return manifest.Substitute(strings.ReplaceAll(text, "$PWD", "${PWD}"), "${", "}", func(expression string) string {
		name, fallback, _ := strings.Cut(strings.Replace(expression, ":-", "-", 1), "-")
		dotenv, _ := manifest.Text(c.Disk, p.dir+"/.env")
		vars, _ := argv.Assignments(strings.Fields(dotenv))
		vars["PWD"] = c.Dir
		return cmp.Or(c.Getenv(name), vars[name], fallback)
	})
}
