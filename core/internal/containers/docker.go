package containers

import (
	"cmp"
	"maps"
	"path"
	"strconv"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/tool"
)

// Of the options of "run" and "exec", most take a value, so the lists are of those that take none.
// They are from the help of Docker 28.2, Compose 5.5 and Podman 5.8.
const switches argv.Words = "-d --detach -i --interactive -t --tty -T --no-tty --no-TTY -P --publish-all --service-ports -q --quiet " +
	"--rm --rmi --init --privileged --read-only --read-only-tmpfs --no-healthcheck --oom-kill-disable --sig-proxy --use-api-socket " +
	"--disable-content-trust --help --build --dry-run --no-deps --quiet-build --quiet-pull --remove-orphans --use-aliases " +
	"--replace --env-host --http-proxy --no-hosts --no-hostname --passwd --rootfs --tls-verify --unsetenv-all --latest --no-session"

// parseRun reads the options before the image or service.
func parseRun(args []string) argv.Options {
	var valued []string
	for _, arg := range args {
		if strings.HasPrefix(arg, "--") && !switches.Has(arg) && !strings.Contains(arg, " ") {
			valued = append(valued, arg)
		}
	}
	return argv.Grammar{Valued: argv.Words(strings.Join(append(valued, "-a -c -e -h -l -m -p -u -v -w"), " ")), Cluster: true, Leading: true}.Parse(args)
}

const (
	engineValued argv.Words = "--config -c --context --connection -H --host --url -l --log-level --tlscacert --tlscert --tlskey --identity"
	buildValued  argv.Words = "-t --tag -f --file --target --build-arg --build-context --cache-from --cache-to --label --network " +
		"--platform --progress --secret --ssh -o --output --iidfile --add-host --builder -m --memory --format"
)

func docker(c *tool.Call) {
	global := argv.Grammar{Valued: engineValued, Leading: true}.Parse(c.Arguments)
	args := global.Operands
	if argv.Words("container image buildx builder").Has(argv.At(args, 0)) {
		args = args[1:]
	}
	if global.Has(argv.Informational + " -v") {
		return
	}
	if host := cmp.Or(global.Value("-H --host --url"), c.Getenv("DOCKER_HOST")); strings.HasPrefix(host, "ssh://") {
		c.Notes[remoteNote] = host
		defer delete(c.Notes, remoteNote)
	}
	verb, args := argv.At(args, 0), argv.From(args, 1)
	switch verb {
	case "tag":
		c.In(nil).Then(func(r *tool.Run) { r.Built(recordName(argv.At(args, 1)), r.BuiltInto(recordName(argv.At(args, 0)))...) })
	case "compose":
		compose(c, args)
	case "build":
		build(c, args)
	case "run":
		runImage(c, parseRun(args))
	case "exec":
		execIn(c, parseRun(args))
	}
}

func build(c *tool.Call, args []string) {
	o := argv.Grammar{Valued: buildValued}.Parse(args)
	if o.Has("--help --check") {
		return
	}
	img, names := builtImage(c, o), o.Values("-t --tag")
	if o.Has("-q --quiet") && c.Captured() { // as in: docker run $(docker build -q .)
		id := "sha256:" + strconv.Itoa(len(c.Notes))
		c.Print(id + "\n")
		names = append(names, id)
	}
	for _, name := range names {
		c.Notes["docker build "+recordName(name)] = strings.Join(args, "\x00")
		img.build(c, recordName(name))
	}
}

func builtImage(c *tool.Call, o argv.Options) image {
	file := ""
	if o.Has("-f --file") {
		file = c.Path(o.Value("-f --file"))
	}
	return readImage(c.Project, c.Folder(argv.At(o.Operands, 0)), file, o.Value("--target"))
}

// runImage takes an image for the one that this command built, or else for that of the folder's Dockerfile.
// That guess only maps paths: an edit counts only if a build of this very name was seen.
func runImage(c *tool.Call, o argv.Options) {
	if len(o.Operands) == 0 || o.Has("--help") {
		return
	}
	name := recordName(o.Operands[0])
	built := argv.Grammar{Valued: buildValued}.Parse(strings.Split(c.Notes["docker build "+name], "\x00"))
	box := newContainer(builtImage(c, built), name)
	box.take(c, o)
	box.run(c)
}

func newContainer(img image, holds string) *container {
	return &container{
		image: img, holds: holds, entrypoint: img.entrypoint, command: img.command, env: map[string]string{}, ports: map[int]int{},
	}
}

// take applies the options of "run" or "exec", and the command after the first operand.
func (box *container) take(c *tool.Call, o argv.Options) {
	box.workDir, box.detached = cmp.Or(o.Value("-w --workdir"), box.workDir), o.Has("-d --detach")
	env, _ := argv.Assignments(o.Values("-e --env"))
	maps.Copy(box.env, env)
	for _, spec := range o.Values("-v --volume") {
		box.addVolume(c, c.Dir, spec)
	}
	for _, spec := range o.Values("--mount") {
		keys, _ := argv.Assignments(strings.Split(spec, ","))
		box.addMount(c, c.Dir, cmp.Or(keys["source"], keys["src"]), cmp.Or(keys["target"], keys["destination"], keys["dst"]), keys["type"] == "bind")
	}
	for _, spec := range o.Values("-p --publish") {
		box.addPort(spec)
	}
	if o.Has("--entrypoint") {
		box.entrypoint, box.command = argv.SplitWords(o.Value("--entrypoint")), nil
	}
	if len(o.Operands) > 1 {
		box.command = o.Operands[1:]
	}
	// A script that prepares the container and then runs its arguments is taken to do just that.
	first := path.Base(argv.At(box.entrypoint, 0))
	onlyPrepares := strings.Contains(first, "entrypoint") || argv.Words("tini dumb-init").Has(first)
	if len(box.command) > 0 && onlyPrepares {
		box.entrypoint = nil
	}
}

// execIn follows a command in a running container, whose mounts are known only if it is a service of the project's.
func execIn(c *tool.Call, o argv.Options) {
	if len(o.Operands) < 2 || o.Has("--help") {
		return
	}
	box := newContainer(image{}, "")
	project := readProject(c, argv.Options{})
	for _, name := range project.names() {
		generated := strings.ReplaceAll(strings.TrimRight(o.Operands[0], "0123456789"), "_", "-")
		if project.get(name, "container_name").Str() == o.Operands[0] || strings.HasSuffix(generated, "-"+name+"-") {
			box = project.running(c, name)
		}
	}
	box.entrypoint = nil
	box.take(c, o)
	box.run(c)
}
