package javascript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/serve"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

var servers = []*tool.Framework{
	&nodeServer, &viteServer, &vitePreview, &svelteKit, &nextServer, &nuxtServer, &astroServer, &bundledApp, &staticServer,
}

var usualStarts = []tool.UsualStart{
	{Files: "package.json", Command: "npm run dev"},
	{Files: "package.json", Command: "npm run start:dev"},
	{Files: "package.json", Command: "npm start"},
}

// nodeServer is a program of the project, such as one written with Express.
var nodeServer = tool.Framework{
	Name:     "node",
	Reloaded: []string{"[nodemon] restarting", "Restarting '", "] change in ", "Restarting: ", "File change detected"},
	Broken:   []string{"[nodemon] app crashed", "Failed running '", "\nNode.js v", "Transform failed"},
	Load:     func(r *tool.Run, s *web.Server) { runScript(r, evidence.Served, s.Entry) },
	Answer: func(r *tool.Run, s *web.Server, request web.Request) {
		if source, _ := r.Disk.Text(s.Entry); request.Browser && strings.Contains(source, "static") {
			openFile(r, s.Dir+"/public", request)
		}
	},
}

func runScript(r *tool.Run, why evidence.Reason, file string) {
	j := newJavaScript(r, why)
	j.Script(cmp.Or(j.File(file), file))
}

// serveProgram describes a script as a server, if it is left running, and otherwise as a client of one.
func serveProgram(c *tool.Call, file string) {
	if c.Disk.IsDir(file) {
		file = mainScript(c, file)
	}
	s := web.Server{Entry: c.Disk.Real(file)}
	named := argv.Grammar{Valued: "--watch-path"}.Parse(c.Arguments).Values("--watch-path")
	nestWatches := c.Name == "nest" && argv.AnyIn(c.Arguments, "-w")
	watchesImports := argv.At(c.Arguments, 0) == "watch" || argv.AnyIn(c.Arguments, "--watch --hot") || nestWatches
	switch {
	case argv.Words("nodemon ts-node-dev").Has(c.Name):
		s.Watches = serve.Watched(c, argv.Grammar{Valued: "-w --watch"}.Parse(c.Arguments).Values("-w --watch"))
	case len(named) > 0:
		s.Watches = serve.Watched(c, named)
	case watchesImports:
		s.Watches = []string{c.Root}
	}
	c.MayServe(&nodeServer, s)
	serve.Script(c, func() (string, string) {
		source, _ := c.Disk.Text(file)
		return source, ""
	})
}

// mainScript returns the script with which a folder's package starts.
func mainScript(c *tool.Call, dir string) string {
	return c.Disk.Abs(dir, cmp.Or(ReadPackage(c.Disk, dir).Get("main").Str, "index.js"))
}

// electron runs the main process of the app in a folder or file.
func electron(c *tool.Call) {
	o := argv.Grammar{}.Parse(c.Arguments)
	if len(o.Operands) == 0 || o.Has(argv.Informational+" -h -v") {
		return
	}
	script := c.Path(o.Operands[0])
	if c.Disk.IsDir(script) {
		script = mainScript(c, script)
	}
	jsProgram(c, c.Dir, nil, script, nil)
}

const frameworkValued argv.Words = "--port -p --mode -m --config -c --hostname -H --base --logLevel -l --outDir --root --cwd"

// devCommand is a call of a framework's own command.
type devCommand struct {
	*tool.Call
	argv.Options
	verb, dir string
}

// readDevCommand returns nil for a call that only prints something. The first operand that is no verb is the project's folder.
func readDevCommand(c *tool.Call, verbs argv.Words) *devCommand {
	d := &devCommand{Call: c, Options: argv.Grammar{Valued: frameworkValued}.Parse(c.Arguments)}
	if d.Has(argv.Informational + " -h -v") {
		return nil
	}
	operands := d.Operands
	if verbs.Has(argv.At(operands, 0)) {
		d.verb, operands = operands[0], operands[1:]
	}
	d.dir = c.Folder(d.Value("--root --cwd"))
	if name := argv.At(operands, 0); name != "" && c.Disk.IsDir(c.Path(name)) {
		d.dir = c.Path(name)
	}
	return d
}

