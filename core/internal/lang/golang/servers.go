package golang

import (
	"cmp"
	"path"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/serve"
	"github.com/portao-gate/portao/core/internal/shell"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

var usualStarts = []tool.UsualStart{{Files: ".air.toml", Command: "air"}}

// goServer has for its entry a file of its main package.
var goServer = tool.Framework{
	Name: "go", Reloaded: []string{" has changed"}, Broken: []string{"failed to build", "\npanic: "},
	Load: func(r *tool.Run, s *web.Server) {
		g := newGo(r.Analysis, s.Dir, []string{"cgo"}, true)
		p, root := newProcess(r, g), g.Package(path.Dir(s.Entry))
		p.link(root, false, evidence.BuiltInto)
		if main := p.main(root); main != nil {
			p.graph.Start(main)
		}
	},
}

// serveMain describes "go run" as a server, if it is left running.
func serveMain(c *tool.Call, dir, target string) {
	if !c.DoesNotEnd() {
		return
	}
	entry := c.Disk.Abs(dir, target)
	if !isSource(target) {
		entry = cmp.Or(newGo(c.Analysis, dir, nil, true).Dir(target), entry) + "/main.go"
	}
	c.MayServe(&goServer, web.Server{Dir: dir, Entry: c.Disk.Real(entry)})
}

// air builds a package and runs it, again after each edit. The package is the last word of its build command.
func air(c *tool.Call) {
	o := argv.Grammar{Valued: "-c --build.cmd --build.bin --build.entrypoint"}.Parse(c.Arguments)
	if o.Has(argv.Informational+" -h -v") || argv.At(o.Operands, 0) == "init" {
		return
	}
	config, _ := manifest.TOML(c.Disk, c.Path(cmp.Or(o.Value("-c"), ".air.toml")))
	build := strings.Fields(cmp.Or(o.Value("--build.cmd"), config.Get("build", "cmd").Str()))
	target := argv.At(build, len(build)-1)
	if target == "" || argv.At(build, len(build)-2) == "-o" || !strings.HasPrefix(target, ".") && !isSource(target) {
		target = "."
	}
	c.VetoIf(evidence.FailedToLoad, "failed to build")
	c.Exec(shell.Child{Args: []string{"go", "run", target}, Unchecked: true, FromFile: true})
	for _, s := range c.InnerServers() {
		s.Watches = serve.Watched(c, nil)
	}
}

// wails runs the folder's package for "wails dev", once it says that it has compiled it.
func wails(c *tool.Call) {
	if argv.At(c.Arguments, 0) == "dev" && !argv.AnyIn(c.Arguments, argv.Informational+" -help") {
		c.Exec(shell.Child{Args: []string{"go", "run", "."}, FromFile: true, Doubtful: !c.Said("Using DevServer URL")})
	}
}
