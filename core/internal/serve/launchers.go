package serve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// This file has the programs that keep another one running.

// Watch describes a program that starts a command again whenever a file changes below some folders.
func Watch(c *tool.Call, command string, dirs []string) {
	c.Script(command, shell.Child{Unchecked: true})
	for _, s := range c.InnerServers() {
		s.Watches = Watched(c, dirs)
	}
}

// Watched resolves the files, folders or patterns that a watcher is given. With none, it watches its own folder.
func Watched(c *tool.Call, names []string) []string {
	if len(names) == 0 {
		names = []string{"."}
	}
	var dirs []string
	for _, name := range names {
		if before, _, isPattern := strings.Cut(name, "*"); isPattern {
			name = before[:strings.LastIndexByte(before, '/')+1] + "."
		}
		dirs = append(dirs, c.Disk.Real(c.Path(name)))
	}
	return dirs
}

// watchexec waits for a command to end before it starts it again, unless it is told to restart it.
func watchexec(c *tool.Call) {
	o := argv.Grammar{Valued: "-w --watch -e --exts -i --ignore -f --filter -d --debounce", Leading: true, Cluster: true}.Parse(c.Arguments)
	if o.Has("-r --restart") {
		Watch(c, strings.Join(o.Operands, " "), o.Values("-w --watch"))
	} else if !o.Has(argv.Informational) {
		c.Script(strings.Join(o.Operands, " "), shell.Child{Unchecked: true})
	}
}

// StaticFiles names the kind of server that hands out a folder's files. Its row is that of the language of pages.
const StaticFiles = "static files"

// Folder describes a call that serves a folder's files as they are.
func Folder(c *tool.Call, dir string, port int) {
	c.Starts(&tool.Framework{Name: StaticFiles}, web.Server{Dir: dir, Port: port, Watches: []string{c.Disk.Real(dir)}})
}

// reflex restarts its command only as a service.
func reflex(c *tool.Call) {
	o := argv.Grammar{
		Valued: "-r --regex -R --inverse-regex -g --glob -G --inverse-glob -d --decoration", Leading: true, Cluster: true,
	}.Parse(c.Arguments)
	if o.Has("-s --start-service") {
		Watch(c, shell.Join(o.Operands), nil)
	}
}

// watchfiles is given a command, and then what to watch.
func watchfiles(c *tool.Call) {
	o := argv.Grammar{Valued: "--filter --target-type --args --ignore-paths --verbosity"}.Parse(c.Arguments)
	if strings.Contains(argv.At(o.Operands, 0), " ") {
		Watch(c, o.Operands[0], o.Operands[1:])
	}
}

// inTerminal follows a command that runs on in a terminal of its own, where nobody reads its output.
func inTerminal(c *tool.Call, command, dir string) {
	if command != "" {
		c.Script("{ "+command+"\n} >/dev/null 2>&1", shell.Child{Dir: dir, Detached: true, Unchecked: true})
	}
}

func tmux(c *tool.Call) {
	o := argv.Grammar{Valued: "-s -n -t -c -e -x -y", Leading: true, Cluster: true}.Parse(argv.From(c.Arguments, 1))
	if argv.Words("new new-session new-window neww split-window").Has(argv.At(c.Arguments, 0)) {
		inTerminal(c, strings.Join(o.Operands, " "), c.Folder(o.Value("-c")))
	}
}

func screen(c *tool.Call) {
	o := argv.Grammar{Valued: "-S -t -c", Leading: true, Cluster: true}.Parse(c.Arguments)
	if o.Has("-m") {
		inTerminal(c, shell.Join(o.Operands), c.Dir)
	}
}

// procfile covers the programs that start each process of a Procfile, or those that are named.
func procfile(c *tool.Call) {
	o := argv.Grammar{Valued: "-f --procfile -e --env -p --port -m --formation"}.Parse(c.Arguments)
	if !argv.Words("start s").Has(argv.At(o.Operands, 0)) || o.Has(argv.Informational) {
		return
	}
	text, _ := manifest.Text(c.Disk, c.Path(cmp.Or(o.Value("-f --procfile"), "Procfile")))
	env := map[string]string{"PORT": cmp.Or(o.Value("-p --port"), c.Getenv("PORT"), "5000")}
	lines, chosen := strings.Split(text, "\n"), o.Operands[1:]
	c.Each(len(lines), func(i int) {
		name, command, found := strings.Cut(strings.TrimSpace(lines[i]), ":")
		if found && !strings.HasPrefix(name, "#") && (len(chosen) == 0 || slices.Contains(chosen, name)) {
			c.Script(command, shell.Child{Env: env, FromFile: true, Unchecked: true})
		}
	})
}