// start describes the call as a server that serves sources as they are edited, or else its last build.
func (d *devCommand) start(f *tool.Framework, s web.Server, ofBuild bool) {
	s.Dir, s.Port = d.dir, cmp.Or(web.Port(d.Value("--port -p")), s.Port)
	if ofBuild {
		s.Build = d.dir + bundleName
	} else {
		s.Watches = []string{d.Root}
	}
	d.MustShow(&serverSigns)
	d.Starts(f, s)
}

var serverSigns = tool.Signs{Runner: "dev server", Hints: tool.Marks{"Local:", "Local ", "eady in ", "ompiled successfully", "server running at"}}

// bundleName, after a project's folder, is the name under which its framework's build is recorded.
const bundleName = "/(bundle)"

// build describes the call as one that compiles a project's sources.
func (d *devCommand) build() {
	d.Checks(evidence.OnlyCompiled, d.dir)
	d.Builds(func(r *tool.Run) {
		if !r.Said(buildErrors...) {
			r.Built(d.dir+bundleName, slices.DeleteFunc(r.Unsettled(), func(file string) bool { return !r.InProject(file) })...)
		}
	})
}

var buildErrors = []string{"error during build", "Build failed", "Build error occurred", "Failed to compile", "Failed to type check"}

// bundledApp is a page whose bundler starts from a script at a conventional place.
var bundledApp = tool.Framework{
	Name: "bundled page", HotPages: true,
	Reloaded: []string{"Compiling...", "Rebuilding...", "ompiled successfully", "bundle generation complete"},
	Broken:   []string{"Failed to compile", "ERROR in ", "bundle generation failed"},
	Answer: func(r *tool.Run, s *web.Server, request web.Request) {
		if inBrowser(r, s, request) {
			runScript(r, evidence.Served, s.Entry)
		}
	},
}

// bundlerServer describes the servers of Create React App, Angular and webpack.
func bundlerServer(c *tool.Call) {
	s := web.Server{Entry: c.Path("src/index"), Port: 8080}
	switch c.Name {
	case "react-scripts":
		s.Port = cmp.Or(web.Port(c.Getenv("PORT")), 3000)
	case "ng":
		s.Entry, s.Port = c.Path("src/main"), 4200
	}
	if d := readDevCommand(c, "serve start"); d != nil {
		d.start(&bundledApp, s, false)
	}
}

// staticServer hands out a folder's files as they are. Other languages' rows start it by its name.
var staticServer = tool.Framework{
	Name: serve.StaticFiles,
	Answer: func(r *tool.Run, s *web.Server, request web.Request) {
		if inBrowser(r, s, request) {
			openFile(r, s.Dir, request)
		}
	},
}

// installedCommand covers the npm package "serve", whose name is too common for a row: a project's own command comes first.
func installedCommand(c *tool.Call) bool {
	if c.Args[0] != "serve" {
		return false
	}
	fileServer(c)
	return true
}

// fileServer covers the npm packages that serve a folder.
func fileServer(c *tool.Call) {
	o := argv.Grammar{Valued: "-p --port -l --listen -a"}.Parse(c.Arguments)
	port := 8080
	if c.Name == "serve" {
		port = 3000
	}
	if !o.Has(argv.Informational + " -h -v") {
		serve.Folder(c, c.Folder(argv.At(o.Operands, 0)), cmp.Or(web.Port(o.Value("-p --port -l --listen")), port))
	}
}

// inBrowser reports whether a request's client executes the page. If not, it gives the server's files that reason.
func inBrowser(r *tool.Run, s *web.Server, request web.Request) bool {
	for _, file := range r.Unsettled() {
		if !request.Browser && r.Disk.Within(s.Dir, file) {
			r.Miss(file, evidence.NeedsBrowser)
		}
	}
	return request.Browser
}
