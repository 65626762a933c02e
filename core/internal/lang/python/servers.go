package python

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/imports"
	"github.com/portao-gate/portao/core/internal/serve"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

var servers = []*tool.Framework{&appServer, &scriptServer, &djangoServer, &streamlitServer}

var usualStarts = []tool.UsualStart{{Files: "manage.py", Command: "python manage.py runserver"}}

// What uvicorn, Werkzeug, gunicorn and Django log on noticing an edit, and what Python does if a module does not load.
var (
	reloaded = []string{"detected changes in ", "Detected change in ", "Worker reloading: ", " changed, reloading."}
	watching = []string{"Started reloader process", " * Restarting with "}
	broken   = []string{
		"\nSyntaxError: ", "\nIndentationError: ", "in exec_module\n", "Error loading ASGI app", "Application startup failed",
		"Worker failed to boot", "Exception in thread django-main-thread", "Error: While importing ", "Could not locate a Flask application",
	}
)

var (
	// appServer imports a module, and calls the application in it.
	appServer = tool.Framework{
		Name: appServerName, Watching: watching, Reloaded: reloaded, Broken: broken,
		Load: loadApp, Answer: answerApp, Routes: djangoRoutes,
	}
	// scriptServer is a program of the project that serves by itself, as with app.run().
	scriptServer = tool.Framework{Name: "python script", Watching: watching, Reloaded: reloaded, Broken: broken, Load: loadScript}
	// streamlitServer runs its script afresh for each page that a browser opens.
	streamlitServer = tool.Framework{Name: "streamlit", Port: 8501, Answer: func(r *tool.Run, s *web.Server, request web.Request) {
		if request.Browser {
			serverProcess(r, s).Script(streamlitPage(r, s.Entry, request.Route))
		}
	}}
)

// streamlitPage returns the script in the folder "pages" that a route names, as /Cart does 1_Cart.py, or else the entry.
func streamlitPage(r *tool.Run, entry string, route web.Route) string {
	for _, file := range r.Disk.Files(path.Dir(entry) + "/pages") {
		name := strings.TrimLeftFunc(disk.Stem(file), func(r rune) bool { return !unicode.IsLetter(r) })
		if isSource(file) && name != "" && route.StartsWith(name) {
			return file
		}
	}
	return entry
}

func serverProcess(r *tool.Run, s *web.Server) *Python {
	return newPython(r, r.Walk(evidence.Served), s.Dir, s.Dir, path.Dir(s.Entry))
}

// launch imports a file for a tool that then calls what the file has registered. It reports false if that failed.
func (p *Python) launch(file string) bool {
	p.run.Finally(func() { p.graph.Start() })
	return file != "" && p.Follow(imports.Entries(p.asEntry(file)...), p.scan)
}

const appServerName = "python app"

// factories are the usual names of a function that makes the application.
var factories = []string{"create_app", "make_app", "get_app", "build_app", "app_factory"}

func loadApp(r *tool.Run, s *web.Server) {
	p := serverProcess(r, s)
	if p.launch(s.Entry) {
		p.Enter(s.Entry, factories...)
	}
	if settings := settingsNamedIn(r.Analysis, s.Entry); settings != "" {
		setUpDjango(p, settings).start()
	}
}

// answerApp calls an application that is a plain function, or Django's.
func answerApp(r *tool.Run, s *web.Server, _ web.Request) {
	p := serverProcess(r, s)
	if p.launch(s.Entry) {
		p.Enter(s.Entry, "app", "application")
	}
	if settings := settingsNamedIn(r.Analysis, s.Entry); settings != "" {
		setUpDjango(p, settings).answer()
	}
}

func loadScript(r *tool.Run, s *web.Server) {
	p := serverProcess(r, s)
	p.Script(s.Entry)
	// As in uvicorn.run("app.main:app").
	for _, name := range stringsIn(r.Analysis, s.Entry) {
		if module, attribute, found := strings.Cut(name, ":"); found && strings.Contains(attribute, "app") {
			file, _ := p.Find(module)
			p.launch(file)
		}
	}
}

