package ruby

import (
	"cmp"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/disk"
	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

var usualStarts = []tool.UsualStart{{Files: "bin/rails", Command: "rails server"}}

// railsServer boots the application, and loads a controller and what it uses when a request needs them.
var railsServer = tool.Framework{
	Name: "rails", Port: 3000, Broken: []string{"SyntaxError", "PendingMigrationError"},
	Load: func(r *tool.Run, s *web.Server) { boot(r, s.Dir, evidence.Served).end() },
	Answer: func(r *tool.Run, s *web.Server, request web.Request) {
		p := boot(r, s.Dir, evidence.Served)
		defer p.end()
		if file := controllerFor(r, s.Dir, request); file != "" && !request.TurnedAway() {
			p.runFile(file)
			for _, helper := range r.Disk.Glob(s.Dir + "/app/helpers/" + strings.TrimSuffix(disk.Stem(file), "controller") + "helper.rb") {
				p.runFile(helper)
			}
		}
	},
}

func boot(r *tool.Run, root string, why evidence.Reason) *process {
	p := newProcess(r, why, root, root+"/lib")
	p.require("./config/environment")
	return p
}

// serveRails describes "rails server". In development it reloads the application and its routes, but no other config.
func serveRails(c *tool.Call) {
	o := argv.Grammar{Valued: "-p --port -e --environment -b --binding"}.Parse(c.Arguments)
	root := c.ProjectDir(c.Dir)
	s := web.Server{Dir: root, Port: cmp.Or(web.Port(o.Value("-p --port")), web.Port(c.Getenv("PORT"))), Daemon: o.Has("-d --daemon")}
	if cmp.Or(o.Value("-e --environment"), c.Getenv("RAILS_ENV"), "development") == "development" {
		s.Watches = []string{root + "/app", root + "/config/routes.rb"}
	}
	c.Starts(&railsServer, s)
}

// controllerFor returns the file of a request's controller: the one that a route names, or else that of the path's last resource.
func controllerFor(r *tool.Run, root string, request web.Request) (file string) {
	folder := root + "/app/controllers/"
	routes, _ := r.Disk.Text(root + "/config/routes.rb")
	for line := range strings.Lines(routes) {
		verb, _, _ := strings.Cut(strings.ToUpper(strings.TrimSpace(line)), " ")
		texts := scan.Strings(line, dialect)
		isRoot := verb == "ROOT" && len(request.Route) == 0
		matches := isRoot || web.IsMethod(verb) && request.Asks(verb) && request.Route.Matches(argv.At(texts, 0))
		if controller, _, named := strings.Cut(argv.At(texts, len(texts)-1), "#"); named && matches {
			return folder + controller + "_controller.rb"
		}
	}
	controllers, _ := r.Disk.Walk(folder, tool.MaxSearched)
	for end := len(request.Route); end > 0 && file == ""; end-- {
		for _, each := range controllers { // those in a namespace come last, and win
			name := strings.TrimSuffix(strings.TrimPrefix(each, folder), "_controller.rb")
			last := strings.TrimSuffix(disk.Stem(each), "_controller")
			if request.Route[end-1:].StartsWith(last) && request.Route.Covers(name) {
				file = each
			}
		}
	}
	return file
}

// migrate describes the tasks that run migrations. Each is announced by its version.
func migrate(c *tool.Call) {
	c.Runs(func(r *tool.Run) {
		root := r.ProjectDir(c.Dir)
		p := boot(r, root, evidence.ByConvention)
		defer p.end()
		for _, file := range slices.DeleteFunc(r.Unsettled(), func(file string) bool { return !r.Disk.Within(root+"/db/migrate", file) }) {
			if version, _, _ := strings.Cut(disk.Stem(file), "_"); r.Said("== " + version + " ") {
				p.runFile(file)
			} else {
				r.Miss(file, evidence.NotApplied)
			}
		}
	})
}
