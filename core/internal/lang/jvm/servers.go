package jvm

import (
	"cmp"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/manifest"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// buildServer is a program that Maven or Gradle started, as Spring Boot's plugins do. It has its classes as they were then.
var buildServer = tool.Framework{
	Name: "jvm", Port: 8080, Broken: []string{"APPLICATION FAILED TO START", "Application run failed", "COMPILATION ERROR", "Compilation failed"},
	Load: func(r *tool.Run, s *web.Server) {
		if mains := javaMains(r, s.Dir); len(mains) == 1 {
			for _, file := range (launch{}).reached(r, mains) {
				r.Ran(file, evidence.Served, "")
			}
		}
	},
}

// serveModule describes the run of a module as a server, if it does not end.
func serveModule(c *tool.Call, module string) {
	text, _ := manifest.Text(c.Disk, module+"/src/main/resources/application.properties")
	properties, _ := argv.Assignments(strings.Fields(text))
	config, _ := manifest.YAML(c.Disk, c.Disk.First(module+"/src/main/resources", "application.yml", "application.yaml"))
	port := cmp.Or(c.Getenv("SERVER_PORT"), properties["server.port"], config.Get("server", "port").Number())
	c.MayServe(&buildServer, web.Server{Dir: module, Port: web.Port(strings.TrimSuffix(port, "}"))})
}