// serveScript describes a script as a server, if it is left running, and otherwise as a client of one.
func serveScript(c *tool.Call, file string) {
	if c.DoesNotEnd() {
		s := web.Server{Entry: c.Disk.Real(file)}
		source, _ := c.Disk.Text(file)
		_, call, _ := strings.Cut(strings.ReplaceAll(source, " ", ""), ".run(")
		if web.Log(call).Has("debug=True", "reload=True", "use_reloader=True") && !strings.Contains(call, "use_reloader=False") {
			s.Watches = []string{c.Root}
		}
		switch {
		case call == "" || strings.Contains(call, "port="):
		case strings.Contains(source, "uvicorn.run("):
			s.Port = 8000
		case strings.Contains(source, "app.run("):
			s.Port = 5000
		}
		c.MayServe(&scriptServer, s)
	}
	serve.Script(c, func() (string, string) {
		source, _ := c.Disk.Text(file)
		return source, ""
	})
}

const serverValued argv.Words = "--host --port --uds --fd --reload-dir --reload-include --reload-exclude --reload-delay --workers --loop " +
	"--http --ws --lifespan --interface --env-file --log-config --log-level --forwarded-allow-ips --root-path --limit-concurrency " +
	"--backlog --timeout-keep-alive --timeout-graceful-shutdown --ssl-keyfile --ssl-certfile --header --app-dir " +
	"-c --config -b --bind -w -k --worker-class --threads --worker-connections --max-requests --max-requests-jitter -t --timeout " +
	"--graceful-timeout --keep-alive --reload-engine --reload-extra-file --chdir -e --env -p --pid --worker-tmp-dir -u --user -g --group " +
	"--access-logfile --access-logformat --error-logfile --log-file --logger-class -n --name --pythonpath --keyfile --certfile " +
	"--app -A --cert --key --extra-files --exclude-patterns --entrypoint --server.port --server.address --server.headless"

// serverSigns are printed once the application has been imported.
var serverSigns = tool.Signs{
	Runner:  "python server",
	Stopped: tool.Marks{"Could not import ", "Could not locate a Flask application", "Error: No such ", "Path does not exist"},
	Hints: tool.Marks{
		"Started server process", "Booting worker", "* Running on ", "* Serving Flask app", "Running on http", "Listening on TCP",
		"Attribute \"%s\" not found", "ddress already in use",
	},
}

// appCommand covers uvicorn, gunicorn, hypercorn and daphne, which are given "module:name".
func appCommand(c *tool.Call) {
	o := argv.Grammar{Valued: serverValued}.Parse(c.Arguments)
	if o.Has(argv.Informational + " -h -v") {
		return
	}
	s := web.Server{Dir: c.Folder(o.Value("--app-dir --chdir")), Port: web.Port(o.Value("--port -b --bind"))}
	if c.Name == "daphne" {
		s.Port = web.Port(o.Value("-p --port"))
	}
	if config := c.Path(cmp.Or(o.Value("-c --config"), "gunicorn.conf.py")); c.Name == "gunicorn" && c.Disk.IsFile(config) {
		runsPython(c, c.Dir, func(p *Python) { p.runWhole(config) })
	}
	if !o.Has("--port -b --bind --uds") {
		s.Port = cmp.Or(s.Port, web.Port(c.Getenv("UVICORN_PORT")), 8000)
	}
	s.Daemon = o.Has("-D --daemon")
	if o.Has("--reload") {
		s.Watches = serve.Watched(c, o.Values("--reload-dir"))
	}
	target := slices.IndexFunc(o.Operands, func(operand string) bool { return strings.Contains(operand, ":") })
	startApp(c, s, argv.At(o.Operands, max(target, 0)))
}

// startApp describes a server of the application in a module or file.
func startApp(c *tool.Call, s web.Server, target string) {
	s.Entry = appFile(c, s.Dir, target)
	signs := serverSigns
	signs.Hints = append(slices.Clip(signs.Hints), path.Base(s.Entry)+`", line %d, in <module>`) // its import failed part way
	c.MustShow(&signs)
	c.Starts(&appServer, s)
}

