package rust

import (
	"cmp"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/serve"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// cargoServer is a crate's default program.
var cargoServer = tool.Framework{
	Name: "cargo", Broken: []string{"error: could not compile"}, Reloaded: []string{"changed. Rebuilding application", "[Finished running"},
	Load: func(r *tool.Run, s *web.Server) { cargoBuild{o: argv.Options{Dashes: -1}, dir: s.Dir}.run(r) },
}

func cargoWatch(c *tool.Call) {
	o := argv.Grammar{Valued: "-x --exec -w --watch -i --ignore -s --shell"}.Parse(c.Arguments)
	if o.Has("-x --exec") {
		serve.Watch(c, "cargo "+strings.Join(o.Values("-x --exec"), " && cargo "), o.Values("-w --watch"))
	}
}

// tauri covers "tauri dev": it starts the front end's server, runs the crate, and opens that server's page in a window.
func tauri(c *tool.Call) {
	if argv.At(c.Arguments, 0) != "dev" || argv.AnyIn(c.Arguments, argv.Informational+" -h -V") {
		return
	}
	crate := c.Dir
	if path.Base(crate) != "src-tauri" {
		crate += "/src-tauri"
	}
	text, _ := c.Disk.Text(crate + "/tauri.conf.json")
	build := gjson.Get(text, "build")
	if command := build.Get("beforeDevCommand").Str; command != "" {
		c.Script(command, shell.Child{Dir: path.Dir(crate), FromFile: true, Unchecked: true, Detached: true})
	}
	// Its window opens only once the crate has compiled, which may take minutes.
	opened := c.Shows(tool.Marks{"^Running `target", "^Running `%s/target"})
	c.Exec(shell.Child{Args: []string{"cargo", "run"}, Dir: crate, FromFile: true, Doubtful: !opened && c.Outcome.Output != ""})
	for _, s := range c.InnerServers() {
		s.Watches = []string{c.Root}
	}
	if opened {
		serve.Opens(c, cmp.Or(build.Get("devUrl").Str, build.Get("devPath").Str))
	}
}
