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

// project is a compose file's services, with those of the files that override it.
type project struct {
	dir    string
	layers []manifest.Value // the services of each file, in order
}

func readProject(c *tool.Call, o argv.Options) *project {
	files := c.Paths(c.Dir, o.Values("-f --file"))
	if named := c.Getenv("COMPOSE_FILE"); len(files) == 0 && named != "" {
		files = c.Paths(c.Dir, strings.Split(named, ":"))
	}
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

// definitions returns what each file says of a service, after the service of that file which it extends.
func (p *project) definitions(service string) (found []manifest.Value) {
	for _, layer := range p.layers {
		extends := layer.Get(service, "extends")
		if base := cmp.Or(extends.Str(), extends.Get("service").Str()); base != "" && !extends.Get("file").Exists() {
			found = append(found, layer.Get(base))
		}
		found = append(found, layer.Get(service))
	}
	return found
}

// get returns a service's setting from the last file that has it.
func (p *project) get(service, key string) (value manifest.Value) {
	for _, definition := range p.definitions(service) {
		if found := definition.Get(key); found.Exists() {
			value = found
		}
	}
	return value
}

// all returns the items of a list that each file adds to.
func (p *project) all(service, key string) (items []manifest.Value) {
	for _, definition := range p.definitions(service) {
		items = append(items, definition.Get(key).List()...)
	}
	return items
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
	var img image
	if build := p.get(service, "build"); build.Exists() {
		context, file := c.Disk.Abs(p.dir, cmp.Or(text(build.Get("context")), text(build))), text(build.Get("dockerfile"))
		if file != "" {
			file = c.Disk.Abs(context, file)
		}
		img = readImage(c.Project, context, file, text(build.Get("target")))
	}
	box := newContainer(img, holds)
	box.isService, box.workDir = true, text(p.get(service, "working_dir"))
	for _, v := range p.all(service, "volumes") {
		if v.Get("target").Exists() {
			box.addMount(c, p.dir, text(v.Get("source")), text(v.Get("target")), v.Get("type").Str() == "bind")
		} else {
			box.addVolume(c, p.dir, text(v))
		}
	}
	for _, v := range p.all(service, "ports") {
		box.addPort(cmp.Or(text(v), p.interpolate(c, v.Get("published").Number())+":"+v.Get("target").Number()))
	}
	listed, _ := argv.Assignments(p.get(service, "environment").Strings())
	maps.Copy(box.env, listed)
	maps.Copy(box.env, p.get(service, "environment").Table())
	words := func(v manifest.Value) []string {
		if v.Str() != "" {
			return argv.SplitWords(text(v))
		}
		return v.Strings()
	}
	if entrypoint := p.get(service, "entrypoint"); entrypoint.Exists() {
		box.entrypoint, box.command = words(entrypoint), nil
	}
	if command := p.get(service, "command"); command.Exists() {
		box.command = words(command)
	}
	return box
}

// addSyncs takes the folders that "compose watch" keeps copying into a container for mounts.
func (p *project) addSyncs(c *tool.Call, box *container, service string) {
	for _, rule := range p.get(service, "develop").Get("watch").List() {
		if strings.HasPrefix(rule.Get("action").Str(), "sync") {
			box.addMount(c, p.dir, rule.Get("path").Str(), rule.Get("target").Str(), true)
		}
	}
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
