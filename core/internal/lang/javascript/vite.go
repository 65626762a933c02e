package javascript

import (
	"cmp"
	"path"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/evidence"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
	"github.com/portao-gate/portao/core/internal/web"
)

// What Vite logs, also below the frameworks that are built on it.
var (
	viteReloaded = []string{"hmr update ", "page reload ", "server restarted", "ready in "}
	viteBroken   = []string{"Internal server error: ", "Pre-transform error: ", "[plugin:vite:", "server restart failed", "failed to load config"}
)

var (
	viteServer = tool.Framework{
		Name: "vite", Port: 5173, HotPages: true, Reloaded: viteReloaded, Broken: viteBroken,
		Load: loadConfig, Answer: answerVite, Forward: viteProxy,
	}
	vitePreview = tool.Framework{Name: "vite preview", Port: 4173, Load: loadConfig, Answer: answerVite, Forward: viteProxy}
)

func vite(c *tool.Call) {
	d := readDevCommand(c, "dev serve build preview optimize")
	if d == nil {
		return
	}
	s := web.Server{Entry: cmp.Or(namedConfig(c), findConfig(c.Disk, d.dir, "vite"))}
	switch {
	case d.verb == "build" || d.verb == "optimize":
		d.build()
	case d.verb == "preview":
		s.Port = web.Port(setting(c.Project, s.Entry, "preview", "port"))
		d.start(&vitePreview, s, true)
	case c.Disk.IsDir(d.dir+"/src/routes") && ReadPackage(c.Disk, d.dir).DependsOn("@sveltejs/kit"):
		s.Port = web.Port(setting(c.Project, s.Entry, "server", "port"))
		d.start(&svelteKit, s, false)
	default:
		s.Port = web.Port(setting(c.Project, s.Entry, "server", "port"))
		d.start(&viteServer, s, false)
	}
}

// loadConfig follows a server whose entry is its config file. Such a server starts afresh when that changes.
func loadConfig(r *tool.Run, s *web.Server) {
	if s.Entry != "" {
		runConfig(r, s.Entry)
	}
}

func answerVite(r *tool.Run, s *web.Server, request web.Request) {
	if !inBrowser(r, s, request) {
		return
	}
	if base := setting(r.Project, s.Entry, "base"); request.Route.StartsWith(base) {
		request.Route = request.Route[len(web.NewRoute(base)):]
	}
	root := r.Disk.Abs(s.Dir, setting(r.Project, s.Entry, "root"))
	if !r.Disk.IsDir(root) {
		root = s.Dir
	}
	page := cmp.Or(web.FindFile(r.Disk, root, request.Route, ".html"), root+"/index.html") // which takes every other route
	j := newJavaScript(r, evidence.Served)
	j.Aliases = readTestConfig(r.Disk, &vitest, s.Dir, []string{s.Entry}).aliases
	if !request.TurnedAway() {
		j.openPage(root, page)
	}
	runStyleConfigs(r, s.Dir)
}

// viteProxy reads entries such as '"/api": "http://localhost:8000"' and '"/api": { target: …, rewrite: … }'.
func viteProxy(r *tool.Run, s *web.Server, request web.Request) (web.Request, bool) {
	entries := member(configTokens(r.Project, s.Entry), "proxy")
	for i, t := range entries {
		prefix := strings.TrimRight(strings.TrimPrefix(t.Text, "^"), ".*")
		isPathKey := t.Kind == scan.Literal && strings.HasPrefix(prefix, "/") && entries.At(i+1).Is(":")
		if !isPathKey || !request.Route.StartsWith(prefix) {
			continue
		}
		value := valueAt(entries, i+2)
		request.Port = 0
		for _, part := range value {
			if target, local := web.Parse(part.Text); local && part.Kind == scan.Literal {
				request.Port = target.Port
			}
		}
		if len(member(value, "rewrite")) > 0 { // nearly always to drop the prefix
			request.Route = request.Route[len(web.NewRoute(prefix)):]
		}
		return request, true
	}
	return request, false
}

// openFile follows the HTML file that a route names below root, for a server of plain files.
func openFile(r *tool.Run, root string, request web.Request) {
	if page := web.FindFile(r.Disk, root, request.Route, ".html"); page != "" && !request.TurnedAway() {
		newJavaScript(r, evidence.Served).openPage(root, page)
	}
}

// openPage runs the scripts of an HTML file. Root is the folder that "/" stands for.
func (j *JavaScript) openPage(root, page string) {
	html, _ := j.Disk.Text(page)
	for _, script := range web.Scripts(html) {
		switch {
		case script.Source == "":
			j.Code(script.Code, path.Dir(page))
		case strings.HasPrefix(script.Source, "/"):
			j.Script(path.Join(root, script.Source))
		default:
			j.Script(path.Join(path.Dir(page), script.Source))
		}
	}
}

// A config file is a program. Only the values that it spells out are read.

func configTokens(p *tool.Project, file string) scan.Tokens {
	source, _ := p.Disk.Text(file)
	return scan.Split(source, dialectOf(file))
}

// setting returns the last string or number in the value below some keys, as in "port: process.env.PORT || 3000".
func setting(p *tool.Project, file string, keys ...string) (text string) {
	tokens := configTokens(p, file)
	for _, key := range keys {
		tokens = member(tokens, key)
	}
	for _, t := range tokens {
		if t.Kind == scan.Literal || web.Port(t.Text) != 0 {
			text = t.Text
		}
	}
	return text
}

// member returns the value of the first property with a name, leaving out those of the sections for tests and for reloading.
func member(tokens scan.Tokens, name string) scan.Tokens {
	for i := 0; i < len(tokens); i++ {
		if !tokens.At(i + 1).Is(":") {
			continue
		}
		if tokens[i].Text == name {
			return valueAt(tokens, i+2)
		}
		if argv.Words("test hmr plugins").Has(tokens[i].Text) {
			i += 1 + len(valueAt(tokens, i+2))
		}
	}
	return nil
}

// valueAt returns the tokens of the expression that starts at i.
func valueAt(tokens scan.Tokens, i int) scan.Tokens {
	i = min(i, len(tokens))
	return tokens[i:endOfValue(tokens, i)]
}
