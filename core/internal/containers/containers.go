// Package containers treats docker, podman and their compose as wrappers.
//
// A command in a container sees an edit only through a bind mount, or in an image that was built since.
// Its paths are taken back to this machine's through those mounts and the Dockerfile's copies.
package containers

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// Programs is the clients of container engines.
var Programs = []tool.Program{
	{Names: "docker podman", Tool: tool.Does(docker)},
	{Names: "docker-compose podman-compose", Tool: tool.Does(func(c *tool.Call) { compose(c, c.Arguments) })},
}

// remoteNote is set while a call's engine is on another machine, whose folders its mounts name.
const remoteNote = "docker remote"

// mapping says that a path in a container holds one of this machine.
type mapping struct{ outside, inside string }

// container is where a command runs.
type container struct {
	image   image
	mounts  []mapping // with no outside for a volume, which hides what is below it
	workDir string
	env     map[string]string
	ports   map[int]int // from the container's to this machine's
	// holds is the name under which the edits in its files are recorded: its image's, or its own if it was made earlier.
	holds string

	entrypoint, command []string
	detached, isService bool
}

// outside returns this machine's path for one in the container, or "".
func (box *container) outside(p *tool.Project, inside string) string {
	best := mapping{}
	for _, m := range slices.Concat(box.image.copies, box.mounts) {
		if isBelow(m.inside, inside) && len(m.inside) >= len(best.inside) {
			best = m
		}
	}
	if best.outside != "" {
		return path.Join(best.outside, strings.TrimPrefix(inside, best.inside))
	}
	// As with "./src:/app/src" and a working folder of /app: the folders above a mount usually match too.
	for _, m := range slices.Concat(box.mounts, box.image.copies) {
		above, found := strings.CutSuffix(m.outside, strings.TrimPrefix(m.inside, inside))
		if found && isBelow(inside, m.inside) && p.InProject(above) {
			return above
		}
	}
	return ""
}

// projectMount returns where the whole project is mounted in an image whose Dockerfile is not known, or "".
// Such an image is nearly always made to work there.
func (box *container) projectMount(p *tool.Project) string {
	for _, m := range box.mounts {
		if box.isService && box.image.context == "" && m.outside == p.Root {
			return m.inside
		}
	}
	return ""
}

func isBelow(dir, file string) bool {
	return file == dir || strings.HasPrefix(file, strings.TrimSuffix(dir, "/")+"/")
}

// run follows the container's command.
func (box *container) run(c *tool.Call) {
	c.MayExecute()
	c.RefusesIf(engineErrors...)
	args := slices.Concat(box.entrypoint, box.command)
	workDir := cmp.Or(box.workDir, box.image.workDir, box.projectMount(c.Project), "/")
	dir := cmp.Or(box.outside(c.Project, workDir), shell.Unknown)
	for i, arg := range args {
		args[i] = box.translate(c.Project, arg)
	}
	for _, m := range slices.Concat(box.mounts, box.image.copies) {
		if m.outside != "" {
			c.RespellOutput(m.inside, m.outside)
		}
	}
	earlier, servers := len(c.Since()), len(c.InnerServers())
	c.Exec(shell.Child{Args: args, Dir: dir, Env: box.env, Detached: box.detached, Unchecked: box.detached, FromFile: box.detached})
	mounted := func(file string) bool {
		return slices.ContainsFunc(box.mounts, func(m mapping) bool { return m.outside != "" && c.Disk.Within(m.outside, file) })
	}
	c.Confine(c.Since()[earlier:], func(t *tool.Tracked) evidence.Reason {
		switch {
		case mounted(t.File), slices.Contains(t.Builds, box.holds):
			return ""
		case box.image.has(c.Project, t.File):
			return evidence.StaleImage
		}
		return evidence.NotInContainer
	}, mounted)
	for _, s := range c.InnerServers()[servers:] {
		box.publish(c, s)
	}
}

// engineErrors are what a client prints when it starts no command.
var engineErrors = []string{
	"Cannot connect to the Docker daemon", "failed to connect to the docker API", "Cannot connect to Podman", "Error response from daemon",
	"permission denied while trying to connect", "\" is not running", "no such service", "no configuration file provided",
	"OCI runtime ", "the input device is not a TTY", "failed to solve", "returned a non-zero code", "Error: building at STEP",
	"unknown flag: ", "unknown shorthand flag", "unknown command: ",
}

// translate respells the container's absolute paths in an argument, which may be a whole script.
func (box *container) translate(p *tool.Project, arg string) string {
	words := strings.Split(arg, " ")
	for i, word := range words {
		if strings.HasPrefix(word, "/") {
			words[i] = cmp.Or(box.outside(p, word), word)
		}
	}
	return strings.Join(words, " ")
}

// publish gives a server in the container the port at which this machine reaches it, and lets it watch only what is mounted.
func (box *container) publish(c *tool.Call, s *web.Server) {
	inner := s.Port
	if f, _ := c.Framework(s.Kind); f != nil {
		inner = cmp.Or(inner, f.Port)
	}
	s.Published, s.Port = true, box.ports[inner]
	for _, port := range box.ports {
		if inner == 0 && len(box.ports) == 1 {
			s.Port = port
		}
	}
	var watches []string
	for _, dir := range s.Watches {
		for _, m := range box.mounts {
			if m.outside != "" && c.Disk.Within(dir, m.outside) {
				watches = append(watches, m.outside)
			} else if m.outside != "" && c.Disk.Within(m.outside, dir) {
				watches = append(watches, dir)
			}
		}
	}
	s.Watches = watches
}

// addVolume reads "SOURCE:TARGET[:OPTIONS]". A source that is no path names a volume.
func (box *container) addVolume(c *tool.Call, dir, spec string) {
	i := strings.LastIndex(spec, ":/")
	if i < 0 {
		box.mounts = append(box.mounts, mapping{inside: path.Clean(spec)})
		return
	}
	target, _, _ := strings.Cut(spec[i+1:], ":")
	box.addMount(c, dir, spec[:i], target, strings.HasPrefix(spec, ".") || strings.HasPrefix(spec, "~") || c.Disk.IsAbs(spec[:i]))
}

func (box *container) addMount(c *tool.Call, dir, source, target string, bind bool) {
	m := mapping{inside: path.Clean(target)}
	if bind && shell.Known(source) && c.Notes[remoteNote] == "" {
		m.outside = c.Disk.Real(c.Disk.Abs(dir, source))
	}
	box.mounts = append(box.mounts, m)
}

// addPort reads "[ADDRESS:]OUTER:INNER[/PROTOCOL]".
func (box *container) addPort(spec string) {
	spec, _, _ = strings.Cut(spec, "/")
	if i := strings.LastIndexByte(spec, ':'); i >= 0 {
		box.ports[web.Port(spec)] = web.Port(spec[:i])
	}
}
