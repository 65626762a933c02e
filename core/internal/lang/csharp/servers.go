package csharp

import (
	"path"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// kestrel is ASP.NET Core's server. Its entry is the project's file or folder.
var kestrel = tool.Framework{
	Name: "dotnet", Reloaded: []string{"File changed: ", "File updated: "},
	Broken: []string{": error CS", "Do you want to restart", "Restart is needed", "Unhandled exception."},
	Answer: func(r *tool.Run, s *web.Server, request web.Request) {
		if projects := readProjects(r.Disk, s.Entry); len(projects) == 1 {
			a := readAssemblies(r, projects[0])
			a.newProcess(r.Walk(evidence.Served)).Requests.Made(request)
			a.load(a.paths(a.main, isEntry))
		}
	},
}

// serveProject describes "dotnet run" as a server, if it is left running.
func serveProject(c *tool.Call, o argv.Options, project string) {
	if !c.DoesNotEnd() {
		return
	}
	s := web.Server{Entry: project}
	if argv.AnyIn(c.Args, "watch") {
		s.Watches = []string{c.Root}
	}
	if projects := readProjects(c.Disk, project); o.Has("--no-build") && len(projects) == 1 {
		s.Build = outputOf(c, o, projects[0], "Debug").record(projects[0])
	}
	dir := project
	if !c.Disk.IsDir(dir) {
		dir = path.Dir(dir)
	}
	address, _, _ := strings.Cut(launchProfile(c.Disk, dir, o).Get("applicationUrl").Str, ";")
	if !argv.AnyIn(c.Arguments, "--urls") {
		s.Port = web.Port(address)
	}
	c.MayServe(&kestrel, s)
}