// appFile returns the file of "package.module:name" or "file.py".
func appFile(c *tool.Call, dir, target string) string {
	if i := strings.LastIndexByte(target, ':'); i > 1 {
		target = target[:i]
	}
	if isSource(target) {
		return c.Disk.Real(c.Disk.Abs(dir, target))
	}
	name := strings.ReplaceAll(target, ".", "/")
	for _, root := range slices.Concat([]string{dir}, c.SearchPath(c.Getenv("PYTHONPATH")), []string{dir + "/src"}) {
		if file := c.Disk.First(root, name+"/__init__.py", name+".py"); file != "" {
			return c.Disk.Real(file)
		}
	}
	return path.Join(dir, name+".py")
}

func fastAPI(c *tool.Call) {
	o := argv.Grammar{Valued: serverValued}.Parse(c.Arguments)
	verb := argv.At(o.Operands, 0)
	if o.Has(argv.Informational) || verb != "dev" && verb != "run" {
		return
	}
	s := web.Server{Dir: c.Dir, Port: cmp.Or(web.Port(o.Value("--port")), web.Port(c.Getenv("PORT")), 8000)}
	if o.Has("--reload") || verb == "dev" && !o.Has("--no-reload") {
		s.Watches = serve.Watched(c, o.Values("--reload-dir"))
	}
	usual := c.Disk.First(c.Dir, "main.py", "app.py", "api.py", "app/main.py", "app/app.py", "app/api.py")
	startApp(c, s, cmp.Or(o.Value("-e --entrypoint"), argv.At(o.Operands, 1), usual))
}

// flask loads the application for any of its commands, and serves it for "run".
func flask(c *tool.Call) {
	o := argv.Grammar{Valued: serverValued + " -h"}.Parse(c.Arguments)
	if o.Has(argv.Informational) {
		return
	}
	target := cmp.Or(o.Value("--app -A"), flaskSetting(c, "FLASK_APP"), c.Disk.First(c.Dir, "wsgi.py"), "app")
	s := web.Server{Dir: c.Dir, Port: cmp.Or(web.Port(o.Value("-p --port")), web.Port(flaskSetting(c, "FLASK_RUN_PORT")), 5000)}
	if argv.At(o.Operands, 0) != "run" {
		s.Entry = appFile(c, c.Dir, target)
		c.VetoIf(evidence.NotStarted, "Error: Could not import", "Could not locate a Flask application")
		c.Runs(func(r *tool.Run) { loadApp(r, &s) })
		if argv.At(o.Operands, 0) == "db" {
			migrate(c, c.Path("migrations"), argv.At(o.Operands, 1))
		}
		return
	}
	debug := o.Has("--debug") || argv.Words("1 true").Has(strings.ToLower(flaskSetting(c, "FLASK_DEBUG")))
	if o.Has("--reload") || debug && !o.Has("--no-reload") {
		s.Watches = []string{c.Root}
	}
	startApp(c, s, target)
}

// flaskSetting reads a variable from the command, or from the files that flask adds to its environment.
func flaskSetting(c *tool.Call, name string) string {
	value := c.Getenv(name)
	for _, file := range []string{".env", ".flaskenv"} {
		text, _ := c.Disk.Text(c.Path(file))
		vars, _ := argv.Assignments(strings.Fields(text))
		value = cmp.Or(value, strings.Trim(vars[name], `"'`))
	}
	return value
}

func streamlit(c *tool.Call) {
	o := argv.Grammar{Valued: serverValued}.Parse(c.Arguments)
	if entry := argv.At(o.Operands, 1); argv.At(o.Operands, 0) == "run" && disk.Ext(entry) == ".py" && !o.Has(argv.Informational) {
		c.Starts(&streamlitServer, web.Server{Entry: c.Path(entry), Port: web.Port(o.Value("--server.port")), Watches: []string{c.Root}})
	}
}

// httpServer is "python -m http.server".
func httpServer(c *tool.Call, args []string) {
	o := argv.Grammar{Valued: "-b --bind -d --directory -p --protocol"}.Parse(args)
	if !o.Has("-h --help") {
		serve.Folder(c, c.Folder(o.Value("-d --directory")), cmp.Or(web.Port(argv.At(o.Operands, 0)), 8000))
	}
}
