package python

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// djangoServer has for its entry the settings' file, or else the script that names them.
var djangoServer = tool.Framework{
	Name: "django", Port: 8000, Reloaded: reloaded, Broken: broken, Routes: djangoRoutes,
	Load:   func(r *tool.Run, s *web.Server) { siteOf(r, s).start() },
	Answer: func(r *tool.Run, s *web.Server, _ web.Request) { siteOf(r, s).answer() },
}

// runserver describes Django's own server. Settings is the module that the command names, or "".
func runserver(c *tool.Call, dir, manage, settings string, o argv.Options) {
	s := web.Server{Dir: dir, Entry: manage, Port: web.Port(argv.At(o.Operands, 1))}
	if settings != "" {
		s.Entry = path.Join(dir, strings.ReplaceAll(settings, ".", "/")+".py")
	}
	if !o.Has("--noreload") {
		s.Watches = []string{c.Root}
	}
	c.Starts(&djangoServer, s)
}

// settingsNamedIn returns the settings module that manage.py, wsgi.py or asgi.py sets, or "".
func settingsNamedIn(a *tool.Analysis, file string) string {
	names := stringsIn(a, file)
	if i := slices.Index(names, "DJANGO_SETTINGS_MODULE"); i >= 0 {
		return argv.At(names, i+1)
	}
	return ""
}

func settingsOf(r *tool.Run, s *web.Server) string {
	name, _ := r.Disk.Rel(s.Dir, strings.TrimSuffix(s.Entry, ".py"))
	return cmp.Or(settingsNamedIn(r.Analysis, s.Entry), strings.ReplaceAll(name, "/", "."))
}

func siteOf(r *tool.Run, s *web.Server) *djangoSite {
	return setUpDjango(serverProcess(r, s), settingsOf(r, s))
}

// djangoRoutes returns the file of the root URL module, or else the server's entry.
func djangoRoutes(r *tool.Run, s *web.Server) string {
	p := serverProcess(r, s)
	settings, _ := p.Find(settingsOf(r, s))
	if settings == s.Entry && s.Kind == appServerName {
		return s.Entry
	}
	for _, name := range (&djangoSite{Python: p}).settingsStrings(settings, map[string]bool{}) {
		if file, whole := p.Find(name); whole && strings.Contains(name, "urls") {
			return file
		}
	}
	return s.Entry
}

// start loads what a server needs before its first request.
func (s *djangoSite) start() {
	s.run.Finally(func() { s.graph.Start() })
	s.check()
	for _, name := range s.middleware() {
		s.load(name)
	}
}

// answer calls what every request goes through.
func (s *djangoSite) answer() {
	for _, name := range s.middleware() {
		if file, _ := s.Find(name); file != "" && s.load(name) {
			s.Enter(file, name[strings.LastIndexByte(name, '.')+1:])
		}
	}
}
